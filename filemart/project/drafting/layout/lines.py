"""Propose patterns for the lines that are no records, or ask where they could be."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from filemart.project.drafting.layout.view import (
    FIELD,
    SampleScan,
    View,
    always_filled,
    dated,
    keeping,
    literal,
    quoted,
    valued,
)
from loaders.doubts import Fix
from loaders.formats import matching
from loaders.formats.tabular import header
from loaders.formats.tabular.dialect import has_values
from loaders.formats.tabular.rows import Row
from loaders.formats.tabular.sections import YEAR
from loaders.formats.tabular.sieve import as_csv
from loaders.formats.tabular.totals import names_a_total
from loaders.settings import SourceSpec

_FIRST_TYPE = re.compile(r"(?i)F?H|HDR?|HEAD(ER)?")
_LAST_TYPE = re.compile(r"(?i)F?T|TRL?|TRAILER|F|FTR|FOOTER|EOF|END")
_DATE = re.compile(r"\s*(\d+[-/.]\d+[-/.]\d|(1[89]|20)\d\d\b)")
_ONE_FIELD = r'^("[^"]*"|[^,;|\t]*)$'
_MAX_TYPES = 8
_MAX_LABELS = 20
_MAX_SPARSE = 5
_MAX_LABEL_COLUMNS = 3


def without_other_types(view: View, spec: SourceSpec) -> SourceSpec:
    """Files in which a line's first field gives its type, as H, D and T do."""
    for scan in () if spec.only or view.keeps_lines else view.scans(spec):
        by_type = _by_type(scan)
        if len(by_type) < 2:
            continue
        (opening, [first]), *others = by_type.items()
        last = max(others, key=lambda each: each[1][-1].line_number)
        ends = [opening, last[0]] if len(last[1]) == 1 else [opening]
        details = {name: own for name, own in others if name not in ends}
        inner = [row for own in details.values() for row in own]
        patterns = {each: f"^{each}" if spec.widths else f"^{each}(,|$)" for each in by_type}
        is_named, is_odd = _FIRST_TYPE.fullmatch(opening), _shape(first) not in map(_shape, inner)
        is_mixed = len(details) > 1 and (spec.widths or len({len(e.cells) for e in inner}) > 1)
        if is_mixed and (is_named or (is_odd and (spec.widths or len(details) < len(inner)))):
            fixes = [
                Fix(f"For those like {quoted(own[0])}", {"only": (patterns[name],)})
                for name, own in sorted(details.items(), key=lambda each: -_variety(each[1]))
            ]
            cause = f"The lines of {scan.file.name} seem to be of several types."
            every = keeping(spec, patterns.values(), "If all are records")
            return view.asked(spec, cause, (), *fixes, every)
        if is_named and _LAST_TYPE.fullmatch(ends[-1]) and inner and (is_odd or len(details) == 1):
            return view.skipping(spec, [patterns[each] for each in ends])
        if len(details) == 1 and len(inner) > 1 and is_odd:
            cause = f"In {scan.file.name}, {quoted(first)} is of another type than the rest."
            return view.asked(spec, cause, [patterns[each] for each in ends])
    return spec


def labelled(sample: Sequence[Row], fewest: int = 3) -> list[Row]:
    """Rows that describe the columns, each with its own label where the records have a date."""
    labels = list(takewhile(lambda row: header.is_word(row.cells[0]), sample))
    dates = [row.cells[0] for row in sample[len(labels) :][:10]]
    are_dates = len(dates) > 1 and all(map(_DATE.match, dates[:-1]))
    are_distinct = len({row.cells[0] for row in labels}) == len(labels)
    return labels if are_dates and are_distinct and fewest <= len(labels) <= _MAX_LABELS else []


