"""See every value of every column in the samples, as the reader scans them."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import partial
from itertools import combinations
from operator import call

import pyarrow as pa
import pyarrow.compute as pc

from filemart.project.drafting.layout.sums import Sums
from filemart.project.drafting.names import column_name
from filemart.project.drafting.values import Values
from loaders.formats import headers, matching, reader, text
from loaders.formats.ahead import side_by_side
from loaders.formats.table import AROUND, FileTable, Frame
from loaders.formats.tabular import dialect, header
from loaders.formats.tabular.rows import Row
from loaders.records import InputFile, RawTable
from loaders.settings import Column, SourceSpec

_TYPED_FORMATS = ("parquet", "avro")


@dataclass
class Seen:
    """One column of the samples."""

    header: str
    values: Values
    rows: int = 0  # those that have it
    shapes: set[int] = field(default_factory=set)  # of the headers that it stands among
    is_ambiguous: bool = False  # whether only its exact spelling tells it from another


@dataclass
class SeenTable:
    rows: int = 0
    columns: dict[tuple[str, str, int], Seen] = field(default_factory=dict)

    def add(
        self,
        table: FileTable,
        frame: Frame,
        renamed: Mapping[str, str],
        start: Callable[[str], Values],
    ) -> None:
        rows, alike = len(frame.line_numbers), Counter[tuple[str, str]]()
        self.rows += rows
        # JSON and XML leave out what is empty, and an empty member may stand for many.
        is_sparse = not table.headers and table.format != "parquet"
        shape = (
            0 if is_sparse else hash(tuple(renamed.get(headers.key(n), n) for n in frame.columns))
        )
        steps = []
        for written, values in frame.columns.items():
            if is_sparse and values.null_count == rows:
                continue
            name = renamed.get(headers.key(written), written)
            key = (AROUND * name.startswith(AROUND) + headers.key(name), headers.unit_of(name))
            alike[key] += 1
            new = Seen(name, start(name))
            seen = self.columns.setdefault((*key, alike[key]), new)
            is_string = table.format in _TYPED_FORMATS and values.type == pa.string()
            steps.append(
                partial(seen.values.add, values, is_string or written in table.text_columns)
            )
            seen.shapes.add(shape)
            seen.rows += rows - values.null_count * is_sparse
        list(side_by_side(call, steps))
        uses = Counter(spelling for spelling, _, _ in self.columns)
        for (spelling, _, _), seen in self.columns.items():
            seen.is_ambiguous = uses[spelling] > 1


@dataclass
class Survey:
    """What the samples hold, by the path of each list. The records are under ""."""

    renamed: Mapping[str, str]  # by `headers.key`
    header_line: int = 0
    given: Mapping[str, Column] = field(default_factory=dict)  # by `headers.key` of their names
    seeks_sums: bool = False
    tables: dict[str, SeenTable] = field(default_factory=lambda: {"": SeenTable()})
    delimiters: set[str] = field(default_factory=set)  # of text, as against workbooks
    has_several_sheets: bool = False
    first_reject: str = ""
    sums: list[Sums] = field(default_factory=list)
    words: dict[str, list[str]] = field(default_factory=dict)  # that are not ASCII, by encoding

    def add(self, file: InputFile, declared: RawTable) -> None:
        spec = replace(declared.spec, ignore=())
        declared = replace(declared, spec=spec)
        tables = reader.tables(file, declared, self.header_line)
        self.has_several_sheets |= len(tables) > 1
        for table in tables:
            self.delimiters |= {table.delimiter} - {""}
            self.sums.append(sums := Sums(table))
            for number, chunk in enumerate(table.scan()):
                if self.seeks_sums and len(chunk.records.line_numbers):
                    sums.add(chunk.records)
                for line, reason, _ in () if self.first_reject else chunk.rejects[:1]:
                    self.first_reject = f"On line {line} of {file.name}, {reason}."
                for path, frame in chunk.frames.items():
                    if table.headers:
                        frame = _named(frame, table) if declared.spec.header else frame
                        frame = frame if number else _without_units(frame)
                    seen = self.tables.setdefault(path, SeenTable())
                    start = partial(self._started, table, spec, path)
                    seen.add(table, frame, {} if path else self.renamed, start)
        if "encoding" in file.result.settings and (words := text.examples(file)):
            self.words.setdefault(file.result.settings["encoding"], words)

    def _started(self, table: FileTable, spec: SourceSpec, path: str, name: str) -> Values:
        keys = () if path else (headers.key(name), headers.key(column_name(name, ())))
        given = next((self.given[key] for key in keys if key in self.given), None)
        has_marks = bool(table.headers) or table.format == "xml"
        has_marks |= table.format.startswith("json") and spec.decimal_mark == "."
        return Values(has_marks, table.format == "workbook", spec.missing, given, spec.year_first)

    def values(self, table: RawTable, column: Column) -> Values:
        """What was seen of a declared column."""
        found = list(self.tables.get(table.spec.list_path, SeenTable()).columns.values())
        places = matching.matched([each.header for each in found], table).get(column.name)
        return found[places[0]].values if places else Values()

    def likely_renames(self) -> Iterator[tuple[str, str]]:
        """Pairs of headers of which every file has just one."""
        table = self.tables[""]
        sparse = [each for each in table.columns.values() if each.rows < table.rows]
        pairs = [
            (old.header, new.header)
            for old, new in combinations(sparse, 2)
            if old.rows + new.rows == table.rows and old.shapes.isdisjoint(new.shapes)
        ]
        paired = set[str]()
        for pair in sorted(pairs, key=lambda pair: -SequenceMatcher(None, *pair).ratio()):
            if paired.isdisjoint(pair):
                paired.update(pair)
                yield pair


def _named(frame: Frame, table: FileTable) -> Frame:
    """Without the columns that have neither a header nor a value."""
    columns = zip(frame.columns.items(), table.headers, strict=True)
    kept = {name: cells for (name, cells), own in columns if own or cells.null_count < len(cells)}
    return frame._replace(columns=kept)


def _without_units(frame: Frame) -> Frame:
    """A run will reject rows of units, so they must not make text of their columns."""
    first = pa.table(frame.columns)[: dialect.HEAD_ROWS].to_pylist()
    rows = [Row(at, [cell or "" for cell in row.values()], "") for at, row in enumerate(first)]
    units = pa.array([row.line_number for row in header.unit_rows(rows)], pa.int64())
    if not 0 < 2 * len(units) < len(rows):
        return frame
    return frame.filter(pc.invert(pc.is_in(pa.arange(0, len(frame.line_numbers)), units)))
