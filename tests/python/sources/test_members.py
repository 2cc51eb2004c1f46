"""A nested file keeps every member, and its own types."""

import io
import json
import struct
from datetime import datetime, timedelta
from decimal import Decimal

import fastavro
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from loaders.errors import BadFileError
from loaders.formats.structured import json_lines

PRICE = Decimal("12345678901234567890.123456789012345678")


@pytest.fixture(params=["line by line", "by Arrow"])
def _either_way(request, monkeypatch):
    if request.param == "by Arrow":
        monkeypatch.setattr(json_lines, "LINES_TO_LEARN_FROM", 1)


def parquet(columns, **options):
    pq.write_table(pa.table(columns), content := io.BytesIO(), **options)
    return content.getvalue()


def avro(**columns):
    fields = [{"name": name, "type": kind} for name, (kind, _) in columns.items()]
    record = {name: value for name, (_, value) in columns.items()}
    schema = {"type": "record", "name": "r", "fields": fields}
    fastavro.writer(content := io.BytesIO(), schema, [record])
    return content.getvalue()


def test_avros_own_types_are_kept(project):
    def decimal(*size):
        sized = dict(zip(["precision", "scale"], size, strict=True))
        return ["null", {"type": "bytes", "logicalType": "decimal", **sized}]

    def duration(name):
        return {"type": "fixed", "name": name, "size": 12, "logicalType": "duration"}

    content = avro(
        price=(decimal(38, 18), PRICE),
        fee=(decimal(9, 2), Decimal("-1.50")),
        seen=({"type": "long", "logicalType": "timestamp-nanos"}, 1_717_243_200_000_001_000),
        took=(duration("a"), struct.pack("<III", 0, 1, 1500)),
        term=(duration("b"), struct.pack("<III", 3, 0, 0)),
    )
    types = ["decimal(38,18)", "decimal(18,2)", "timestamp", "varchar", "varchar"]
    assert list(project.add(content).values()) == types
    seen = datetime(2024, 6, 1, 12, 0, 0, 1)
    row = 1, PRICE, Decimal("-1.50"), seen, "24:00:01.500000", "P3M0DT0.0S"
    assert project.read(content)["t"] == [row]


def test_strings_that_look_like_numbers_stay_text(project):
    for content in parquet({"version": ["1.10"]}), avro(version=("string", "1.10")):
        assert project.add(content) == {"version": "varchar"}
        assert project.read(content)["t"] == [(1, "1.10")]


def test_sparks_end_of_time_and_a_durations_unit_are_kept(project):
    end, back = datetime(9999, 12, 31), timedelta(minutes=-90)
    columns = {unit: pa.array([back], pa.duration(unit)) for unit in ("s", "ms", "ns")}
    content = parquet({"ends": [end], **columns}, use_deprecated_int96_timestamps=True)
    project.add(content)
    assert project.read(content)["t"] == [(1, end, *["-1:30:00"] * 3)]


@pytest.mark.usefixtures("_either_way")
def test_a_key_with_a_dot_is_not_the_nested_member(project):
    project.add('{"a.b": 1, "a": {"b": 2}}\n' * 3)
    assert project.read('{"a": {"b": 2}, "a.b": 1}\n' * 3, "a.jsonl")["t"][0] == (1, 1, 2)
    with pytest.raises(BadFileError, match=r"a\.b is missing"):
        project.read('{"a.b": 1}\n' * 3, "a.jsonl")


@pytest.mark.usefixtures("_either_way")
def test_a_repeated_key_is_a_list_unless_it_says_the_same(project):
    content = '{"id": 1, "id": 1, "tag": "a", "tag": "b"}\n' * 2
    assert project.add(content) == {"id": "bigint"}
    assert project.read(content, "a.jsonl")["t__tag"][:2] == [(1, 1, "a"), (1, 2, "b")]
    with pytest.raises(BadFileError, match="a list of id"):
        project.read('{"id": 1}\n{"id": 2, "id": 3}\n', "a.jsonl")


def test_attributes_that_differ_in_namespace_are_two_columns(project):
    def rows(attributes):
        return f'<rows xmlns:x="urn:x" xmlns:y="urn:y">{f"<row {attributes}/>" * 2}</rows>'

    types = project.add(rows('x:id="1" y:id="2" x:n="3"'))
    assert list(types) == ["x_id", "y_id", "n"]
    assert project.read(rows('y:id="2" x:id="1" n="3"'))["t"][0] == (1, 1, 2, 3)
    with pytest.raises(BadFileError, match="x_id is missing"):
        project.read(rows('y:id="2" n="3"'))


def test_an_elements_text_is_not_its_attribute_called_value(project):
    content = '<rows><row value="1">2</row><row value="3">4</row></rows>'
    project.add(content)
    assert [sorted(row[1:]) for row in project.read(content)["t"]] == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    "content",
    [
        '<a id="7"><b id="8"><r n="1" m="1"/><r n="2" m="2"/></b></a>',
        '{"id": 7, "b": {"id": 8, "r": [{"n": 1, "m": 1}, {"n": 2, "m": 2}]}}',
    ],
)
def test_an_outer_member_is_not_hidden_by_an_inner_one(project, content):
    project.add(content)
    assert [row[1:] for row in project.read(content)["t"]] == [(1, 1, 8, 7), (2, 2, 8, 7)]


@pytest.mark.usefixtures("_either_way")
@pytest.mark.parametrize("bad", [{"note": "cut \ud83d"}, {"note": "b", "\udc00": 1}])
def test_half_of_a_character_rejects_its_record_alone(project, bad):
    records = [{"note": "a 😀"}, bad, {"note": "c"}]
    project.add(json.dumps(records[::2]))
    for content in json.dumps(records), "\n".join(map(json.dumps, records)):
        found = project.read(content)
        assert found["t"] == [(1, "a 😀"), (3, "c")]
        assert [(line, "half of a character" in why) for line, why in found["rejects"]] == [
            (2, True)
        ]


def test_a_member_of_another_object_is_not_taken_for_a_new_name(project):
    def invoice(party):
        return f"<Invoice><ID>A</ID>{party}{'<Line><N>1</N><Sum>2</Sum></Line>' * 2}</Invoice>"

    project.add(invoice("<Customer><Contact><Name>Pat</Name></Contact></Customer>"))
    with pytest.raises(BadFileError, match="--optional") as held:
        project.read(invoice("<Supplier><Party><Name>Lee</Name></Party></Supplier>"))
    assert "Supplier" not in str(held.value)
    with pytest.raises(BadFileError, match="FullName may be its new name"):
        project.read(invoice("<Customer><Contact><FullName>Pat</FullName></Contact></Customer>"))
