"""The tables of a text that holds several, one below the other, each under its own header."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise

from loaders.formats import headers
from loaders.formats.tabular.header import is_value, is_word
from loaders.formats.tabular.rows import Row

_WITNESSES = 20
YEAR = re.compile(r"(19|20)\d\d(\D\d\d?){0,2}")


@dataclass
class Section:
    header: Row
    start: int  # the line of its header, or of the titles right above that
    count: int = 0  # of its rows
    valued: set[int] = field(default_factory=set)  # where its first rows have numbers or times
    seen: set[tuple[int, str]] = field(default_factory=set)  # their cells, with the places

    @property
    def headers(self) -> list[str]:
        return list(self.header.filled.values())

    def add(self, row: Row) -> None:
        self.count += 1
        if self.count <= _WITNESSES:
            self.seen |= row.filled.items()
            self.valued |= {at for at, cell in enumerate(row.cells) if is_value(cell)}


def of(rows: Iterable[Row], is_header: Callable[[Row], bool] = lambda row: False) -> list[Section]:
    """Each reaches to the start of the next. What stands above the first is in none."""
    found: list[Section] = []
    end, start = 0, None  # the last line of the row above; where titles or a new stretch began
    for row, below in pairwise(chain(rows, [Row(0, [], "")])):
        if row.line_number > end + 1 or not end:
            start = row.line_number
        end = row.line_number + row.text.count("\n")
        if len(row.filled) < 2:
            start = start or row.line_number
            continue
        current = found[-1] if found else None
        may_start = start or not current or len(row.cells) != len(current.header.cells)
        if is_header(row) or (may_start and _starts(row, below, current, bool(start))):
            found.append(Section(row, start or row.line_number))
            if current and row.cells == current.header.cells:  # the same table goes on
                found[-1].seen = current.seen
        elif current:
            current.add(row)
        start = None
    return found


def name_of(section: Section, others: Iterable[Section]) -> str:
    """As few of its first headers as tell it apart, so that later files may have more."""
    rivals = [each.headers for each in others if _keys(each.headers) != _keys(section.headers)]
    names = (section.headers[:size] for size in range(2, len(section.headers)))
    fitting = (own for own in names if not any(_keys(own) <= _keys(each) for each in rivals))
    return ", ".join(next(fitting, section.headers))


def named(found: Sequence[Section], name: str) -> list[Section]:
    """Those with the fewest other headers. A table may go on under the same header again."""
    fitting = [each for each in found if is_named(name)(each.header)]
    best = min((_keys(each.headers) for each in fitting), key=len, default=None)
    is_exact = best == _keys([name])
    return [each for each in fitting if not is_exact or _keys(each.headers) == best]


def is_named(name: str) -> Callable[[Row], bool]:
    """A test of whether a row has these headers. It spares most rows a close look."""
    keys = _keys([name])
    word = re.compile(max(re.findall(r"[^\W_]+", name), key=len, default="$^"), re.IGNORECASE)
    return lambda row: bool(word.search(row.text)) and keys <= _keys(row.cells)


def _starts(row: Row, below: Row, current: Section | None, is_apart: bool) -> bool:
    """A header has words where the rows below it, or those of the table above, have values."""
    cells = row.filled
    values = [cell for cell in cells.values() if is_value(cell)]
    if values:
        are_years = len(values) > 1 and all(map(YEAR.fullmatch, values))
        return is_apart and are_years and not all(map(YEAR.fullmatch, below.cells[-2:]))
    # Tables of text alone show their headers only by starting alike.
    if not current or (is_apart and cells.get(0) == current.headers[0]):
        return True
    if len(row.cells) == len(current.header.cells) and current.seen & cells.items():
        return False  # a record with a word in place of its number
    words = {at for at, cell in cells.items() if is_word(cell)}
    is_subheader = 0 not in cells and len(cells) < len(current.headers)
    if not current.count and (is_subheader or not is_apart):
        # It holds units, or is the header below a title of several cells.
        return len(row.cells) > len(current.header.cells)
    if any(is_value(cell) for at, cell in below.filled.items() if at in words):
        return is_apart or len(row.cells) == len(below.cells)
    has_new_width = len(current.header.cells) != len(row.cells) == len(below.cells)
    has_no_place = bool(current.valued) and current.valued <= words
    return is_apart and (has_new_width or has_no_place)


def _keys(cells: Iterable[str]) -> frozenset[str]:
    return frozenset(map(headers.key, ",".join(cells).split(","))) - {""}
