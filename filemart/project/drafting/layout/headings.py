"""Whether the samples have a header, and which of their lines it is."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from filemart.project.drafting.layout import lines
from filemart.project.drafting.layout.view import View
from loaders.errors import UsageError
from loaders.formats import times
from loaders.formats.tabular import header
from loaders.formats.tabular.header import Layout
from loaders.formats.tabular.sections import YEAR
from loaders.settings import SourceSpec
from loaders.settings.schema import settings_of, updated

_MAX_HEIGHT = max(settings_of(SourceSpec)["header_rows"].choices)
_MARKS = (":", "..", "...", "…")
_DAY_OR_HOUR = re.compile(r"\d\d?[-/. ](\d\d?|[A-Za-z]{3})[-/. ]\d{2,4}|\d\d?:\d\d")


def with_header(view: View, spec: SourceSpec) -> SourceSpec:
    choices = view.choices
    for scan in () if choices.header else view.scans(spec):
        found, name = scan.layout, scan.file.name
        if not found.has_header or spec.names:  # a setting or a comment names its columns
            continue
        names, first = ", ".join(found.headers[:8])[:100], found.first_line
        if any(map(_is_value, found.headers)):
            question = f"Is {names} the header of {name}?"
            answer = _is_header(found, spec) or choices.ask(question, "--header", ["yes", "no"])
            choices.header = answer
        elif not lines.labelled(found.sample) and (labels := header.unit_rows(found.sample)):
            row, last = labels[-1], labels[-1].line_number
            question = (
                f"Which lines of {name} are its header? Line {first} has {names}, and line "
                f"{last} has {', '.join(row.cells[:8])[:100]}."
            )
            both = [f"{first}-{last}"] * (_height(found, last) <= _MAX_HEIGHT)
            choices.header = choices.ask(question, "--header", [str(first), *both, str(last)])
        if choices.header:
            break
    first, last = choices.header_lines
    top = next(view.scans(replace(spec, header_rows=1)), None) if last > first else None
    height = _height(top.layout, last) if top else 1
    if height > _MAX_HEIGHT:
        raise UsageError(f"A header may have up to {_MAX_HEIGHT} rows, not {height}.")
    return updated(spec, {"header": choices.header != "no", "header_rows": height}, "the source")


def _height(found: Layout, last_line: int) -> int:
    """The header's rows down to that line. Empty lines are none, and a cell may have several."""
    return 1 + sum(row.line_number <= last_line for row in found.sample)


def _is_header(found: Layout, spec: SourceSpec) -> str:
    """For a first row with numbers or times in it: yes, no, or nothing if it could be either."""
    pattern = spec.unpivot.partition("=")[2]
    if pattern and any(re.search(pattern, each) for each in found.headers):
        return "yes"
    if not found.sample:
        return "no"
    below = [row.cells for row in found.sample if len(row.cells) == len(found.headers)]
    columns = [
        (top, cells)
        for at, top in enumerate(found.headers)
        if top and (cells := [row[at].strip() for row in below if row[at].strip()])
    ]
    values = [(top, cells) for top, cells in columns if _is_value(top)]
    periods = [top for top, cells in values if _is_period(top) and not _is_period(cells[-1])]
    if len(periods) == len(values) > 1:
        return "yes"
    is_alike = all(_is_value(top) == any(map(_is_value, cells)) for top, cells in columns)
    if periods or not (values and is_alike) or _is_numbering([top for top, _ in values]):
        return ""
    # A word and then round numbers may also head a table, as sizes do.
    has_own_form = any(re.search(r"\d\D\d", top) and _has_form(top, c) for top, c in values)
    is_repeated = any(top in cells for top, cells in columns if not _is_value(top))
    return "no" if has_own_form or is_repeated or _is_value(found.headers[0]) else ""


def _is_value(cell: str) -> bool:
    """Also an amount with its currency, a date with its month's name, and a mark for no value."""
    return header.is_value(cell) or cell in _MARKS or times.as_written(cell) is not None


def _is_period(cell: str) -> bool:
    return bool(YEAR.fullmatch(cell) or _DAY_OR_HOUR.fullmatch(cell))


def _has_form(top: str, cells: Sequence[str]) -> bool:
    forms = {re.sub(r"\d+", "0", each).lstrip("-+") for each in cells}
    return re.sub(r"\d+", "0", top).lstrip("-+") in forms


def _is_numbering(cells: Sequence[str]) -> bool:
    """As in 0, 1, 2, which is how pandas heads columns that have no names."""
    if len(cells) < 2 or not all(each.isascii() and each.isdecimal() for each in cells):
        return False
    return all(int(b[-9:]) == int(a[-9:]) + 1 for a, b in pairwise(cells))
