"""Erase one customer from a year of daily files, and load such files with a hashed column."""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import duckdb

from benchmarks.measure import Figure, Measured, filemart, measure
from benchmarks.modes import write_orders

DAYS, ROWS = 365, 10_000_000
CUSTOMER = "customer = 'C4242'"  # who has about 50 orders, all over the year


def run(folder: Path) -> Iterator[Figure]:
    (year := folder / "year").mkdir()
    for day in range(DAYS):
        write_orders(year / f"{day:03}.csv", range(day * ROWS // DAYS, (day + 1) * ROWS // DAYS))
    home = folder / "plain"
    loaded = _load(home, year)
    built = filemart(home, "run")
    whole = Measured(loaded.seconds + built.seconds, max(loaded.peak_mb, built.peak_mb))
    before = _count(home, "true"), _count(home, CUSTOMER)
    yield Figure("`erase` without `--yes`", filemart(home, "erase", "orders", "--where", CUSTOMER))
    erased = filemart(home, "erase", "orders", "--where", CUSTOMER, "--yes")
    if not before[1] or _count(home, "true") != before[0] - before[1]:
        sys.exit("The erasure did not take just that customer's rows.")
    yield Figure("`erase` of one customer in 10 million rows", erased, "`load` and `run`", whole)
    shutil.rmtree(home)
    hashed = _load(folder / "hashed", year, "--hash", "customer")
    yield Figure("`load` of those rows with `--hash`", hashed, "Without", loaded)


def _load(home: Path, year: Path, *options: str) -> Measured:
    filemart(home, "init", ".", "--areas", "none")
    filemart(home, "add", "orders", year / "000.csv", *options)
    for file in year.iterdir():
        os.link(file, home / "landing/orders" / file.name)
    settings = {"FILEMART_HOME": ".", "FILEMART_HASH_KEY": "benchmark"}
    return measure(sys.executable, "-m", "filemart", "load", cwd=home, env=settings)


def _count(home: Path, where: str) -> int:
    with duckdb.connect(home / "published/marts.duckdb", read_only=True) as db:
        return int(db.sql(f"select count(*) from fct_orders where {where}").fetchall()[0][0])
