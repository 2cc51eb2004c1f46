"""Ask about rows that are as full as the others and add them up, under any label."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from filemart.project.drafting.layout.summaries import is_summary
from filemart.project.drafting.layout.view import DATE, View, in_column, literal
from loaders.formats.structured.values import as_json
from loaders.formats.table import AROUND, FileTable, Frame
from loaders.formats.tabular.controls import readings
from loaders.formats.tabular.dialect import HEAD_ROWS
from loaders.formats.tabular.header import is_value, is_word
from loaders.formats.tabular.totals import names_a_total
from loaders.formats.text import spelt
from loaders.settings import SourceSpec

_MAX_LABEL_COLUMNS = 3
_MAX_NUMBER_COLUMNS = 12
_MAX_LABELS = 1000
_MAX_LAST_ROWS = 3  # whose labels count too
_MAX_BREAKDOWNS = 12  # among more groups, one would have the size of a row by chance
_MIN_PARTS = 3
# Parts are rounded, and may leave out some cases. These are shares of the sum.
_EXACT, _NEAR, _MAX_ERROR, _ERROR_A_PART = 1e-9, 0.005, 0.02, 0.0002

Reading = tuple[str, bool]  # a column, and whether its decimal mark is a comma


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


class Sums:
    """One table's numbers, added up by the labels in each of its first columns of words."""

    def __init__(self, table: FileTable) -> None:
        self.file_name, self._table = table.file.name, table
        self._groups: dict[str, dict[str | None, _Group]] = {}  # a label past the first is None
        self._labels: dict[str, pa.Array] = {}
        self._ends: dict[str, list[str]] = {}  # the first and the last label
        self._numbers: list[str] = []
        self._places: list[str] = []

    def add(self, records: Frame) -> None:
        columns = records.columns
        if not self._places:
            self._start({name: spelt(cells) for name, cells in columns.items()})
        numbers = {
            (name, comma): pc.if_else(pc.equal(values, 0), None, values)
            for name in self._numbers
            if name in columns and self._groups
            for comma, values in readings(spelt(columns[name]))
        }
        keys = dict(zip(map(str, range(len(numbers))), numbers, strict=True))
        for name in self._groups.keys() & columns.keys() if numbers else ():
            labels = pc.utf8_trim_whitespace(spelt(columns[name])).fill_null("")
            first = self._ends.get(name, labels[:1].to_pylist())[0]
            self._ends[name] = [first, labels[-1].as_py()]
            ends = filter(is_word, labels[-_MAX_LAST_ROWS:].to_pylist())
            known = pa.concat_arrays([self._labels[name], pa.array(ends, pa.string())])
            labels = pc.if_else(pc.is_in(labels, known), labels, None)
            table = pa.table([labels, *numbers.values()], names=["label", *keys])
            wanted = [(at, each) for at in keys for each in ("sum", "count")]
            for row in table.group_by("label", use_threads=False).aggregate(wanted).to_pylist():
                group = self._groups[name].setdefault(row["label"], _Group())
                for at, key in keys.items():
                    group.sums[key] += row[f"{at}_sum"] or 0
                    group.counts[key] += row[f"{at}_count"]

    def found(self) -> Iterator[tuple[str, str, str]]:
        """The column, the label and a pattern for each kind of row that adds up others."""
        for name, groups in self._groups.items():
            # The lines of text have been looked through for balances already.
            ends = () if self._table.headers else filter(is_summary, self._ends.get(name, ()))
            lone = (e for e in ends if max(groups.get(e, _Group()).counts.values(), default=0) == 1)
            for label in (*lone, *_labels_of_sums(groups)):
                if self._table.headers:
                    yield name, label, in_column(self._places.index(name), [label])
                else:
                    yield name, label, literal(f"{as_json(name)}: {as_json(label)}")

    def _start(self, columns: Mapping[str, pa.Array]) -> None:
        self._places = list(self._table.places or columns)
        for name, cells in columns.items():
            first = pc.unique(pc.utf8_trim_whitespace(cells.drop_null()))[:_MAX_LABELS]
            some = [*first[:HEAD_ROWS].to_pylist(), *cells[-1:].drop_null().to_pylist()]
            is_label = name in self._places and not name.startswith(AROUND)
            if is_label and any(map(is_word, some)) and len(self._groups) < _MAX_LABEL_COLUMNS:
                self._labels[name] = pa.array(["", *filter(is_word, first.to_pylist())])
                self._groups[name] = {}
            is_number = any(map(is_value, some)) and not any(map(DATE.match, some))
            self._numbers += [name] * (is_number and len(self._numbers) < _MAX_NUMBER_COLUMNS)


def without_sums(view: View, spec: SourceSpec, tables: Iterable[Sums]) -> SourceSpec:
    """It asks until some rows are left out, which changes the sums."""
    for sums in tables:
        for name, label, pattern in sums.found():
            # `totals` has settled the rows that are named so.
            is_kept = any(re.search(each, label) for each in spec.keep)
            if not (pattern in spec.skip or is_kept or (spec.totals and names_a_total([label]))):
                mark = repr(label[:60]) if label else f"no {name}"
                cause = (
                    f"In {sums.file_name}, a row with {mark} may be a sum of others, or a balance."
                )
                if pattern in (spec := view.asked(spec, cause, [pattern])).skip:
                    return spec
    return spec


def _labels_of_sums(groups: Mapping[str | None, _Group]) -> Iterator[str]:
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
            yield label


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
