"""The widths of columns that are aligned with spaces."""

import re
from collections.abc import Sequence
from functools import reduce
from itertools import pairwise
from operator import or_
from typing import NamedTuple

from loaders.formats.tabular.rows import Row

_RULE = re.compile(r"[-=]+( +[-=]+)+ *")
_MAX_TITLES = 20
_MAX_LENGTH = 4000


class Aligned(NamedTuple):
    widths: tuple[int, ...]
    titles: Sequence[Row]


def of(rows: Sequence[Row]) -> Aligned | None:
    """Titles above the columns, notes below them and unbroken rules need not keep to them."""
    rules = {row.text: row for row in rows if re.fullmatch(r"([-=_])\1{3,} *", row.text)}
    rows = [row for row in rows if row.text not in rules]
    spaced = [at for at, row in enumerate(rows) if re.search(r"\S  +\S", row.text)]
    if len(spaced) < max(2, len(rows) / 2):
        return None
    if any("\t" in row.text or len(row.text) > _MAX_LENGTH for row in rows):
        return None
    first = spaced[0]
    # A header may have only single spaces, where it is wider than its values.
    starts = [*range(max(first - 2, 0), first), *(at for at in spaced if at <= first + _MAX_TITLES)]
    found = [(at, _cuts([row.text for row in rows[at : spaced[-1] + 1]])) for at in starts[:8]]
    found = [(at, cuts) for at, cuts in found if spaced[-1] > at]
    # The fewest titles that leave the columns whole. Without the header, they may seem more.
    below = dict(found)
    for at, cuts in found:
        if len(cuts) > 2 and len(cuts) >= len(below.get(at + 1, ())) - _spaces_in(rows[at], cuts):
            return Aligned(tuple(b - a for a, b in pairwise(cuts)), [*rows[:at], *rules.values()])
    return None


def _spaces_in(header: Row, cuts: Sequence[int]) -> int:
    """How many gaps a header that fills every column may hide, as over a date and its time."""
    return 1 if all(header.text[a:b].strip() for a, b in pairwise(cuts)) else 0


def _cuts(lines: Sequence[str]) -> list[int]:
    """Where each column starts, and the last ends."""
    masks = (int(re.sub("[^ ]", "1", line).replace(" ", "0")[::-1] or "0", 2) for line in lines)
    used = f"{reduce(or_, masks, 0):b}"[::-1]
    rule = next((line for line in lines[:3] if _RULE.fullmatch(line)), "")
    spans = [match.span() for match in re.finditer("1+", used)]
    cuts = [0]
    for (_, end), (start, stop) in pairwise(spans):
        cells = [line[start:stop] for line in lines]
        padded = sum("  " in line[end - 1 : start + 1] for line in lines)
        is_column = cells[0].strip() and any(map(str.strip, cells[1:]))
        if rule[start - 1 : start + 1] in (" -", " =") or (is_column and padded and not rule):
            # Text grows to the right and numbers to the left, so each gets the gap on that side.
            is_left = all(cell[:1] != " " for cell in cells if cell.strip())
            cuts.append(start if is_left and not cells[-1][:1].isdigit() else end + 1)
    # The last column has room for longer values.
    return [*cuts, len(used) + 100] if spans else []
