"""Open sample files, and see every value of every column in them."""

import glob
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from itertools import combinations, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa

from filemart.drafting.values import Values
from loaders.doubts import Doubt
from loaders.errors import BadFileError, UsageError
from loaders.formats import containers, headers, shape, structured
from loaders.formats.clutter import is_clutter
from loaders.formats.delimited import layout, not_rows
from loaders.formats.delimited.columns import columns
from loaders.formats.delimited.declared import Declared
from loaders.formats.delimited.footer import Footer
from loaders.formats.delimited.located import Located, locate_all
from loaders.formats.detect import format_of
from loaders.formats.table import AROUND
from loaders.records import InputFile, RawTable, ReadResult
from loaders.settings import Column, SourceSpec


@dataclass(frozen=True)
class Samples:
    paths: list[Path]
    encoding: str = ""

    @classmethod
    def at(cls, given: Sequence[Path]) -> "Samples":
        """Files, folders, and patterns that no shell has expanded."""
        found = []
        for path in given:
            pattern = f"{glob.escape(str(path))}/**" if path.is_dir() else str(path)
            files = sorted(filter(Path.is_file, map(Path, glob.glob(pattern, recursive=True))))
            # The folders that were named do not count, since they may well be hidden.
            named = len(list(takewhile(lambda step: not glob.has_magic(step), path.parts)))
            files = [f for f in files if not is_clutter(f.parts[named:] or [f.name])]
            files = [path] if path.is_file() else files
            if not files:
                raise UsageError(f"{path}: no such file.")
            found += files
        return cls(list(dict.fromkeys(found)))

    def __iter__(self) -> Iterator[InputFile]:
        """Out of their zips. Each is readable until the next is asked for."""
        for path in self.paths:
            folder = path.absolute().parent
            inside = folder.is_relative_to(Path.cwd())
            folders = folder.relative_to(Path.cwd()).parts if inside else (folder.name,)
            with TemporaryDirectory() as scratch:
                delivery = InputFile(path.name, path, folders)
                for member in containers.members(delivery, "", Path(scratch)):
                    if isinstance(member.problem, BadFileError):
                        raise UsageError(f"{path.name}: {member.problem}")
                    if not member.problem:
                        yield replace(member.file, encoding=self.encoding, result=ReadResult())


@contextmanager
def blamed_on(file: InputFile) -> Iterator[None]:
    try:
        yield
    except Doubt as doubt:
        raise UsageError(f"{file.name}: {doubt.in_options()} Nothing was written.") from doubt
    except (BadFileError, RecursionError, UnicodeError, pa.ArrowException) as error:
        raise UsageError(f"{file.name}: {error} Nothing was written.") from error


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

    def add(self, cells: dict[str, pa.Array], rows: int, kind: str | None) -> None:
        self.rows += rows
        alike = Counter[tuple[str, str]]()
        for header, values in cells.items():
            # JSON and XML leave out what is empty, and an empty member may stand for many.
            is_sparse = kind not in (None, "parquet")
            if is_sparse and values.null_count == rows:
                continue
            key = AROUND * header.startswith(AROUND) + headers.key(header)
            alike[name := (key, shape.unit_of(header))] += 1
            new = Seen(header, Values(has_marks=kind in (None, "xml")))
            seen = self.columns.setdefault((*name, alike[name]), new)
            seen.values.add(values)
            seen.shapes.add(0 if is_sparse else hash(tuple(cells)))
            seen.rows += rows - values.null_count * is_sparse
        for (key, *_), seen in self.columns.items():
            seen.is_ambiguous = sum(other == key for other, _, _ in self.columns) > 1


@dataclass
class Survey:
    """What the samples hold, by the path of each list. The records are under ""."""

    renamed: Mapping[str, str]  # by `headers.key`
    header_line: int = 0
    tables: dict[str, SeenTable] = field(default_factory=lambda: {"": SeenTable()})
    delimiters: set[str] = field(default_factory=set)  # of text, as against workbooks
    has_several_sheets: bool = False
    merged: list[str] = field(default_factory=list)  # headers over a number merged down rows
    totals: list[not_rows.Total] = field(default_factory=list)

    def add(
        self, file: InputFile, spec: SourceSpec, lists: set[str], known: RawTable | None
    ) -> None:
        if kind := format_of(file):
            inner = tuple(RawTable("", (), spec=SourceSpec(list_path=each)) for each in lists)
            [found] = structured.tables(file, kind, RawTable("", (), spec=spec, lists=inner))
            for chunk in found.scan():
                for path, part in chunk.parts.items():
                    self._add(path, part.columns, len(part.line_numbers), kind)
            return
        sheets = tables_in(file, spec, known, self.header_line)
        self.has_several_sheets |= len(sheets) > 1
        for located in sheets:
            self._add_table(located, spec)

    def values(self, table: RawTable, column: Column) -> Values:
        """What was seen of a declared column."""
        seen = self.tables.get(table.spec.list_path, SeenTable())
        found = list(seen.columns.values())
        places = shape.matched([each.header for each in found], table).get(column.name)
        return found[places[0]].values if places else Values()

    def likely_renames(self) -> Iterator[tuple[str, str]]:
        """Pairs of headers of which every file has just one."""
        table = self.tables[""]
        partial = [each for each in table.columns.values() if each.rows < table.rows]
        pairs = [
            (old.header, new.header)
            for old, new in combinations(partial, 2)
            if old.rows + new.rows == table.rows and old.shapes.isdisjoint(new.shapes)
        ]
        paired = set[str]()
        for pair in sorted(pairs, key=lambda pair: -SequenceMatcher(None, *pair).ratio()):
            if paired.isdisjoint(pair):
                paired.update(pair)
                yield pair

    def _add(self, path: str, cells: dict[str, pa.Array], rows: int, kind: str | None) -> None:
        if not path:
            cells = {self.renamed.get(headers.key(name), name): cells[name] for name in cells}
        self.tables.setdefault(path, SeenTable()).add(cells, rows, kind)

    def _add_table(self, located: Located, spec: SourceSpec) -> None:
        found = located.layout
        if not located.sheet:
            self.delimiters.add(found.dialect.delimiter)
        given = found.headers if found.has_header else [""] * len(found.headers)
        names = shape.distinct(given)
        self.merged += [names[at] for at in located.merged if at < len(names)]
        # Left as they are, they will be rejected, and make no text of their columns.
        units = {row.line_number for row in not_rows.labels(found.sample)}
        units = units if 2 * len(units) < len(found.sample) else set()
        for block in Footer(located, spec.footer).blocks():
            split = columns(block, found.dialect, range(len(names)))
            totals = {} if spec.totals == "keep" else not_rows.totals(split)
            self.totals += totals.values()
            headings = not_rows.headings(split, found.headers)
            split = not_rows.without(split, headings | units | totals.keys())
            rows, cells = len(split.line_numbers), split.texts
            is_column = (
                at
                for at in cells
                if given[at] or cells[at].null_count < rows or not found.has_header
            )
            self._add("", {names[at]: cells[at] for at in is_column}, rows, None)


def tables_in(
    file: InputFile, spec: SourceSpec, known: RawTable | None = None, header_line: int = 0
) -> list[Located]:
    def find(head: layout.Head) -> layout.Layout:
        if known and spec.header:
            return Declared(known, False, 0).layout_in(head)
        for at, row in enumerate(head.rows):
            if row.line_number == header_line:
                head = layout.joined(head, at, spec.header_rows)
                return layout.with_header(head, head.rows[at], 0)
        return layout.undeclared(head, spec.header)

    return locate_all(file, find, spec=spec)[0]
