"""Propose a control where a line at the end of each sample states its count or a sum."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

import pyarrow.compute as pc

from filemart.project.drafting import names
from filemart.project.drafting.layout.view import (
    FIELD,
    SampleScan,
    View,
    always_filled,
    dated,
    literal,
    quoted,
)
from filemart.project.drafting.samples import blamed_on
from loaders.doubts import Doubt, Fix
from loaders.formats import matching
from loaders.formats.tabular import header
from loaders.formats.tabular.controls import LINES, ROWS, Sums
from loaders.formats.tabular.dialect import usual_width
from loaders.formats.tabular.rows import Row
from loaders.formats.tabular.sieve import as_csv
from loaders.formats.tabular.totals import WORD, names_a_total
from loaders.settings import SourceSpec

_MAX_ROWS = 8  # a trailer may have notes below it
_COUNTING = re.compile(r"(?i)\b(count|records|rows|lines|trailer|anzahl)\b|^(T|TRL|EOF|END)$")


class Trailer(NamedTuple):
    row: Row
    control: str
    is_sure: bool  # whether it could hardly be a record


def with_control(view: View, spec: SourceSpec) -> SourceSpec:
    if spec.totals or "control" in view.choices.settings:
        return spec
    found = []
    for scan in view.scans(replace(spec, footer=False)):
        with blamed_on(scan.file):
            found.append(_trailer(scan))
    if not (stated := [each for each in found if each]):
        return spec
    row, is_sure = stated[0].row, any(each.is_sure for each in stated)
    controls = tuple(dict.fromkeys(each.control for each in stated))
    cause = f"In a sample, {quoted(row)} adds up the rows above it."
    if len(stated) == len(found) and len(controls) == 1:
        fixes = [
            Fix("To hold each file to such a line", {"control": controls}),
            Fix("If it is a record", {"control": ("",)}),
        ]
        return (
            replace(spec, control=controls) if is_sure else view.answered(spec, Doubt(cause, fixes))
        )
    # Not every sample has it, so later files need not either.
    patterns = [re.sub(r"\?P<\w+>", "", each) for each in controls]
    if names_a_total(row.cells) or view.keeps_lines:  # totals get their own patterns
        return spec
    return view.skipping(spec, patterns) if is_sure else view.asked(spec, cause, patterns)


class _Records:
    """What a table's first records have in common, and how a last line may differ from them."""

    def __init__(self, scan: SampleScan, sample: Sequence[Row]) -> None:
        self.scan, self.first = scan, sample[: max(len(sample) // 2, 1)]
        self.width = usual_width(self.first)
        self._always = always_filled(self.first)
        self._types = {row.cells[0] for row in sample[:-1]}

    def has_own_layout(self, row: Row) -> bool:
        return self.scan.sieve.takes(row) or len(row.cells) != self.width

    def is_marked(self, row: Row) -> bool:
        """Whether its form or its label says that it is no record."""
        is_typed = len(self._types) == 1 and row.cells[0] not in self._types
        is_named = _COUNTING.search(_label(row)) and (is_typed or self._is_sparse(row))
        return self.has_own_layout(row) or bool(is_named) or _is_total(row)

    def is_odd(self, row: Row) -> bool:
        return self.is_marked(row) or self._is_sparse(row)

    def _is_sparse(self, row: Row) -> bool:
        return not (self._always <= row.filled.keys() or dated(row))


def _trailer(scan: SampleScan) -> Trailer | None:
    layout = scan.layout
    sample = [row for row in layout.sample if not names_a_total(row.cells)]
    if not sample or (layout.dialect.cuts and not layout.has_header):
        return None
    records = _Records(scan, sample)
    ends = list(takewhile(records.is_odd, reversed(scan.last_rows(_MAX_ROWS))))
    if not any(re.search("[1-9]", row.text) for row in ends):
        return None
    amounts = [at for at in scan.names if _is_amount(records.first, at)]
    count, sums = _above(scan, ends[-1].line_number, amounts)
    if not count or scan.footer.stated_rows is not None:  # a SQL tool's count needs no setting
        return None
    seen = {row.line_number: as_csv(row.cells) for row in (*scan.first_rows(), *ends)}
    for row in ends:
        is_marked, is_taken = records.is_marked(row), scan.sieve.takes(row)
        groups = _sum_in(row, sums, layout.headers, not records.has_own_layout(row))
        if is_taken or _COUNTING.search(_label(row)) or (groups and records.has_own_layout(row)):
            lines = count + scan.sieve.skipped + layout.has_header + (not is_taken)
            groups = _count_in(row, groups, {ROWS: count, LINES: lines}) | groups
        if groups and (is_marked or count > 1):
            control = _pattern(row, groups)
            # Subtotals with the same label would be added to it.
            if sum(bool(re.search(control, text)) for text in seen.values()) == 1:
                # A small number often equals the sum by chance.
                is_large = bool(re.search(r"\d.*\d.*\d", _label(row))) and header.is_value(
                    _label(row)
                )
                is_unlabelled = count > 2 and 0 not in row.filled and is_large
                is_named = count > 2 and names_a_total(row.cells)
                return Trailer(row, control, is_marked or is_unlabelled or is_named)
    return None


def _label(row: Row) -> str:
    return row.cells[min(row.filled, default=0)].strip()


def _is_total(row: Row) -> bool:
    """With the bare word, and no other."""
    words = [cell for cell in row.cells if header.is_word(cell)]
    return bool(words) and bool(re.fullmatch(rf"(?i)\s*{WORD}:?\s*", words[-1]))


def _is_amount(rows: Sequence[Row], at: int) -> bool:
    cells = [row.cells[at] for row in rows if at in row.filled]
    return any(map(header.is_value, cells)) and not any(re.search(r"\d[-/:]\d", e) for e in cells)


def _above(scan: SampleScan, line_number: int, places: Sequence[int]) -> tuple[int, Sums]:
    """The count and the sums of the records above that line."""
    count, sums = 0, Sums(places)
    for lines in scan.lines():
        lines = lines.without({*scan.totals_in(lines), *lines.headings(scan.layout)})
        lines = lines.take(pc.indices_nonzero(pc.less(lines.line_numbers, line_number)))
        count += len(lines.line_numbers) + sum(e.line_number < line_number for e in lines.rejects)
        sums.add(lines.texts)
    return count, sums


def _sum_in(row: Row, sums: Sums, headers: Sequence[str], is_in_place: bool) -> dict[int, str]:
    """One sum is enough. Money is best, since it is seldom rounded again."""
    stated = [at for at in row.filled if re.search("[1-9]", row.cells[at])]
    stated.sort(key=lambda at: (not re.search(r"[.,]\d\d\D*$", row.cells[at]), -at))
    for at in (each for each in stated if header.is_value(row.cells[each])):
        for own in (each for each in sums.places if each == at or not is_in_place):
            name = names.column_name(matching.distinct(headers)[own], ())
            if name not in (ROWS, LINES) and not sums.difference(own, [row.cells[at]]):
                return {at: f"(?P<{name}>{FIELD})"}
    return {}


def _count_in(row: Row, taken: Mapping[int, str], counts: Mapping[str, int]) -> dict[int, str]:
    for name, count in counts.items():
        for at in sorted(row.filled.keys() - taken.keys()):
            if match := re.fullmatch(rf"(\D*)0*{count}(\D*)", as_csv([row.cells[at]])):
                return {at: rf"{literal(match[1])}(?P<{name}>\d+){literal(match[2])}"}
    return {}


def _pattern(row: Row, groups: Mapping[int, str]) -> str:
    def part(at: int, cell: str) -> str:
        if at in groups:
            return groups[at]
        if not cell.strip() or (at == min(row.filled) and not header.is_value(cell)):
            return literal(as_csv([cell]), any_number=True)
        is_label = at == 0 or names_a_total([cell])
        return literal(as_csv([cell])) if is_label else f"({FIELD})"

    last = max(*groups, *(at for at in row.filled if names_a_total([row.cells[at]])), 0)
    return "^" + ",".join(part(at, cell) for at, cell in enumerate(row.cells[: last + 1]))
