"""Ask about a statement's balances and turnovers, which are laid out like entries."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import takewhile

from filemart.project.drafting.layout.view import DATE, View, dated, in_column, quoted, valued
from loaders.formats import times
from loaders.formats.tabular.header import is_word
from loaders.formats.tabular.rows import Row
from loaders.formats.tabular.sieve import as_csv
from loaders.settings import SourceSpec

_MAX_ROWS = 8  # at either end
_MAX_TYPES = 3
_MAX_LABEL = 40  # a longer text is a memo, which may well mention the balance
_CODE = re.compile(r"[A-Z\d]{1,4}")
_OPENS_OR_CLOSES = re.compile(
    r"(?i)(opening|closing)$|(opening|closing|beginning|starting|ending|previous) balance\b"
)
_SUMMARY = re.compile(
    r"(?i)\bbalance\b|saldo\b|\bsolde\b|kontostand|likutis|atlikums|zůstatek|zostatok|egyenleg"
    r"|bakiye|остаток|залишок|期[初末][余餘][额額]|\b(brought|carried) forward"
    r"|turnover|apyvarta|apgrozījums|käive|\bobrat\b|\bobroty|оборот"
)


def without_summaries(view: View, spec: SourceSpec) -> SourceSpec:
    for scan in view.scans(spec):
        rows = [row for row in scan.open_rows(last=_MAX_ROWS) if valued(row) - dated(row)]
        ways = [_by_name(rows)]
        if rows and _days(rows[len(rows) // 2]):
            # A label is surer than a code, which later entries may have too.
            ways = [ways[0] or _by_gap(rows), _by_code(rows)]
        patterns = max(ways, key=lambda each: len(_matching(rows, each)))
        found = _matching(rows, patterns)
        # No entry is named a balance in this way, and lacks what all the others have.
        is_named = any(_OPENS_OR_CLOSES.match(c) for row in found for c in row.filled.values())
        is_named |= all(_names(row) and not _days(row) for row in found) and any(map(_days, rows))
        if is_named and len(rows) > 2 * len(found) and _gaps(rows, found):
            spec = view.skipping(spec, patterns)
        elif found:
            shown = ", ".join(map(quoted, [found[0], *found[1:][-3:]]))
            cause = f"In {scan.file.name}, {shown} may be a balance or a sum, and no entry."
            spec = view.asked(spec, cause, patterns)
    return spec


def _matching(rows: Sequence[Row], patterns: Sequence[str]) -> list[Row]:
    return [row for row in rows if any(re.search(each, as_csv(row.cells)) for each in patterns)]


def _by_code(rows: Sequence[Row]) -> list[str]:
    """The entries have one code for their type. The opening and the closing rows have their own."""
    for at in rows[0].filled if rows[2:] else ():
        codes = [row.filled.get(at, "") for row in rows]
        if len(set(map(len, codes))) > 1 or not all(map(_CODE.fullmatch, codes)):
            continue
        inner = Counter(c for row, c in zip(rows, codes, strict=True) if not _names(row))
        del inner[codes[0]], inner[codes[-1]]
        if not inner or codes[0] == codes[-1] or _is_count(codes) or len(inner) > _MAX_TYPES:
            continue
        [(usual, count)] = inner.most_common(1)
        others = [row for row, code in zip(rows, codes, strict=True) if code != usual]
        # A statement of several currencies or months opens again after each close.
        signs = {codes[0]: "o", usual: "e", codes[-1]: "c"}
        is_framed = re.fullmatch("(oe*s{0,4}c+)+", "".join(signs.get(e, "s") for e in codes))
        is_marked = len(others) > 3 or any(map(_names, others)) or _gaps(rows, others)
        if is_framed and is_marked and count > 1:
            return [in_column(at, (row.cells[at] for row in others))]
    return []


def _by_name(rows: Sequence[Row]) -> list[str]:
    """With the rows next to them that have their form and not the entries'."""
    named = [row for row in rows if _names(row)]
    entries = [row for row in rows if row not in named]
    ends = [*takewhile(_names, rows), *takewhile(_names, reversed(rows))]
    if not (ends and entries) or len(entries) <= 2 * (len(named) - len(ends)):
        return []
    patterns = [
        in_column(at, [row.cells[at]], any_number=True) for row in ends for at in _names(row)
    ]
    others = (each for each in _by_gap(rows, ends) if not _matching(ends, [each]))
    return list(dict.fromkeys([*patterns, *others]))


def _by_gap(rows: Sequence[Row], named: Collection[Row] = ()) -> list[str]:
    """The rows at its ends have their own labels, and lack a cell that all others have."""
    for at in range(len(rows[0].cells) if rows else 0):
        ends = [list(takewhile(lambda row: at not in row.filled, e)) for e in (rows, rows[::-1])]  # noqa: B023
        # A first row that has several cells which the last rows lack is an entry with one gap.
        closing = {place for row in ends[1] for place in row.filled}
        ends[0] = [row for row in ends[0] if not closing or len(row.filled.keys() - closing) < 3]
        frame = [*ends[0], *reversed(ends[1])]
        entries = [row for row in rows if row not in frame]
        is_closed = len(ends[1]) > 1 and len({_days(row) for row in ends[1]}) == 1
        is_frame = (all(ends) or is_closed) and len(entries) > 2
        is_frame = all(row in frame for row in named) if named else is_frame
        if not (is_frame and entries and len(frame) <= _MAX_ROWS and at in _gaps(rows, frame)):
            continue
        for place in sorted(set.intersection(*(set(row.filled) for row in frame))):
            labels = [row.filled[place] for row in frame]
            is_own = {*labels}.isdisjoint(row.filled.get(place) for row in entries)
            if is_own and all(is_word(each) and len(each) <= _MAX_LABEL for each in labels):
                return [in_column(place, [each], any_number=True) for each in dict.fromkeys(labels)]
    return []


def _gaps(rows: Sequence[Row], frame: Collection[Row]) -> set[int]:
    """The places that these rows leave empty, and all others fill."""
    places = range(len(rows[0].cells))
    return {at for at in places if all((at in row.filled) != (row in frame) for row in rows)}


def is_summary(label: str) -> bool:
    return bool(
        _OPENS_OR_CLOSES.match(label) or (len(label) <= _MAX_LABEL and _SUMMARY.search(label))
    )


def _names(row: Row) -> list[int]:
    """The places of the labels that name it a summary."""
    return [at for at, cell in row.filled.items() if is_summary(cell)]


def _days(row: Row) -> tuple[str, ...]:
    cells = row.filled.values()
    return tuple(each for each in cells if DATE.match(each) or times.as_written(each))


def _is_count(codes: Sequence[str]) -> bool:
    """As years and months are."""
    numbers = sorted({int(each) for each in codes if each.isdecimal()})
    return any(each + 1 in numbers for each in numbers[:1])
