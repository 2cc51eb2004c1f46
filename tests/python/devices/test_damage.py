"""Whatever is done to a file, it is refused with a reason or every record is accounted for."""

import io
import json
import random
import re
import struct
from collections import Counter

import fastavro
import pytest
from devices.reading import Staged, T, capture
from lxml import etree

from loaders.areas.devices.records import log
from loaders.errors import BadFileError

READINGS = [{"device_id": "a", "timestamp": T, "v": n + 0.5} for n in range(12)]
ELEMENTS = "".join(f'<r timestamp="{T}"><v u="C">{n}</v></r>\n' for n in range(12))


def lines(content):
    text = content.decode(errors="replace")
    return sum(bool(line.strip()) for line in re.split(r"\r\n|\r|\n", text))


def elements(path):
    return lambda content: len(etree.fromstring(content).findall(path))


# For each: a sound file, its row of the seed, and a count of records that owes nothing to ours.
KINDS = {
    "xml": (f'<log device_id="a">{ELEMENTS}</log>', {}, elements("*")),
    "xml path": (f"<l><d><n>a</n>{ELEMENTS}</d></l>", {"record_path": "r"}, elements(".//r")),
    "json": (json.dumps(READINGS), {"format": "json"}, lambda content: len(json.loads(content))),
    "jsonl": ("\n".join(map(json.dumps, READINGS)), {"format": "jsonl"}, lines),
    "csv": (
        f"a,{T},1.5\n" * 12,
        {"has_header": "no", "time_field": "key1", "time_zone": "CET"},
        lines,
    ),
    "log": (f"{T} v=1.5\n" * 12, {"pattern": r"^(?P<timestamp>\S+) v=(?P<v>.*)"}, lines),
    "binary": (
        struct.pack("<2sIfd", b"a", 1717236000, 1.5, 2.5) * 12,
        {"layout": "<2sIfd", "field_names": "device_id timestamp a b"},
        lambda content: -(-len(content) // 18),
    ),
    "avro": (
        capture(*(json.dumps(each).encode() for each in READINGS)),
        {},
        lambda content: len(list(fastavro.reader(io.BytesIO(content)))),
    ),
}
ODD = ["", " ", "null", "true", "{}", "[]", "[1,[2]]", "-1", "NaN", "1e999", "9" * 400, "é", "٣"]
ODD += ["\\ud800", "<x/>", "0001-01-01T00:00:00+14:00", "9999-12-31 23:59:59", "31/02/2024"]


def damaged(content, rng):
    """Half of it replaces whole values, since that is what gets past a format's own parser."""
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(content) + 1)
        values = [match.span() for match in re.finditer(rb"\d[-\d:.TZ]*", content)]
        if values and rng.random() < 0.5:
            (at, end), new = rng.choice(values), rng.choice(ODD).encode()
        elif rng.random() < 0.15:
            end, new = len(content), b""
        else:
            end, new = at + rng.choice([0, 1, 1, 9]), bytes([rng.choice(b'\0\n"<,{7x')])
        content = content[:at] + new + content[end:]
    return content


@pytest.mark.parametrize("kind", KINDS)
def test_read_is_loaded_plus_rejected(kind):
    sound, row, count = KINDS[kind]
    rng, outcomes = random.Random(kind), Counter()
    for _ in range(250):
        content = damaged(sound if isinstance(sound, bytes) else sound.encode(), rng)
        try:
            staged = Staged(content, f"file.{kind.split()[0]}", **row)
        except BadFileError:
            continue
        assert staged.loaded + len(staged.rejects) == count(content), content
        assert len({each["record_number"] for each in staged.rows}) == staged.loaded, content
        outcomes["with rejects" if staged.rejects else "whole"] += 1
    assert len(outcomes) == 2


@pytest.mark.parametrize(
    ("content", "row", "message"),
    [
        ("", {}, "it is empty"),
        ("[" * 100_000, {}, "nest too deep"),
        ('{"a":' * 70 + "1" + "}" * 70, {}, "nest over 64 deep"),
        ("<a>" * 300 + "</a>" * 300, {}, "nest over 256 deep"),
        ('<!DOCTYPE a [<!ENTITY e "x">]><a><b>&e;</b></a>', {}, "entities"),
        (json.dumps({"a": [0] * 20_000}), {}, "limit of 16,384 fields"),
        (f'<a n="{"x" * 60_000}"><b/></a>', {}, "what its records inherit"),
        (
            json.dumps({"a": READINGS, "b": dict.fromkeys(range(2000))}),
            {},
            "what its records inherit",
        ),
        ("x" * 4_000_001, {"pattern": "(?P<a>x)"}, "line 1 is over the limit"),
    ],
    ids=range(9),
)
def test_limits(content, row, message):
    with pytest.raises(BadFileError, match=message):
        Staged(content, **row)


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        (r"^(?P<a>(a|aa)+)$", "a" * 200 + "!"),  # one line would take years
        (r"^(?P<a>(a|aa)+)$|!", ("a" * 24 + "!\n") * 100_000),  # each is quick, but not all
    ],
    ids=["one line", "many lines"],
)
def test_slow_pattern_sets_the_file_aside(monkeypatch, pattern, text):
    monkeypatch.setattr(log, "SECONDS_PER_FILE", 0.2)
    with pytest.raises(BadFileError, match=r"line \d+: the pattern is too slow"):
        Staged(text, pattern=pattern)
