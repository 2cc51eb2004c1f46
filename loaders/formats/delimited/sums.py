"""Hold a table to its own last row of totals, which shows whether rows were lost."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pyarrow.compute as pc

from loaders.formats.delimited.columns import Columns
from loaders.formats.delimited.not_rows import Total
from loaders.formats.delimited.typed import Typer
from loaders.records import Finding, RawBatch
from loaders.settings import SourceSpec

KIND = "totals_differ"


class Sums:
    def __init__(self, typer: Typer) -> None:
        self._names = [
            each.name
            for each in typer.table.columns
            if each.is_number and each.name in typer.places
        ]
        self._typer = replace(typer, places={name: typer.places[name] for name in self._names})
        self._sums, self._stated, self._has_rejects = Counter[str](), dict[str, Any](), False

    def note(self, split: Columns, totals: Mapping[int, Total]) -> None:
        if totals:
            at = totals[max(totals)].at
            cells = {place: texts[at : at + 1] for place, texts in split.texts.items()}
            [row] = self._typer.rows(split.line_numbers[at : at + 1], cells, {})[0].to_pylist()
            self._stated = {name: row[name] for name in self._names if row[name] is not None}

    def add(self, batch: RawBatch) -> None:
        self._has_rejects |= bool(batch.rejects)
        for name in self._names:
            self._sums[name] += pc.sum(batch.rows[name], min_count=0).as_py()

    def findings(self, sheet: str, spec: SourceSpec) -> list[Finding]:
        """One column that adds up is enough, since others may hold a mean or a balance."""
        telling = [name for name, total in self._stated.items() if total] or list(self._stated)
        adds_up = (math.isclose(self._sums[n], self._stated[n], rel_tol=1e-11) for n in telling)
        if self._has_rejects or any(adds_up):  # a rejected row is reported already
            return []
        cause = "no row of totals, so it may be cut short"
        for name in telling[:1]:
            cause = f"a total {name} of {self._stated[name]}, but its rows give {self._sums[name]}"
        advice = (
            "Get the file again, and withdraw this one. If totals need not add up, "
            + "give the table's meta `totals: skip`."
        )
        return [Finding(KIND, f"{f'The sheet {sheet}' if sheet else 'It'} has {cause}.", advice)]
