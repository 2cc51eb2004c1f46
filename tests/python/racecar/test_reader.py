import json
import random
from datetime import UTC, datetime, time, timedelta

import pytest
from racecar.cars import START, container, dotnet, iso, sensor_file

from loaders.areas import racecar
from loaders.areas.racecar import columns
from loaders.errors import BadFileError
from loaders.records import InputFile

EPOCH = datetime(1970, 1, 1)


def read(content, folders=("monza",), name="upload.bin"):
    batches = list(racecar.read(InputFile(name, content, folders)))
    rows = [row for batch in batches for row in batch.rows.to_pylist()]
    return rows, [reject for batch in batches for reject in batch.rejects]


def column(content, name, **options):
    return [row[name] for row in read(content, **options)[0]]


def brake_at(*times, **options):
    return sensor_file("brake", [(each, 1) for each in times], **options)


def schema(**fields):
    declared = [{"name": name, "type": kind} for name, kind in fields.items()]
    return {"type": "record", "name": "Reading", "fields": declared}


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"spell": str.lower},
        {"spell": str.upper},
        {"unions": False},
        {"name": "Other.Name.Space.Brake"},
        {"codec": "snappy"},
        {"value": "float"},
        {"value": "int"},
    ],
    ids=str,
)
@pytest.mark.parametrize(
    ("sensor", "values"),
    [
        ("gps", {"lat": 52, "lon": -1, "speed": 180}),
        ("engine", {"revs": 7000, "oil_temp": 95}),
        ("brake", {"brake_temp": 400}),
    ],
)
def test_a_sensor_is_known_by_its_schema(sensor, values, options):
    content = sensor_file(sensor, [(dotnet(0), *values.values())], **options)
    [row], rejects = read(content, name="gps.avro")
    assert row.items() >= {"sensor": sensor, "reading_time": START, **values}.items()
    assert not rejects


def test_nullable_records_other_fields_and_absent_channels_are_fine():
    kind = ["null", schema(gear="int", revs=["double", "null"], time="string")]
    rows, _ = read(container(kind, [{"gear": 3, "revs": 5000, "time": "1"}, None]))
    assert [(row["sensor"], row["revs"]) for row in rows] == [("engine", 5000), ("engine", None)]


@pytest.mark.parametrize(
    "kind",
    [
        "string",
        schema(station="string", time="long", temp="int"),
        schema(BrakeTemp="double"),
        schema(Time="string", Speed="double"),
        schema(Time="string", Revs="double", BrakeTemp="double"),
    ],
)
def test_an_unknown_schema_is_refused(kind):
    with pytest.raises(BadFileError, match="unknown schema"):
        read(container(kind, []))


def test_a_real_dotnet_file_of_another_sensor_is_refused_by_its_fields(real_data):
    with pytest.raises(BadFileError, match=r"unknown schema \(fields: Location\.Floor"):
        read(real_data / "avro" / "dotnet_sensor.avro")


def test_a_loggers_table_is_sent_to_pack():
    with pytest.raises(BadFileError, match=r"no Avro container header.*filemart pack"):
        read(b"Time,Lat,Lon\n", name="log.csv")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2014-06-05T13:02:03", START),
        ("2014-06-05 13:02:03.25", START + timedelta(seconds=0.25)),
        ("2014-06-05T15:02:03.1234567+02:00", START + timedelta(microseconds=123456)),
        ("2014-06-05T13:02:03Z", START),
        ("6/5/2014 1:02:03 PM", START),
        ("06/25/2014 01:02:03 PM", START + timedelta(days=20)),
        ("6/5/2014 1:02:03\N{NARROW NO-BREAK SPACE}PM", START),
        ("6/5/2014 3:02:03 PM +02:00", START),
        ("6/5/2014 12:00:01 AM", datetime(2014, 6, 5, 0, 0, 1)),
        ("6/5/2014 12:00:01 PM", datetime(2014, 6, 5, 12, 0, 1)),
        ("2/29/2016 1:02:03 PM", datetime(2016, 2, 29, 13, 2, 3)),
        ("25.06.2014 13:02:03", START + timedelta(days=20)),
        ("1401973323", START),
        ("1401973323000", START),
        ("00:01:02.5000000", EPOCH + timedelta(seconds=62.5)),
        ("1:02.5", EPOCH + timedelta(seconds=62.5)),
        ("62.5", EPOCH + timedelta(seconds=62.5)),
        ("62,5", EPOCH + timedelta(seconds=62.5)),
        ("PT1M2.5S", EPOCH + timedelta(seconds=62.5)),
        ("-00:00:02", EPOCH - timedelta(seconds=2)),
        ("1.02:00:00", EPOCH + timedelta(hours=26)),
        ("26:00:00", EPOCH + timedelta(hours=26)),
        ("", None),
        ("1/1/0001 12:00:00 AM", None),
        ("0001-01-01T00:00:00", None),
    ],
)
def test_a_time_reads_the_same_alone_and_among_others(text, expected):
    assert column(brake_at(text, None), "reading_time") == [expected, None]
    assert column(brake_at("PT0S", text), "reading_time") == [EPOCH, expected]


