"""Find a file's table in its text, or on the sheets of its workbook."""

import io
from collections.abc import Callable, Container, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import BinaryIO, NamedTuple

from loaders.errors import BadFileError
from loaders.formats import headers, text, which
from loaders.formats.tabular import dialect, header, rows, sections, sides, workbook
from loaders.formats.tabular.dialect import Head
from loaders.formats.tabular.header import IsName, Layout
from loaders.formats.tabular.rows import Block, Row
from loaders.formats.tabular.sieve import Sieve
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
    outside: int = 0  # the lines of the text's other tables

    @property
    def name(self) -> str:
        return self.sheet.name if self.sheet else ""

    def blocks(self) -> Iterator[Block]:
        yield self.first.after(self.layout.skip)
        if not self.is_whole:
            with self.opener() as stream:
                yield from islice(rows.blocks(stream), 1, None)

    def above(self) -> Block:
        """The lines above the header."""
        return self.first.before(max(self.layout.first_line, 1))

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

    def look_in(opener: Opener, spec: SourceSpec, sheet: Sheet | None, name: str) -> TextTable:
        outside = 0
        if name:
            content, outside = _only_section(_whole(opener), spec, name)
            opener = partial(io.BytesIO, content)
        if spec.columns:
            own = dialect.head_of(first_block(opener)[0].text, spec).dialect
            content, beside = sides.only(_whole(opener), own, spec.columns)
            opener, outside = partial(io.BytesIO, content), outside + beside
        first, is_whole = first_block(opener)
        if spec.widths and is_whole and (content := _with_line_ends(first.text, sum(spec.widths))):
            opener = partial(io.BytesIO, content)
            first, is_whole = first_block(opener)
        head = dialect.head_of(first.text, spec, names_in, widths)
        return TextTable(opener, first, is_whole, find(head), sheet, outside)

    names = which.within(file, spec.table)
    if not workbook.is_workbook(file):
        return [look_in(partial(text.open_utf8, file), spec, None, ", ".join(names))], []
    sheets = list(workbook.sheets(file, numbers_once=spec.merged == "once"))
    if names and (chosen := [each for each in sheets if which.matches(each.name, names[0])]):
        sheets, names = chosen, names[1:]
    elif names and "," not in names[0]:  # which would make it a list of headers
        raise _no_sheet(names[0], [each.name for each in sheets])
    tables, failures, others = [], [], []
    for sheet in sheets:
        if spec.sheet and headers.key(sheet.name) != headers.key(spec.sheet):
            others.append(sheet.name)
            continue
        try:
            opener = partial(io.BytesIO, sheet.text.encode())
            tables.append(look_in(opener, of_sheets(spec), sheet, ", ".join(names)))
        except BadFileError as error:
            failures.append(Failure(sheet, error))
    # A sheet with no rows, or of one column, beside a real table holds notes.
    real = [t for t in tables if any(sum(map(bool, row.cells)) > 1 for row in t.layout.sample)]
    if real or (len(tables) == 1 and not failures):
        return real or tables, failures
    if failures:
        raise max(failures, key=lambda failure: len(failure.sheet.text)).error
    if others:
        raise _no_sheet(spec.sheet, others)
    raise BadFileError("no one sheet of it holds a table. Save the table as a file of its own.")


def first_block(opener: Opener) -> tuple[Block, bool]:
    """And whether that is all."""
    with opener() as stream:
        return next(rows.blocks(stream), Block(1, 0, b"")), not stream.read(1)


def of_sheets(spec: SourceSpec) -> SourceSpec:
    """A sheet is given as plain CSV, whatever the dialect of its source's text files."""
    return replace(spec, delimiter=",", quote="", escape="", widths=())


def _with_line_ends(whole: str, length: int) -> bytes:
    """Mainframes write records of one length with nothing between them. Empty for other text."""
    whole = whole.rstrip("\n")
    if "\n" in whole or len(whole) % length or len(whole) == length:
        return b""
    return "".join(whole[at : at + length] + "\n" for at in range(0, len(whole), length)).encode()


def _no_sheet(name: str, others: list[str]) -> BadFileError:
    return BadFileError(f"it has no sheet {name}, only {', '.join(others)}. Rename one.")


def _whole(opener: Opener) -> str:
    with opener() as stream:
        return "".join(block.text for block in rows.blocks(stream))


def _only_section(whole: str, spec: SourceSpec, name: str) -> tuple[bytes, int]:
    """The text with the lines of its other tables emptied, and how many those were."""
    usual = dialect.head_of(whole[: rows.BLOCK_LENGTH], spec).dialect.delimiter
    # Under a long preamble, the first rows do not show the delimiter.
    for delimiter in dict.fromkeys(usual + ("" if spec.delimiter else dialect.DELIMITERS)):
        own = dialect.declared(spec, delimiter)
        lines = list(rows.split(whole, own)) if delimiter == usual or delimiter in whole else []
        found = sections.of(
            (each for each in lines if isinstance(each, Row)), sections.is_named(name)
        )
        if chosen := sections.named(found, name):
            break
    else:
        raise BadFileError(
            f"it has no table {name}. Check the file, or `table` in the sources file."
        )
    texts = whole.split("\n")
    is_inside, starts = [False] * (len(texts) + 1), [each.start for each in found[1:]]
    for section, end in zip(found, [*starts, len(is_inside)], strict=True):
        if section in chosen:
            start = section.header.line_number
            is_inside[start:end] = [True] * (end - start)
    # A control may stand anywhere, but a table that has its own takes no other table's.
    inner = Sieve(SourceSpec(control=spec.control), own)
    for line in (each for each in lines if is_inside[each.line_number]):
        inner.takes(line)
    unmet = set(spec.control) - {each.re.pattern for each in inner.controls}
    controls, outside = Sieve(SourceSpec(control=tuple(unmet)), own), 0
    for line in lines:
        if not is_inside[line.line_number] and not controls.takes(line):
            at, count = line.line_number - 1, line[2].count("\n") + 1
            texts[at : at + count] = [""] * count
            outside += 1
    return "\n".join(texts).encode(), outside
