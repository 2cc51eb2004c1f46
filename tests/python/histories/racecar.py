"""Parts of a few outings round a small circle, with and without folders, and new start lines."""

import math
import random
from pathlib import Path

from racecar.cars import dotnet, iso, sensor_file

LAT, LON = 45.6, 9.28

# What the history's edits work on: a staging model, a key of it, and a way to clean that.
STAGING, KEY, CLEANED = (
    "stg_racecar__readings",
    "outing_slot",
    "replace(outing_slot, 'spa', 'monza')",
)
RAW = "source('racecar', 'readings')"


def random_file(rng: random.Random) -> tuple[str, bytes]:
    sensor = rng.choice(["gps", "gps", "engine", "brake"])
    # With no folder, starts 25 minutes apart join up, and the others are outings of their own.
    folder = rng.choice(["monza/", "Monza/", "spa/", "", ""])
    start = rng.choice([0, 10]) + (0 if folder else 1500 * rng.randrange(5))
    rows = []
    # Some clocks have fractions of a second and run a little late. The speed is in km/h or m/s.
    late, speed = rng.choice([None, None, 0, 0.07]), rng.choice([158, 44])
    for tick in range(2 * start, 2 * start + rng.randrange(140)):
        place = LAT + 0.001 * math.sin(tick / 5), LON + 0.0014 * math.cos(tick / 5)
        values = {"gps": [*place, speed + tick % 5], "engine": [rng.randrange(9000), 90]}
        at = dotnet(tick // 2) if late is None else iso(tick / 2 + late)
        row = at, *values.get(sensor, [rng.randrange(900)])
        time, *rest = (None if rng.random() < 0.05 else value for value in row)
        rows.append(("soon" if rng.random() < 0.02 else time, *rest))
    content = sensor_file(sensor, rows)
    return f"racecar/{folder}{sensor}.avro", content[:-9] if rng.random() < 0.1 else content


def edit_seed(rng: random.Random, project: Path) -> None:
    with (project / "seeds" / "circuits.csv").open("a") as circuits:
        circuits.write(f"Line {rng.randrange(9)},{LAT + rng.choice([-0.001, 0.001])},{LON},\n")
