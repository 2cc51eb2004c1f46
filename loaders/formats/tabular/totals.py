"""Rows that sum others: a label such as Total, and then only numbers."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from loaders.formats import amounts, numbers
from loaders.formats.tabular.columns import Lines
from loaders.formats.text import may_have

REASON = (
    "a row of totals: to skip such rows, run `filemart add` on this file, and if it is a record, "
    "give the table's meta `totals: keep`"
)

WORD = r"((grand |sub-?)?totals?|total général|(gesamt|zwischen)?summe|gesamt|totale|totaal)"
_TOTAL = rf"(?i)^\s*({WORD}( .*)?|.* {WORD}):?\s*$"  # also "Total for Ann" and "East Total"
_BARE_TOTAL = re.compile(rf"(?i)\s*{WORD}:?\s*")
_SUMS = ("Total", "Totals", "Subtotal", "SubTotal", "Sub-total", "Sub Total", "Grand Total")
_MARKS = [spell(word) for word in _SUMS for spell in (str, str.lower, str.upper)]


class Total(NamedTuple):
    label: str
    is_sure: bool  # whether it could hardly be a record


def among(lines: Lines, in_any_column: bool = False) -> dict[int, Total]:
    """By their places among the rows."""
    found = dict(_marked(lines)) if in_any_column else {}
    for index in sorted(_labelled(lines)) if len(lines.texts) > 1 else ():
        cells = list(filter(None, lines.cells(index)))
        words = list(dropwhile(_is_number, reversed(cells)))
        is_bare = bool(_BARE_TOTAL.fullmatch(words[0]))
        # A subtotal leaves blank what only its details have. "Total assets" may be a record.
        is_subtotal = len(words) == 1 and len(cells) < len(lines.texts)
        if len(words) < len(cells) and (is_bare or is_subtotal):
            found[index] = Total(" ".join(reversed(words)), is_bare and len(words) == 1)
    return found


def names_a_total(cells: Sequence[str]) -> bool:
    return any(re.match(_TOTAL, cell) for cell in cells)


def _marked(lines: Lines) -> Iterator[tuple[int, Total]]:
    """Rows with the bare word in any column, which all leave empty what every other row fills.

    In statistics, Total is often a category like any other, and its rows are as full as theirs.
    """
    for texts in lines.texts.values():
        if not may_have(texts, b"lL"):
            continue
        marked = pc.is_in(texts, pa.array(_MARKS))
        if not 0 < marked.true_count < len(marked):
            continue
        gaps = (each for each in lines.texts.values() if each.null_count == marked.true_count)
        has_gap = any(each.is_null().equals(marked) for each in gaps)
        for index in pc.indices_nonzero(marked).to_pylist():
            label = texts[index].as_py()
            is_subtotal = label.lower().startswith("sub")
            if (has_gap or is_subtotal) and any(map(_is_number, lines.cells(index))):
                yield index, Total(label, is_subtotal)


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
