"""Load 2 million Avro records, against a pass of fastavro that keeps nothing. Then build them."""

import math
import random
import sys
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from pathlib import Path

import fastavro

from benchmarks.measure import Figure, filemart, measure
from filemart.demo.samples.racecar import START_LAT, START_LON, dotnet_time
from loaders.areas.racecar.sensors import SENSORS, schema_of

RECORDS = 2_000_000
OUTING_RECORDS = 50_000
READINGS_A_SECOND = 10
LAP_SECONDS = 90

BARE_PASS = """
import sys
from pathlib import Path
import fastavro
for path in Path(sys.argv[1]).iterdir():
    with path.open("rb") as file:
        for _ in fastavro.reader(file):
            pass
"""


def records(sensor: str, times: list[str]) -> Iterator[dict[str, object]]:
    """Round and round a circle of 3 km, with one value in a hundred missing."""
    rng = random.Random(sensor)

    def value(highest: float, lowest: float = 0) -> float | None:
        return None if rng.random() < 0.01 else round(rng.uniform(lowest, highest), 1)

    for index, time in enumerate(times):
        if sensor == "gps":
            angle = math.tau * index / READINGS_A_SECOND / LAP_SECONDS
            lat = round(START_LAT + 0.0043 * (1 - math.cos(angle)), 7)
            lon = round(START_LON + 0.007 * math.sin(angle), 7)
            yield {"Time": time, "Position": {"Lat": lat, "Lon": lon}, "Speed": value(130, 110)}
        elif sensor == "engine":
            yield {"Time": time, "Revs": value(9000), "OilTemp": value(130)}
        else:
            yield {"Time": time, "BrakeTemp": value(900)}


def write_outing(folder: Path, total: int, spell: Callable[[datetime], str]) -> None:
    start, step = datetime(2024, 6, 15, 16), timedelta(seconds=1 / READINGS_A_SECOND)
    times = [spell(start + index * step) for index in range(math.ceil(total / len(SENSORS)))]
    folder.mkdir()
    for sensor in SENSORS:
        schema = schema_of(sensor)
        if sensor == "gps" and spell is dotnet_time:  # .NET makes a class nullable too
            schema["fields"][1]["type"] = ["null", schema["fields"][1]["type"]]
        with (folder / f"{sensor}.avro").open("wb") as file:
            fastavro.writer(file, schema, records(sensor, times), "deflate")


def run(folder: Path, total: int = RECORDS) -> Iterator[Figure]:
    for name, spell in ("ISO", datetime.isoformat), (".NET", dotnet_time):
        outing, home = folder / f"times-{name}", folder / f"home-{name}"
        write_outing(outing, total, spell)
        bare = measure(sys.executable, "-c", BARE_PASS, outing, cwd=folder)
        # One worker, since the bare pass has one core too.
        command = sys.executable, "-m", "filemart", "load", "racecar", outing
        load = measure(*command, cwd=home, env={"FILEMART_HOME": ".", "FILEMART_WORKERS": "1"})
        what = f"`load` {total:,} Avro records with {name} times, one worker"
        yield Figure(what, load, "A bare fastavro pass", bare)
    yield Figure("Build them, as one outing", filemart(home, "run"), "Their `load`", load)

    write_outing(outing := folder / "next", OUTING_RECORDS, dotnet_time)
    for each in home, folder / "empty":
        filemart(each, "run")
        filemart(each, "load", "racecar", outing, "--folder", "next")
    one_more, first = filemart(home, "run"), filemart(folder / "empty", "run")
    yield Figure(f"Build one more outing, of {OUTING_RECORDS:,}", one_more, "With no others", first)
