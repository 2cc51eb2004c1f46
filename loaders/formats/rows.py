"""Text to rows of cells, each with its physical line number. No line goes missing."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TextIO

from loaders.errors import BadFileError
from loaders.records import Reject

MAX_LINE_LENGTH = 4_000_000
MAX_LINES_IN_A_ROW = 100
BLOCK_LENGTH = MAX_LINE_LENGTH  # no more, so that only a block's last line can be too long

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))

_FIXED_FORM = re.compile(r"\d[.,]\d*0$|\d:\d\d")
_AS_ZEROS = str.maketrans("123456789", "000000000")


class Row(NamedTuple):
    line_number: int
    cells: list[str]
    text: str


class Block(NamedTuple):
    """Whole lines of a file."""

    first_line: int
    line_count: int
    text: str
    quotes_pair: bool


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    comment: str | None = None
    widths: tuple[int, ...] = ()  # the numbers of fields that a row may have, the usual one first
    columns: int = 0  # any fields after these come from trailing delimiters, and must be empty


def blocks(stream: TextIO, skip: int = 0) -> Iterator[Block]:
    """The text after the first `skip` lines, cut between rows."""
    for _ in range(skip):
        stream.readline()
    first_line = skip + 1
    while text := stream.read(BLOCK_LENGTH):
        text += stream.readline(MAX_LINE_LENGTH)
        if len(text) - text.rfind("\n", 0, -1) > MAX_LINE_LENGTH:
            line = first_line + text.count("\n", 0, -1)
            raise BadFileError(
                f"line {line:,} is over the limit of {MAX_LINE_LENGTH:,} characters. "
                "Check that this is a table with one row on each line."
            )
        quotes, more = text.count('"'), list[str]()
        while quotes % 2 and len(more) < MAX_LINES_IN_A_ROW:
            more.append(stream.readline(BLOCK_LENGTH // MAX_LINES_IN_A_ROW))
            quotes += more[-1].count('"')
        if more and not more[-1].endswith("\n"):
            more.append(stream.readline(MAX_LINE_LENGTH))
        text += "".join(more)
        line_count = text.count("\n") + (not text.endswith("\n"))
        yield Block(first_line, line_count, text, quotes % 2 == 0)
        first_line += line_count


def split(text: str, dialect: Dialect, first_line: int = 1) -> Iterator[Row | Reject]:
    """Every line that is not blank or a comment, whatever its number of fields."""
    lines = text.split("\n")
    at = 0
    while at < len(lines):
        line, number = lines[at], first_line + at
        at += 1
        if dialect.comment and line.startswith(dialect.comment):
            continue
        cells = cells_of(line, dialect.delimiter)
        if cells[-1].endswith("\n"):
            row = _row_of_several_lines(lines[at - 1 : at + MAX_LINES_IN_A_ROW], number, dialect)
            at += row.text.count("\n") if row else 0
            yield row or Reject(number, "a quote is opened and never closed", line)
        elif "".join(cells).strip(" \t\xa0\x1a"):
            yield Row(number, cells, line)


def cells_of(line: str, delimiter: str) -> list[str]:
    """One line's fields. The last ends in a newline if its quote is still open."""
    if '"' not in line:
        return line.split(delimiter)
    return next(csv.reader([line + "\n"], delimiter=delimiter, skipinitialspace=True))


def fitted(block: Block, dialect: Dialect) -> Iterator[Row | Reject]:
    """A block's rows, each with a cell for every column, and the lines that are not such rows."""
    last_line = block.first_line + block.line_count - 1
    unfinished = last_line if not block.text.endswith("\n") else None
    earlier: list[str] = []
    for row in split(block.text, dialect, block.first_line):
        if isinstance(row, Reject):
            yield row
            continue
        number, cells, text = row
        if len(cells) not in dialect.widths or "".join(cells[dialect.columns :]).strip():
            expected = dialect.columns if len(cells) in dialect.widths else dialect.widths[0]
            cut = "the last line is cut short: " if number == unfinished else ""
            cut = cut if len(cells) < expected else ""
            yield Reject(number, f"{cut}{len(cells)} fields where {expected} are expected", text)
        elif number == unfinished and _is_cut(cells[-1], earlier):
            reason = f"the last line is cut short: it stops at {cells[-1]!r} with no line end"
            yield Reject(number, reason, text)
        else:
            if unfinished:
                earlier.append(cells[-1])
            if len(cells) != dialect.columns:
                row = Row(number, (cells + [""] * dialect.columns)[: dialect.columns], text)
            yield row


def _row_of_several_lines(lines: list[str], number: int, dialect: Dialect) -> Row | None:
    """The row whose quoted cell holds a line break, unless stray quotes only make it seem so."""
    reader = csv.reader(
        (line + "\n" for line in lines),
        delimiter=dialect.delimiter,
        skipinitialspace=True,
        strict=True,
    )
    try:
        cells = next(reader)
    except csv.Error:
        return None
    swallowed = sum(cell.count(dialect.delimiter) for cell in cells if "\n" in cell)
    if swallowed >= min(dialect.widths, default=len(cells)) - 1:
        return None
    if dialect.widths and len(cells) not in dialect.widths:
        return None
    return Row(number, cells, "\n".join(lines[: reader.line_num]))


def _is_cut(value: str, earlier: Sequence[str]) -> bool:
    """Whether a value stops short of the fixed form, such as 0.00 or hh:mm:ss, of those above it.

    Editors often leave the last line end out, so that alone proves nothing.
    """
    witnesses = [each for each in earlier[-1000:] if each]
    forms = set(map(_form, witnesses))
    if not value or len(forms) != 1 or not any(map(_FIXED_FORM.search, witnesses)):
        return False
    form = forms.pop()
    enough = len(witnesses) >= 5 or ":" in form
    return enough and form != _form(value) and form.startswith(_form(value))


def _form(value: str) -> str:
    return value.strip().translate(_AS_ZEROS).lstrip("-+0")
