"""Propose how a text's lines split into fields, where the usual way would misread them."""

import math
import re
from dataclasses import replace
from itertools import takewhile

from filemart.project.drafting.layout import alignment
from filemart.project.drafting.layout.view import View, literal, quoted, valued
from filemart.project.drafting.samples import Samples, blamed_on
from loaders.doubts import Doubt, Fix
from loaders.errors import BadFileError
from loaders.formats import text
from loaders.formats.detect import format_of
from loaders.formats.tabular import rows, workbook
from loaders.formats.tabular.dialect import HEAD_ROWS, Head, has_values, head_of, usual_width
from loaders.formats.tabular.locate import first_block
from loaders.formats.tabular.rows import Row
from loaders.formats.tabular.sieve import as_csv
from loaders.settings import NONE, SourceSpec

_RARE_DELIMITERS = "~^¦\x01 "
_LONG_RECORD = 40


def with_dialect(samples: Samples, spec: SourceSpec) -> SourceSpec:
    for file in samples:
        with blamed_on(file):
            if format_of(file) or workbook.is_workbook(file):
                continue
            start = first_block(lambda: text.open_utf8(file))[0].text  # noqa: B023
            if not spec.comment and _has_comments(start, spec):
                spec = replace(spec, comment="#")
            if not (spec.delimiter or spec.widths):
                spec = _with_fields(start, spec)
            if not (spec.quote or spec.escape or spec.widths):
                spec = _with_quoting(start, spec)
    return spec


def with_ragged(view: View, spec: SourceSpec) -> SourceSpec:
    """A few rows of another width are damaged. Many are the sender's habit, or may be."""
    for scan in () if spec.ragged or "ragged" in view.choices.settings else view.scans(spec):
        layout, end = scan.layout, scan.notes().first_line or math.inf
        sample = [row for row in layout.sample if len(row.cells) > 1 and row.line_number < end]
        odd = [row for row in sample if len(row.cells) not in layout.dialect.widths]
        if (
            not odd
            or spec.widths
            or (len(odd) < len(sample) and len(odd) < max(2, len(sample) / 10))
        ):
            continue
        fixes = [
            Fix("If each value is under its own header all the same", {"ragged": True}),
            Fix("If such rows are damaged", {"ragged": False}),
        ]
        width = len(layout.headers)
        if len(odd) == len(sample):
            fixes.pop()
            if layout.has_header and usual_width(odd) == width + 1 and not view.known:
                own = (*spec.skip, f"^{literal(as_csv(layout.headers))}$")
                names = {"names": ("row", *layout.headers), "skip": own}
                fixes.append(Fix("If it is the first column that has no header", names))
        cause = (
            f"{scan.file.name} has {width} columns, but {len(odd):,} of its first "
            f"{len(sample):,} rows have more or fewer fields, as {quoted(odd[0])} has."
        )
        return view.answered(spec, Doubt(cause, fixes))
    return spec


def with_optional_fields(view: View, spec: SourceSpec) -> SourceSpec:
    """Short rows have lost nothing if they end in a number, and no row has one further right."""
    for scan in () if spec.widths or "ragged" in view.choices.settings else view.scans(spec):
        width, sample = len(scan.layout.headers), scan.layout.sample
        full = [row for row in sample if len(row.cells) == width]
        short = [row for row in sample if 1 < len(row.cells) < width]
        figures = {at for row in full for at in valued(row)}
        empty = {at for row in full for at in range(width) if at not in row.filled}
        lengths = {len(row.cells) for row in short}
        if not (scan.layout.has_header and short and all(valued(e) <= figures for e in short)):
            continue
        is_proved = lengths == {len(e.cells) for e in short if len(e.cells) - 1 in valued(e)}
        if is_proved and set(range(min(lengths), width)) <= empty - figures:
            spec = replace(spec, optional_fields=max(width - min(lengths), spec.optional_fields))
    return spec


def _has_comments(start: str, spec: SourceSpec) -> bool:
    """A header or an order's number may start with # too, but has as many fields as any row."""
    lines = [line for line in start.split("\n", 10 * HEAD_ROWS)[:-1] if line.strip("# \t")]
    top = list(takewhile(lambda line: line.startswith("#"), lines))
    if not 0 < len(top) < len(lines):
        return False
    head = head_of(start, replace(spec, comment="#"))
    width = usual_width(head.rows)
    full = [line for line in lines if line[0] == "#" and len(head.dialect.cells(line)) == width]
    if width == 1:
        return all(re.match(r"#(\w+:)?(\s|$)|##", line) for line in full)
    is_header = full == top[-1:] and len(top) > 1 and has_values(head.rows[0])
    return not full or is_header or (full == top[-1:] and bool(re.match(r"#\w+: ", top[-1])))


