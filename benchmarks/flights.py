"""Generated BTS months through filemart, beside the scripts that a team might write instead."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from benchmarks.bts_months import ROWS, land_year, write_month
from benchmarks.measure import Figure, Measured, filemart, peer


def run(folder: Path) -> Iterator[Figure]:
    year = land_year(folder / "year")
    (folder / "month").mkdir()
    shutil.copy(year[0], folder / "month")

    dlt_month, dlt_year = _peer("dlt", folder / "month"), _peer("dlt", folder / "year")
    load_month = filemart(_home(folder / "load-month", year[:1]), "load")
    yield Figure("`load`, one month", load_month, "dlt", dlt_month)
    load_year = filemart(_home(folder / "load-year", year), "load")
    yield Figure("`load`, twelve months", load_year, "dlt", dlt_year)

    first = filemart(_home(folder / "run-month", year[:1]), "run")
    yield Figure("`run`, a first month", first, "dlt's load alone", dlt_month)
    home = _home(folder / "run-year", year)
    run_year = filemart(home, "run")
    _check_count(home, 12)
    yield Figure("`run`, twelve months", run_year, "Spark", _peer("spark", folder / "year"))

    write_month(13, home / "landing" / "flights")
    for what in ("one more month on twelve", "nothing new"):
        yield Figure(f"`run`, {what}", filemart(home, "run"), "A first month", first)
    _check_count(home, 13)


def _peer(name: str, files: Path) -> Measured:
    with TemporaryDirectory(dir=files.parent) as scratch:
        return peer(f"{name}_flights", files, Path(scratch, "result"), cwd=Path(scratch))


def _check_count(home: Path, months: int) -> None:
    with duckdb.connect(home / "published" / "marts.duckdb", read_only=True) as db:
        counted = db.sql("select sum(flights) from agg_route_months").fetchall()
    assert counted == [(months * ROWS,)]


def _home(home: Path, months: list[Path]) -> Path:
    filemart(home, "init", ".", "--areas", "flights")
    for month in months:
        shutil.copy2(month, home / "landing" / "flights")
    return home
