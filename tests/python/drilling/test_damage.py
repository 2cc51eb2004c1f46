"""Whatever is done to a file, it is refused with a reason or every record is accounted for."""

import random
import re
from collections import Counter
from xml.etree import ElementTree

import pytest
from drilling import fixtures
from drilling.fixtures import Staged

from filemart.demo.samples.witsml import curve
from loaders.errors import BadFileError, NotReadError

ROWS = [f"{n},{n}.5" for n in range(12)]
STATIONS = [fixtures.station(f"s{n}", n * 30, n, 90) for n in range(5)]
IMPLIED = curve("MD", columnIndex=0), curve("A", columnIndex=1), curve("B", columnIndex=2)
SOUND = {
    "log": fixtures.log(ROWS, nullValue=-999.25, dataDelimiter=","),
    "time log": fixtures.time_log([f"2024-03-01T10:{n}:00+01:00,{n}" for n in range(10, 22)]),
    "data alone": fixtures.data_alone(ROWS),
    "implied": fixtures.old_log(ROWS, *IMPLIED, startIndex=(5, "m"), stepIncrement=(1, "m")),
    "wellLog": fixtures.well_log(zip("ab" * 6, ROWS, strict=True), {"a": "MD,GR", "b": "MD,SP"}),
    "one uid": fixtures.well_log(
        [("0", row) for row in ROWS[:4] * 2], {"0:a": "MD,GR", "0:b": "MD,SP"}
    ),
    "trajectory": fixtures.trajectory("W/B/T", *STATIONS),
    "report": fixtures.report("W/B/R", fixtures.activity(0, 1, md=(5, "m"))),
    "wellbore": fixtures.header("wellbore", "W/B", md=(5, "m"), dTimKickoff="2024-03-01T10:00:00Z"),
}
RECORDS = {"trajectory": "*/{*}trajectoryStation", "wellbore": "{*}wellbore", "report": "*"}
ODD = ["", " ", ",", ",,", "0", "-1", "NaN", "INF", "1e999", "1e308", "9" * 40, "é", "٣", "<x/>"]
ODD += ["0000-00-00T00:00:00Z", "0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-14:00"]
LEAF = r"<(\w+)[^<>]*>[^<>]*</\1>"


def damaged(text, rng):
    """Mostly damage that leaves the XML well formed, since that is what reaches our own code."""
    leaves = [match[0] for match in re.finditer(LEAF, text)]
    for _ in range(rng.randint(1, 3)):
        pattern, replacements = rng.choice(
            [
                (r"(?<=[>,])[^<>,\n]+", ODD),
                (r'(?<==")[^"]*', ODD),
                (LEAF, ["", rng.choice(leaves)]),
                (r"(?s).", ["", "<", "\0", "7"]),
            ]
        )
        start, end = rng.choice([match.span() for match in re.finditer(pattern, text)] or [(0, 0)])
        text = text[:start] + rng.choice(replacements) + text[end:]
    return text


@pytest.mark.parametrize("kind", SOUND)
def test_read_is_loaded_plus_rejected(kind):
    rng, outcomes = random.Random(kind), Counter()
    for _ in range(250):
        text = damaged(SOUND[kind], rng)
        try:
            staged = Staged(text)
        except (BadFileError, NotReadError):
            outcomes["refused"] += 1
            continue
        records = ElementTree.fromstring(text).findall(RECORDS.get(kind, "*/{*}logData/{*}data"))
        read = sum(kind in RECORDS or bool((each.text or "").strip()) for each in records)
        assert read <= staged.loaded + len(staged.rejects) <= len(records), text
        outcomes["with rejects" if staged.rejects else "whole"] += 1
    assert len(outcomes) == (2 if kind == "report" else 3)  # any value is a field
