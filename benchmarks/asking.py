"""`trace`, `diff` and the Python API on a merged feed of two million rows, and of two thousand."""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Figure, Measured, filemart, measure
from benchmarks.modes import FILE_ROWS, write_orders

ROWS, FEW_ROWS = 2_000_000, 2000
QUERY = "select city, sum(amount) from fct_orders group by city"


def run(folder: Path) -> Iterator[Figure]:
    many, few = (_asked(folder / str(rows), rows) for rows in (ROWS, FEW_ROWS))
    for what in many:
        yield Figure(f"{what}, with {ROWS:,} rows", many[what], f"With {FEW_ROWS:,}", few[what])


def _asked(home: Path, rows: int) -> dict[str, Measured]:
    def python(call: str) -> Measured:
        code = f"import filemart; filemart.{call}"
        return measure(sys.executable, "-c", code, cwd=home, env={"FILEMART_HOME": "."})

    filemart(home, "init", ".", "--areas", "none")
    write_orders(home / "sample.csv", range(FILE_ROWS))
    filemart(home, "add", "orders", "sample.csv", "--key", "order_id")
    write_orders(home / "landing/orders/first.csv", range(rows))
    filemart(home, "run")
    write_orders(home / "landing/orders/next.csv", range(rows, rows + FILE_ROWS))
    return {
        "`filemart.run()` of 1,000 more": python("run()"),
        "`filemart.query()`": python(f"query({QUERY!r})"),
        "`query`": filemart(home, "query", QUERY),
        "`trace` of one row": filemart(home, "trace", "fct_orders", "--where", "order_id = 42"),
        "`diff` of that run": filemart(home, "diff"),
    }
