"""The same records in each format, with their nested members and lists."""

import gzip
import io
import json
from datetime import UTC, date, datetime
from decimal import Decimal

import fastavro
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from saved_tables import workbook

from loaders.errors import BadFileError, UsageError
from loaders.formats.structured import json_lines

RECORDS = [
    {"id": 1, "buyer": {"zip": "007"}, "items": [{"sku": "a"}, {"sku": "b"}]},
    {"id": 2, "buyer": None, "items": [{"sku": "c"}]},
]
XML = """<?xml version="1.0"?><export><orders><order id="1"><buyer><zip>007</zip></buyer>
<items><item><sku>a</sku></item><item><sku>b</sku></item></items></order>
<order id="2"><buyer/><items><item><sku>c</sku></item></items></order></orders></export>"""


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def parquet(table):
    pq.write_table(table, content := io.BytesIO())
    return content.getvalue()


def avro(records):
    def record(name, **fields):
        listed = [{"name": each, "type": kind} for each, kind in fields.items()]
        return {"type": "record", "name": name, "fields": listed}

    items = {"type": "array", "items": record("item", sku="string")}
    schema = record("order", id="long", buyer=["null", record("buyer", zip="string")], items=items)
    fastavro.writer(content := io.BytesIO(), schema, records)
    return content.getvalue()


SAVED = {
    "JSON Lines": lines(RECORDS),
    "a JSON list": json.dumps(RECORDS, indent=2),
    "UTF-16": json.dumps(RECORDS).encode("utf-16"),
    "an API's answer": json.dumps({"count": 2, "links": [{"to": "x"}], "data": RECORDS}),
    "Parquet": parquet(pa.Table.from_pylist(RECORDS)),
    "Avro": avro(RECORDS),
    "XML": XML,
}


@pytest.mark.parametrize("form", SAVED)
def test_members_become_columns_and_lists_tables(project, form):
    content = SAVED[form] if isinstance(SAVED[form], bytes) else SAVED[form].encode()
    assert project.add(gzip.compress(content), "x.gz") == {"id": "bigint", "buyer_zip": "varchar"}
    found = project.read(content, "x")
    (first, *_), (second, *_) = found["t"]
    assert found["t"] == [(first, 1, "007"), (second, 2, None)]
    assert found["t__items"] == [(first, 1, "a"), (first, 2, "b"), (second, 1, "c")]
    assert (first < second, found["rejects"], found["findings"]) == (True, [], [])


def test_a_document_that_has_the_key_is_one_record(project):
    assert project.add(json.dumps(RECORDS[0]), key=("id",)) == {
        "id": "bigint",
        "buyer_zip": "varchar",
    }


@pytest.mark.parametrize(
    "document",
    [
        '{"shop": "A", "sales": [{"n": 1, "m": 5}, {"n": 2, "m": 6}]}',
        '<day shop="A"><sale n="1" m="5"/><sale n="2" m="6"/><checksum>3</checksum></day>',
    ],
)
def test_records_have_what_stands_around_them(project, document):
    project.add(document)
    found = project.read(document)
    assert (found["t"], found["findings"]) == ([(1, 1, 5, "A"), (2, 2, 6, "A")], [])
    with pytest.raises(BadFileError, match="`records`"):
        project.read(document.replace("sale", "refund"))


def test_a_member_of_the_envelope_is_never_taken_for_a_records(project):
    assert project.add('{"count": 1, "data": [{"id": 1, "count": 7}]}') == {
        "id": "bigint",
        "count": "bigint",
    }
    with pytest.raises(BadFileError, match="count is missing"):
        project.read('{"count": 1, "data": [{"id": 1, "n": 7}]}')


def test_of_several_lists_the_records_are_named(project):
    document = '{"graph": 1, "nodes": [{"id": 1}], "edges": [{"a": 1}]}'
    with pytest.raises(UsageError, match=r"list 'nodes'.*\n.*list 'edges'"):
        project.add(document)
    project.add(document, records=".")
    assert list(project.added.after.tables) == ["t", "t__nodes", "t__edges"]


def test_parquets_own_types_are_kept(project):
    time = datetime(2024, 6, 1, 12, tzinfo=UTC)
    columns = {
        "id": ([2**62], pa.int64(), "bigint", 2**62),
        "price": ([Decimal("1.125")], pa.decimal128(9, 3), "decimal(18,3)", Decimal("1.125")),
        "ratio": ([0.1], pa.float32(), "double", 0.1),
        "seen": ([time], pa.timestamp("ns", "Asia/Tokyo"), "timestamp", datetime(2024, 6, 1, 12)),
        "is_new": ([True], pa.bool_(), "integer", 1),
        "kind": (["a"], pa.dictionary(pa.int8(), pa.string()), "varchar", "a"),
        "blob": ([b"\xff"], pa.binary(), "varchar", "ff"),
    }
    table = pa.table({name: pa.array(*each[:2]) for name, each in columns.items()})
    table = table.append_column("tags", pa.array([{"k": "v"}], pa.map_(pa.string(), pa.string())))
    assert project.add(parquet(table)) == {name: each[2] for name, each in columns.items()}
    found = project.read(parquet(table))
    assert found["t"] == [(1, *(each[3] for each in columns.values()))]
    assert found["t__tags"] == [(1, 1, "k", "v")]
    with pytest.raises(BadFileError, match="cut short"):
        project.read(parquet(table)[:-20])


