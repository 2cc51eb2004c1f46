"""The one reader of tables: delimited text and workbooks, as people save them.

`read` gives a declared table's typed rows, and `cells` any table's text. docs/tables.md says what
they accept. Both raise BadFileError, without the file's name, for a file that is not a table.
"""

import io
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain, islice
from typing import TextIO

from loaders.errors import BadFileError
from loaders.formats import decimals, headers, layout, numbers, rows, text, times, workbook
from loaders.formats.columns import columns
from loaders.formats.layout import Head, Layout
from loaders.formats.rows import Block, Row
from loaders.formats.typed import Typer
from loaders.records import InputFile, RawBatch, RawTable, Reject

Opener = Callable[[], TextIO]


@dataclass(frozen=True)
class _Located:
    """A table in its text. The first block is kept, so that a small file is decoded only once."""

    opener: Opener
    first: Block
    is_whole: bool
    layout: Layout

    def blocks(self) -> Iterator[Block]:
        yield self.first.after(self.layout.skip)
        if not self.is_whole:
            with self.opener() as stream:
                yield from islice(rows.blocks(stream), 1, None)

    def decimal_comma(self) -> bool | None:
        rest = self.blocks() if self.first.line_ends >= layout.HEAD_ROWS else ()
        return decimals.decimal_comma(self.layout.sample, self.layout.dialect.delimiter, rest)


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

    def find(head: Head) -> Layout:
        found = layout.declared(head, table, header_optional, optional_columns)
        headers.places(found.headers, table)  # a sheet that lacks them is not the table's
        return found

    width = len(table.columns)
    widths = range(width - optional_columns, width + 1) if header_optional else ()
    located = _locate(file, find, None, comment, widths)
    found = located.layout
    places = headers.places(found.headers, table)
    date_order = cache(lambda: times.date_order(_dates(located, table, places)))
    typer = Typer(table, found.headers, places, located.decimal_comma(), date_order)
    wanted = sorted({place for each in places.values() for place in each})
    above_header = found.rejects
    for block in located.blocks():
        batch = typer.batch(columns(block, found.dialect, wanted))
        yield replace(batch, rejects=[*above_header, *batch.rejects])
        above_header = ()


def cells(
    file: InputFile,
    *,
    has_header: bool | None = None,
    delimiter: str | None = None,
    comment: str | None = None,
) -> Cells:
    """Any table's cells under its own headers. The header and delimiter are found unless given."""
    located = _locate(file, lambda head: layout.undeclared(head, has_header), delimiter, comment)
    found = located.layout
    fitted = (rows.fitted(block, found.dialect) for block in located.blocks())
    all_rows = chain(found.rejects, chain.from_iterable(fitted))
    return Cells(_distinct(found.headers), found.has_header, located.decimal_comma(), all_rows)


def _locate(
    file: InputFile,
    find: Callable[[Head], Layout],
    delimiter: str | None,
    comment: str | None,
    widths: Container[int] = (),
) -> _Located:
    """The file's one table, which in a workbook may be on any sheet."""

    def look_in(opener: Opener, delimiter: str | None) -> _Located:
        with opener() as stream:
            first = next(rows.blocks(stream), Block(1, 0, ""))
            is_whole = not stream.read(1)
        head = layout.head_of(first.text, delimiter, comment, widths)
        return _Located(opener, first, is_whole, find(head))

    if not workbook.is_workbook(file):
        return look_in(partial(text.open_text, file, text.encoding_of(file)), delimiter)
    tables, failures = {}, []
    for name, content in workbook.sheets(file):
        try:
            tables[name] = look_in(partial(io.StringIO, content), ",")
        except BadFileError as error:
            failures.append(error)
    if not tables:
        raise failures[0] if failures else BadFileError("it has no sheets. Save it again.")
    # A sheet of one column, beside a wider one, holds notes.
    names = [name for name in tables if len(tables[name].layout.headers) > 1] or list(tables)
    if len(names) > 1:
        raise BadFileError(
            f"several sheets hold a table ({', '.join(names)}). Save each as a file of its own."
        )
    return tables[names[0]]


def _dates(
    located: _Located, table: RawTable, places: headers.Places
) -> Iterator[tuple[str, int | None]]:
    """A second pass over the file's dates, each with the month that its row gives separately."""
    found = located.layout
    pairs = [
        (at[0], headers.find(found.headers, column.parts[1]) if column.parts else None)
        for column in table.columns
        if column.data_type in ("date", "timestamp") and len(at := places.get(column.name, ())) == 1
    ]
    wanted = sorted({place for pair in pairs for place in pair if place is not None})
    for block in located.blocks():
        texts = columns(block, found.dialect, wanted).texts
        for date_at, month_at in pairs:
            dates = texts[date_at].to_pylist()
            months = [None] * len(dates)
            if month_at is not None:
                months = numbers.integers(texts[month_at]).to_pylist()
            yield from (pair for pair in zip(dates, months, strict=True) if pair[0])


def _distinct(names: list[str]) -> list[str]:
    seen: dict[str, None] = {}
    for index, name in enumerate(names):
        name = name or f"key{index}"
        while name in seen:
            name += f"_{index}"
        seen[name] = None
    return list(seen)
