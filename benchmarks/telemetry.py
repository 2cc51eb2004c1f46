"""What one small file costs with ten million messages and a year of flights stored."""

import os
import resource
import shutil
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import duckdb

from benchmarks.bts_months import land_year
from benchmarks.measure import Figure, Measured, filemart, typical
from benchmarks.watching import seconds_to_notify

MESSAGES = 10_000_000
MESSAGES_PER_FILE = 1_000_000
DEVICES = 1_000  # each sends a message a minute
COLD_RUNS = 3


def run(folder: Path) -> Iterator[Figure]:
    small, large = folder / "small", folder / "large"
    for home in (small, large):
        filemart(home, "init", ".", "--areas", "flights,telemetry")
        with (home / "seeds" / "alert_rules.csv").open("a") as rules:
            rules.write("hot,telemetry,temperature,>,50,0,20,\n")
    land_year(large / "landing" / "flights")
    for home in (small, large):
        filemart(home, "run")

    for start in range(0, MESSAGES, MESSAGES_PER_FILE):
        # Each file ends with a hundredth of the next one's messages, which are so delivered twice.
        _land(large, start, min(MESSAGES, start + MESSAGES_PER_FILE * 101 // 100))
    load = filemart(large, "load")
    shutil.rmtree(large / "archive" / "telemetry")  # no run reads it, and it is large
    yield Figure(f"Build {MESSAGES:,} messages", filemart(large, "run"), "Their `load`", load)
    yield from one_more_file(small, large, MESSAGES)


def one_more_file(small: Path, large: Path, stored: int) -> Iterator[Figure]:
    """Each file is the fleet's next minute, in which one more device is hot."""
    starts = {home: count(stored, DEVICES) for home in (small, large)}

    def drop(home: Path) -> Path:
        start = next(starts[home])
        return _land(home, start, start + DEVICES, hot=start + start // DEVICES % DEVICES)

    def cold_run(home: Path) -> tuple[Measured, float]:
        os.utime(drop(home), (0, 0))
        before = _written_mb()
        return filemart(home, "run"), _written_mb() - before

    few = seconds_to_notify(small, lambda: drop(small))
    many = seconds_to_notify(large, lambda: drop(large))
    yield Figure("Under `run --watch`, from a file to its alert", many, "A small home", few)

    quick = typical(cold_run(small)[0] for _ in range(COLD_RUNS))
    times, written = zip(*(cold_run(large) for _ in range(COLD_RUNS)), strict=True)
    published = large / "published" / "marts.duckdb"
    size = published.stat().st_size / 2**20
    what = f"A cold `run`, which writes {max(written):,.0f} MB and publishes {size:,.0f} MB"
    yield Figure(what, typical(times), "A small home", quick)

    with duckdb.connect(published, read_only=True) as db:
        [(counted,)] = db.sql("select sum(reading_count) from agg_device_temperature").fetchall()
    if counted != (expected := next(starts[large])):
        raise SystemExit(f"The marts hold {counted:,} messages, not {expected:,}.")


def _land(home: Path, start: int, stop: int, hot: int = -1) -> Path:
    path = home / "landing" / "telemetry" / f"worker-{start}.csv"
    with duckdb.connect() as db:
        db.execute("set enable_progress_bar = false")
        db.sql(f"""
            select
                md5(n::varchar)::uuid,
                printf('%05d', n % {DEVICES}),
                if(n = {hot}, 80, round(15 + hash(n) % 150 / 10, 1)),
                hash(n, 1) % 1024,
                hash(n, 2) % 90,
                timestamp '2024-03-01' + to_minutes(n // {DEVICES}) + to_seconds(n % 60)
            from range({start}, {stop}) as numbers (n)
        """).write_csv(str(path), header=False)
    return path


def _written_mb() -> float:
    """By the commands that have ended, as the system counts blocks of 512 bytes."""
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_oublock / 2048
