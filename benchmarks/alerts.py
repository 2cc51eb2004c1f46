"""How the alert models' time grows with the readings, every one of which a rule watches."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import duckdb

from benchmarks.measure import Figure, filemart, measure

DEVICES = 100
METRICS = 10  # of each device, once a minute
MEASURED = "int_alerts__readings+,+fct_alerts"


def run(folder: Path, fewer: int = 300_000, more: int = 3_000_000) -> Iterator[Figure]:
    filemart(folder, "init", ".", "--areas", "devices")
    rules = folder / "seeds" / "alert_rules.csv"
    conditions = [f"rule{n // 2},,metric{n},>,0.3,30,10,warning" for n in range(METRICS)]
    rules.write_text("\n".join([rules.read_text().splitlines()[0], *conditions, ""]))

    _load(folder, 0, fewer)
    small = _build_alerts(folder, "--full-refresh")
    _load(folder, fewer, more)
    whole = _build_alerts(folder, "--full-refresh")
    yield Figure(f"The alert models alone, on {more:,} readings", whole, f"On {fewer:,}", small)

    _load(folder, more, more + DEVICES * METRICS)
    yield Figure("The same, after one more minute", _build_alerts(folder), "In full", whole)


def _load(home: Path, first: int, last: int) -> None:
    """Bring fct_device_readings up to `last` readings: slow waves, with noise at the threshold."""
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
    filemart(home, "load")
    _dbt(home, "--select", "+fct_alerts", "--exclude", MEASURED)


def _build_alerts(home: Path, *options: str) -> float:
    """Seconds in the models themselves, as dbt's start would flatter the ratio."""
    _dbt(home, "--select", MEASURED, *options)
    results = json.loads((home / "target" / "run_results.json").read_text())["results"]
    return float(sum(result["execution_time"] for result in results))


def _dbt(home: Path, *options: str) -> None:
    untested = ("--exclude-resource-type", "test", "unit_test")
    dbt = Path(sys.executable).with_name("dbt")
    measure(dbt, "build", *untested, *options, cwd=home, env={"FILEMART_HOME": "."})
