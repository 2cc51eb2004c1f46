"""Text to rows of cells, each with its physical line number. No line goes missing."""

import csv
import json
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, BinaryIO, NamedTuple

from loaders.errors import BadFileError
from loaders.formats.tabular import last_line
from loaders.formats.text import line_ends
from loaders.records import Reject

MAX_LINE_LENGTH = 4_000_000
MAX_LINES_IN_A_ROW = 100
BLOCK_LENGTH = MAX_LINE_LENGTH  # no more, so that only a block's last line can be too long

csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_LINE_LENGTH))

BLANK = " \t\xa0\x1a"

_CUT = "the last line is cut short: "


class Row(NamedTuple):
    line_number: int
    cells: list[str]
    text: str

    @property
    def filled(self) -> dict[int, str]:
        """The cells that are not blank, without their padding, by place."""
        return {at: cell for at, cell in enumerate(map(str.strip, self.cells)) if cell}


class Block(NamedTuple):
    """Whole lines of a file."""

    first_line: int
    line_ends: int
    data: bytes  # UTF-8

    @property
    def text(self) -> str:
        return self.data.decode()

    def after(self, line_number: int) -> "Block":
        """What is left of it after that line of the file."""
        skip = line_number - self.first_line + 1
        data = b"".join(self.data.split(b"\n", skip)[skip:])
        return Block(line_number + 1, self.line_ends - skip, data)

    def last(self, count: int) -> "Block":
        """So many lines of its end."""
        pieces = self.data.rsplit(b"\n", count + 1)[-count - 1 :]
        skip = self.line_ends - len(pieces) + 1
        return Block(self.first_line + skip, self.line_ends - skip, b"\n".join(pieces))

    def before(self, line_number: int) -> "Block":
        kept = line_number - self.first_line
        rest = self.last(self.line_ends - kept).data
        return Block(self.first_line, kept, self.data[: len(self.data) - len(rest)])


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    comment: str = ""
    widths: tuple[int, ...] = ()  # the numbers of fields that a row may have, the usual one first
    columns: int = 0  # any fields after these come from trailing delimiters, and must be empty
    timestamps: tuple[int, ...] = ()  # the places known to hold a date and a time
    quote: str = '"'
    escape: str = ""
    cuts: tuple[int, ...] = ()  # in fixed-width text, where each field starts, and the last ends
    gaps: tuple[int, ...] = ()  # those of the cuts that no value may cross

    def cells(self, line: str) -> list[str]:
        """One line's fields. The last ends in a newline if its quote is still open."""
        if self.cuts:
            rest = line[self.cuts[-1] :].strip(BLANK)
            return [line[a:b].strip() for a, b in pairwise(self.cuts)] + [rest] * bool(rest)
        if self.delimiter == " ":  # any number of spaces
            line = line.strip(" ")
        elif self.quote == '"' and not self.escape:
            return cells_of(line, self.delimiter)
        return list(next(self.reader([line])))

    def reader(self, lines: Iterable[str], strict: bool = False) -> Any:
        if self.escape:  # csv would drop it before any sign, and so spoil C:\new and \N
            special = (self.escape, self.quote, self.delimiter)
            pairs = re.compile(f"{re.escape(self.escape)}(.?)")
            lines = (
                pairs.sub(lambda m: m[0] if m[1] and m[1] in special else self.escape + m[0], line)
                for line in lines
            )
        return csv.reader(
            (line + "\n" for line in lines),
            delimiter=self.delimiter,
            quotechar=self.quote or None,
            quoting=csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
            escapechar=self.escape or None,
            skipinitialspace=True,
            strict=strict,
        )

    def is_well_quoted(self, text: str) -> bool:
        try:
            return len(list(self.reader(text.split("\n"), strict=True))) == 1
        except csv.Error:
            return False


def blocks(stream: BinaryIO) -> Iterator[Block]:
    """The text in large pieces, cut between rows."""
    first_line = 1
    while data := stream.read(BLOCK_LENGTH):
        data = _to_line_end(data, stream, first_line)
        quotes = data.count(b'"') if _may_end_in_a_cell(data) else 0
        for _ in range(MAX_LINES_IN_A_ROW):
            if quotes % 2 == 0 or len(data) > 2 * BLOCK_LENGTH:
                break
            length, data = len(data), _to_line_end(data, stream, first_line)
            quotes += data.count(b'"', length)
        block = Block(first_line, line_ends(data), data)
        yield block
        first_line += block.line_ends


def _may_end_in_a_cell(data: bytes) -> bool:
    """A row of several lines starts with a line that leaves a quote open."""
    last_lines = data.rsplit(b"\n", MAX_LINES_IN_A_ROW + 1) if b'"' in data else []
    return any(line.count(b'"') % 2 for line in last_lines[-MAX_LINES_IN_A_ROW - 1 :])


