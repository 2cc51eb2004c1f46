"""Propose patterns for the rows that sum others, as narrow as the samples allow."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from filemart.project.drafting.layout.view import View, dated, last_rows, literal, quoted
from filemart.project.drafting.samples import blamed_on
from loaders.doubts import Fix
from loaders.formats.tabular.rows import Row
from loaders.formats.tabular.sieve import as_csv
from loaders.formats.tabular.totals import WORD, names_a_total
from loaders.settings import SourceSpec

_MAX_PATTERNS = 6
_MAX_LABEL = 40  # a longer text is a memo, which may well mention the balance
_BALANCE = re.compile(
    r"(?i)\bbalance\b|saldo\b|\bsolde\b|kontostand|likutis|atlikums|zůstatek|zostatok|egyenleg"
    r"|bakiye|остаток|залишок|期[初末][余餘][额額]"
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


def without_balances(view: View, spec: SourceSpec) -> SourceSpec:
    """A statement may open and close with its balance, dated and laid out like an entry."""
    for scan in () if view.keeps_lines else view.scans(spec):
        sample = scan.layout.sample
        ends = {row.line_number: row for row in (*sample[:1], *last_rows(scan.table, 1))}
        named = [row for row in (*sample, *ends.values()) if _balance_labels(row) and dated(row)]
        named = [row for row in named if not scan.sieve.takes(row)]
        # A statement of several currencies or months has them between its entries too.
        inner = sum(row.line_number not in ends for row in named)
        named = [row for row in named if row.line_number in ends]
        if named and len(sample) - len(ends) > 2 * inner:
            labels = (as_csv([cell]) for row in named for cell in _balance_labels(row))
            patterns = [f"(^|,){literal(e, any_number=True)}(,|$)" for e in dict.fromkeys(labels)]
            cause = f"In {scan.file.name}, {quoted(named[0])} may be a balance and no entry."
            return view.asked(spec, cause, patterns)
    return spec


def _balance_labels(row: Row) -> list[str]:
    cells = (cell.strip() for cell in row.cells)
    return [cell for cell in cells if len(cell) <= _MAX_LABEL and _BALANCE.search(cell)]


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
