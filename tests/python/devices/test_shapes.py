"""The records that each format gives."""

import json
import struct
from datetime import UTC, datetime

import pytest
from devices.reading import Staged, T, avro, capture, records

from loaders.errors import BadFileError
from loaders.records import Reject

STREAMS = """<Streams xmlns="urn:m"><Header sender="agent"/>
<DeviceStream name="mill"><Samples><Load id="l">4</Load><Speed id="s">9</Speed></Samples>
  <Events><Mode id="m">AUTO</Mode></Events></DeviceStream>
<DeviceStream name="lathe"><Samples><Load id="k">5</Load></Samples></DeviceStream></Streams>"""


def test_xml_record_has_its_tag_text_attributes_children_and_ancestors_attributes():
    assert records('<log site="A"><r id="1">hot<t unit="C">4<!-- x -->2</t><e/></r></log>') == [
        {"tag": "r", "text": "hot", "id": "1", "t": "42", "t.unit": "C", "e": "", "log.site": "A"}
    ]


def test_one_child_and_many_have_the_same_shape():
    one, many = records("<log><r><v>1</v></r><r><v>1</v><v>2</v></r></log>")
    assert many == one | {"v[2]": "2"}
    assert records("<log><r><v>1</v></r></log>") == [one]


def test_attribute_and_child_of_one_name_are_both_kept():
    assert records('<l><r tag="a" v="1"><v>2</v></r></l>') == [
        {"tag": "r", "tag[2]": "a", "v": "1", "v[2]": "2"}
    ]


@pytest.mark.parametrize(
    ("path", "ids"),
    [
        ("Samples/*", "lsk"),
        ("samples/*|events/*", "lsmk"),
        ("*/*/*", "lsmk"),
        ("/Streams/DeviceStream/Events/*", "m"),
        (".//Load", "lk"),
        ("DeviceStream/**/S*d", "s"),
        ("m:Samples/m:Load", "lk"),
    ],
)
def test_record_paths_take_wildcards(path, ids):
    assert "".join(each["id"] for each in records(STREAMS, record_path=path)) == ids


def test_each_record_inherits_from_its_own_ancestors():
    found = records(STREAMS, record_path="Load")
    assert [each["DeviceStream.name"] for each in found] == ["mill", "lathe"]


def test_header_describes_what_follows_but_one_device_not_the_next():
    text = """<all><head><site>A</site></head><device><serial>1</serial></device>
    <device><r v="1"/></device><device><serial>3</serial><r v="2"/></device></all>"""
    assert records(text, record_path="r") == [
        {"tag": "r", "v": "1", "head.site": "A"},
        {"tag": "r", "v": "2", "device.serial": "3", "head.site": "A"},
    ]


def test_root_with_no_children_is_the_record():
    assert records('<r timestamp="t" v="1"/>') == [{"tag": "r", "timestamp": "t", "v": "1"}]
    assert records("<log/>") == []


@pytest.mark.parametrize("content", [STREAMS, '{"Streams": [{"v": 1}]}'])
def test_path_that_picks_nothing_shows_paths_that_exist(content):
    with pytest.raises(BadFileError, match=r"nothing is at the record path 'Sample'.*Streams"):
        records(content, record_path="Sample")


def test_table_with_no_header_has_numbered_keys():
    assert records(f"pump;{T};1,5\n") == [{"key0": "pump", "key1": T, "key2": "1,5"}]
    assert records("a b\n", delimiter="space", has_header="no") == [{"key0": "a", "key1": "b"}]


def test_numbered_channels_are_a_header():
    assert records(f"Timestamp,1,2\n{T},5,6\n") == [{"Timestamp": T, "1": "5", "2": "6"}]