def test_a_record_is_rejected_whole_for_one_bad_item(project):
    good = {"id": 1, "items": [{"n": 1}]}
    project.add(lines([good, good]), key=("id",))
    bad = [{"id": 2, "items": [{"n": 1}, {"n": "many"}]}, {"items": [{"n": 1}]}]
    found = project.read(lines([good] * 4 + bad) + '{"id": 3\n', "a.jsonl")
    assert [row[0] for row in found["t"]] == [row[0] for row in found["t__items"]] == [1, 2, 3, 4]
    assert [reason[:11] for _, reason in found["rejects"]] == [
        "n is 'many'",
        "no id",
        "not JSON: E",
    ]


def test_a_value_that_has_become_a_list_is_not_null(project):
    project.add(lines([{"id": 1, "tag": "a"}, {"id": 2}]))
    with pytest.raises(BadFileError, match="a list of tag"):
        project.read(lines([{"id": 1, "tag": ["a", "b"]}, {"id": 2}]))


ODD_LINES = [
    "",
    '{"id": 1, "price": 1.555}',
    '{"id": 1, "price": 123456789012345678}',
    '{"id": 1, "price": "2.50"}',
    '{"id": 1.0, "code": 1.50}',
    '{"id": 1, "code": "2024-06-01T00:00:00"}',
    '{"id": 123456789012345678901234567890}',
    '{"id": 1, "ratio": NaN}',
    '{"id": 1, "new": {"deep": 1}}',
    '{"id": 1, "tags": [[1.50]]}',
    '{"id": 1, "tags": "lone"}',
    '{"id": 1} {"id": 2}',
    '{"id": 1, "price"',
    "null",
    "[1]",
]


def test_arrow_and_python_read_json_lines_alike(project, monkeypatch):
    usual = (
        '{"id": 7, "price": 0.10, "ratio": 0.123456789, "code": "007", "ok": true, "tags": ["a"]}\n'
    )
    project.add(usual + '{"id": 8, "ratio": 1e-9}\n')
    for odd in [usual.strip(), *ODD_LINES]:
        results = []
        for enough in (3, 1000):
            monkeypatch.setattr(json_lines, "LINES_TO_LEARN_FROM", enough)
            results.append(project.read(f"{usual * 5}{odd}\n{usual}", "a.jsonl"))
            results[-1]["rejects"] = [line for line, _ in results[-1]["rejects"]]
        assert results[0] == results[1], odd
        assert results[0]["t"][-1] == (7, 7, Decimal("0.10"), 0.123456789, "007", 1)


JUNE = [["Day", "Rain"], [date(2024, 6, 1), 1.5]]
JULY = [["Rain", "Day"], [2.5, date(2024, 7, 1)], [3.5, date(2024, 7, 2)]]
TOTALS = [["Month", "Total"], ["June", 1.5], ["July", 6]]


def test_all_sheets_of_one_shape_are_read(project):
    project.add(workbook(June=JUNE, Notes=[["Read me"]], July=JULY))
    found = project.read(workbook(June=JUNE, July=JULY, Totals=TOTALS))
    assert found["t"] == [
        (2, date(2024, 6, 1), 1.5, "June"),
        (4, date(2024, 7, 1), 2.5, "July"),
        (5, date(2024, 7, 2), 3.5, "July"),
    ]
    assert found["findings"] == ["The sheet Totals was not read."]
    with pytest.raises(BadFileError, match="on sheet July, rain is missing"):
        project.read(workbook(June=JUNE, July=[["Rainfall", "Day"], *JULY[1:]]))


def test_of_unlike_sheets_one_is_named(project):
    book = workbook(Totals=TOTALS, June=JUNE)
    with pytest.raises(UsageError, match=r"sheet 'Totals'.*\n.*sheet 'June'"):
        project.add(book)
    project.add(book, sheet="June")
    assert project.read(book)["t"] == [(2, date(2024, 6, 1), 1.5)]
    with pytest.raises(BadFileError, match="no sheet June, only July"):
        project.read(workbook(July=JULY))


def test_a_pages_header_before_its_records_is_no_record(project):
    page = json.dumps([{"page": 1, "total": 2}, [{"year": 2016, "n": 5}, {"year": 2017, "n": 6}]])
    assert list(project.add(page, "a.json")) == ["year", "n"]
    found = project.read(page, "a.json")
    assert (found["t"], found["findings"]) == ([(1, 2016, 5), (2, 2017, 6)], [])


def test_records_may_stand_under_names_of_their_own(project):
    def years(*numbers):
        return json.dumps({"unit": "F", "data": {str(n): {"mean": n - 1950} for n in numbers}})

    assert list(project.add(years(*range(2000, 2007)), "a.json")) == ["mean", "unit", "key"]
    assert project.read(years(2024), "a.json")["t"] == [(1, 74, "F", 2024)]
