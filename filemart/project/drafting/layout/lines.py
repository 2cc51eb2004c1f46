"""Propose patterns for the lines that are no records, or ask where they could be."""

import re
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from filemart.project.drafting.layout.view import View, filled, last_rows, literal, quoted
from loaders.doubts import Fix
from loaders.formats.tabular import header, rows
from loaders.formats.tabular.dialect import HEAD_ROWS, has_values
from loaders.formats.tabular.footer import Footer
from loaders.formats.tabular.rows import Row
from loaders.formats.tabular.scanning import Scan
from loaders.formats.tabular.sieve import as_csv
from loaders.settings import SourceSpec

_FIRST_TYPE = re.compile(r"(?i)F?H|HDR?|HEAD(ER)?")
_LAST_TYPE = re.compile(r"(?i)F?T|TRL?|TRAILER|F|FTR|FOOTER|EOF|END")
_MAX_TYPES = 8
_MAX_SPARSE = 5


def without_other_types(view: View, spec: SourceSpec) -> SourceSpec:
    """Files in which a line's first field gives its type, as H, D and T do."""
    for scan in () if spec.only or view.keeps_lines else view.scans(spec):
        start = rows.split(scan.table.first.text, scan.layout.dialect)
        head = [
            row for row, _ in zip(start, range(HEAD_ROWS), strict=False) if isinstance(row, Row)
        ]
        found = {row.line_number: row for row in (*head, *last_rows(scan.table, 1))}
        lines = [row for row in found.values() if not scan.sieve.takes(row)]
        # A line of names may stand above them all, or below the first.
        lines = [r for at, r in enumerate(lines) if at > 1 or not _is_names(r, spec)]
        types = [row.text[:1] if spec.widths else row.cells[0].strip() for row in lines]
        counts = Counter(types)
        if len(lines) < 3 or len(counts) > _MAX_TYPES or counts[types[0]] > 1:
            continue
        if not all(re.fullmatch(r"\w{1,7}", each) for each in counts):
            continue
        patterns = {each: f"^{each}" if spec.widths else f"^{each}(,|$)" for each in counts}
        first, inner, details = lines[0], lines[1:-1], set(types[1:-1])
        is_named = _FIRST_TYPE.fullmatch(types[0]) and not any(map(_FIRST_TYPE.fullmatch, details))
        is_odd = _shape(first) not in map(_shape, inner)
        ends = [types[0]] + [types[-1]] * (types[-1] not in details)
        shapes = {
            each: {len(r.cells) for r, t in zip(lines, types, strict=True) if t == each}
            for each in details
        }
        is_mixed = len(details) > 1 and (spec.widths or len(set().union(*shapes.values())) > 1)
        if is_mixed and (is_named or (is_odd and len(details) < len(inner))):
            examples = dict(zip(reversed(types), reversed(lines), strict=True))
            fixes = [
                Fix(f"For those like {quoted(examples[each])}", {"only": (patterns[each],)})
                for each, _ in counts.most_common()
                if each in details and len(set(examples[each].text)) > 1
            ]
            cause = f"The lines of {scan.file.name} seem to be of several types."
            return view.asked(spec, cause, (), *fixes, Fix("If all are records", {"skip": ("",)}))
        if is_named and _LAST_TYPE.fullmatch(ends[-1]) and (is_odd or len(details) == 1):
            return view.skipping(spec, [patterns[each] for each in ends])
        if len(details) == 1 and len(inner) > 1 and is_odd:
            cause = f"In {scan.file.name}, {quoted(first)} is of another type than the rest."
            return view.asked(spec, cause, [patterns[each] for each in ends])
    return spec


def labelled(sample: Sequence[Row]) -> list[Row]:
    """Rows that describe the columns, each with a label where the records have their date."""
    labels = list(takewhile(lambda row: header.is_word(row.cells[0]), sample))
    dates = [row.cells[0] for row in sample[len(labels) :][:10]]
    are_dates = len(dates) > 1 and all(
        re.match(r"\s*\d+[-/.]\d+[-/.]\d|\d{4}\b", e) for e in dates[:-1]
    )
    return (
        labels
        if are_dates and len(labels) > 2 and len({r.cells[0] for r in labels}) == len(labels)
        else []
    )


def without_labels(view: View, spec: SourceSpec) -> SourceSpec:
    """Rows of units or of metadata between the header and the records."""
    for scan in () if view.keeps_lines else view.scans(spec):
        sample = [row for row in scan.layout.sample if not _is_skipped(row, spec)]
        if labels := labelled(sample):
            names = "|".join(literal(as_csv(row.cells[:1])) for row in labels)
            spec = view.skipping(spec, [f"^({names}),"])
        elif labels := header.unit_rows(sample):
            cause = f"In {scan.file.name}, {quoted(labels[0])} has words where others have numbers."
            spec = view.asked(spec, cause, [f"^{literal(as_csv(row.cells))}$" for row in labels])
    return spec


def without_sparse_ends(view: View, spec: SourceSpec) -> SourceSpec:
    """Rows such as an opening and a closing balance, which lack what all the records have."""
    for scan in () if view.keeps_lines or view.choices.footer == "keep" else view.scans(spec):
        sample = [row for row in scan.layout.sample if not _is_skipped(row, spec)]
        most = max((len(filled(row)) for row in sample), default=0)
        first = list(takewhile(lambda row: 2 * len(filled(row)) < most, sample))  # noqa: B023
        records = [filled(row) for row in sample if 2 * len(filled(row)) >= most]
        last = [r for r in last_rows(scan.table, _MAX_SPARSE) if 2 * len(filled(r)) < most]
        odd = [*first, *(row for row in last if len(row.cells) == len(scan.layout.headers))]
        if not 0 < len(first) <= _MAX_SPARSE or len(records) < 2:
            continue
        lacked = set.intersection(*records).difference(*map(filled, odd))
        full = next(row for row in sample if filled(row) in records)
        if len(lacked) < 3 or not any(header.is_value(full.cells[at]) for at in lacked):
            continue
        cells = ("" if at in lacked else "[^,]*" for at in range(sorted(lacked)[2] + 1))
        pattern = f"^{','.join(cells)}(,|$)"
        if view.choices.footer:
            return view.skipping(spec, [pattern])
        names = ", ".join(scan.layout.headers[at] or str(at + 1) for at in sorted(lacked)[:3])
        cause = f"In {scan.file.name}, {quoted(first[0])} has no {names}, which the records have."
        return view.asked(spec, cause, [pattern])
    return spec


def with_footer(view: View, spec: SourceSpec) -> SourceSpec:
    """The spec, with the first line of any notes below the samples' tables."""
    choices = view.choices
    for scan in () if choices.footer == "keep" else view.scans(spec):
        footer = notes_of(scan, spec)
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


def notes_of(scan: Scan, spec: SourceSpec) -> Footer:
    footer = Footer(scan.layout, spec.footer)
    deque(footer.cut_from(map(scan.sieve.sifted, scan.table.blocks())), maxlen=0)
    return footer


def _is_skipped(row: Row, spec: SourceSpec) -> bool:
    """By a pattern that an earlier sample has just given."""
    return any(re.search(each, as_csv(row.cells)) for each in spec.skip)


def _is_names(row: Row, spec: SourceSpec) -> bool:
    return not (has_values(row) or spec.widths or _FIRST_TYPE.fullmatch(row.cells[0]))


def _shape(row: Row) -> list[tuple[bool, bool]]:
    return [(bool(cell.strip()), header.is_value(cell)) for cell in row.cells]
