"""How one table writes its numbers and dates, settled as its chunks are converted."""

from collections import defaultdict
from collections.abc import Callable, Iterator

import pyarrow as pa
import pyarrow.compute as pc

from loaders.errors import BadFileError
from loaders.formats import date_order, decimal_mark, headers, matching, numbers, spellings
from loaders.formats.convert.zones import Zone
from loaders.formats.open_questions import answer
from loaders.formats.table import Chunk, FileTable, Frame
from loaders.formats.tabular import dialect
from loaders.formats.times import Centuries, Order
from loaders.records import RawTable
from loaders.settings import Column

_DAY = r"^\s*(?P<day>\d\d?[-/.]\d\d?[-/.]\d+)"


def _is_time(column: Column) -> bool:
    return column.data_type in ("date", "timestamp")


def _has_the_mark(column: Column) -> bool:
    return column.is_number and column.spelling not in ("either_mark", "hours")


class Conventions:
    """The first chunk that needs one settles it if it can. Otherwise the table is read twice."""

    def __init__(self, table: FileTable, declared: RawTable) -> None:
        self.spec = declared.spec
        self.decimal_comma: bool | None = None  # None where numbers have no thousands separators
        self.centuries = defaultdict[str, Centuries](Centuries)  # by column
        self.zone = Zone(declared.spec.time_zone)
        self._table, self._declared = table, declared
        self._order: Order | None = None
        self._days: dict[tuple[str, int | None], str] = {}  # a date, by its day and its row's month

    def start(self, first: Chunk) -> None:
        table = self._table
        if table.headers:
            mark = decimal_mark.settle(self._samples(first), table.delimiter, table.file, self.spec)
            self.decimal_comma = mark == ","
        elif table.format.startswith("json") and self.spec.decimal_mark == ".":
            self.decimal_comma = False  # so its strings may group thousands
        elif table.format == "xml":  # in JSON and the typed formats, a number has a point
            self.decimal_comma = {",": True, ".": False}.get(
                answer(table.file, self.spec, "decimal_mark")
            )

    def order_of(self, texts: pa.Array, frame: Frame, column: Column) -> Order | None:
        """The order in which to read these dates. `check` holds the whole table to it."""
        if self._note_days(texts, frame, column) and not self._order:
            order, example = date_order.shown(self._dates(), self.spec.dotnet_dates)
            if self.spec.date_order:
                order = date_order.given(self._table.file, self.spec)
            if example and not order:
                self._note_all_days()
                order = date_order.settle(self._dates(), self._table.file, self.spec)
            self._order = order
        return self._order

    def check(self) -> None:
        self._table.file.result.findings += self.zone.findings()
        order = date_order.settle(self._dates(), self._table.file, self.spec)
        if order and order != self._order:
            raise BadFileError(
                "some of its dates seem to have the month first, and some the day. "
                "Save them all as yyyy-mm-dd."
            )

    def _dates(self) -> date_order.Dates:
        return ((text, month) for (_, month), text in self._days.items())

    def _note_days(self, texts: pa.Array, frame: Frame, column: Column) -> bool:
        """A day counts once however many rows it has, so that a busy one outvotes no other."""
        distinct = pc.unique(texts) if column.data_type == "date" else texts
        if not pc.match_substring_regex(distinct, _DAY).true_count:
            return False
        days = pc.struct_field(pc.extract_regex(distinct, _DAY), "day")
        found = pc.unique(days).drop_null()
        examples, months = distinct.take(pc.index_in(found, days)), [None] * len(found)
        names = list(frame.columns)
        if column.parts[1:] and (at := headers.find(names, column.parts[1])) is not None:
            cells = frame.columns[names[at]].take(pc.index_in(examples, texts))
            months = numbers.integers(cells.cast(pa.string())).to_pylist()
        keys = zip(found.to_pylist(), months, strict=True)
        self._days.update(zip(keys, examples.to_pylist(), strict=True))
        return True

    def _note_all_days(self) -> None:
        for chunk in self._table.scan():
            for path, frame in chunk.frames.items():
                for column, cells in self._cells(path, frame, _is_time):
                    self._note_days(cells, frame, column)

    def _samples(self, first: Chunk) -> Iterator[decimal_mark.Sample]:
        """The first rows, and then all of them where the delimiter leaves the mark open."""

        def columns(chunk: Chunk) -> list[pa.Array]:
            return [cells for _, cells in self._cells("", chunk.records, _has_the_mark)]

        yield [each[: dialect.HEAD_ROWS].drop_null().to_pylist() for each in columns(first)]
        is_long = len(first.records.line_numbers) + len(first.rejects) > dialect.HEAD_ROWS
        if is_long and columns(first) and self._table.delimiter not in (",", ""):
            for chunk in self._table.scan():
                yield list(map(decimal_mark.telling, columns(chunk)))

    def _cells(
        self, path: str, frame: Frame, is_wanted: Callable[[Column], bool]
    ) -> Iterator[tuple[Column, pa.Array]]:
        """The text of those declared columns that are wanted."""
        if declared := matching.of_list(self._declared, path):
            arrays = list(frame.columns.values())
            places = matching.matched(list(frame.columns), declared)
            for column in filter(is_wanted, declared.columns):
                if (
                    len(at := places.get(column.name, ())) == 1
                    and arrays[at[0]].type == pa.string()
                ):
                    cells = spellings.without_marks(arrays[at[0]], self.spec.missing)
                    yield column, spellings.bare(cells, column) if column.beside else cells
