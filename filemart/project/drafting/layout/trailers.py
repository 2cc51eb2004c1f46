"""Propose a control where a line at the end of each sample states its count or a sum."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

import pyarrow.compute as pc

from filemart.project.drafting import names
from filemart.project.drafting.layout.view import View, filled, last_rows, literal, quoted
from filemart.project.drafting.samples import blamed_on
from loaders.doubts import Doubt, Fix
from loaders.formats import matching
from loaders.formats.tabular import header
from loaders.formats.tabular.controls import LINES, ROWS, Sums
from loaders.formats.tabular.dialect import usual_width
from loaders.formats.tabular.rows import Row
from loaders.formats.tabular.scanning import Scan
from loaders.formats.tabular.sieve import as_csv
from loaders.formats.tabular.totals import WORD, names_a_total
from loaders.settings import SourceSpec

_MAX_ROWS = 8  # a trailer may have notes below it
_FIELD = '"[^"]*"|[^,]*'
_COUNTING = re.compile(r"(?i)count|records|rows|lines|trailer|anzahl|^(T|TRL|EOF|END)$")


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
    stated = [each for each in found if each]
    if not stated:
        return spec
    (row, control, _), controls = stated[0], list(dict.fromkeys(e.control for e in stated))
    is_sure = any(each.is_sure for each in stated)
    if len(stated) < len(found) or len(controls) > 1:  # so later files need not have it either
        patterns = [re.sub(r"\?P<\w+>", "", each) for each in controls]
        if is_sure and names_a_total(row.cells):
            return spec
        cause = f"In a sample, {quoted(row)} adds up the rows above it."
        if is_sure or view.keeps_lines:
            return view.skipping(spec, patterns * is_sure)
        return view.asked(spec, cause, patterns)
    if is_sure:
        return replace(spec, control=(control,))
    fixes = [
        Fix("To hold each file to such a line", {"control": (control,)}),
        Fix("If it is a record", {"control": ("",)}),
    ]
    return view.answered(
        spec, Doubt(f"In a sample, {quoted(row)} adds up the rows above it.", fixes)
    )


def _trailer(scan: Scan) -> Trailer | None:
    sample = [row for row in scan.layout.sample if not names_a_total(row.cells)]
    usual = sample[: max(len(sample) // 2, 1)]
    if not usual or (scan.layout.dialect.cuts and not scan.layout.has_header):
        return None
    width, always = usual_width(usual), set.intersection(*map(filled, usual))
    types = {row.cells[0] for row in sample[:-1]}

    def is_apart(row: Row) -> bool:
        return scan.sieve.takes(row) or len(row.cells) != width

    def is_typed(row: Row) -> bool:
        return (
            len(types) == 1 and row.cells[0] not in types and bool(_COUNTING.search(row.cells[0]))
        )

    def is_odd(row: Row) -> bool:
        return is_apart(row) or is_typed(row) or not always <= filled(row) or _is_total(row)

    ends = list(takewhile(is_odd, reversed(last_rows(scan.table, _MAX_ROWS))))
    if not any(re.search("[1-9]", row.text) for row in ends):
        return None
    amounts = [at for at in range(min(width, len(scan.layout.headers))) if _is_amount(usual, at)]
    count, sums = _above(scan, ends[-1].line_number, amounts)
    # The count that a SQL tool prints is checked with no setting.
    for row in ends if count and scan.footer.stated_rows is None else ():
        label = row.cells[min(filled(row))].strip()
        is_marked = is_apart(row) or is_typed(row) or _is_total(row)
        groups = _sum_in(row, sums, scan.layout.headers, is_in_place=not is_apart(row))
        if not (groups and (is_marked or count > 1)):
            groups = {}
        if (
            scan.sieve.takes(row)
            or is_typed(row)
            or _COUNTING.search(label)
            or (groups and is_apart(row))
        ):
            others = scan.sieve.skipped + scan.layout.has_header + (not scan.sieve.takes(row))
            groups = _count_in(row, groups, {ROWS: count, LINES: count + others}) | groups
        if groups:
            control = _pattern(row, groups)
            if (
                sum(
                    bool(re.search(control, as_csv(each.cells)))
                    for each in {r.line_number: r for r in (*scan.layout.sample, *ends)}.values()
                )
                == 1
            ):
                is_unlabelled = count > 2 and header.is_value(label) and 0 not in filled(row)
                return Trailer(
                    row, control, is_marked or is_unlabelled or bool(_COUNTING.search(label))
                )
    return None


def _is_total(row: Row) -> bool:
    """With the bare word, and no other."""
    words = [cell for cell in row.cells if header.is_word(cell)]
    return bool(words) and bool(re.fullmatch(rf"(?i)\s*{WORD}:?\s*", words[-1]))


def _is_amount(rows: Sequence[Row], at: int) -> bool:
    cells = [row.cells[at] for row in rows if at in filled(row)]
    return any(map(header.is_value, cells)) and not any(re.search(r"\d[-/:]\d", e) for e in cells)


def _above(scan: Scan, line_number: int, places: Sequence[int]) -> tuple[int, Sums]:
    """The count and the sums of the records above that line."""
    count, sums = 0, Sums([at for at in places if at in scan.names])
    for lines in scan.lines():
        lines = lines.without({*scan.totals_in(lines), *lines.headings(scan.layout.headers)})
        lines = lines.take(pc.indices_nonzero(pc.less(lines.line_numbers, line_number)))
        count += len(lines.line_numbers) + sum(e.line_number < line_number for e in lines.rejects)
        sums.add(lines.texts)
    return count, sums


def _sum_in(row: Row, sums: Sums, headers: Sequence[str], is_in_place: bool) -> dict[int, str]:
    """One sum is enough. Money is best, since it is seldom rounded again."""
    stated = [at for at in filled(row) if re.search("[1-9]", row.cells[at])]
    stated.sort(key=lambda at: (not re.search(r"[.,]\d\d\D*$", row.cells[at]), -at))
    for at in (each for each in stated if header.is_value(row.cells[each])):
        for own in (each for each in sums.places if each == at or not is_in_place):
            name = names.column_name(matching.distinct(headers)[own], ())
            if name not in (ROWS, LINES) and not sums.difference(own, [row.cells[at]]):
                return {at: f"(?P<{name}>{_FIELD})"}
    return {}


def _count_in(row: Row, taken: Mapping[int, str], counts: Mapping[str, int]) -> dict[int, str]:
    for name, count in counts.items():
        for at in sorted(filled(row) - taken.keys()):
            if match := re.fullmatch(rf"(\D*)0*{count}(\D*)", as_csv([row.cells[at]])):
                return {at: rf"{literal(match[1])}(?P<{name}>\d+){literal(match[2])}"}
    return {}


def _pattern(row: Row, groups: Mapping[int, str]) -> str:
    def part(at: int, cell: str) -> str:
        if at in groups:
            return groups[at]
        if not cell.strip() or (at == min(filled(row)) and not header.is_value(cell)):
            return literal(as_csv([cell]), any_number=True)
        is_label = at == 0 or names_a_total([cell])
        return literal(as_csv([cell])) if is_label else f"({_FIELD})"

    last = max(*groups, *(at for at in filled(row) if names_a_total([row.cells[at]])), 0)
    return "^" + ",".join(part(at, cell) for at, cell in enumerate(row.cells[: last + 1]))
