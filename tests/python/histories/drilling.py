"""WITSML files and zips whose uids collide in either case and whose logs overlap."""

import random
from pathlib import Path

from drilling import fixtures
from harness import zipped

# What the history's edits work on: a staging model, a key of it, and a way to clean that.
STAGING, KEY, CLEANED = "stg_drilling__log_curves", "log_key", "concat(log_key, '!')"
RAW = "source('drilling', 'log_curves')"


def random_file(rng: random.Random) -> tuple[str, bytes]:
    if rng.random() < 0.4:
        return "drilling/object.xml", _object(rng).encode()
    members = {f"well/{n}.xml": _object(rng) for n in range(rng.randint(2, 6))}
    return "drilling/delivery.zip", zipped(members)


def edit_seed(rng: random.Random, project: Path) -> None:
    name, line = rng.choice(
        [
            ("drilling_units.csv", "cubit,length,0.5"),
            ("drilling_mnemonics.csv", "GR,rop"),
            ("drilling_lost_time.csv", "tripping,trips"),
            ("drilling_known_depths.csv", "w-1 / b,2024-03-01 12:00,1000"),
        ]
    )
    with (project / "seeds" / name).open("a") as seed:
        seed.write(f"{line}\n")


def _object(rng: random.Random) -> str:
    well = rng.choice(["W-1", "w-1", "W-2"])
    uids, unit = f"{well}/B/{rng.choice('LlM')}", rng.choice(["m", "m", "ft", "cubit"])
    depths = rng.sample([100, 200, 304.8, 400, 1000], 3)
    cells = [rng.choice(["1", "2.5", "700", "", "-999.25", "shale", "1,2"]) for _ in depths]
    rows = [f"{depth},{cell}" for depth, cell in zip(depths, cells, strict=True)]
    times = [f"2024-03-0{rng.randint(1, 3)}T23:00:00{rng.choice(['Z', '-02:00'])}" for _ in rows]
    by_time = [f"{time},{row}" for time, row in zip(times, rows, strict=True)]
    curves = f"TIME,DMEA,{rng.choice(['ROP', 'GR'])}"
    stations = [
        fixtures.station(rng.choice("abcd"), md, rng.randrange(9), 0, unit) for md in depths
    ]
    feed = rng.choices([0, 12, 1000, 1004, 1030, 9999], k=6)
    activities = [
        fixtures.activity(*sorted(rng.sample(range(24), 2)), activityCode=code)
        for code in rng.sample(["tripping", "fishing", "rig repairs"], 2)
    ]
    operations = [
        fixtures.header("message", uids, dTim=times[0], md=(depths[0], unit)),
        fixtures.header("bhaRun", uids, dTimStart=times[0], dTimStop=times[1]),
        fixtures.report(uids, *activities, versionKind=rng.choice(["preliminary", "final"])),
        fixtures.mud_log(uids, {rng.choice("ab"): cells[0]}),
        fixtures.depth_feed(feed, uids=f"{well}/B/T", minutes=rng.choice([5, 600])),
    ]
    depth_log = fixtures.log(rows, units=f"{unit},gAPI", uids=uids, nullValue=-999.25)
    return rng.choice(
        [
            depth_log,
            depth_log,
            depth_log[:-20],
            fixtures.data_alone(rows, units=f"{unit},gAPI", uids=uids),
            fixtures.time_log(by_time, curves, f"s,{unit},m/h", uids=f"{well}/B/T"),
            fixtures.time_log(by_time, curves, f"s,{unit},ft/h", uids=uids),
            fixtures.well_log(zip("121", rows, strict=True), {"1": "MD,GR", "2": "MD,GR"}, uids),
            fixtures.trajectory(uids, *stations),
            fixtures.header("well", well, statusWell=rng.choice(["drilling", "producing"])),
            fixtures.header("wellbore", f"{well}/B", name="Main", md=(depths[0], unit)),
            fixtures.header("rig", uids, owner=cells[0]),
            *operations,
        ]
    )