def without_labels(view: View, spec: SourceSpec) -> SourceSpec:
    """Rows of figures above the header, and of units or metadata between it and the records."""
    for scan in () if view.keeps_lines else view.scans(spec):
        sample = [row for row in scan.layout.sample if not _is_skipped(row, spec)]
        above = [scan.layout.dialect.cells(each.raw_text) for each in scan.layout.rejects]
        if above and all(header.is_word(cells[0]) for cells in above):
            starts = (literal(as_csv(cells[:1]), any_number=True) for cells in above)
            spec = view.skipping(spec, [f"^{each}," for each in starts])
        if labels := labelled(sample):
            spec = view.skipping(spec, [_by_label(labels)])
        elif labels := header.unit_rows(sample):
            cause = f"In {scan.file.name}, {quoted(labels[0])} has words where others have numbers."
            spec = view.asked(spec, cause, [f"^{literal(as_csv(row.cells))}$" for row in labels])
    return spec


def without_few_labels(view: View, spec: SourceSpec) -> SourceSpec:
    """One or two such rows could be records, unless a label with no figures closes them."""
    for scan in () if view.keeps_lines else view.scans(spec):
        if labels := labelled(list(filter(scan.is_open, scan.layout.sample)), fewest=1):
            if len(labels) > 1 and not valued(labels[-1]):
                spec = view.skipping(spec, [_by_label(labels)])
            elif len(labels[0].cells) > 1 and not any(map(dated, scan.layout.sample)):
                cause = f"In {scan.file.name}, {quoted(labels[0])} names no period, as the rest do."
                spec = view.asked(spec, cause, [_by_label(labels)])
    return spec


def _by_label(labels: Sequence[Row]) -> str:
    return f"^({'|'.join(literal(as_csv(row.cells[:1])) for row in labels)}),"


def without_undated(view: View, spec: SourceSpec) -> SourceSpec:
    """Sparse rows among dated records, such as an opening balance or the rest of a description."""
    for scan in () if view.keeps_lines or view.choices.footer == "keep" else view.scans(spec):
        headers, sample = scan.layout.headers, scan.layout.sample
        places = Counter(at for row in sample for at in dated(row))
        day = max(places, key=places.__getitem__, default=0)
        records = [row for row in sample if day in dated(row) and len(row.cells) <= len(headers)]
        if len(records) < 2:
            continue
        always = always_filled(records)
        odd = [
            row
            for row in (*sample, *scan.last_rows(_MAX_SPARSE))
            if day not in dated(row) and 2 * len(always & row.filled.keys()) <= len(always)
            if scan.is_open(row) and not names_a_total(row.cells)
            if row.line_number < records[-1].line_number or len(row.cells) == len(headers)
        ]
        used = {at for row in odd for at in row.filled}
        lacked = always - used
        if len(lacked) < 2 or not odd:
            continue
        if 0 < scan.notes().first_line <= odd[0].line_number:  # which have their own step
            continue
        pattern = _lacking(lacked, used)
        if len(odd[0].cells) == 1:
            # Any line of one field could also be a record that is cut off, so a few are named.
            lines = {row.text for row in odd if len(row.cells) == 1}
            own = f"^{literal(as_csv(odd[0].cells), any_number=True)}$"
            pattern = _ONE_FIELD if len(lines) > _MAX_SPARSE else own
        if not re.search(pattern, as_csv(odd[0].cells)):
            continue
        # Among dated amounts, a row that has neither, nor the records' first field, is none.
        values = set[int]().union(*map(valued, records))
        is_evident = values - {*places} and used.isdisjoint({min(always), *values} - {day})
        if (is_evident or view.choices.footer) and pattern != _ONE_FIELD:
            return view.skipping(spec, [pattern])
        names = ", ".join(matching.distinct(headers)[at] for at in sorted(lacked)[:3])
        cause = f"In {scan.file.name}, {quoted(odd[0])} has no {names}, which the records have."
        if (alike := sum(bool(re.search(pattern, as_csv(row.cells))) for row in sample)) > 1:
            cause += f" Of its first {len(sample)} rows, {alike} are like that."
        if pattern == _ONE_FIELD:
            cause += " Skipping them also leaves out a record that is cut off in its first field."
        return view.asked(spec, cause, [pattern])
    return spec


