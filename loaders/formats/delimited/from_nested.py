"""A declared table, and its lists, from Parquet, JSON, JSON Lines, XML or Avro."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from loaders.errors import BadFileError
from loaders.formats import headers, shape, structured
from loaders.formats.ahead import ahead
from loaders.formats.delimited.day_order import DayOrder, Days, days_in
from loaders.formats.delimited.rows import BLOCK_LENGTH
from loaders.formats.delimited.typed import Typer
from loaders.formats.detect import format_of
from loaders.formats.table import Chunk, Part, Table
from loaders.records import InputFile, RawBatch, RawTable, Reject
from loaders.settings import SourceSpec


def read(file: InputFile, table: RawTable, spec: SourceSpec) -> Iterator[RawBatch]:
    reader, records = _Reader(file, table, spec), 0
    chunks = reader.found.scan()
    for chunk in ahead(chunks) if file.size > BLOCK_LENGTH else chunks:
        records += len(chunk.parts[""].line_numbers) + len(chunk.rejects)
        yield from reader.batches(chunk)
    file.result.records = records


@dataclass
class _Reader:
    file: InputFile
    table: RawTable
    spec: SourceSpec
    started: set[str] = field(default_factory=set)

    @cached_property
    def tables(self) -> dict[str, RawTable]:
        lists = {headers.key(each.spec.list_path): each for each in self.table.lists if each.spec}
        return {"": self.table, **lists}

    @cached_property
    def found(self) -> Table:
        return structured.tables(self.file, str(format_of(self.file)), self.table)[0]

    @cached_property
    def day_order(self) -> DayOrder:
        return DayOrder(self.file, self.table, self._all_days)

    @cached_property
    def decimal_comma(self) -> bool | None:
        """Only in XML is a number mere text."""
        if self.found.format != "xml":
            return None
        return {",": True, ".": False}.get(
            self.file.setting("decimal_mark", self.spec.decimal_mark)
        )

    def batches(self, chunk: Chunk) -> Iterator[RawBatch]:
        """A record is loaded with all of its items, or rejected whole."""
        typed, reasons = [], dict[int, str]()
        for path, part in chunk.parts.items():
            if table := self.tables.get(headers.key(path)):
                rows, faults = self._typed(table, path, part)
                typed.append((table, rows))
                lines = part.line_numbers.take(pa.array(faults, pa.int64())).to_pylist()
                reasons = dict(zip(lines, faults.values(), strict=True)) | reasons
            else:
                self._note_list(path)
        bad = pa.array(reasons, pa.int64())
        indices = pc.index_in(bad, chunk.parts[""].line_numbers).to_pylist() if reasons else []
        texts = map(chunk.text_of, indices)
        rejects = sorted([*chunk.rejects, *map(Reject, reasons, reasons.values(), texts)])
        for table, rows in typed:
            if reasons:
                rows = rows.filter(pc.invert(pc.is_in(rows["line_number"], bad)))
            yield (
                RawBatch(table, rows, rejects)
                if table is self.table
                else RawBatch(table, rows, (), 0)
            )

    def _typed(self, table: RawTable, path: str, part: Part) -> tuple[pa.Table, dict[int, str]]:
        names, values = list(part.columns), list(part.columns.values())
        # A later chunk may be a few stray records, and those are rejected one by one.
        is_first = not path and not self.started and len(part.line_numbers)
        places = shape.places(names, table) if is_first else shape.matched(names, table)
        self.started.add(path)
        shape.note(self.file, table, names, places)
        for name in shape.unmatched(names, places):
            if part.columns[name].null_count < len(part.line_numbers):
                self.file.result.headers.setdefault(".".join(filter(None, (path, name))), False)
        given = {
            each.name: part.positions if each.origin == "position" else part.parent_positions
            for each in table.columns
            if each.origin.endswith("position")
        }
        typer = Typer(table, names, places, self.decimal_comma, self.day_order)
        return typer.rows(part.line_numbers, dict(enumerate(values)), given)

    def _note_list(self, path: str) -> None:
        for key, table in self.tables.items():
            name = headers.key(path).removeprefix(key)
            if headers.key(path).startswith(key) and shape.matched([name], table):
                raise BadFileError(
                    f"a record has a list of {path}, which is declared as one value. Fix the file, "
                    f"or delete that column and run `filemart add {self.file.area}` on this one."
                )
        self.file.result.headers.setdefault(path, False)

    def _type_of(self, path: str, name: str) -> pa.DataType:
        if table := self.tables.get(headers.key(path)):
            for column in shape.matched([name], table):
                return table.schema.field(column).type
        return pa.float64()

    def _all_days(self) -> Days:
        days: Days = {}
        for chunk in self.found.scan():
            for path, part in chunk.parts.items():
                for name, values in part.columns.items():
                    is_time = pa.types.is_temporal(self._type_of(path, name))
                    if is_time and values.type == pa.string():
                        days |= days_in(values)
        return days
