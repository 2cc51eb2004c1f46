"""Ask which table is meant where several stand side by side."""

from collections.abc import Sequence
from itertools import pairwise

from filemart.project.drafting.layout.view import View, dated, valued
from loaders.doubts import Doubt, Fix
from loaders.formats.tabular.header import Layout, is_word
from loaders.formats.tabular.rows import Row
from loaders.formats.tabular.sides import letters
from loaders.settings import SourceSpec


def with_columns(view: View, spec: SourceSpec) -> SourceSpec:
    for scan in () if spec.columns or spec.widths else view.scans(spec):
        headers = scan.layout.headers
        if scan.layout.has_header and (starts := _starts(scan.layout)):
            # Each takes the empty column after it, so that a new column there is noticed.
            fixes = [
                Fix(
                    f"For the one with {', '.join(filter(None, headers[start:end]))[:60]!r}",
                    {"columns": f"{letters(start + 1)}:{letters(end) if end else ''}"},
                )
                for start, end in zip([0, *starts], [*starts, None], strict=True)
            ]
            cause = f"In {scan.file.name}, {len(fixes)} tables seem to stand side by side."
            whole = Fix("If they are one table", {"columns": "A:"})
            return view.answered(spec, Doubt(cause, [*fixes, whole]))
    return spec


def _starts(layout: Layout) -> list[int]:
    """The places at which another table starts. An empty column may also be there for the eye."""
    headers, sample = layout.headers, layout.sample
    used = sorted({at for row in sample for at in row.filled if headers[at:]})
    sides: list[list[int]] = []
    for before, at in pairwise([-2, *used]):
        follows_a_gap = at > before + 1 and not (sides and all(headers[before + 1 : at]))
        if follows_a_gap or headers[at : at + 2] == headers[used[0] : used[0] + 2]:
            sides.append([])
        sides[-1].append(at)
    figures = {at for row in sample for at in valued(row)}
    tables = [e for e in sides if sum(bool(headers[at]) for at in e) > 1 and figures & {*e}]
    return [right[0] for left, right in pairwise(tables) if _has_own_rows(left, right, sample)]


def _has_own_rows(left: Sequence[int], right: Sequence[int], sample: Sequence[Row]) -> bool:
    """Another table labels its rows itself, or goes on below the first."""
    own = [row for row in sample if row.filled.keys() & right]
    labels = sum(right[0] in dated(row) or is_word(row.filled.get(right[0], "")) for row in own)
    is_longer = min(own[-1].filled) >= right[0]
    is_shorter = any(row.filled.keys() >= {*left} for row in sample[len(own) :][-1:])
    is_unbroken = own == list(sample[: len(own)])
    return 2 * labels > len(own) or is_longer or (is_shorter and is_unbroken)
