"""Whether the samples have a header, and which of their lines it is."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from filemart.project.drafting.layout import lines
from filemart.project.drafting.layout.view import View, dated
from loaders.errors import UsageError
from loaders.formats import times
from loaders.formats.tabular import header
from loaders.formats.tabular.header import Layout
from loaders.formats.tabular.rows import Row
from loaders.formats.tabular.sections import YEAR
from loaders.settings import SourceSpec
from loaders.settings.schema import settings_of, updated

_MAX_HEIGHT = max(settings_of(SourceSpec)["header_rows"].choices)
_WITNESSES = 20
_MARKS = (":", "..", "...", "…")
_FORMS = {
    "a mail address": r"[^@\s]+@[^@\s]+\.\w+",
    "a URL": r"https?://\S+",
    "a host": r"([a-z\d-]+\.)+(com|org|net|gov|edu|io|[a-z]{2,3}\.[a-z]{2})",
    "a hash": r"(?i)[\da-f-]{32,}",
}
_DAY_OR_HOUR = re.compile(r"\d\d?[-/. ](\d\d?|[A-Za-z]{3})[-/. ]\d{2,4}|\d\d?:\d\d")


def with_header(view: View, spec: SourceSpec) -> SourceSpec:
    choices = view.choices
    for scan in () if choices.header else view.scans(spec):
        found, name = scan.layout, scan.file.name
        if not found.has_header or spec.names:  # a setting or a comment names its columns
            continue
        labels = [] if lines.labelled(found.sample) else _label_rows(found)
        if labels and (evident := _header_lines(found, labels)):
            choices.header = evident
        elif any(map(_is_value, found.headers)) or _is_like_its_column(found):
            question = f"Is {_listed(found.headers)} the header of {name}?"
            answer = _is_header(found, spec) or choices.ask(question, "--header", ["yes", "no"])
            choices.header = answer
        elif labels:
            first, last = found.first_line, labels[-1].line_number
            question = (
                f"Which lines of {name} are its header? Line {first} has {_listed(found.headers)}, "
                f"and line {last} has {_listed(labels[-1].cells)}."
            )
            answers = filter(None, [str(first), _joined(found, labels), str(last)])
            choices.header = choices.ask(question, "--header", list(answers))
        if choices.header:
            break
    first, last = choices.header_lines
    top = next(view.scans(replace(spec, header_rows=1)), None) if last > first else None
    height = _height(top.layout, last) if top else 1
    if height > _MAX_HEIGHT:
        raise UsageError(f"A header may have up to {_MAX_HEIGHT} rows, not {height}.")
    return updated(spec, {"header": choices.header != "no", "header_rows": height}, "the source")


def _listed(cells: Sequence[str]) -> str:
    return ", ".join(cells[:8])[:100]


def _label_rows(found: Layout) -> list[Row]:
    """Units right below the header, or the true header below a few particulars."""
    if labels := header.unit_rows(found.sample):
        return labels
    for at, row in enumerate(found.sample[:_MAX_HEIGHT]):
        figures = _figure_columns(found.sample[at + 1 :][:_WITNESSES])
        words = [cell for at, cell in row.filled.items() if at in figures and header.is_word(cell)]
        if len(set(words)) > 2 and len(words) > 0.75 * len(figures) and not dated(row):
            return [row] * (row.cells != found.headers)
    return []


def _header_lines(found: Layout, labels: Sequence[Row]) -> str:
    """Nothing, if a row of words could also be a record that has marks for its figures."""
    last = labels[-1]
    # A line of one cell between the two is a note, so the first row is no part of the header.
    labels = [row for row in labels if row is last or row.filled.keys() != {0}]
    below = [row for row in found.sample if row.line_number > last.line_number]
    figures = _figure_columns(below)
    seen = {each for row in below for each in row.filled.items() if each[0] in figures}
    for row in labels:
        words = {(at, e) for at, e in row.filled.items() if at in figures and header.is_word(e)}
        is_varied = len({word for _, word in words}) > 1 or 0 not in row.filled
        has_marks = any(header.is_word(cell) for _, cell in seen) and 0 in row.filled
        # A cell that is merged over the rows of a header stands in both.
        has_marks &= row.filled.items().isdisjoint(enumerate(found.headers))
        has_marks |= any(word.startswith(tuple("<>≤≥~")) for _, word in words)
        if len(words) < 2 or not is_varied or has_marks or words & seen or dated(row):
            return ""
    used = {at for row in below for at in row.filled}
    is_whole = used <= last.filled.keys() and len(set(last.filled.values())) == len(last.filled)
    is_below_title = 2 * sum(map(bool, found.headers)) <= len(used) or labels[0] != found.sample[0]
    has_figures = any(_is_value(each) and not _is_period(each) for each in found.headers)
    if is_whole and (is_below_title or has_figures):
        return str(last.line_number)
    return "" if has_figures else _joined(found, labels)


def _joined(found: Layout, labels: Sequence[Row]) -> str:
    """The lines of a header that takes these rows in, if one may."""
    last = labels[-1].line_number
    is_next = labels[0] == found.sample[0]
    return f"{found.first_line}-{last}" if is_next and _height(found, last) <= _MAX_HEIGHT else ""


def _figure_columns(rows: Sequence[Row]) -> set[int]:
    cells = [each for row in rows for each in row.filled.items()]
    values = Counter(at for at, cell in cells if header.is_value(cell))
    return set(values - Counter(at for at, cell in cells if header.is_word(cell)))


def _is_like_its_column(found: Layout) -> bool:
    """Whether a cell of the first row is an address or a code, as those below it are."""
    for at, top in enumerate(found.headers):
        forms = [_form(row.filled[at]) for row in found.sample if at in row.filled]
        is_telling = _form(top) in _FORMS or len(re.findall(r"\d", top)) > 4
        is_telling = is_telling and not (_is_value(top) or _is_period(top))
        if is_telling and forms and forms.count(_form(top)) >= 0.9 * len(forms):
            return True
    return False


def _form(cell: str) -> str:
    named = (name for name, form in _FORMS.items() if re.fullmatch(form, cell))
    return next(named, re.sub(r"\d", "0", cell))


def _height(found: Layout, last_line: int) -> int:
    """The header's rows down to that line. Empty lines are none, and a cell may have several."""
    return 1 + sum(row.line_number <= last_line for row in found.sample)


def _is_header(found: Layout, spec: SourceSpec) -> str:
    """For a first row with numbers or times in it: yes, no, or nothing if it could be either."""
    pattern = spec.unpivot.partition("=")[2]
    if pattern and any(re.search(pattern, each) for each in found.headers):
        return "yes"
    if not found.sample or _is_like_its_column(found):
        return "no"
    below = [row.cells for row in found.sample if len(row.cells) == len(found.headers)]
    columns = [
        (top, cells)
        for at, top in enumerate(found.headers)
        if top and (cells := [row[at].strip() for row in below if row[at].strip()])
    ]
    values = [(top, cells) for top, cells in columns if _is_value(top)]
    periods = [top for top, cells in values if _is_period(top) and not _is_period(cells[-1])]
    years = [top for top, _ in values if len(top) == 4 and YEAR.fullmatch(top)]
    if len(periods) == len(values) > 1 or (len(years) > 2 and _is_numbering(years)):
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
