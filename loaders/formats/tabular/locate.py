"""Find a file's table in its text, or on the sheets of its workbook."""

import io
from collections.abc import Callable, Container, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import BinaryIO, NamedTuple

from loaders.errors import BadFileError
from loaders.formats import headers, text
from loaders.formats.tabular import dialect, header, rows, workbook
from loaders.formats.tabular.dialect import Head
from loaders.formats.tabular.header import IsName, Layout
from loaders.formats.tabular.rows import Block, Row
from loaders.formats.tabular.workbook import Sheet
from loaders.records import InputFile, Reject
from loaders.settings import SourceSpec

Opener = Callable[[], AbstractContextManager[BinaryIO]]


@dataclass(frozen=True)
class TextTable:
    """A table in its text. The first block is kept, so that a small file is decoded only once."""

    opener: Opener
    first: Block
    is_whole: bool
    layout: Layout
    sheet: Sheet | None

    @property
    def name(self) -> str:
        return self.sheet.name if self.sheet else ""

    def blocks(self) -> Iterator[Block]:
        yield self.first.after(self.layout.skip)
        if not self.is_whole:
            with self.opener() as stream:
                yield from islice(rows.blocks(stream), 1, None)

    def rows(self) -> Iterator[Row | Reject]:
        """The lines below the header one by one, for a loader that does not work by column."""
        for block in self.blocks():
            yield from rows.fitted(block, self.layout.dialect)


class Failure(NamedTuple):
    """A sheet that does not hold the table."""

    sheet: Sheet
    error: BadFileError


def locate(
    file: InputFile, find: Callable[[Head], Layout], spec: SourceSpec, is_name: IsName | None = None
) -> TextTable:
    """`find` raises BadFileError for a text, or a sheet, that does not hold the table."""
    tables, _ = locate_all(file, find, spec, is_name)
    if len(tables) > 1:
        names = ", ".join(each.name for each in tables)
        raise BadFileError(
            f"several sheets hold a table ({names}). Save each as a file of its own."
        )
    return tables[0]


def locate_all(
    file: InputFile,
    find: Callable[[Head], Layout],
    spec: SourceSpec,
    is_name: IsName | None = None,
    widths: Container[int] = (),
) -> tuple[list[TextTable], list[Failure]]:
    """The same, on one sheet or more. Known names and widths help to choose the delimiter."""

    def names_in(head: Head) -> int:
        return header.most_named(head, is_name)[1] if is_name else 0

    def look_in(opener: Opener, delimiter: str, sheet: Sheet | None) -> TextTable:
        with opener() as stream:
            first = next(rows.blocks(stream), Block(1, 0, b""))
            is_whole = not stream.read(1)
        head = dialect.head_of(first.text, delimiter, spec.comment, names_in, widths)
        return TextTable(opener, first, is_whole, find(head), sheet)

    if not workbook.is_workbook(file):
        return [look_in(partial(text.open_utf8, file), spec.delimiter, None)], []
    tables, failures, others = [], [], []
    for sheet in workbook.sheets(file, numbers_once=spec.merged == "once"):
        if spec.sheet and headers.key(sheet.name) != headers.key(spec.sheet):
            others.append(sheet.name)
            continue
        try:
            tables.append(look_in(partial(io.BytesIO, sheet.text.encode()), ",", sheet))
        except BadFileError as error:
            failures.append(Failure(sheet, error))
    # A sheet with no rows, or of one column, beside a real table holds notes.
    real = [t for t in tables if any(sum(map(bool, row.cells)) > 1 for row in t.layout.sample)]
    if real or (len(tables) == 1 and not failures):
        return real or tables, failures
    if failures:
        raise max(failures, key=lambda failure: len(failure.sheet.text)).error
    if others:
        raise BadFileError(f"it has no sheet {spec.sheet}, only {', '.join(others)}. Rename one.")
    raise BadFileError("no one sheet of it holds a table. Save the table as a file of its own.")
