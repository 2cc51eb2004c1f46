"""Ask about rows that are as full as the others and add them up, under any label."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from filemart.project.drafting.layout.view import FIELD, View, dated, last_rows, literal
from filemart.project.drafting.samples import blamed_on
from loaders.formats.tabular.controls import readings
from loaders.formats.tabular.dialect import has_values
from loaders.formats.tabular.header import is_value, is_word
from loaders.formats.tabular.rows import Row
from loaders.formats.tabular.scanning import Scan
from loaders.formats.tabular.sieve import as_csv
from loaders.formats.tabular.totals import names_a_total
from loaders.settings import SourceSpec

_MAX_LABEL_COLUMNS = 3
_MAX_NUMBER_COLUMNS = 12
_MAX_LABELS = 1000
_MAX_BREAKDOWNS = 12  # among more groups, one would have the size of a row by chance
_MIN_PARTS = 3
# Parts are rounded, and may leave out some cases. These are shares of the sum.
_EXACT, _NEAR, _MAX_ERROR, _ERROR_A_PART = 1e-9, 0.005, 0.02, 0.0002

Reading = tuple[int, bool]  # a column's place, and whether its decimal mark is a comma


@dataclass
class _Group:
    """The rows that have one label."""

    sums: dict[Reading, float] = field(default_factory=lambda: defaultdict(float))
    counts: Counter[Reading] = field(default_factory=Counter)  # of numbers other than zero


class _Miss(NamedTuple):
    """How near the parts come to a label's sum, in one column."""

    total: float
    error: float
    parts: float  # for each row that has the label

    @property
    def is_telling(self) -> bool:
        """By itself. The more parts there are, the less is a row as large as they by chance."""
        return self.error <= min(_MAX_ERROR, _ERROR_A_PART * self.parts)


def without_sums(view: View, spec: SourceSpec) -> SourceSpec:
    for scan in () if view.keeps_lines else view.scans(spec):
        with blamed_on(scan.file):
            # `totals` has settled the rows that are named so.
            found = [e for e in _labels_of_sums(scan) if not (spec.totals and names_a_total(e[1:]))]
        for at, label in found:
            pattern = "^" + f"({FIELD})," * at + literal(as_csv([label])) + "(,|$)"
            if pattern not in spec.skip:
                mark = repr(label[:60]) if label else f"no {scan.names[at]}"
                cause = f"In {scan.file.name}, a row with {mark} may be a sum of others."
                return without_sums(view, view.asked(spec, cause, [pattern]))
    return spec


def _labels_of_sums(scan: Scan) -> Iterator[tuple[int, str]]:
    """Each with the place of its column."""
    if len(scan.layout.sample) <= _MIN_PARTS:
        return
    last = [row for row in last_rows(scan.table, 1) if not scan.sieve.takes(row)]
    for row in (e for e in last if has_values(e) and len(e.cells) in scan.layout.dialect.widths):
        for at in [at for at, cell in enumerate(row.cells) if is_word(cell)][:1]:
            yield from [(at, row.cells[at].strip())] * names_a_total([row.cells[at]])
    for at, groups in _groups(scan, last).items():
        whole, largest = _Group(), defaultdict[Reading, float](float)
        for label, group in groups.items():
            whole.counts += group.counts
            for key, value in group.sums.items():
                whole.sums[key] += value
                largest[key] = max(largest[key], abs(value) * (label is not None))
        for label, own in ((label, own) for label, own in groups.items() if label is not None):
            sums = {key: value - own.sums[key] for key, value in whole.sums.items()}
            rest = _Group(sums, whole.counts - own.counts)
            # Subtotals leave the details' label empty, and each level of them adds up the details.
            found = [_misses(own, rest, largest, n) for n in ((1,) if label else (1, 2, 3))]
            is_sure = any(each.is_telling for misses in found for each in misses)
            # A table may break one total down in several ways, such as by age and by district.
            if len(groups) <= _MAX_BREAKDOWNS and set(own.counts.values()) <= {0, 1}:
                found += [_misses(own, each, largest) for each in groups.values()]
            near = ({each.total for each in misses if each.error <= _NEAR} for misses in found)
            if is_sure or any(len(totals) > 1 for totals in near):
                yield at, label


def _misses(
    own: _Group, parts: _Group, largest: Mapping[Reading, float], levels: int = 1
) -> list[_Miss]:
    """A small number, one of a few, or a net sum often equals the others' by chance."""
    found = []
    for key, total in own.sums.items():
        is_small = abs(total) < (0.1 if total % 1 else 10)
        if not is_small and parts.counts[key] >= max(_MIN_PARTS, 2 * own.counts[key]):
            error = abs(levels * parts.sums[key] / total - 1)
            if error < _EXACT or abs(total) >= (1 - _MAX_ERROR) * largest[key]:
                found.append(_Miss(total, error, parts.counts[key] / own.counts[key]))
    return found


def _groups(scan: Scan, last: Sequence[Row]) -> dict[int, dict[str | None, _Group]]:
    """By the place of a column of words, and then by label. Past the first ones, it is None."""
    rows = [*scan.layout.sample, *last]
    cells = {at: [row.cells[at] for row in rows if row.cells[at:]] for at in scan.names}
    dates = set[int]().union(*map(dated, rows))
    worded = [at for at in cells if any(map(is_word, cells[at]))][:_MAX_LABEL_COLUMNS]
    valued = [at for at in cells if at not in dates and any(map(is_value, cells[at]))]
    found = {at: defaultdict[str | None, _Group](_Group) for at in worded}
    known: dict[int, pa.Array] = {}
    # A long list of events has no such rows, and a whole pass over it would be slow.
    for lines in islice(scan.lines(), 1 if dates else None) if worded and valued else ():
        lines = lines.without(scan.totals_in(lines))
        numbers = {
            (at, comma): pc.if_else(pc.equal(values, 0), None, values)
            for at in valued[:_MAX_NUMBER_COLUMNS]
            for comma, values in readings(lines.texts[at])
        }
        for at, groups in found.items():
            labels = pc.utf8_trim_whitespace(lines.texts[at]).fill_null("")
            if at not in known:
                first = pc.unique(labels)[:_MAX_LABELS].to_pylist()
                words = filter(is_word, [*first, cells[at][-1].strip()])
                known[at] = pa.array(["", *words], pa.string())
            labels = pc.if_else(pc.is_in(labels, known[at]), labels, None)
            for key, values in numbers.items():
                table = pa.table({"label": labels, "n": values})
                summed = table.group_by("label", use_threads=False)
                for each in summed.aggregate([("n", "sum"), ("n", "count")]).to_pylist():
                    groups[each["label"]].sums[key] += each["n_sum"] or 0
                    groups[each["label"]].counts[key] += each["n_count"]
    return dict(found)
