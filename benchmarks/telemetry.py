"""Ten million messages, loaded and built within a memory limit."""

from collections.abc import Iterator
from pathlib import Path

import duckdb

from benchmarks.measure import Figure, filemart

MESSAGES = 10_000_000
FILES = 10
DEVICES = 1_000


def run(folder: Path, messages: int = MESSAGES) -> Iterator[Figure]:
    landing = folder / "landing" / "telemetry"
    landing.mkdir(parents=True)
    each = messages // FILES
    for number in range(FILES):
        # Each file ends with a hundredth of the next one's messages, which are so delivered twice.
        stop = min(messages, (number + 1) * each + each // 100)
        _write(landing / f"worker-{number}.csv", number * each, stop)
    load = filemart(folder, "load")
    yield Figure(f"load {messages:,} messages, MB", load.peak_mb, 2000, str(load))
    build = filemart(folder, "run")
    _check_count(folder, messages)
    yield Figure("build them, MB", build.peak_mb, 2000, str(build))

    _write(landing / "late.csv", messages - 1000, messages + 1000)
    again = filemart(folder, "run")
    _check_count(folder, messages + 1000)
    yield Figure("run with 2,000 more, half of them copies, MB", again.peak_mb, 2000, str(again))


def _write(path: Path, start: int, stop: int) -> None:
    with duckdb.connect() as db:
        db.execute("set enable_progress_bar = false")
        db.sql(f"""
            select
                md5(n::varchar),
                printf('%05d', n % {DEVICES}),
                round(15 + hash(n) % 150 / 10, 1),
                hash(n, 1) % 1024,
                hash(n, 2) % 90,
                timestamp '2024-03-01' + to_minutes(n // {DEVICES}) + to_seconds(n % 60)
            from range({start}, {stop}) as numbers (n)
        """).write_csv(str(path), header=False)


def _check_count(folder: Path, expected: int) -> None:
    with duckdb.connect(folder / "published" / "marts.duckdb", read_only=True) as db:
        [(counted,)] = db.sql("select sum(reading_count) from agg_device_temperature").fetchall()
    if counted != expected:
        raise SystemExit(f"The marts hold {counted:,} messages, not {expected:,}.")
