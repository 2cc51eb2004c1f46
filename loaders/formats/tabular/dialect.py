"""The first rows of a text, split by the delimiter that suits them best."""

import re
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from itertools import islice

from loaders.errors import BadFileError
from loaders.formats.detect import by_start
from loaders.formats.tabular.rows import Dialect, Row, split
from loaders.records import Reject

DELIMITERS = "\t;|,"  # a comma is the likeliest to stand inside a value, so it loses ties
MAX_FIELDS = 16_384
HEAD_ROWS = 200
VALUE = re.compile(r"\s*[-+]?[.,]?\d[-+\d.,:/ TZeEAPM]*")  # a number or a time, never a name

_SEP_LINE = re.compile(r'"?sep=([^"\n])"?[,;\t ]*(\n|$)', re.IGNORECASE)
_OTHER_KINDS = {"xml": "XML or HTML", "json": "JSON", "jsonl": "JSON"}


@dataclass(frozen=True)
class Head:
    """The first rows of a text."""

    dialect: Dialect
    skip: int  # 1 after Excel's sep= line
    lines: list[Row | Reject]
    rows: list[Row]


def head_of(
    text: str,
    delimiter: str = "",
    comment: str = "",
    names_in: Callable[[Head], int] = lambda head: 0,
    widths: Container[int] = (),
) -> Head:
    """The best delimiter shows the most known names, or gives a known width, or regular rows."""
    other = _OTHER_KINDS.get(by_start(text[:1000].encode()) or "")
    if kind := "a PDF" if text.startswith("%PDF-") else other:
        raise BadFileError(f"it is {kind}, not a table. Check that it is in the right folder.")
    skip = 0
    if hint := _SEP_LINE.match(text):
        delimiter, text, skip = hint[1], text[hint.end() :], 1
    heads = []
    for each in delimiter or [each for each in DELIMITERS if each in text] or ",":
        dialect = Dialect(each, comment)
        lines = list(islice(split(text, dialect, skip + 1), HEAD_ROWS))
        heads.append(Head(dialect, skip, lines, [row for row in lines if isinstance(row, Row)]))
    if not all(each.lines for each in heads):
        raise BadFileError("it is empty. Check that it was saved or downloaded whole.")

    def preference(head: Head) -> tuple[int, bool, float]:
        # One name may be a chance word, and the header of one column fits any delimiter.
        return max(names_in(head), 1), usual_width(head.rows) in widths, _regularity(head)

    head = max(heads, key=preference) if len(heads) > 1 else heads[0]
    if any(len(row.cells) > MAX_FIELDS for row in head.rows):
        raise BadFileError(
            f"a row is over the limit of {MAX_FIELDS:,} fields. Keep only the columns you need."
        )
    return head


def usual_width(rows: Sequence[Row]) -> int:
    widths = [len(row.cells) for row in rows]
    return max(sorted(set(widths), reverse=True), key=widths.count, default=0)


def _regularity(head: Head) -> float:
    """How many rows have one width, less the share of cells in which another delimiter is left."""
    width = usual_width(head.rows)
    regular = [row for row in head.rows if len(row.cells) == width]
    if width < 2:
        return 0
    others = set(DELIMITERS) - {head.dialect.delimiter}
    cells = regular[0].cells + regular[-1].cells
    clean = sum(others.isdisjoint(cell) or bool(VALUE.fullmatch(cell)) for cell in cells)
    return len(regular) * (clean + 1) / (len(cells) + 1)
