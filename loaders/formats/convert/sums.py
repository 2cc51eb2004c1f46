"""Hold a table to its own last row of totals, which shows whether rows were lost."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from loaders.records import Finding, RawBatch, RawTable

KIND = "totals_differ"


class Sums:
    def __init__(self, declared: RawTable) -> None:
        self._names = [each.name for each in declared.columns if each.is_number]
        self._sums, self._stated, self._has_rejects = Counter[str](), dict[str, Any](), False

    def add(self, batch: RawBatch, totals: Sequence[pa.Table]) -> None:
        names = [name for name in self._names if name in batch.rows.column_names]
        self._has_rejects |= bool(batch.rejects)
        for name in names:
            self._sums[name] += pc.sum(batch.rows[name], min_count=0).as_py()
        for [row] in (each.to_pylist() for each in totals):
            self._stated = {name: row[name] for name in names if row[name] is not None}

    def findings(self, sheet: str) -> list[Finding]:
        """One column that adds up is enough, since others may hold a mean or a balance."""
        telling = [name for name, total in self._stated.items() if total] or list(self._stated)
        adds_up = (math.isclose(self._sums[n], self._stated[n], rel_tol=1e-11) for n in telling)
        if self._has_rejects or any(adds_up):  # a rejected row is reported already
            return []
        cause = "no row of totals, so it may be cut short"
        for name in telling[:1]:
            cause = f"a total {name} of {self._stated[name]}, but its rows give {self._sums[name]}"
        advice = (
            "Get the file again, and withdraw this one. If totals need not add up, give the "
            "table's meta `totals: skip`."
        )
        return [Finding(KIND, f"{f'The sheet {sheet}' if sheet else 'It'} has {cause}.", advice)]
