"""Each record's device, time and numbers."""

import json
import struct

import pytest
from devices.reading import Staged, T, capture

from loaders.areas.devices import read
from loaders.errors import BadFileError
from loaders.records import InputFile

TEN = "2024-06-01 10:00:00"


def times(*texts, **row):
    lines = "".join(f"{text}\t{number}\n" for number, text in enumerate(texts))
    return Staged(f"timestamp\tv\n{lines}", **row)


@pytest.mark.parametrize(
    "content",
    [
        f"DEVICE_ID,TimeStamp,v\n007,{T},1.5\n",
        f"Plant export\n\n Device ID ;Timestamp;v\r\n007;{T};1,5\r\n;;\r\n",
        f"# Plant 4, north\n# Exported daily\ndevice_id,timestamp,v\n007,{T},1.5\n",
        f'<log device_id="9" timestamp="1700000000">'
        f'<r device_id="007" timestamp="{T}" v="1.5"/></log>',
        '{"device_id": 9, "timestamp": 1700000000, '
        f'"readings": [{{"device_id": "007", "timestamp": "{T}", "v": 1.5}}]}}',
        f'<log><r Device_Id="007" TIMESTAMP="{T}" v="1.5"/></log>',
        f'<log device_id="007" timestamp="{T}"><r><v>1.5</v></r></log>',
        f"<log><device_id>007</device_id><r><timestamp>{T}</timestamp><v>1.5</v></r></log>",
        f"<log><r><v>1.5</v></r><timestamp>{T}</timestamp><device_id>007</device_id></log>",
        f'{{"deviceId": "007", "readings": [{{"timestamp": "{T}", "v": 1.5}}]}}',
        '{"device_id": "007", "timestamp": 1717236000000, "v": " 1.5 "}\n',
    ],
)
def test_with_nothing_declared_a_file_just_works(content):
    assert Staged(content).numbers() == [("007", TEN, {"v": 1.5})]


def test_own_identifiers_beat_inherited_ones_and_the_folder_comes_last():
    text = f"""<log timestamp="2020-01-01"><r device_id="a" timestamp="{T}"/>
    <r device_id=""/><r/></log>"""
    assert [each[:2] for each in Staged(text).numbers()] == [
        ("a", TEN),
        ("folder", "2020-01-01 00:00:00"),
        ("folder", "2020-01-01 00:00:00"),
    ]


def test_numbers_beside_timed_records_keep_their_own_time():
    errors = [{"timestamp": "2024-06-01T09:00:00Z", "code": 5}]
    content = json.dumps({"device_id": 7, "timestamp": T, "v": 1, "errors": errors})
    assert Staged(content).numbers() == [
        ("7", TEN, {"v": 1}),
        ("7", "2024-06-01 09:00:00", {"code": 5}),
    ]


def test_one_part_of_a_record_never_takes_the_device_or_time_of_another():
    a = {"device_id": "a", "timestamp": T, "v": 1}
    assert Staged(json.dumps({"a": a, "b": a})).numbers() == [("a", TEN, {"a.v": 1, "b.v": 1})]
    assert Staged(json.dumps({"a": a, "b": a | {"device_id": "b"}})).numbers() == [
        ("a", TEN, {"a.v": 1}),
        ("b", TEN, {"b.v": 1}),
    ]
    assert Staged(json.dumps(a | {"gps": {"time": "2020-01-01", "lat": 5}})).numbers() == [
        ("a", TEN, {"v": 1}),
        ("a", "2020-01-01 00:00:00", {"gps.lat": 5}),
    ]


def test_the_least_nested_time_is_the_records():
    body = {"gps": {"timestamp": "2020-01-01"}, "timestamp": T}
    assert Staged(capture(json.dumps(body).encode())).times() == [TEN]


def test_device_id_has_one_spelling():
    found = Staged(
        f"device_id,timestamp\nKu\u0308hler\0,{T}\n,{T}\n", folders=("t", "Ku\u0308hler")
    )
    assert [device for device, _, _ in found.numbers()] == ["Kühler", "Kühler"]


def test_capture_is_identified_by_its_body_or_its_enqueued_time():
    content = capture(json.dumps({"device_id": "a", "timestamp": T, "v": 2}).encode())
    assert Staged(content).numbers() == [("a", TEN, {"Body.v": 2})]
    assert Staged(content, time_field="EnqueuedTimeUtc").times() == ["2024-06-01 13:05:00"]


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("2024-06-01T12:00:00+02:00", {"time_zone": "Asia/Tokyo"}),
        ("2024-06-01 06:00", {"time_zone": "america/new york"}),
        ("2024-06-01 10:00:00 UTC", {"time_zone": "Asia/Tokyo"}),
        ("Sat, 01 Jun 2024 10:00:00 GMT", {"time_zone": "Asia/Tokyo"}),
        ("20240601T100000Z", {"time_zone": "Asia/Tokyo"}),
        ("1717236000", {"time_zone": "Asia/Tokyo"}),
        ("1717236000000000000", {}),
        ("1717236000000.0", {"time_format": "epoch_ms"}),
        ("01/06/2024 10:00", {"time_format": "dmy"}),
        ("1-06-2024 10:00", {"time_format": "dmy"}),
        ("20240601100000", {"time_format": "%Y%m%d%H%M%S"}),
        ("45444.4166666667", {"time_format": "excel"}),
        ("2024-06-01 05:00", {"time_zone": "-05:00"}),
    ],
)
def test_spellings_of_one_instant(text, row):
    assert times(text, **row).times() == [TEN]


