"""Rows that sum others: a label such as Total, and then only numbers."""

import re
from collections.abc import Sequence
from itertools import dropwhile

import pyarrow as pa
import pyarrow.compute as pc

from loaders.formats import amounts, numbers
from loaders.formats.table import Total
from loaders.formats.tabular.columns import Lines

REASON = "a row of totals: give the table's meta `totals: skip`, or `totals: keep`"

_WORD = r"((grand |sub-?)?totals?|total général|(gesamt|zwischen)?summe|gesamt|totale|totaal)"
_TOTAL = rf"(?i)^\s*({_WORD}( .*)?|.* {_WORD}):?\s*$"  # also "Total for Ann" and "East Total"
_BARE_TOTAL = re.compile(rf"(?i)\s*{_WORD}:?\s*")


def among(lines: Lines) -> dict[int, Total]:
    """By their places among the rows."""
    found = {}
    for index in sorted(_labelled(lines)) if len(lines.texts) > 1 else ():
        cells = list(filter(None, lines.cells(index)))
        words = list(dropwhile(_is_number, reversed(cells)))
        is_bare = bool(_BARE_TOTAL.fullmatch(words[0]))
        # A subtotal leaves blank what only its details have. "Total assets" may be a record.
        is_subtotal = len(words) == 1 and len(cells) < len(lines.texts)
        if len(words) < len(cells) and (is_bare or is_subtotal):
            row = lines.take(pa.array([index])).part
            found[index] = Total(" ".join(reversed(words)), is_bare and len(words) == 1, row)
    return found


def names_a_total(cells: Sequence[str]) -> bool:
    return any(re.match(_TOTAL, cell) for cell in cells)


def _labelled(lines: Lines) -> set[int]:
    """The rows with the word in their first cell, or in their last text, as in East, Total, 12."""
    first, *others = lines.texts.values()
    named = [pc.coalesce(first, *others) if first.null_count else first]
    has_numbers = False
    for texts in reversed(others):
        if all(map(_is_number, texts.drop_null()[:1].to_pylist())):
            has_numbers = True
            continue
        named += [texts] * has_numbers
        if not texts.null_count:
            break
    return {
        index
        for texts in named
        if not pc.all(pc.ascii_is_decimal(texts)).as_py()
        for index in pc.indices_nonzero(pc.match_substring_regex(texts, _TOTAL)).to_pylist()
    }


def _is_number(text: str) -> bool:
    return any(numbers.number(amounts.digits(text), comma) is not None for comma in (False, True))