@pytest.mark.parametrize(
    ("kind", "value", "expected"),
    [
        ({"type": "long", "logicalType": "timestamp-millis"}, START.replace(tzinfo=UTC), START),
        ({"type": "long", "logicalType": "timestamp-micros"}, START.replace(tzinfo=UTC), START),
        ({"type": "long", "logicalType": "timestamp-nanos"}, 1401973323 * 10**9, START),
        ({"type": "long", "logicalType": "local-timestamp-millis"}, START, START),
        ({"type": "int", "logicalType": "time-millis"}, time(0, 1), EPOCH + timedelta(minutes=1)),
        ("long", 635375701230000000, START),
        ("double", 0.1, EPOCH + timedelta(seconds=0.1)),
        ("double", float("nan"), None),
    ],
    ids=str,
)
def test_a_time_need_not_be_text(kind, value, expected):
    assert column(brake_at(value, time=kind), "reading_time") == [expected]


@pytest.mark.parametrize("text", ["soon", "2/30/2014 1:02:03 PM", "9999-01-01T00:00:00", "1e400"])
def test_a_bad_time_is_a_reject_with_its_record(text):
    rows, [reject] = read(brake_at(dotnet(0), text, dotnet(1)))
    assert [row["line_number"] for row in rows] == [1, 3]
    assert reject[:2] == (2, f"Time is {text!r}, not a time")
    assert json.loads(reject.raw_text) == {"Time": text, "BrakeTemp": 1}


def test_a_file_of_mostly_bad_records_is_refused():
    with pytest.raises(BadFileError, match="most rows are bad"):
        read(brake_at("soon", "later", iso(0)))


@pytest.mark.parametrize(
    "text", ["05/06/2014 13:02:03", "5/06/2014 1:02:03 PM", "05.06.14 13:02:03"]
)
def test_a_date_that_could_start_with_its_day_is_not_guessed(monkeypatch, text):
    monkeypatch.delenv("FILEMART_DATE_ORDER", raising=False)
    with pytest.raises(BadFileError, match="FILEMART_DATE_ORDER"):
        read(brake_at(text))
    monkeypatch.setenv("FILEMART_DATE_ORDER", "dmy")
    assert column(brake_at(text), "reading_time") == [START]


def test_a_time_beyond_pythons_dates_rejects_its_record_alone():
    millis = {"type": "long", "logicalType": "timestamp-millis"}
    rows, [reject] = read(brake_at(1401973323000, 253402300800000, 1401973324000, time=millis))
    assert [row["reading_time"] for row in rows] == [START, START + timedelta(seconds=1)]
    assert reject[:2] == (2, "Time is 'timestamp-millis 253402300800000', not a time")


def test_nan_and_infinity_are_null():
    silent = [float("nan"), float("inf")]
    content = sensor_file("brake", [("0", value) for value in [*silent, 0, -40]])
    assert column(content, "brake_temp") == [None, None, 0, -40]


def test_a_number_may_be_text():
    content = sensor_file("brake", [("0", "412.5"), ("1", "NaN"), ("2", "")], value="string")
    assert read(content)[1] == []
    assert column(content, "brake_temp") == [412.5, None, None]


def test_records_keep_their_number_and_nearest_time_across_batches(monkeypatch):
    monkeypatch.setattr(columns, "BATCH_RECORDS", 2)
    rows, _ = read(brake_at(None, None, None, iso(0), None, iso(1), None), folders=())
    assert [(row["line_number"], (row["nearest_time"] - START).seconds) for row in rows] == list(
        enumerate([0, 0, 0, 0, 0, 1, 1], 1)
    )


def test_without_a_folder_times_need_dates():
    with pytest.raises(BadFileError, match="would overwrite the last outing"):
        read(brake_at(None, "00:00:01"), folders=())
    _, [reject] = read(brake_at(iso(0), "00:00:01"), folders=())
    assert reject[:2] == (2, "its time has no date, and its file has no folder")


def test_without_a_folder_a_file_with_no_times_at_all_says_so():
    with pytest.raises(BadFileError, match="no dates"):
        read(brake_at(None), folders=())


@pytest.mark.parametrize(
    ("folders", "outing"),
    [(("2024", "Monza "), "2024/Monza"), (("Monza", "monza"), "Monza"), (("A\u030a",), "\xc5")],
)
def test_the_folder_names_the_outing(folders, outing):
    assert column(brake_at("0"), "outing", folders=folders) == [outing]


@pytest.mark.parametrize("codec", ["null", "deflate"])
def test_damage_is_refused_or_every_record_is_accounted_for(codec):
    rng, outcomes = random.Random(codec), set()
    rows = [(dotnet(n // 3), 52 + n / 1e4, -1.0, None if n % 7 else n) for n in range(60)]
    whole = sensor_file("gps", rows, codec=codec, sync_interval=500)
    for _ in range(400):
        at, noise = rng.randrange(len(whole)), rng.randbytes(rng.choice([0, 1, 1, 1, 3]))
        file = InputFile("gps.avro", whole[:at] + noise + whole[at + 1 :], ("monza",))
        try:
            batches = list(racecar.read(file))
        except BadFileError:
            outcomes.add("refused")
        else:
            assert sum(each.rows_loaded + len(each.rejects) for each in batches) == len(rows)
            assert file.result.records == len(rows)
            outcomes.add("read")
    assert outcomes == {"refused", "read"}