def _to_line_end(data: bytes, stream: BinaryIO, first_line: int) -> bytes:
    data += stream.readline(MAX_LINE_LENGTH + 1)
    if len(data) - data.rfind(b"\n", 0, -1) > MAX_LINE_LENGTH + 2:
        line = first_line + data.count(b"\n", 0, -1)
        raise BadFileError(
            f"line {line:,} is over the limit of {MAX_LINE_LENGTH:,} bytes. "
            "Check that this is a table with one row on each line."
        )
    return data


def split(
    text: str, dialect: Dialect, first_line: int = 1, comments: list[str] | None = None
) -> Iterator[Row | Reject]:
    """Every line that is not blank or a comment, whatever its number of fields."""
    lines = text.split("\n")
    at = 0
    while at < len(lines):
        line, number = lines[at], first_line + at
        at += 1
        if dialect.comment and line.startswith(dialect.comment):
            if comments is not None:
                comments.append(line)
            continue
        cells = dialect.cells(line) or [""]
        if cells[-1].endswith("\n"):
            row = _row_of_several_lines(lines[at - 1 : at + MAX_LINES_IN_A_ROW], number, dialect)
            at += row.text.count("\n") if row else 0
            yield row or Reject(number, "a quote is opened and never closed", line)
        elif "".join(cells).strip(BLANK):
            yield Row(number, cells, line)


def cells_of(line: str, delimiter: str) -> list[str]:
    """One line's fields. The last ends in a newline if its quote is still open."""
    if '"' not in line:
        return line.split(delimiter)
    at = line.find(delimiter + "{") if line.endswith("}") else -1
    if at >= 0 and line.count('"', 0, at) % 2 == 0:
        with suppress(ValueError, RecursionError):
            json.loads(line[at + 1 :])  # an object, written as the last field with no quoting
            return [*cells_of(line[:at], delimiter), line[at + 1 :]]
    return next(csv.reader([line + "\n"], delimiter=delimiter, skipinitialspace=True))


def fitted(block: Block, dialect: Dialect) -> Iterator[Row | Reject]:
    """A block's rows, each with a cell for every column, and the lines that are not such rows."""
    unfinished = None if block.data.endswith(b"\n") else block.first_line + block.line_ends
    above: deque[list[str]] = deque(maxlen=last_line.WITNESSES)
    for row in split(block.text, dialect, block.first_line):
        if isinstance(row, Reject):
            yield row
            continue
        number, cells, text = row
        if len(cells) not in dialect.widths:
            cut = _CUT if number == unfinished and len(cells) < dialect.widths[0] else ""
            fields = f"{len(cells):,} field{'s' * (len(cells) != 1)}"
            yield Reject(number, f"{cut}{fields} where a row has {dialect.widths[0]}", text)
        elif len(cells) > dialect.columns and "".join(cells[dialect.columns :]).strip():
            yield Reject(number, "a value after the last column", text)
        elif '\\"' in text and needs_escape(row, dialect):
            yield Reject(number, 'a backslash before a quote: give `escape: "\\\\"`', text)
        elif dialect.gaps and any(is_crossed(text[at - 1 : at + 1]) for at in dialect.gaps):
            yield Reject(number, "a value crosses the edge of its column: check `widths`", text)
        elif number == unfinished and last_line.is_cut(cells, above, dialect.timestamps):
            yield Reject(number, f"{_CUT}its last value stops early, with no line end", text)
        else:
            above.append(cells)
            if len(cells) != dialect.columns:
                row = Row(number, (cells + [""] * dialect.columns)[: dialect.columns], text)
            yield row


def needs_escape(row: Row, dialect: Dialect) -> bool:
    """Whether a quoted cell goes on after a backslash and a quote, and so would be garbled."""
    if dialect.escape or dialect.quote != '"' or dialect.cuts or row.text.endswith("}"):
        return False
    return '\\"' in row.text and not dialect.is_well_quoted(row.text)


def is_crossed(pair: str) -> bool:
    return len(pair) == 2 and (pair.isalpha() or bool(re.fullmatch(r"[-\d.,]\d|\d[.,]", pair)))


def _row_of_several_lines(lines: list[str], number: int, dialect: Dialect) -> Row | None:
    """The row whose quoted cell holds a line break, unless stray quotes only make it seem so."""
    reader = dialect.reader(lines, strict=True)
    try:
        cells = next(reader)
    except csv.Error:
        return None
    width = min(dialect.widths[:2], default=len(cells))
    ends = (lines[0], lines[reader.line_num - 1])
    swallowed = sum(cell.count(dialect.delimiter) for cell in cells if "\n" in cell)
    # Stray quotes join lines that would each be a row.
    if min(swallowed, *(line.count(dialect.delimiter) for line in ends)) >= width - 1:
        return None
    if dialect.widths and len(cells) not in dialect.widths:
        return None
    return Row(number, cells, "\n".join(lines[: reader.line_num]))
