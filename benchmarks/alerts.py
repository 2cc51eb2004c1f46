"""How the alert models' time grows with the readings, every one of which a rule watches."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import duckdb

from benchmarks.measure import Figure, filemart

DEVICES = 100
METRICS = 10  # of each device, once a minute
MEASURED = re.compile(r"model\.\w+\.(int_alerts__\w+|fct_watched_readings|fct_alerts)")


def run(folder: Path, fewer: int = 300_000, more: int = 3_000_000) -> Iterator[Figure]:
    filemart(folder, "init", ".", "--areas", "devices")
    rules = folder / "seeds" / "alert_rules.csv"
    conditions = [f"rule{n // 2},,metric{n},>,0.3,30,10,warning" for n in range(METRICS)]
    rules.write_text("\n".join([rules.read_text().splitlines()[0], *conditions, ""]))

    _land(folder, 0, fewer)
    small = _build_alerts(folder, "--full-refresh")
    _land(folder, fewer, more)
    whole = _build_alerts(folder, "--full-refresh")
    yield Figure(f"The alert models alone, on {more:,} readings", whole, f"On {fewer:,}", small)

    _land(folder, more, more + DEVICES * METRICS)
    yield Figure("The same, after one more minute", _build_alerts(folder), "In full", whole)


def _land(home: Path, first: int, last: int) -> None:
    """The readings up to `last`: slow waves, with noise at the threshold."""
    landing = home / "landing" / "devices" / "meter"
    landing.mkdir(parents=True, exist_ok=True)
    values = ", ".join(
        f"round(sin(minute / {40 + n} + device) + hash(i, {n}) % 100 / 1000, 3) as metric{n}"
        for n in range(METRICS)
    )
    duckdb.sql(f"""
        select 'device' || device as device_id,
            timestamp '2025-01-01' + to_minutes(minute) as timestamp, {values}
        from (
            select i, i % {DEVICES} as device, i // {DEVICES} as minute
            from range({first // METRICS}, {last // METRICS}) as rows(i)
        )""").write_csv(str(landing / f"{last}.csv"))


def _build_alerts(home: Path, *options: str) -> float:
    """Seconds in the area's own models, as the rest of a run would flatter the ratio."""
    filemart(home, "run", *options)
    results = json.loads((home / "warehouse/target/default/run_results.json").read_text())
    own = (each for each in results["results"] if MEASURED.fullmatch(each["unique_id"]))
    return float(sum(each["execution_time"] for each in own))
