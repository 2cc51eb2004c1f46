"""A file of 1,000 rows in each mode, with ten million rows stored and with ten thousand."""

import os
from collections.abc import Iterator
from pathlib import Path

import duckdb

from benchmarks.measure import Figure, Measured, filemart, typical

ROWS, FEW_ROWS, FILE_ROWS = 10_000_000, 10_000, 1000
MODES = {
    "append": [],
    "append, skipping overlaps": ["--overlap", "skip"],
    "merge": ["--key", "order_id", "--latest-by", "placed_at"],
    "replace": ["--mode", "replace", "--per", "day"],
}


def run(folder: Path) -> Iterator[Figure]:
    for number, (mode, options) in enumerate(MODES.items()):
        many, few = (_next_file(folder / f"{number}-{n}", n, options) for n in (ROWS, FEW_ROWS))
        yield Figure(f"`run` of 1,000 rows beside 10 million: {mode}", many, "Beside 10,000", few)


def _next_file(home: Path, stored: int, options: list[str]) -> Measured:
    filemart(home, "init", ".", "--areas", "none")
    write_orders(home / "sample.csv", range(FILE_ROWS))
    filemart(home, "add", "orders", "sample.csv", *options)
    write_orders(home / "landing/orders/first.csv", range(stored))
    filemart(home, "run")
    return typical(_run(home, stored, turn, bool(options)) for turn in range(3))


def _run(home: Path, stored: int, turn: int, restates: bool) -> Measured:
    """Where the mode allows, the file's rows are those of a stored day in the middle."""
    first = (stored // 2 if restates else stored) + turn * FILE_ROWS
    write_orders(home / f"landing/orders/{turn}.csv", range(first, first + FILE_ROWS))
    return filemart(home, "run")


def write_orders(path: Path, numbers: range) -> None:
    duckdb.execute(
        f"""set enable_progress_bar = false;
        copy (
            select
                n as order_id,
                date '2000-01-01' + (n // {FILE_ROWS})::integer as day,
                timestamp '2000-01-01' + to_seconds(n * 86) as placed_at,
                'C' || hash(n) % 200000 as customer,
                ['Omaha', 'Köln', 'Leeds', 'Lyon', 'Osaka'][(1 + hash(n, 1) % 5)::integer] as city,
                'SKU-' || hash(n, 2) % 5000 as sku,
                1 + hash(n, 3) % 20 as quantity,
                (hash(n, 4) % 100000 / 100)::decimal(9, 2) as amount,
                'leave at door ' || hash(n, 5) % 1000 as note
            from range({numbers.start}, {numbers.stop}) as numbers (n)
        ) to '{path}'"""
    )
    os.utime(path, (0, 0))  # so that the run need not wait for it
