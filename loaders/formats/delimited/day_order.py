"""Whether a declared table's dates start with the day or the month: one answer for each file."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from loaders.doubts import Doubt, Fix
from loaders.errors import BadFileError
from loaders.formats import headers, numbers, times
from loaders.formats.delimited.columns import columns
from loaders.formats.delimited.located import Located
from loaders.records import InputFile, RawTable
from loaders.settings import SourceSpec

_DAY_AND_MONTH = r"^\s*\d\d?[-/.]\d\d?[-/.]"
_AS_BTS_WRITES = r"^([1-9]|1[0-2])/[1-9]\d?/\d{4} 12:00:00 AM$"

Days = dict[tuple[str, int | None], str]  # a date's text, by its day and its row's month


@dataclass
class DayOrder:
    file: InputFile
    table: RawTable
    all_days: Callable[[], Days]  # a pass over the whole file
    trusts_bts: bool = False  # which spares BTS's large downloads that pass
    _used: times.Order | None = None

    def of(self, texts: pa.Array, data_type: str) -> times.Order | None:
        """The order in which to read one block's dates or timestamps."""
        if data_type == "date":
            texts = pc.unique(texts)
        if not pc.match_substring_regex(texts, _DAY_AND_MONTH).true_count:
            return None
        order: times.Order | None = "mdy"
        if not (data_type == "date" and self.trusts_bts and times.all_match(texts, _AS_BTS_WRITES)):
            order = self._settled
        self._used = self._used or order
        if order and order != self._used:
            raise BadFileError(
                "some of its dates seem to have the month first, and some the day. "
                "Save them all as yyyy-mm-dd."
            )
        return order

    @cached_property
    def _settled(self) -> times.Order | None:
        values = [(text, month) for (_, month), text in self.all_days().items()]
        if not self.table.is_shipped:
            return self._as_declared(values, self.table.spec)
        # BTS spells a date as .NET's midnight. A time of day in that form may be any country's.
        dotnet = all(column.data_type != "timestamp" for column in self.table.columns)
        return times.date_order(values, self.file, dotnet=dotnet)

    def _as_declared(
        self, values: list[tuple[str, int | None]], spec: SourceSpec
    ) -> times.Order | None:
        declared = spec.date_order and self.file.setting("date_order", spec.date_order)
        try:
            order = times.date_order(values, self.file, dotnet=False)
        except BadFileError:
            raise Doubt(
                f"its dates, such as {values[0][0]}, could have the day or the month first.",
                [
                    Fix("If the day", {"date_order": "dmy"}),
                    Fix("If the month", {"date_order": "mdy"}),
                ],
            ) from None
        if order and declared and order != declared:
            fix = Fix("If the order has changed, for new files only", {"date_order": order})
            raise Doubt(f"its dates are {order}, but {declared} is declared.", [fix])
        return order


def days_of_table(located: Located, table: RawTable, places: headers.Places) -> Days:
    """All the dates, with their months if the file gives those separately."""
    found = located.layout
    dated = [
        (at[0], headers.find(found.headers, each.parts[1]) if each.parts else None)
        for each in table.columns
        if each.data_type in ("date", "timestamp") and len(at := places.get(each.name, ())) == 1
    ]
    used = sorted({place for pair in dated for place in pair if place is not None})
    days: Days = {}
    for block in located.blocks():
        texts = columns(block, found.dialect, used).texts
        for date_at, month_at in dated:
            days |= days_in(texts[date_at], None if month_at is None else texts[month_at])
    return days


def days_in(dates: pa.Array, months: pa.Array | None = None) -> Days:
    """A day counts once however many rows it has, so that a busy one outvotes no other."""
    distinct = pc.unique(dates).drop_null()
    their_months = [None] * len(distinct)
    if months is not None:
        their_months = numbers.integers(months.take(pc.index_in(distinct, dates))).to_pylist()
    return {
        (text.strip().partition(" ")[0], month): text
        for text, month in zip(distinct.to_pylist(), their_months, strict=True)
    }
