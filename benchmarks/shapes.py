"""A very wide table beside the same cells in a narrow one, and `add` on a very long sample."""

import os
from collections.abc import Iterator
from pathlib import Path

import duckdb

from benchmarks.measure import Figure, Measured, filemart
from benchmarks.modes import write_orders

CELLS, WIDE, NARROW = 40_000_000, 500, 10
SAMPLE_ROWS = 6_800_000  # which are 600 MB

_KINDS = [
    "hash(n, {at}) % 100000",
    "(hash(n, {at}) % 100000 / 100)::decimal(9, 2)",
    "'C' || hash(n, {at}) % 5000",
    "date '2000-01-01' + (hash(n, {at}) % 9000)::integer",
]


def run(folder: Path) -> Iterator[Figure]:
    wide, narrow = (_load_and_build(folder / str(width), width) for width in (WIDE, NARROW))
    for step, ours, theirs in zip(("`load`", "Build"), wide, narrow, strict=True):
        what = f"{step} {WIDE} columns by {CELLS // WIDE:,} rows"
        yield Figure(what, ours, f"The same cells in {NARROW} columns", theirs)

    filemart(home := folder / "long", "init", ".", "--areas", "none")
    write_orders(sample := folder / "orders.csv", range(SAMPLE_ROWS))
    added = filemart(home, "add", "orders", sample, "--key", "order_id")
    what = f"`add` on a sample of {sample.stat().st_size / 1e6:.0f} MB"
    yield Figure(what, added, "Its `load`", filemart(home, "load", "orders", sample))


def _load_and_build(home: Path, width: int) -> tuple[Measured, Measured]:
    filemart(home, "init", ".", "--areas", "none")
    _write(home / "sample.csv", width, 1000)
    filemart(home, "add", "cells", "sample.csv", "--key", "id")
    _write(home / "landing/cells/all.csv", width, CELLS // width)
    return filemart(home, "load"), filemart(home, "run")


def _write(path: Path, width: int, rows: int) -> None:
    cells = (f"{_KINDS[at % len(_KINDS)].format(at=at)} as c{at}" for at in range(1, width))
    duckdb.execute(f"""
        set enable_progress_bar = false;
        copy (select n as id, {", ".join(cells)} from range({rows}) as numbers (n)) to '{path}'""")
    os.utime(path, (0, 0))  # so that the load need not wait for it
