"""How a table lies in its text: the delimiter, the header, the first row and the decimal mark."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from loaders.errors import BadFileError
from loaders.formats import headers, numbers, times
from loaders.formats.rows import Dialect, Row, split
from loaders.records import RawTable, Reject

DELIMITERS = "\t;|,"  # a comma is the likeliest to stand inside a value, so it loses ties
MAX_FIELDS = 16_384
HEAD_LINES = 200

_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*(\n|$)', re.IGNORECASE)
_OTHER_KINDS = {
    "XML or HTML": re.compile(r"\s*<(\?xml|!|[\w:]+(>\s*<|>\s*\n|\s+[\w:]+=))", re.IGNORECASE),
    "JSON": re.compile(r'\s*(\[\s*)?\{\s*"'),
    "a PDF": re.compile("%PDF-"),
}
_DECIMAL = re.compile(r"[-+]?(?:\d*|\d{1,3}(?:[., \xa0\u202f]\d{3})+)([.,])\d+(?:[eE][-+]?\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*")


@dataclass(frozen=True)
class Layout:
    dialect: Dialect
    headers: list[str]
    has_header: bool
    skip: int  # the lines before the first row
    decimal_comma: bool | None
    rejects: Sequence[Reject] = ()  # lines above the header that are too full to be titles


def declared(head: str, table: RawTable, comment: str | None, optional: int | None) -> Layout:
    """Find a declared table by its headers.

    With `optional`, a file with no header has the declared columns in order, and may leave that
    many of them off the end.
    """
    dialect, rows, skip = _rows(head, comment, None)
    known = headers.known_keys(table)
    matches = [len(known.intersection(map(headers.key, row.cells))) for row in rows[:50]]
    at = matches.index(max(matches))
    names = [column.name for column in table.columns]
    if optional is None:
        return _with_header(dialect, rows, at)
    if matches[at] >= 2 and not any(_is_data(row, len(names)) for row in rows[:at]):
        header = rows[at].cells
        last_is_optional = optional and headers.find(header, names[-1:]) == len(header) - 1
        return _with_header(dialect, rows, at, optional if last_is_optional else 0)
    return _without_header(dialect, rows, skip, names, optional)


def undeclared(
    head: str, comment: str | None, delimiter: str | None, has_header: bool | None
) -> Layout:
    """Find any table. Its header is its first full row, unless that holds a number or a date."""
    dialect, rows, skip = _rows(head, comment, delimiter)
    width = _usual_width(rows)
    filled = max(_filled(row) for row in rows[:20] if len(row.cells) <= width or row is rows[0])
    at = next(
        at
        for at, row in enumerate(rows)
        if _filled(row) >= min(filled, max(2, filled // 2 + 1))
        and (len(row.cells) >= width or _filled(row) >= filled)
    )
    if has_header is None:
        has_header = not any(map(_is_value, rows[at].cells))
    if has_header:
        return _with_header(dialect, rows, at)
    return _without_header(dialect, rows, skip, [f"key{index}" for index in range(width)], 0)


def _rows(head: str, comment: str | None, delimiter: str | None) -> tuple[Dialect, list[Row], int]:
    """The first rows, by the delimiter that gives most of them one width, and the lines to skip."""
    for kind, start in _OTHER_KINDS.items():
        if start.match(head):
            raise BadFileError(f"it is {kind}, not a table. Check that it is in the right folder.")
    skip = 0
    if hint := _SEP_LINE.match(head):
        delimiter, head, skip = hint[1], head[hint.end() :], 1
    tried = []
    for each in delimiter or [each for each in DELIMITERS if each in head] or ",":
        dialect = Dialect(each, comment)
        tried.append((dialect, [r for r in split(head, dialect, skip + 1) if isinstance(r, Row)]))
    dialect, rows = max(tried, key=lambda each: _regularity(each[1]))
    if not rows:
        raise BadFileError("it is empty. Check that it was saved or downloaded whole.")
    if _usual_width(rows) > MAX_FIELDS:
        raise BadFileError(
            f"its rows are over the limit of {MAX_FIELDS:,} fields. Keep only the columns you need."
        )
    return dialect, rows, skip


def _regularity(rows: Sequence[Row]) -> int:
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return max(widths.values(), default=0)


def _usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(row.cells) for row in rows)
    return max(widths, key=lambda width: (widths[width], width))


def _with_header(dialect: Dialect, rows: list[Row], at: int, optional: int = 0) -> Layout:
    header, body = rows[at], rows[at + 1 :]
    names = [cell.strip().lstrip("\ufeff") for cell in header.cells]
    named = max((index + 1 for index, name in enumerate(names) if name), default=0)
    widths = list(range(len(names) - optional, len(names) + 1))[::-1]
    # Trailing delimiters may be on the header alone, or on the rows alone. But a row that differs
    # from its neighbours has lost or gained a field, and its values may be under the wrong headers.
    usual = _usual_width(body) if body else len(names)
    spare = [row.cells[len(names) :] for row in body if len(row.cells) == usual]
    if usual >= named - optional and not any(map(any, spare)):
        widths.insert(0, usual)
    return Layout(
        Dialect(dialect.delimiter, dialect.comment, tuple(widths), len(names)),
        names,
        has_header=True,
        skip=header.line_number + header.text.count("\n"),
        decimal_comma=_decimal_comma(body, dialect.delimiter),
        rejects=[
            Reject(row.line_number, "a row above the header", row.text)
            for row in rows[:at]
            if _is_data(row, named)
        ],
    )


def _without_header(
    dialect: Dialect, rows: list[Row], skip: int, names: list[str], optional: int
) -> Layout:
    widths = list(range(len(names) - optional, len(names) + 1))
    if (usual := _usual_width(rows)) in widths:
        widths.insert(0, usual)
    return Layout(
        Dialect(dialect.delimiter, dialect.comment, tuple(widths), len(names)),
        names,
        has_header=False,
        skip=skip,
        decimal_comma=_decimal_comma(rows, dialect.delimiter),
    )


def _filled(row: Row) -> int:
    return sum(1 for cell in row.cells if cell.strip())


def _is_data(row: Row, width: int) -> bool:
    return _filled(row) > max(2, width / 2) and any(map(_is_value, row.cells))


def _is_value(cell: str) -> bool:
    return any(map(str.isdigit, cell)) and (
        numbers.number(cell, False) is not None
        or numbers.number(cell, True) is not None
        or times.needs_order(cell)
        or times.timestamp(cell) is not None
    )


def _decimal_comma(rows: Sequence[Row], delimiter: str) -> bool | None:
    """Go by the numbers that can be read only one way, and failing those by the delimiter."""
    if delimiter == "," and not any('"' in row.text for row in rows):
        return False
    cells = {cell.strip() for row in rows for cell in row.cells}
    marks = {cell: match[1] for cell in cells if (match := _DECIMAL.fullmatch(cell))}
    sure = Counter(mark for cell, mark in marks.items() if not _MAYBE_THOUSANDS.fullmatch(cell))
    if sure[","] != sure["."]:
        return sure[","] > sure["."]
    if delimiter == ";":
        return None if "." in marks.values() else True
    return False if delimiter == "," else None
