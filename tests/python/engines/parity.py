"""One lake for every engine to build, and the comparison of what they make of it."""

import importlib
import math
import shutil
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

import duckdb
from engines import dialect_cases
from harness import ROOT, Home, flights
from sources.drafted import draft_all

from filemart.demo import land_samples

# Ids that SQL Server would by default take for one, or turn into question marks.
AWKWARD_MESSAGES = """\
m1,pump,1,5,5,2024-03-14 10:00:00.000001
m2,pump,2,5,5,2024-03-14 10:59:59.999999
m1,PUMP,10,5,5,2024-03-14 10:00:00
M1,PUMP,20,5,5,2024-03-14 10:00:00
m1,東京,30,5,5,2024-03-14 10:00:00
m1,大阪,40,5,5,2024-03-14 10:00:00
m1,O'Brien\\🚀,50,5,5,2024-03-14 10:00:00
"""
AWKWARD_MEANS = {"pump": 1.5, "PUMP": 15.0, "東京": 30.0, "大阪": 40.0, "O'Brien\\🚀": 50.0}
AWKWARD_CARRIER = ("Z9", "Авиа 100% O'Hare \\ 航空")
SEED_ROWS = {
    "carriers": ",".join(AWKWARD_CARRIER),
    "drilling_known_depths": "w-1 / b,2024-03-01T12:00Z,1000",
    # They reach the SQL of silence, with a result that does not depend on the clock.
    "delivery_rhythms": "telemetry,,1000000",
    "alert_rules": "dead,,,silent,,,,",
}


def fill(home):
    """The demo's files, awkward ones and an added source of each mode, built on DuckDB."""
    home.own_project()
    (home.path / "models/marts/dialect_cases.sql").write_text(dialect_cases.model())
    for name, row in SEED_ROWS.items():
        home.add_to_seed(name, f"{row}\n")
    land_samples(home.ledger())
    draft_all(home)
    home.drop("telemetry/awkward.csv", AWKWARD_MESSAGES)
    home.drop("flights/numbered.csv", flights(1, 2, day="2019-06-01"))
    home.drop("flights/unnumbered.csv", "FL_DATE,ORIGIN,WEATHER_DELAY\n2019-06-01,OMA,5\n")
    drop_random_files(home, Random(1))
    home.filemart("run", status=3)


def drop_random_files(home, rng):
    """Files of every area that overlap and correct each other."""
    for history in sorted(ROOT.glob("tests/python/histories/*.py")):
        if history.stem.startswith("test_"):
            continue
        for index in range(5):
            name, content = importlib.import_module(f"histories.{history.stem}").random_file(rng)
            path = Path(name)
            if (home.path / "landing" / path).exists():
                path = path.with_name(f"{path.stem}-{index}{path.suffix}")
            home.drop(path, content)


def readings(*numbers, device="pump", degrees=20):
    """A file of the source that the small project has."""
    return "id,device,degrees\n" + "".join(f"m{each},{device},{degrees}\n" for each in numbers)


def unbuilt_copy(home, path):
    """The same project and lake. So load times and ids are the same too, and are compared."""
    built = shutil.ignore_patterns("warehouse", "published")
    return Home(shutil.copytree(home.path, path, ignore=built, dirs_exist_ok=True))


def published(home):
    """{mart: (its column names, its rows)}"""
    with duckdb.connect(home.path / "published/marts.duckdb", read_only=True) as db:
        tables = {name: db.table(f'"{name}"') for (name,) in db.sql("show tables").fetchall()}
        return {name: (table.columns, table.fetchall()) for name, table in tables.items()}


def differences(marts, expected):
    """What differs, row by row with duplicates counted and floats within 1e-9."""
    found = [f"{name}: on one side only" for name in sorted(marts.keys() ^ expected.keys())]
    for name in sorted(marts.keys() & expected.keys()):
        (columns, rows), (expected_columns, expected_rows) = marts[name], expected[name]
        if columns != expected_columns:
            found.append(f"{name}: has {columns}, not {expected_columns}")
            continue
        extra, missing = _unmatched(rows, expected_rows)
        for word, odd in [("extra", extra), ("missing", missing)]:
            if odd:
                example = dict(zip(columns, min(odd, key=repr), strict=True))
                found.append(f"{name}: {len(odd)} {word}, such as {example}")
    return found


def _unmatched(rows, expected):
    rows, expected = Counter(rows), Counter(expected)
    candidates, extra = defaultdict(list), []
    for row in (expected - rows).elements():
        candidates[_without_floats(row)].append(row)
    for row in (rows - expected).elements():
        alike = candidates[_without_floats(row)]
        if match := next((each for each in alike if all(map(_close, row, each))), None):
            alike.remove(match)
        else:
            extra.append(row)
    return extra, [row for alike in candidates.values() for row in alike]


def _without_floats(row):
    return tuple(float if isinstance(value, float) else value for value in row)


def _close(one, other):
    return not isinstance(one, float) or math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-9)