def without_headings(view: View, spec: SourceSpec) -> SourceSpec:
    """In a table of figures with no dates, a row with only a label may head the rows below it."""
    for scan in () if view.keeps_lines or view.choices.footer == "keep" else view.scans(spec):
        end = scan.notes().first_line or math.inf
        sample = [row for row in scan.layout.sample if row.line_number < end and scan.is_open(row)]
        records = [row for row in sample if valued(row) - {0}]
        first = min((at for row in records for at in valued(row) - {0}), default=0)
        bare = [row for row in sample if max(row.filled, default=0) < first <= _MAX_LABEL_COLUMNS]
        # A record with no figures has all of its labels, as the others have.
        headings = [
            row
            for row in bare
            if (len(row.filled) == 1 and not valued(row))
            or row.filled.get(first - 1, "")[-1:] == ":"
        ]
        if not headings or len(bare) >= len(records) or any(map(dated, records)):
            continue
        pattern = _lacking({first}, {at for row in bare for at in row.filled})
        if re.search(pattern, as_csv(headings[0].cells)):
            cause = f"In {scan.file.name}, {quoted(headings[0])} may be a heading and no record."
            spec = view.asked(spec, cause, [pattern])
    return spec


def _lacking(lacked: set[int], used: set[int]) -> str:
    """Rows that fill no other field. One must be empty, lest it match a line with semicolons."""
    start = ",".join(f"({FIELD})" * (at in used) for at in range(max(used) + 1))
    return f"^{start}" + (",*$" if min(lacked) < max(used) else ",,+$")


def with_footer(view: View, spec: SourceSpec) -> SourceSpec:
    """The spec, with the first line of any notes below the samples' tables."""
    choices = view.choices
    for scan in () if choices.footer == "keep" else view.scans(spec):
        footer = scan.notes()
        if not footer.doubtful:
            continue
        number, _, text = footer.doubtful[0]
        question = (
            f"From line {number} on ({text[:60]!r}), {scan.file.name} may have notes "
            "rather than records. Leave them out?"
        )
        if not choices.footer and not footer.is_sure:
            choices.footer = choices.ask(question, "--footer", ["skip", "keep"])
        spec = replace(spec, footer=(*(spec.footer or ()), footer.pattern))
    return replace(spec, footer=False) if choices.footer == "keep" else spec


def _is_skipped(row: Row, spec: SourceSpec) -> bool:
    """By a pattern that an earlier sample has just given."""
    return any(re.search(each, as_csv(row.cells)) for each in spec.skip)


def _by_type(scan: SampleScan) -> dict[str, list[Row]]:
    """The first lines and the last, if they have a few short codes, and the first has its own."""
    dialect = scan.layout.dialect
    seen = {row.line_number: row for row in (*scan.first_rows(), *scan.last_rows(1))}
    found: dict[str, list[Row]] = {}
    for at, row in enumerate(each for each in seen.values() if scan.is_open(each)):
        name = row.text[:1] if dialect.cuts else row.cells[0].strip()
        # A line of names may stand above them all, or below the first.
        has_periods = sum(map(bool, map(YEAR.fullmatch, row.cells))) > 1
        is_names = has_periods or not (has_values(row) or re.search(r"\d{6}", row.text))
        if (
            at > (1 if found else _MAX_SPARSE)
            or not is_names
            or _FIRST_TYPE.fullmatch(row.cells[0])
        ):
            found.setdefault(name, []).append(row)
    are_codes = all(re.fullmatch(r"\w{1,7}", each) for each in found)
    is_opened = len(next(iter(found.values()), ())) == 1
    return found if are_codes and is_opened and len(found) <= _MAX_TYPES else {}


def _variety(own: Sequence[Row]) -> int:
    """Records differ from each other, and hold more than the lines that frame them."""
    return sum(len(set(text)) for text in {row.text for row in own})


def _shape(row: Row) -> list[tuple[bool, bool]]:
    return [(bool(cell.strip()), header.is_value(cell)) for cell in row.cells]
