"""The same cells as fixed-width text, as a workbook and under each rule, beside plain CSV."""

import os
import random
import shutil
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import chain
from pathlib import Path

import openpyxl

from benchmarks.measure import Figure, Measured, filemart

ROWS = 300_000
MONTHS = [f"2024-{month:02}" for month in range(1, 7)]
HEADERS = ["kind", "shop", "placed_at", "quantity", *MONTHS]
WIDTHS = [1, 8, 19, 3, *[7] * len(MONTHS)]

# What is timed, the kind of file, and the options of `add`.
CASES = [
    (
        "as fixed-width text, with `only` and `control`",
        "txt",
        [
            *("--widths", ",".join(map(str, WIDTHS)), "--names", ",".join(HEADERS)),
            *("--only", "^D", "--control", r"^T(?P<rows>\d+)"),
        ],
    ),
    ("as `.xlsx`", "xlsx", []),
    ("with `unpivot`, into six times the rows", "csv", ["--unpivot", r"month=^\d{4}-\d\d$"]),
    ("with `check`", "csv", ["--check", "quantity > 0"]),
    ("with `time_zone`", "csv", ["--time-zone", "Europe/Berlin"]),
]


def run(folder: Path) -> Iterator[Figure]:
    for kind in ("csv", "txt", "xlsx"):
        write(folder / f"sample.{kind}", 500)
        write(folder / f"orders.{kind}", ROWS)
    plain = _load(folder, "plain", "csv", [])
    for number, (what, kind, options) in enumerate(CASES):
        took = _load(folder, f"home{number}", kind, options)
        yield Figure(f"`load` {ROWS:,} rows {what}", took, "Plain CSV", plain)


def write(file: Path, count: int) -> None:
    rows = _rows(count)
    table: Iterator[Sequence[object]] = chain([HEADERS], rows)
    if file.suffix == ".xlsx":
        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        for row in table:
            sheet.append(row)
        book.save(file)
    elif file.suffix == ".csv":
        lines = (",".join(map(str, row)) + "\n" for row in table)
        file.write_text("".join(lines), encoding="utf-8")
    else:
        form = "".join(f"{{!s:>{width}}}" for width in WIDTHS) + "\n"
        body = "".join(form.format(*row) for row in rows)
        file.write_text(f"H20240101\n{body}T{count:09}\n", encoding="utf-8")


def _rows(count: int) -> Iterator[list[object]]:
    rng, start = random.Random(1), datetime(2024, 4, 1)
    for number in range(count):
        shop, placed_at = f"S{rng.randrange(10**7):07}", start + timedelta(seconds=number * 7)
        amounts = (rng.randrange(100_000) / 100 for _ in MONTHS)
        yield ["D", shop, placed_at, rng.randint(1, 20), *amounts]


def _load(folder: Path, name: str, kind: str, options: list[str]) -> Measured:
    home = folder / name
    filemart(home, "init", ".", "--areas", "none")
    filemart(home, "add", "orders", folder / f"sample.{kind}", *options)
    os.utime(shutil.copy(folder / f"orders.{kind}", home / "landing" / "orders"), (0, 0))
    return filemart(home, "load")
