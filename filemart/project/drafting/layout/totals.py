"""Propose patterns for the rows that sum others, as narrow as the samples allow."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from filemart.project.drafting.layout.view import View, dated, in_column, literal
from filemart.project.drafting.samples import blamed_on
from loaders.doubts import Fix
from loaders.formats.tabular.dialect import has_values
from loaders.formats.tabular.header import is_word
from loaders.formats.tabular.sieve import as_csv
from loaders.formats.tabular.totals import WORD, names_a_total
from loaders.settings import SourceSpec

_MAX_PATTERNS = 6
_MAX_LAST = 3
_MANY = 20
_STATISTIC = re.compile(
    r"(?i)(\w+ )?(mean|median|average|avg|sum|min(imum)?|max(imum)?|durchschnitt|mittelwert"
    r"|moyenne|promedio|média|gemiddelde?|平均|평균)[.:]?"
)
_LABEL = re.compile(
    rf"(?i)\s*(?P<before>.* )??(?P<word>{WORD}:?)(?P<after> for| .*?)?(?P<name> .*)?"
)


def without_totals(view: View, spec: SourceSpec) -> SourceSpec:
    found, records, unsure = list[list[str]](), list[str](), ""
    for scan in () if spec.totals else view.scans(spec):
        with blamed_on(scan.file):
            numbers, dates = set(), set[int]().union(*map(dated, scan.layout.sample))
            for lines in scan.lines():
                for index, total in scan.totals_in(lines).items():
                    cells = scan.layout.dialect.cells(lines.text_of(index))
                    found.append([cell.strip() for cell in cells])
                    numbers.add(lines.line_numbers[index].as_py())
                    # A firm called Total would not stand where the records have their date.
                    is_sure = total.is_sure or names_a_total(
                        [c for at, c in enumerate(cells) if at in dates]
                    )
                    unsure = unsure or ("" if is_sure else total.label)
        records += (as_csv(r.cells) for r in scan.layout.sample if r.line_number not in numbers)
    if not found:
        return spec
    patterns = _patterns(found, is_general=False)
    if len(patterns) > 1:
        patterns = _patterns(found, is_general=True)
    is_wide = any(re.search(each, text) for each in patterns for text in records)
    if is_wide or len(patterns) > _MAX_PATTERNS:
        patterns = []
    if not unsure:
        return view.skipping(spec, patterns) if patterns else replace(spec, totals="skip")
    others = [Fix("To leave such lines out", {"totals": "skip"})] * (not patterns)
    keep = Fix("If they are records", {"totals": "keep"})
    cause = f"A row such as {unsure[:60]!r} may be a sum of others."
    return view.asked(spec, cause, patterns, *others, keep)


def without_last_total(view: View, spec: SourceSpec) -> SourceSpec:
    """The last rows may be named a total or a mean, though they are full and do not add up."""
    for scan in view.scans(spec):
        rows = scan.open_rows(last=_MAX_LAST)
        if len(rows) <= _MAX_LAST or not has_values(rows[-1]):
            continue
        at = next((at for at, cell in rows[-1].filled.items() if is_word(cell)), 0)
        labels = [row.filled.get(at, "") for row in rows]
        is_total = names_a_total(labels[-1:]) and not spec.totals
        if is_total or (_STATISTIC.fullmatch(labels[-1]) and labels.count(labels[-1]) == 1):
            last = _after_the_records(labels)
            shown = " or ".join(repr(each[:60]) for each in last)
            cause = f"In {scan.file.name}, a row with {shown} may be a sum or a mean of others."
            spec = view.asked(spec, cause, [in_column(at, last)])
    return spec


def _after_the_records(labels: Sequence[str]) -> Sequence[str]:
    """The last, with those above it that are named so too, or that break the alphabet's order."""
    start = len(labels) - 1
    while start > 1 and (
        _STATISTIC.fullmatch(labels[start - 1]) or names_a_total([labels[start - 1]])
    ):
        start -= 1
    keys = [each.casefold() for each in labels[:start]]
    is_sorted = sum(a < b for a, b in pairwise(keys)) > max(_MANY, 0.9 * len(keys))
    late = (
        at for at in range(start - _MAX_LAST + 1, start) if is_sorted and keys[at] < keys[at - 1]
    )
    return labels[next(late, start) :]


def _patterns(rows: Sequence[list[str]], is_general: bool) -> list[str]:
    return list(dict.fromkeys(_pattern(cells, is_general) for cells in rows))


def _pattern(cells: list[str], is_general: bool) -> str:
    """The label and the empty cells around it, so that a firm called Total stays a record."""
    labels = ((at, _LABEL.fullmatch(cell)) for at, cell in enumerate(cells))
    at, label = next(((at, match) for at, match in labels if match), (0, None))
    own = literal(as_csv([cells[at]]), any_number=True)
    if label and is_general and (label["before"] or label["after"]):
        after = " for" * (label["after"] == " for") + " [^,]*" * bool(label["after"])
        own = "[^,]* " * bool(label["before"]) + literal(label["word"]) + after
        own = own.replace("[^,]*", '[^"]*').join('""') if "," in cells[at] else own
    empty = len(list(takewhile(lambda cell: not cell, cells[at + 1 :])))
    start = "," if any(cells[:at]) else "^" + "," * at
    return start + own + "," * min(empty + 1, len(cells) - at - 1)
