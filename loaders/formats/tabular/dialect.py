"""The first rows of a text, split by the delimiter that suits them best."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, dropwhile, islice

from loaders.errors import BadFileError
from loaders.formats.detect import by_start
from loaders.formats.tabular.rows import Dialect, Row, split
from loaders.formats.tabular.sieve import Sieve
from loaders.records import Reject
from loaders.settings import NONE, SourceSpec

DELIMITERS = "\t;|,"  # a comma is the likeliest to stand inside a value, so it loses ties
NO_DELIMITER = "\x1f"  # the unit separator, which text does not hold
MAX_FIELDS = 16_384
HEAD_ROWS = 200
VALUE = re.compile(r"\s*[-+]?[.,]?\d[-+\d.,:/ TZeEAPM]*")  # a number or a time, never a name

_SEP_LINE = re.compile(r'"?sep=([^"\n])"?[,;\t ]*(\n|$)', re.IGNORECASE)
_BY_DEFAULT = SourceSpec()
_OTHER_KINDS = {"xml": "XML or HTML", "json": "JSON", "jsonl": "JSON"}


@dataclass(frozen=True)
class Head:
    """The first rows of a text."""

    dialect: Dialect
    skip: int  # 1 after Excel's sep= line
    lines: list[Row | Reject]
    rows: list[Row]
    left_out: Sequence[Row] = ()  # rows above or among them that a pattern takes
    comments: Sequence[str] = ()  # those above them


def head_of(
    text: str,
    spec: SourceSpec = _BY_DEFAULT,
    names_in: Callable[[Head], int] = lambda head: 0,
    widths: Container[int] = (),
) -> Head:
    """The best delimiter shows the most known names, or gives a known width, or regular rows."""
    other = _OTHER_KINDS.get(by_start(text[:1000].encode()) or "")
    if kind := "a PDF" if text.startswith("%PDF-") else other:
        raise BadFileError(f"it is {kind}, not a table. Check that it is in the right folder.")
    skip, delimiter = 0, NO_DELIMITER if spec.widths or spec.delimiter == NONE else spec.delimiter
    if hint := _SEP_LINE.match(text):
        delimiter, text, skip = hint[1], text[hint.end() :], 1
    candidates = delimiter or [each for each in DELIMITERS if each in text] or ","
    heads = [_head(text, declared(spec, each), spec, skip) for each in candidates]
    if not any(each.lines or each.left_out or each.comments for each in heads):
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


def declared(spec: SourceSpec, delimiter: str) -> Dialect:
    quote, escape = ("" if each == NONE else each for each in (spec.quote or '"', spec.escape))
    if delimiter in (quote, escape) or (quote and quote == escape):
        raise BadFileError("its delimiter, quote and escape must differ. Check those settings.")
    cuts = tuple(accumulate(spec.widths, initial=0)) if spec.widths else ()
    return Dialect(delimiter, spec.comment, quote=quote, escape=escape, cuts=cuts)


def usual_width(rows: Sequence[Row]) -> int:
    """Notes above a table, of one cell each, may outnumber its rows."""
    below = list(dropwhile(lambda row: len(row.cells) == 1, rows))
    if 1 < len(below) < len(rows) and len(below[0].cells) == len(below[1].cells):
        is_apart = below[0].line_number > rows[-len(below) - 1].line_number + 1
        if not has_values(below[0]) and (is_apart or has_values(below[1])):
            rows = below
    widths = [len(row.cells) for row in rows]
    return max(sorted(set(widths), reverse=True), key=widths.count, default=0)


def has_values(row: Row) -> bool:
    return any(map(VALUE.fullmatch, row.cells))


def _head(text: str, dialect: Dialect, spec: SourceSpec, skip: int) -> Head:
    sieve, left_out, comments = Sieve(spec, dialect), list[Row](), list[str]()
    above: list[str] = []

    def kept() -> Iterator[Row | Reject]:
        is_above = True
        for line in split(text, dialect, skip + 1, comments):
            if not sieve.takes(line):
                above[:] = comments if is_above else above
                is_above = False
                yield line
            elif isinstance(line, Row) and (is_above or len(left_out) < HEAD_ROWS):
                left_out.append(line)

    lines = list(islice(kept(), HEAD_ROWS))
    rows = [row for row in lines if isinstance(row, Row)]
    return Head(dialect, skip, lines, rows, left_out[-HEAD_ROWS:], above if lines else comments)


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
