"""A contractor's zip of two generated wells: in metres and 1.4.1.1, and in feet and 1.3.1.1."""

import math
import random
import zipfile
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path
from typing import NamedTuple

from filemart.demo.samples.witsml import curve, document, element, log_data

_STEP = timedelta(minutes=10)
_STEPS_A_DAY = timedelta(days=1) // _STEP
_NULL = -999.25
_TRIP_DAY = [
    (0, 10, "tripping"),
    (10, 13, "rig repairs"),
    (13, 15, "wait on weather"),
    (15, 24, "tripping"),
]


class _Well(NamedTuple):
    name: str
    version: str
    unit: str
    unit_m: float
    spudded_at: datetime
    days: int
    trip_day: int
    final_inclination: float
    azimuth: float

    def length(self, metres: float) -> float:
        return round(metres / self.unit_m, 2)

    def file(self, kind: str, uid: str, *inner: str, **children: object) -> str:
        names = {"nameWell": self.name, "nameWellbore": f"{self.name} main", "name": uid}
        own = element(kind, f"{self.name}/B-1/{uid}", *inner, **names | children)
        return document(kind, own, version=self.version)


_WELLS = (
    _Well("Demo-A1", "1.4.1.1", "m", 1, datetime(2024, 3, 1), 8, 4, 86, 55),
    _Well("Demo-B2", "1.3.1.1", "ft", 0.3048, datetime(2024, 3, 3), 6, 2, 42, 140),
)


def write(folder: Path) -> None:
    with zipfile.ZipFile(folder / "demo_contractor.zip", "w") as archive:
        archive.writestr(zipfile.ZipInfo("README.txt"), "Generated for filemart's demo.\n")
        for well in _WELLS:
            for path, text in _files(well, random.Random(well.name)):
                archive.writestr(zipfile.ZipInfo(f"{well.name}/{path}"), text, zipfile.ZIP_DEFLATED)


def _files(well: _Well, rng: random.Random) -> Iterator[tuple[str, str]]:
    readings = list(_drill(well, rng))
    total_depth = readings[-1][0]
    rows = [
        f"{well.spudded_at + n * _STEP:%Y-%m-%dT%H:%M:%S}Z,{well.length(hole)},"
        f"{well.length(bit)},{well.length(rate)},{rate and rng.gauss(110, 9):.1f}"
        for n, (hole, bit, rate) in enumerate(readings)
    ]
    if well is _WELLS[0]:
        rows[200] = rows[200].rpartition(",")[0]  # the one deliberate reject
    units = {
        "TIME": "s",
        "DMEA": well.unit,
        "DBTM": well.unit,
        "ROP": f"{well.unit}/h",
        "WOB": "kN",
    }
    for day in range(well.days):
        # Each day's file repeats the last hour of the day before.
        own = rows[max(day * _STEPS_A_DAY - 6, 0) : (day + 1) * _STEPS_A_DAY]
        yield f"B-1/log/surface/{day + 1:05}.xml", _log(well, "Surface", "date time", units, own)

    units = {"DEPT": well.unit, "GR": "gAPI", "RES": "ohm.m", "RHOB": "g/cm3"}
    rows = list(_formation(well, total_depth, rng))
    yield "B-1/log/formation/00001.xml", _log(well, "Formation", "measured depth", units, rows)
    yield (
        "B-1/trajectory.xml",
        well.file("trajectory", "Survey", *_stations(well, total_depth, rng)),
    )
    yield "B-1/rig.xml", well.file("rig", "Rig", typeRig="jackup", ratingDrillDepth=(7600, "m"))
    yield from _operations(well, [hole for hole, _, _ in readings])
    header = element(
        "wellbore",
        f"{well.name}/B-1",
        nameWell=well.name,
        name=f"{well.name} main",
        statusWellbore="drilling",
        typeWellbore="initial",
        mdPlanned=(well.length(round(total_depth + 300, -2)), well.unit),
    )
    yield "B-1/wellbore.xml", document("wellbore", header, version=well.version)
    header = element(
        "well",
        well.name,
        name=well.name,
        field="Demo field",
        timeZone="Z",
        operator="Demo operator",
        statusWell="drilling",
        dTimSpud=f"{well.spudded_at.isoformat()}Z",
    )
    yield "well.xml", document("well", header, version=well.version)