@pytest.mark.parametrize(
    "text",
    ['[{"a": 1}, {"a": 2}]', '{"a": 1}\n\n{"a": 2}\n', '{\n"a": 1\n}\n{\n"a": 2\n}'],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_is_known_by_its_content(text, encoding):
    assert records(text.encode(encoding), "upload.dat") == [{"a": 1}, {"a": 2}]


@pytest.mark.parametrize(
    ("name", "message"), [("a.xml", "XML is cut short"), ("a.json", "JSON"), ("a.bin", "a layout")]
)
def test_garbled_file_is_not_taken_for_a_table(name, message):
    with pytest.raises(BadFileError, match=message):
        records("x,y\n", name)


def test_list_saved_as_json_lines_is_read():
    assert records('[\n{"a": 1},\n{"a": 2}\n]', "f.jsonl") == [{"a": 1}, {"a": 2}]


def test_nested_json_is_flattened():
    value = {"a": {"b": None}, "list": [1, {"c": True}], "grid": [[1, 2], [3, 4]], "none": []}
    assert records(json.dumps(value)) == [
        {"a.b": None, "list": 1, "list[2].c": True, "none": None}
        | {"grid[1]": 1, "grid[1][2]": 2, "grid[2]": 3, "grid[2][2]": 4}
    ]


def test_json_items_with_a_time_are_records_and_inherit_what_is_beside_them():
    value = {"data": [{"timestamp": 1}, {"timestamp": 2}], "device": {"id": "a"}}
    assert records(json.dumps(value)) == [{"timestamp": n, "device.id": "a"} for n in (1, 2)]


def test_json_record_path_takes_one_many_or_rows():
    value = {"sensors": [{"id": "a", "at": {"v": 1}}, {"id": "b", "at": [[2, 3]]}, {"id": "c"}]}
    assert records(json.dumps(value), record_path="sensors/at") == [
        {"v": 1, "sensors.id": "a"},
        {"key0": 2, "key1": 3, "sensors.id": "b"},
        {"id": "c"},
    ]


def test_bulky_json_beside_the_records_is_kept_once():
    value = {"data": [{"timestamp": 1}], "photo": "x" * 5000, "wave": list(range(500))}
    first, photo, *wave = records(json.dumps(value))
    assert (first, photo) == ({"timestamp": 1}, {"photo": value["photo"]})
    assert [each["wave"] for each in wave] == value["wave"]


def test_bad_json_line_is_rejected_alone():
    first, bad, last = records('{"a": 1}\n\n{"a": \n{"a": NaN}', "f.jsonl")
    assert (first, last) == ({"a": 1}, {"a": "nan"})
    assert bad == Reject(3, "not JSON: Expecting value", '{"a": ')


def test_capture_body_is_unpacked_only_if_it_is_json():
    found = records(capture(b'{"t": {"c": 2.5}}', b"Message 1", b"12", None, b"\xff", b'{"t":'))
    assert found[0]["Body.t.c"] == 2.5
    assert [each["Body"] for each in found[1:4]] == ["Message 1", "12", None]
    assert [each.reason for each in found[4:]] == [
        "its body is binary",
        "its body is JSON that is cut short or malformed",
    ]


def test_avro_times_are_text():
    fields = {"at": {"type": "long", "logicalType": "timestamp-millis"}}
    content = avro(fields, [{"at": datetime(2024, 6, 1, tzinfo=UTC)}])
    assert records(content) == [{"at": "2024-06-01T00:00:00+00:00"}]


def test_an_avro_float_is_the_number_that_the_device_meant():
    fields = {
        "a": "float",
        "b": ["null", {"type": "float"}],
        "c": {"type": "array", "items": "float"},
        "d": "double",
    }
    content = avro(fields, [{"a": 0.1, "b": 0.3, "c": [0.7], "d": 1234567936.0}])
    assert records(content) == [{"a": 0.1, "b": 0.3, "c": 0.7, "d": 1234567936.0}]


def test_log_fields_are_the_groups_that_matched():
    assert records("a=1 W\r\n\r\nboot\r\nb=2", pattern=r"(?P<k>\w)=(?P<v>\d)( (?P<unit>W))?$") == [
        {"k": "a", "v": "1", "unit": "W"},
        Reject(3, "the line does not match the pattern", "boot"),
        {"k": "b", "v": "2"},
    ]


def test_binary_fields_follow_the_layout_and_a_cut_record_is_rejected():
    content = struct.pack(">4sxhf", b"ab", -2, 0.1) + b"\x01\x02"
    assert records(content, layout=">4sxhf", field_names="id, n, v") == [
        {"id": "ab", "n": -2, "v": 0.1},
        Reject(2, "the last record is cut short: 2 of 11 bytes", "0102"),
    ]
    assert records(b"\x01\x02", layout="<2B") == [{"key0": 1, "key1": 2}]


def test_the_row_of_units_is_the_one_that_names_units():
    content = (
        ";SN: 1;SN: 1\n;Total yield;Power\n;Counter;Analog\ndd/MM/yyyy HH:mm;kWh;kW\n"
        "21/06/2022 12:00;100,5;2,5\n"
    )
    staged = Staged(content, time_field="key0")
    units = {row["field_name"]: row["field_unit"] for row in staged.rows if row["field_number"]}
    assert units == {"Total yield": "kWh", "Power": "kW"}


def test_a_clock_needs_no_leading_zeros():
    staged = Staged("Date,Time,CPU\n20.3.2024,9:10:5.250,20.5\n20.3.2024,9:1:0,21\n")
    assert staged.times() == ["2024-03-20 09:10:05.250000", "2024-03-20 09:01:00"]


def test_members_whose_names_collide_are_all_fields():
    assert records('{"a.b": 1, "a": {"b": 2}, "v": 3, "v": 4}') == [
        {"a.b": 1, "a.b[2]": 2, "v": 3, "v[2]": 4}
    ]
    element = '<r xmlns:x="urn:x" xmlns:y="urn:y" x:id="1" y:id="2"/>'
    assert records(element) == [{"tag": "r", "id": "1", "id[2]": "2"}]


def test_numbers_may_have_spaces_between_thousands_or_full_width_digits():
    staged = Staged("time;rpm;temp\n2024-06-01 10:00;1 200;\uff12\uff10\uff0e\uff15\n")
    assert staged.numbers()[0][2] == {"rpm": 1200, "temp": 20.5}