def test_date_and_time_may_be_two_fields():
    assert Staged("Day,Time,v\n2024-06-01,10:00,1\n", time_field="day + time").times() == [TEN]


def test_day_and_month_are_settled_by_the_file_or_not_at_all(monkeypatch):
    monkeypatch.delenv("FILEMART_DATE_ORDER", raising=False)
    assert times("01/06/2024 10:00", "13/06/2024 10:00").times()[0] == TEN
    for text in "01/06/2024 10:00", "1/6/2024 10:00:00 AM":
        with pytest.raises(BadFileError, match="day or the month"):
            times(text)


@pytest.mark.parametrize("order", [1, -1])
def test_the_hour_that_comes_twice_keeps_both_passes(order):
    local = [f"2024-10-27 {at}" for at in ("01:30", "02:00", "02:30", "02:00", "02:30", "03:00")]
    found = times(*["2024-10-27 01:00", *local, "2024-10-27 03:30"][::order], time_zone="CET")
    in_utc = ["23:00", "23:30", "00:00", "00:30", "01:00", "01:30", "02:00", "02:30"]
    assert [at[11:16] for at in found.times()] == in_utc[::order]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("soon", "timestamp is 'soon', not a time"),
        ("2024-03-31 02:30", "the clocks of Europe/Berlin skipped"),
        ("0001-01-01T00:00:00Z", "not between the years 1900 and 2999"),
    ],
)
def test_bad_time_rejects_its_record_alone(text, reason):
    found = times(T, text, T, time_zone="Europe/Berlin")
    [reject] = found.rejects
    assert (found.loaded, reject.line_number, reject.raw_text) == (2, 3, f"{text}\t1")
    assert reason in reject.reason


@pytest.mark.parametrize("text", ["UNAVAILABLE", "NaN", "inf", "", "-", "1_0", "1e999", "9" * 400])
def test_what_is_not_a_number(text):
    assert Staged(f"timestamp,v\n{T},{text}\n").numbers() == [("folder", TEN, {})]


def test_decimal_mark_applies_to_text_and_not_to_numbers():
    content = json.dumps({"timestamp": T, "text": "1.234,5", "number": 1.234})
    [(_, _, numbers)] = Staged(content, decimal_mark="comma").numbers()
    assert numbers == {"text": 1234.5, "number": 1.234}


def test_a_declared_decimal_mark_settles_a_doubtful_file():
    text = f"timestamp\tv\n{T}\t1.234\n{T}\t1.240\n"
    with pytest.raises(BadFileError, match="decimals or thousands"):
        Staged(text)
    assert Staged(text, decimal_mark="point").numbers()[0][2] == {"v": 1.234}


def test_a_field_of_decimal_points_among_commas_is_not_read_as_thousands():
    found = Staged(f"timestamp;v;lat\n{T};1,5;52.520\n{T};2,5;52.5201\n").numbers()
    assert [each[2] for each in found] == [{"v": 1.5, "lat": 52.52}, {"v": 2.5, "lat": 52.5201}]


def test_the_list_that_holds_a_record_can_name_its_value():
    rows = Staged(json.dumps({"rpm": [{"ts": T, "value": 9}]}), name_field="{list}").rows
    assert [row["record_name"] for row in rows if row["field_number"]] == ["rpm"]


def test_a_first_row_whose_time_starts_with_a_word_is_no_header():
    with pytest.raises(BadFileError, match="include key0, key1"):
        Staged("Jun 2 2024,2\nJun 3 2024,3\n")


def test_binary_record_gives_a_reading():
    row = {"layout": "<HIf", "field_names": "device_id timestamp v"}
    content = struct.pack("<HIf", 7, 1717236000, 0.3)
    assert Staged(content, **row).numbers() == [("7", TEN, {"v": 0.3})]


def test_record_holding_several_times_asks_for_a_path():
    text = f'<log><day><r timestamp="{T}"/><r timestamp="{T}"/></day></log>'
    with pytest.raises(BadFileError, match="record_path: r"):
        Staged(text)
    assert Staged(text, record_path="r").loaded == 2


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"time_field": "at"}, "no record has the time_field 'at'. Its fields include timestamp"),
        ({"device_id_field": "serial"}, "no record has the device_id_field 'serial'"),
        ({"pattern": "^(?P<a>x)"}, "line 1: the line does not match the pattern"),
        ({"time_format": "epoch_s"}, "not a time as epoch_s"),
    ],
)
def test_row_that_does_not_fit_the_file_sets_it_aside(row, message):
    with pytest.raises(BadFileError, match=message):
        Staged(f"timestamp,v\n{T},1\n", folders=("type",), **row)


def test_file_with_no_type_folder_says_where_to_put_it():
    with pytest.raises(BadFileError, match="landing/devices/<device_type>/"):
        read(InputFile("a.csv", b"a,b\n1,2\n"))


def test_large_file_comes_in_batches_that_lose_nothing():
    found = Staged("timestamp,v\n" + "".join(f"{1717236000 + n},{n}\n" for n in range(6000)))
    assert len(found.batches) > 1
    assert [numbers["v"] for _, _, numbers in found.numbers()] == list(range(6000))