def _drill(well: _Well, rng: random.Random) -> Iterator[tuple[float, float, float]]:
    """Hole depth, bit depth and rate at each step: slower with depth, and one day for a new bit."""
    hole = 0.0
    for step in range(well.days * _STEPS_A_DAY):
        day, within = divmod(step, _STEPS_A_DAY)
        if day == well.trip_day:
            yield hole, hole * abs(1 - 2 * within / _STEPS_A_DAY), 0
        else:
            is_connection = step % 7 == 0
            rate = 0 if is_connection else 34 * math.exp(-hole / 3200) * rng.uniform(0.7, 1.3)
            hole += rate * (_STEP / timedelta(hours=1))
            yield hole, hole, rate


def _operations(well: _Well, holes: list[float]) -> Iterator[tuple[str, str]]:
    """A report for each day, and a run and a message on each side of the trip for a new bit."""

    def moment(day: int, hour: int = 0) -> str:
        return f"{(well.spudded_at + timedelta(days=day, hours=hour)).isoformat()}Z"

    def depth(day: int) -> tuple[float, str]:
        return well.length(holes[max(day * _STEPS_A_DAY - 1, 0)]), well.unit

    for day in range(well.days):
        activities = [
            element(
                "activity",
                f"A-{start}",
                dTimStart=moment(day, start),
                dTimEnd=moment(day, end),
                mdHoleEnd=depth(day + 1),
                activityCode=code,
            )
            for start, end, code in (_TRIP_DAY if day == well.trip_day else [(0, 24, "drilling")])
        ]
        report = well.file("opsReport", f"Day-{day + 1}", *activities, dTim=moment(day + 1))
        yield f"B-1/opsReport/{day + 1}.xml", report
    for run, (start, stop) in enumerate([(0, well.trip_day), (well.trip_day + 1, well.days)], 1):
        drilled = element("drillingParams", "P", mdHoleStart=depth(start), mdHoleStop=depth(stop))
        times = {"dTimStart": moment(start), "dTimStop": moment(stop)}
        yield f"B-1/bhaRun/{run}.xml", well.file("bhaRun", f"Run-{run}", drilled, **times)
        said = {"typeMessage": "informational", "messageText": f"Pulling out bit {run}"}
        message = well.file("message", f"M-{run}", dTim=moment(stop), md=depth(stop), **said)
        yield f"B-1/message/{run}.xml", message


def _formation(well: _Well, total_depth: float, rng: random.Random) -> Iterator[str]:
    """Beds of sand and shale. The density tool drops out for a stretch."""
    shale = 0.5
    for depth in range(300, int(total_depth), 4):
        if rng.random() < 0.07:
            shale = rng.random()
        gamma = 25 + 105 * shale + rng.gauss(0, 4)
        resistivity = 40 ** (1 - shale) * rng.uniform(0.9, 1.1)
        density = _NULL if 900 < depth < 960 else 2.1 + 0.3 * shale + depth / 20_000
        yield f"{well.length(depth)},{gamma:.1f},{resistivity:.2f},{density:.3f}"


def _stations(well: _Well, total_depth: float, rng: random.Random) -> Iterator[str]:
    """Straight down, then a build and a slow turn."""
    tvd = north = east = inclination = 0.0
    for md in range(0, int(total_depth), 30):
        azimuth = well.azimuth + md / 70
        yield element(
            "trajectoryStation",
            f"S-{md}",
            typeTrajStation="magnetic MWD" if md else "tie in point",
            md=(well.length(md), well.unit),
            tvd=(well.length(tvd), well.unit),
            incl=(round(inclination, 2), "dega"),
            azi=(round(azimuth, 2), "dega"),
            dispNs=(well.length(north), well.unit),
            dispEw=(well.length(east), well.unit),
        )
        above = inclination
        if md > 600:
            inclination = min(inclination + rng.uniform(1.2, 2.6), well.final_inclination)
        slope = math.radians((above + inclination) / 2)
        tvd += 30 * math.cos(slope)
        north += 30 * math.sin(slope) * math.cos(math.radians(azimuth))
        east += 30 * math.sin(slope) * math.sin(math.radians(azimuth))


def _log(well: _Well, uid: str, index_type: str, units: dict[str, str], rows: list[str]) -> str:
    index, is_old = next(iter(units)), well.version == "1.3.1.1"
    curves = [
        curve(
            name,
            units[name],
            **{"columnIndex": place} if is_old else {},
            typeLogData="date time" if name == "TIME" else "double",
        )
        for name, place in sorted(zip(units, count(1)))  # not in the order of the columns
    ]
    column = ' columnIndex="1"' if is_old else ""
    header = f"<indexCurve{column}>{index}</indexCurve><nullValue>{_NULL}</nullValue>"
    data = log_data(rows) if is_old else log_data(rows, ",".join(units), ",".join(units.values()))
    return well.file("log", uid, header, *curves, data, indexType=index_type)
