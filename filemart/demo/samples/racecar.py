"""Outings on Sample Park, a made-up circuit, and its twin, as the car's application sends them."""

import io
import math
import random
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

import fastavro

from loaders.areas.racecar.sensors import schema_of

START_LAT, START_LON = 52.5, -1.0
READINGS_A_SECOND = 5

# A polygon that is rounded into a track, in metres east and north of the start line.
_CORNERS = [
    *[(-300, 0), (330, 0), (430, 0), (450, 110), (330, 150), (290, 260), (440, 370), (400, 470)],
    *[(250, 440), (90, 300), (20, 170), (-60, 190), (-50, 330), (-130, 430), (-380, 400)],
    *[(-470, 330), (-380, 220), (-480, 110), (-470, 0)],
]
_GEAR_TOPS = (24, 33, 42, 51, 60, 72)  # m/s at 8,500 revs

Records = dict[str, list[dict[str, Any]]]


class _TrackPoint(NamedTuple):
    east: float
    north: float
    speed: float  # the most that the car can do here, in m/s


def write(folder: Path) -> None:
    for name, records in (
        ("shakedown", _elsewhere(datetime(2024, 6, 8, 11, 0), 2, 0.85)),
        ("practice", _outing(datetime(2024, 6, 15, 9, 30), 4, 0.92)),
        ("qualifying", _outing(datetime(2024, 6, 15, 13, 5), 3, 1.0)),
        ("race", _outing(datetime(2024, 6, 16, 14, 0), 6, 0.97)),
    ):
        (folder / name).mkdir(parents=True)
        for sensor, each in records.items():
            (folder / name / f"{sensor}.avro").write_bytes(_avro(sensor, each))


def _elsewhere(start: datetime, laps: int, pace: float) -> Records:
    """An outing with no start line, speeds in m/s and sensors whose clocks differ a little."""
    records = _outing(start, laps, pace)
    for sensor, late in ("gps", 0), ("engine", 0.03), ("brake", -0.05):
        for index, record in enumerate(records[sensor]):
            seconds = index / READINGS_A_SECOND + late
            record["Time"] = (start + timedelta(seconds=seconds)).isoformat()
    for record in records["gps"]:
        record["Speed"] = round(record["Speed"] / 3.6, 2)
        if record["Position"]["Lon"] is not None:
            record["Position"]["Lon"] -= 0.5
    return records


def _outing(start: datetime, laps: int, pace: float) -> Records:
    """Each sensor's records, with .NET's times of whole seconds, and a null now and then."""
    rng = random.Random(start.isoformat())
    records: Records = {"gps": [], "engine": [], "brake": []}
    oil, brake, before = 70.0, 90.0, 0.0
    for index, (east, north, speed) in enumerate(_drive(laps, pace, rng)):
        time = dotnet_time(start + timedelta(seconds=index // READINGS_A_SECOND))
        revs = 8500 * speed / next(top for top in _GEAR_TOPS if top >= speed) + rng.gauss(0, 30)
        oil += (60 + revs / 140 - oil) * 0.002
        brake += max(0, before**2 - speed**2) * 0.13 - (brake - 60) * (0.003 + speed * 0.0001)
        before = speed
        position: dict[str, float | None] = {
            "Lat": round(START_LAT + (north + rng.gauss(0, 0.2)) / 111_195, 7),
            "Lon": round(START_LON + (east + rng.gauss(0, 0.2)) / 67_691, 7),
        }
        if rng.random() < 0.003:
            position = dict.fromkeys(position)
        oil_read = round(oil, 1) if rng.random() > 0.004 else None
        brake_read = round(brake, 1) if rng.random() > 0.004 else None
        records["gps"].append({"Time": time, "Position": position, "Speed": round(speed * 3.6, 1)})
        records["engine"].append({"Time": time, "Revs": round(revs), "OilTemp": oil_read})
        records["brake"].append({"Time": time, "BrakeTemp": brake_read})
    return records


def dotnet_time(at: datetime) -> str:
    half = "AM" if at.hour < 12 else "PM"
    return f"{at.month}/{at.day}/{at.year} {at.hour % 12 or 12}:{at:%M:%S} {half}"


def _avro(sensor: str, records: list[dict[str, Any]]) -> bytes:
    file = io.BytesIO()
    fastavro.writer(file, schema_of(sensor), records, "deflate", sync_marker=b"Sample Park sync")
    return file.getvalue()


def _drive(laps: int, pace: float, rng: random.Random) -> Iterator[_TrackPoint]:
    """The car at each reading: from the last corners, round its laps, and on to the first."""
    track = _track()
    paces = [pace * (rng.uniform(0.97, 1) - 0.03 / (lap + 1)) for lap in range(laps + 2)]
    seconds, due = 0.0, 0.0
    for index in range(-len(track) // 5, len(track) * laps + len(track) // 20):
        here, ahead = track[index % len(track)], track[(index + 1) % len(track)]
        speed = here.speed * paces[index // len(track) + 1]
        taken = math.dist(here[:2], ahead[:2]) / speed
        while due < seconds + taken:
            share = (due - seconds) / taken
            east, north, limit = (a + share * (b - a) for a, b in zip(here, ahead, strict=True))
            yield _TrackPoint(east, north, speed * limit / here.speed)
            due += 1 / READINGS_A_SECOND
        seconds += taken


def _track() -> list[_TrackPoint]:
    """Points from the start line on, each with the speed that grip, brakes and engine allow."""
    line: list[tuple[float, float]] = list(_CORNERS)
    for _ in range(6):  # Chaikin's corner cutting
        line = [
            (a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1]))
            for a, b in zip(line, line[1:] + line[:1], strict=True)
            for share in (0.25, 0.75)
        ]
    start = min(range(len(line)), key=lambda at: math.hypot(*line[at]))
    line = line[start:] + line[:start]
    speeds = [
        min(70, math.sqrt(11 * _radius(line[at - 2], here, line[(at + 2) % len(line)])))
        for at, here in enumerate(line)
    ]
    for direction, metres_per_second_squared in (1, 4.5), (-1, 11):
        for step in range(2 * len(line)):
            at, next_at = (direction * each % len(line) for each in (step, step + 1))
            gain = 2 * metres_per_second_squared * math.dist(line[at], line[next_at])
            speeds[next_at] = min(speeds[next_at], math.sqrt(speeds[at] ** 2 + gain))
    return [_TrackPoint(*place, speed) for place, speed in zip(line, speeds, strict=True)]


def _radius(a: tuple[float, float], b: tuple[float, float], c: tuple[float, float]) -> float:
    twice_area = abs((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]))
    return math.dist(a, b) * math.dist(b, c) * math.dist(a, c) / max(2 * twice_area, 1e-9)
