import io
import json
import random
import zlib

import fastavro
import pytest

from loaders.errors import BadFileError
from loaders.formats.structured import avro, avro_columns
from loaders.records import InputFile, Reject

CODECS = ["null", "deflate", "snappy", "zstandard", "bzip2", "xz", "lz4"]
SYNC = b"0123456789abcdef"
SCHEMA = {
    "type": "record",
    "name": "Reading",
    "fields": [
        {"name": "station", "type": ["null", "string"]},
        {"name": "values", "type": {"type": "array", "items": "double"}},
        {"name": "tags", "type": {"type": "map", "values": ["long", "bytes"]}},
    ],
}
RECORDS = [{"station": f"s{n}", "values": [n / 2], "tags": {"n": n}} for n in range(30)]


def written(codec="deflate", records=RECORDS, schema=SCHEMA, block_bytes=200):
    file = io.BytesIO()
    fastavro.writer(file, schema, records, codec, block_bytes, sync_marker=SYNC)
    return file.getvalue()


def long(number):
    file = io.BytesIO()
    fastavro.schemaless_writer(file, "long", number)
    return file.getvalue()


def with_block(schema, count, content, codec="null"):
    return written(codec, [], schema) + long(count) + long(len(content)) + content + SYNC


def read(content):
    return [record for _, record in avro.records(InputFile("file.avro", content))]


@pytest.mark.parametrize("codec", ["", "-deflate", "-snappy", "-zstd"])
def test_apaches_weather_files_give_its_json(real_data, codec):
    lines = (real_data / "avro" / "weather.json").read_text().splitlines()
    assert len(lines) == 5
    assert read(real_data / "avro" / f"weather{codec}.avro") == list(map(json.loads, lines))


def test_event_hubs_capture_reads_whole(real_data):
    assert len(read(real_data / "avro" / "eventhubs_capture.avro")) == 677


@pytest.mark.parametrize("codec", CODECS)
def test_every_codec_reads(codec):
    assert read(written(codec)) == RECORDS


@pytest.mark.parametrize("block_bytes", [1, 200, 16_000])
def test_columns_hold_what_the_records_do(block_bytes):
    gear = {"type": "enum", "name": "Gear", "symbols": ["low", "high"]}
    inner = {"type": "record", "name": "car.State", "fields": [{"name": "gear", "type": gear}]}
    fields = {
        "now": inner,
        "before": ["null", "car.State"],
        "rest": SCHEMA,
        "next": ["null", "All"],
    }
    declared = [{"name": name, "type": kind} for name, kind in fields.items()]
    state = {"gear": "high"}
    records = [{"now": state, "before": state, "rest": each, "next": None} for each in RECORDS]
    schema = {"type": "record", "name": "All", "fields": declared}
    file = InputFile("file.avro", written("deflate", records, schema, block_bytes))
    assert list(avro_columns.batches(file, 25)) == [
        {
            ("now", "gear"): ["high"] * len(part),
            ("before",): [state] * len(part),
            **{("rest", name): [each[name] for each in part] for name in part[0]},
            ("next",): [None] * len(part),
        }
        for part in (RECORDS[:25], RECORDS[25:])
    ]


@pytest.mark.parametrize(
    ("kind", "logical_type", "beyond"),
    [
        ("long", "timestamp-millis", 253_402_300_800_000),
        ("long", "timestamp-millis", -(2**63)),
        ("long", "local-timestamp-micros", 2**63 - 1),
        ("int", "date", 2**31 - 1),
        ("int", "time-millis", 86_400_000),
    ],
)
def test_a_value_beyond_pythons_range_rejects_its_record_alone(kind, logical_type, beyond):
    times = {"type": "array", "items": {"type": kind, "logicalType": logical_type}}
    schema = {"type": "record", "name": "Reading", "fields": [{"name": "at", "type": times}]}
    file = InputFile("file.avro", written("null", [{"at": [n]} for n in (1, beyond, 2)], schema))
    (_, first), bad, (_, last) = avro.records(file)
    value = f"{logical_type} {beyond}"
    assert bad == Reject(2, f"its {value} is out of range", f'{{"at": ["{value}"]}}')
    assert first["at"] < last["at"]
    assert file.result.records == 3


def test_a_file_may_have_no_records_or_an_empty_block():
    assert read(written(records=[])) == read(with_block(SCHEMA, 0, b"")) == []


@pytest.mark.parametrize("on_disk", [False, True])
def test_every_cut_but_one_between_blocks_is_seen(tmp_path, on_disk):
    whole, path = written(), tmp_path / "cut.avro"
    for size in range(1, len(whole)):
        if not whole[:size].endswith(SYNC):
            path.write_bytes(whole[:size])
            with pytest.raises(BadFileError, match="it is cut short"):
                read(path if on_disk else whole[:size])


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "it is empty"),
        (b"station,temp\n", "no Avro container header"),
        (written("null")[-200:], "no Avro container header"),
        (written().replace(b"deflate", b"brotli9"), "its codec, 'brotli9', is unknown"),
        (written().replace(b'"record"', b'"recall"'), "damaged in its header"),
        (written()[:-1] + b"?", "damaged after record"),
        (written() + bytes(4096), "damaged after record 30"),
        (with_block("long", 1, b"\2\2"), "more records than it says"),
        (with_block("long", -1, b"\2"), "negative size"),
        (with_block("null", 2**60, b""), "no field that can hold a value"),
        (with_block({"type": "array", "items": "null"}, 1, long(2**60)), "can hold no value"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(content, reason):
    with pytest.raises(BadFileError, match=reason):
        read(content)


def test_a_record_nested_without_end_is_refused():
    chain = {
        "type": "record",
        "name": "Link",
        "fields": [{"name": "next", "type": ["null", "Link"]}],
    }
    with pytest.raises(BadFileError, match="recursion"):
        read(with_block(chain, 1, b"\2" * 100_000 + b"\0"))


def test_snappys_checksum_is_checked():
    content = written("snappy", ["a reading of 21 degrees"], "string")
    with pytest.raises(BadFileError, match="checksum"):
        read(content.replace(b"21", b"91"))


@pytest.mark.parametrize("codec", CODECS)
def test_a_block_over_the_limit_is_refused(monkeypatch, codec):
    monkeypatch.setattr(avro, "MAX_BLOCK_BYTES", 1 << 20)
    assert read(written(codec, [bytes(1_000_000)], "bytes")) == [bytes(1_000_000)]
    with pytest.raises(BadFileError, match="over the limit of 1 MB"):
        read(written(codec, [bytes(1_100_000)], "bytes"))


def test_deflate_may_end_with_zlibs_checksum():
    assert read(with_block("long", 2, zlib.compress(b"\2\4")[2:], "deflate")) == [1, 2]


@pytest.mark.parametrize("codec", CODECS)
def test_damage_is_refused_or_loses_no_record(codec):
    rng, whole, refused = random.Random(codec), written(codec), 0
    for _ in range(300):
        at = rng.randrange(len(whole))
        noise = rng.choice([rng.randbytes(rng.randrange(4)), b"\xff" * 8 + b"\x01"])
        try:
            found = read(whole[:at] + noise + whole[at + rng.choice([0, 1, len(noise)]) :])
        except BadFileError:
            refused += 1
        else:
            assert len(found) == len(RECORDS)
    assert refused > 150
