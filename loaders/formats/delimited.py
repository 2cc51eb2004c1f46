"""The one reader of tables: delimited text and workbooks, as people save them.

`read` gives a declared table's typed rows, and `cells` any table's text. docs/tables.md says what
they accept. Both raise BadFileError, without the file's name, for a file that is not a table.
"""

import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice
from typing import TextIO

from loaders.errors import BadFileError
from loaders.formats import headers, layout, numbers, rows, text, times, workbook
from loaders.formats.columns import columns
from loaders.formats.layout import Layout
from loaders.formats.rows import Block, Row
from loaders.formats.typed import Typer
from loaders.records import InputFile, RawBatch, RawTable, Reject

Opener = Callable[[], TextIO]


@dataclass(frozen=True)
class Cells:
    """A table as text. Each Row has one cell, not trimmed, for each header."""

    headers: list[str]  # all different; key0, key1, ... where the file gives none
    has_header: bool
    decimal_comma: bool | None  # to pass on to `numbers.number`
    rows: Iterator[Row | Reject]


def read(
    file: InputFile,
    table: RawTable,
    *,
    header_optional: bool = False,
    optional_columns: int = 0,
    comment: str | None = None,
) -> Iterator[RawBatch]:
    """The typed rows of those declared columns that the file has, and a Reject for each other row.

    With `header_optional`, a file with no header has the declared columns in order, less up to
    `optional_columns` at the end. Lines that start with `comment` are skipped.
    """

    def find(head: str) -> Layout:
        found = layout.declared(head, table, comment, optional_columns if header_optional else None)
        headers.places(found.headers, table)
        return found

    opener, found = _locate(file, find)
    places = headers.places(found.headers, table)
    date_order = cache(lambda: times.date_order(_dates(opener, found, table, places)))
    typer = Typer(table, found.headers, places, found.decimal_comma, date_order)
    wanted = sorted({place for each in places.values() for place in each})

    nothing = typer.batch(columns(Block(1, 0, "", True), found.dialect, wanted))
    if found.rejects:
        yield RawBatch(table, nothing.rows, found.rejects)
    for block in _blocks(opener, found):
        yield typer.batch(columns(block, found.dialect, wanted))


def cells(
    file: InputFile,
    *,
    has_header: bool | None = None,
    delimiter: str | None = None,
    comment: str | None = None,
) -> Cells:
    """Any table's cells under its own headers. The header and delimiter are found unless given."""
    opener, found = _locate(
        file, lambda head: layout.undeclared(head, comment, delimiter, has_header)
    )

    def all_rows() -> Iterator[Row | Reject]:
        yield from found.rejects
        for block in _blocks(opener, found):
            yield from rows.fitted(block, found.dialect)

    return Cells(_distinct(found.headers), found.has_header, found.decimal_comma, all_rows())


def _locate(file: InputFile, find: Callable[[str], Layout]) -> tuple[Opener, Layout]:
    """The text that holds the table, which in a workbook is one of its sheets, and its layout."""
    if not workbook.is_workbook(file):
        opener = partial(text.open_text, file, text.encoding_of(file))
        return opener, find(_head(opener))
    found: dict[str, tuple[Opener, Layout]] = {}
    failures = []
    for name, content in workbook.sheets(file):
        sheet = partial(io.StringIO, content)
        try:
            found[name] = sheet, find(_head(sheet))
        except BadFileError as error:
            failures.append(error)
    if len(found) > 1:
        raise BadFileError(
            f"several sheets hold a table ({', '.join(found)}). Save each as a file of its own."
        )
    if not found:
        raise failures[0] if failures else BadFileError("it has no sheets. Save it again.")
    return found.popitem()[1]


def _head(opener: Opener) -> str:
    with opener() as stream:
        first = next(rows.blocks(stream), None)
    return "".join(islice(io.StringIO(first.text), layout.HEAD_LINES)) if first else ""


def _blocks(opener: Opener, found: Layout) -> Iterator[Block]:
    with opener() as stream:
        yield from rows.blocks(stream, found.skip)


def _dates(
    opener: Opener, found: Layout, table: RawTable, places: headers.Places
) -> Iterator[tuple[str, int | None]]:
    """A second pass over the file's dates, each with the month that its row gives separately."""
    pairs = [
        (at[0], headers.find(found.headers, column.parts[1]) if column.parts else None)
        for column in table.columns
        if column.data_type in ("date", "timestamp") and len(at := places.get(column.name, ())) == 1
    ]
    wanted = sorted({place for pair in pairs for place in pair if place is not None})
    for block in _blocks(opener, found):
        texts = columns(block, found.dialect, wanted).texts
        for date_at, month_at in pairs:
            dates = texts[date_at].to_pylist()
            months = [None] * len(dates)
            if month_at is not None:
                months = numbers.integers(texts[month_at], found.decimal_comma).to_pylist()
            yield from (pair for pair in dict.fromkeys(zip(dates, months, strict=True)) if pair[0])


def _distinct(names: list[str]) -> list[str]:
    seen: dict[str, None] = {}
    for index, name in enumerate(names):
        name = name or f"key{index}"
        while name in seen:
            name += f"_{index}"
        seen[name] = None
    return list(seen)