def _with_fields(start: str, spec: SourceSpec) -> SourceSpec:
    head = head_of(start, spec)
    width = usual_width(head.rows)
    first = next((row for row in head.rows if len(row.cells) == width), None)
    # Thousands separators split aligned text too, but not its header, and not every row alike.
    is_delimited = head.dialect.delimiter != "," or not first or re.search(r",[^\d ]", first.text)
    if not first or (
        width > 1 and (is_delimited or not has_values(first) or first is head.rows[0])
    ):
        return replace(spec, delimiter=NONE) if first and _is_prose(head) else spec
    plain = head_of(start, replace(spec, delimiter=NONE, quote=NONE))
    lines = rows.split(start, plain.dialect)
    found = alignment.of([each for each in lines if isinstance(each, Row)])
    if found and not _has_packed_digits(plain):
        titles = (f"^{literal(row.text.rstrip(), any_number=True)}" for row in found.titles)
        return replace(spec, widths=found.widths, skip=(*spec.skip, *titles))
    if width > 1 or head.skip:
        return spec
    if _has_packed_digits(plain) or _is_even(plain):
        raise BadFileError(
            "its lines are long and have no separator. If its fields have fixed widths, give "
            "them, as in `--widths 1,8,12 --names kind,day,amount`. If each line is one value, "
            "run this again with `--delimiter none`."
        )
    for delimiter in (each for each in _RARE_DELIMITERS if each in first.text):
        other = head_of(start, replace(spec, delimiter=delimiter))
        is_regular = len({len(row.cells) for row in other.rows}) == 1 < len(other.rows[0].cells)
        if is_regular and (delimiter != " " or has_values(other.rows[-1])):
            return replace(spec, delimiter=delimiter)
    is_split = any(len(row.cells) > 1 for row in head.rows)
    return replace(spec, delimiter=NONE) if is_split and first is head.rows[0] else spec


def _is_prose(head: Head) -> bool:
    """One header over names such as `Doe, Jane`."""
    title, *others = head.rows
    commas = (row.text.count(",") == row.text.count(", ") for row in others)
    is_lone = len(title.cells) == 1 and bool(others) and others[0].line_number == 2
    return is_lone and head.dialect.delimiter == "," and all(commas) and not has_values(others[-1])


def _is_even(head: Head) -> bool:
    lengths = {len(row.text) for row in head.rows}
    return len(lengths) == 1 and len(head.rows) > 2 and min(lengths) >= _LONG_RECORD / 2


def _has_packed_digits(head: Head) -> bool:
    """Fields that touch each other, under no header."""
    first, packed = head.rows[0].text, sum(bool(re.search(r"\d{15}", e.text)) for e in head.rows)
    is_record = len(first) >= _LONG_RECORD and bool(re.search(r"\d{6}", first))
    return is_record and 3 * packed > len(head.rows)


def _with_quoting(start: str, spec: SourceSpec) -> SourceSpec:
    head = head_of(start, spec)
    dialect, width = head.dialect, usual_width(head.rows)
    texts = [cell.strip() for row in head.rows for cell in row.cells if "'" in cell]
    opened, closed = (sum(cell[end] == "'" for cell in texts) for end in (0, -1))
    # A spreadsheet's '0011 is never closed.
    if opened >= len(head.rows) - 1 > 0 and closed >= 0.9 * opened > start.count('"'):
        return replace(spec, quote="'")
    if '"' not in start or width < 2:
        return spec
    if dialect.delimiter not in "\t|" and '\\"' not in start:
        return spec
    lines = [each for each in rows.split(start, dialect) if '"' in each[2]]
    bad = [e[2] for e in lines if not (e[2].endswith("}") or dialect.is_well_quoted(e[2]))]
    escaped = [text for text in bad if '\\"' in text]
    if escaped and all(map(replace(dialect, escape="\\").is_well_quoted, escaped)):
        return replace(spec, escape="\\")
    # Programs that write tabs often quote nothing, so a quote there is part of the text.
    cells = (cell for each in lines for cell in each[2].split(dialect.delimiter))
    enclosed = sum(bool(re.fullmatch('".*"', cell)) for cell in cells)
    is_regular = all(each[2].count(dialect.delimiter) == width - 1 for each in lines)
    is_literal = dialect.delimiter in "\t|" and is_regular and len(bad) >= max(enclosed, 1)
    return replace(spec, quote=NONE) if is_literal else spec
