"""Find a file's table, in its text or on the sheets of its workbook."""

import io
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import BinaryIO, NamedTuple

from loaders.errors import BadFileError
from loaders.formats import amounts, headers, text
from loaders.formats.delimited import decimals, layout, rows, workbook
from loaders.formats.delimited.columns import columns, trimmed
from loaders.formats.delimited.layout import Head, Layout
from loaders.formats.delimited.rows import Block
from loaders.records import InputFile
from loaders.settings import SourceSpec

Opener = Callable[[], AbstractContextManager[BinaryIO]]


@dataclass(frozen=True)
class Located:
    """A table in its text. The first block is kept, so that a small file is decoded only once."""

    file: InputFile
    opener: Opener
    first: Block
    is_whole: bool
    layout: Layout
    sheet: str = ""
    merged: Sequence[int] = ()  # as in workbook.Sheet

    def blocks(self) -> Iterator[Block]:
        yield self.first.after(self.layout.skip)
        if not self.is_whole:
            with self.opener() as stream:
                yield from islice(rows.blocks(stream), 1, None)

    def decimal_comma(self, places: Sequence[int], spec: SourceSpec | None = None) -> bool:
        """The decimal mark of the numbers at these places."""
        samples = self._samples(places)
        if spec:
            samples = ([list(map(amounts.digits, cells)) for cells in each] for each in samples)
        delimiter = "" if self.sheet else self.layout.dialect.delimiter
        return decimals.decimal_comma(self.file, samples, delimiter, spec)

    def _samples(self, places: Sequence[int]) -> Iterator[decimals.Sample]:
        """The first rows, and then the rest where the delimiter leaves the mark open."""
        first, dialect = [row.cells for row in self.layout.sample], self.layout.dialect
        yield [[cells[at].strip() for cells in first if at < len(cells)] for at in places]
        if places and dialect.delimiter != "," and self.first.line_ends >= layout.HEAD_ROWS:
            for block in (b for b in self.blocks() if b"." in b.data or b"," in b.data):
                texts = columns(block, dialect, sorted(set(places))).texts
                yield [decimals.telling(trimmed(texts[at])) for at in places]


class Failure(NamedTuple):
    """A sheet that does not hold the table."""

    sheet: str
    text: str
    error: BadFileError


def locate(
    file: InputFile,
    find: Callable[[Head], Layout],
    delimiter: str | None,
    comment: str | None,
    widths: Container[int] = (),
) -> Located:
    """`find` raises BadFileError for a text, or a sheet, that does not hold the table."""
    tables, _ = locate_all(file, find, delimiter, comment, widths)
    if len(tables) > 1:
        names = ", ".join(each.sheet for each in tables)
        raise BadFileError(
            f"several sheets hold a table ({names}). Save each as a file of its own."
        )
    return tables[0]


def locate_all(
    file: InputFile,
    find: Callable[[Head], Layout],
    delimiter: str | None = None,
    comment: str | None = None,
    widths: Container[int] = (),
    spec: SourceSpec | None = None,
) -> tuple[list[Located], list[Failure]]:
    """The same, on one sheet or more."""

    def look_in(opener: Opener, delimiter: str | None) -> Located:
        with opener() as stream:
            first = next(rows.blocks(stream), Block(1, 0, b""))
            is_whole = not stream.read(1)
        head = layout.head_of(first.text, delimiter, comment, widths)
        return Located(file, opener, first, is_whole, find(head))

    if not workbook.is_workbook(file):
        return [look_in(partial(text.open_utf8, file), delimiter)], []
    tables, failures, others = [], [], []
    only_sheet = spec.sheet if spec else ""
    for name, content, merged in workbook.sheets(file, bool(spec and spec.merged == "once")):
        if only_sheet and headers.key(name) != headers.key(only_sheet):
            others.append(name)
            continue
        try:
            table = look_in(partial(io.BytesIO, content.encode()), ",")
            tables.append(replace(table, sheet=name, merged=merged))
        except BadFileError as error:
            failures.append(Failure(name, content, error))
    # A sheet with no rows, or of one column, beside a real table holds notes.
    real = [each for each in tables if _is_more_than_notes(each.layout)]
    if real or (len(tables) == 1 and not failures):
        return real or tables, failures
    if failures:
        raise max(failures, key=lambda failure: len(failure.text)).error
    if others:
        raise BadFileError(f"it has no sheet {only_sheet}, only {', '.join(others)}. Rename one.")
    raise BadFileError("no one sheet of it holds a table. Save the table as a file of its own.")


def _is_more_than_notes(found: Layout) -> bool:
    return any(sum(map(bool, row.cells)) > 1 for row in found.sample)
