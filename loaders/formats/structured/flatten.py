"""Nested records as flat tables: one of the records, and one of the items of each of their lists.

A nested member is the column `a.b`. Both Arrow arrays and lists of Python values are taken apart a
column at a time.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from itertools import chain, islice
from types import EllipsisType, NoneType
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from loaders.errors import BadFileError
from loaders.formats import headers, matching
from loaders.formats.structured import parquet
from loaders.formats.structured.values import (
    Number,
    Numbered,
    Prefixed,
    SizedDecimal,
    as_json,
    as_text,
    dotted,
)
from loaders.formats.table import AROUND, Chunk, Frame
from loaders.records import InputFile, RawTable, Reject

RECORDS_IN_A_CHUNK = 20_000
MAX_COLUMNS = 2000
MAX_DEPTH = 256

Steps = tuple[str, ...]  # the names that lead to a member

_SURROGATE = re.compile("[\ud800-\udfff]")
_TYPES = {float: pa.float64(), int: pa.int64(), date: pa.date32(), datetime: pa.timestamp("us")}


@dataclass
class Declared:
    """What a table's declaration says of the members of its records."""

    table: RawTable

    @cached_property
    def _tables(self) -> dict[str, RawTable]:
        lists = {headers.key(each.spec.list_path): each for each in self.table.lists}
        return {**lists, "": self.table}

    def is_list(self, path: Steps) -> bool:
        """XML cannot show that a lone item is a list."""
        key = headers.key("".join(path))
        return bool(key) and key in self._tables and AROUND not in path

    def has_column(self, path: Steps, name: str) -> bool:
        """By this very name. The column x_id needs no alias to be the attribute x:id."""
        table = self._tables.get(headers.key("".join(path)))
        return any(
            name in each.aliases or (":" in name and headers.key(name) == headers.key(each.name))
            for each in (table.columns if table else ())
        )

    def type_of(self, path: Steps, steps: Steps) -> pa.DataType | None:
        """None while the table is being drafted. For a member that is not read, any will do."""
        if table := self._tables.get(headers.key("".join(path))):
            for column in matching.matched([_short_name(steps)], table):
                return table.schema.field(column).type
        return pa.float64() if self.table.columns else None


def of_parquet(file: InputFile, declared: Declared) -> Iterator[Chunk]:
    first = 1
    for batch in parquet.batches(file, RECORDS_IN_A_CHUNK):
        yield of_batch(batch, first, _row_of(batch), declared)
        first += batch.num_rows


def of_batch(
    batch: pa.RecordBatch, first_line: int, text_of: Callable[[int], str], declared: Declared
) -> Chunk:
    tables = _Tables(declared, pa.arange(first_line, first_line + batch.num_rows))
    for name, values in zip(batch.column_names, batch.columns, strict=True):
        tables.add_array((), (name,), values)
    return Chunk(tables.named(), text_of)


def of_records(records: Iterable[Numbered | Reject], declared: Declared) -> Iterator[Chunk]:
    remaining = iter(records)
    while some := list(islice(remaining, RECORDS_IN_A_CHUNK)):
        try:
            yield _chunk(some, declared)
        except UnicodeEncodeError:
            yield _chunk(list(map(_if_whole_characters, some)), declared)


def _row_of(batch: pa.RecordBatch) -> Callable[[int], str]:
    return lambda index: as_json(batch.slice(index, 1).to_pylist()[0])


def _chunk(records: list[Numbered | Reject], declared: Declared) -> Chunk:
    numbers, kept, rejects = [], [], []
    for record in records:
        if isinstance(record, Reject):
            rejects.append(record)
        elif isinstance(record[1], dict):
            numbers.append(record[0])
            kept.append(record[1])
        else:
            rejects.append(_rejected(record, "a bare value, not a record"))
    tables = _Tables(declared, pa.array(numbers, pa.int64()))
    if kept:
        tables.add_values((), (), kept)
    return Chunk(tables.named(), lambda index: as_json(kept[index]), rejects)


def _if_whole_characters(record: Numbered | Reject) -> Numbered | Reject:
    """JSON can spell half of a character, as when a sender cuts a text short. UTF-8 cannot."""
    if not isinstance(record, Reject) and (half := _SURROGATE.search(as_json(record[1]))):
        return _rejected(record, f"it has half of a character, {half[0]!a}")
    return record


def _rejected(record: Numbered, reason: str) -> Reject:
    return Reject(record[0], reason, as_json(record[1]).encode(errors="backslashreplace").decode())


class _Tables:
    """The tables of one chunk, by the path of each list. Their columns are named last."""

    def __init__(self, declared: Declared, line_numbers: pa.Array) -> None:
        self._declared = declared
        self._frames = {Steps(): Frame({}, line_numbers, pa.nulls(len(line_numbers), pa.int32()))}
        self._columns: dict[Steps, list[tuple[Steps, pa.Array]]] = {(): []}

    def add_array(self, path: Steps, steps: Steps, values: pa.Array) -> None:
        kind = values.type
        if pa.types.is_struct(kind):
            for member, member_values in zip(kind, values.flatten(), strict=True):
                self.add_array(path, (*steps, member.name), member_values)
        elif pa.types.is_map(kind):
            self.add_array(path, steps, values.cast(pa.list_(kind.field(0))))
        elif not (pa.types.is_nested(kind) and steps):
            self._columns[path].append((steps, _storable(values)))
        elif len(items := values.flatten()):
            self._add_list(path, steps, pc.list_parent_indices(values))
            self.add_array(path + steps, (), items)

    def add_values(self, path: Steps, steps: Steps, values: list[Any]) -> None:
        """`...` stands where a row lacks the member. The key () is an XML element's own text."""
        if len(path) + len(steps) > MAX_DEPTH:
            raise BadFileError(f"its values nest over {MAX_DEPTH} deep. Flatten them.")
        if steps and self._declared.is_list(path + steps):
            values = [v if v is None or v is ... or type(v) is list else [v] for v in values]
        kinds = set(map(type, values))
        if list in kinds and steps:
            lists = [(at, value) for at, value in enumerate(values) if type(value) is list]
            if items := [item for _, value in lists for item in value]:
                self._add_list(path, steps, pa.array([at for at, value in lists for _ in value]))
                self.add_values(path + steps, (), items)
            values = [... if type(value) is list else value for value in values]
        if dict in kinds:
            objects = [value if type(value) is dict else {} for value in values]
            keys = dict.fromkeys(chain.from_iterable(objects), True)
            if keys.pop((), False) or kinds != {dict}:
                own = [v.get((), ...) if type(v) is dict else v for v in values]
                self._add_column(path, steps, own)
            for key in keys:
                inner = steps + key if isinstance(key, tuple) else (*steps, key)
                self.add_values(path, inner, [each.get(key, ...) for each in objects])
        else:
            self._add_column(path, steps, values)

    def named(self) -> dict[str, Frame]:
        """A column has its short name, unless another has it too or its exact one is declared."""
        for path, columns in self._columns.items():
            uses = Counter(_short_name(steps) for steps, _ in columns)
            names = []
            for steps, _ in columns:
                short, exact = _short_name(steps), _exact_name(steps)
                is_exact = exact != short and (
                    uses[short] > 1 or self._declared.has_column(path, exact)
                )
                names.append(exact if is_exact else short)
            arrays = (values for _, values in columns)
            self._frames[path].columns.update(zip(matching.distinct(names), arrays, strict=True))
        return {dotted(path): frame for path, frame in self._frames.items()}

    def _add_column(self, path: Steps, steps: Steps, values: list[Any]) -> None:
        if len(self._columns[path]) == MAX_COLUMNS:
            raise BadFileError(
                f"its records have over {MAX_COLUMNS:,} different members. If their names are "
                "data, such as ids or dates, write them as a list of records."
            )
        if (kinds := set(map(type, values))) != {EllipsisType}:
            dotted(steps).encode()  # a name may hold half of a character too
            if EllipsisType in kinds:
                values = [None if value is ... else value for value in values]
            self._columns[path].append((steps, _array(values, kinds - {EllipsisType, NoneType})))

    def _add_list(self, path: Steps, steps: Steps, parents: pa.Array) -> None:
        name, outer = dotted(path + steps), self._frames[path]
        if name.encode() in (dotted(each).encode() for each in self._frames):
            raise BadFileError(f"its records have two lists called {name}. Rename one.")
        lines, positions = outer.line_numbers.take(parents), outer.positions.take(parents)
        self._frames[path + steps], self._columns[path + steps] = Frame({}, lines, positions), []


def _short_name(steps: Steps) -> str:
    local = (step.partition(":")[2] if isinstance(step, Prefixed) else step for step in steps)
    return dotted(tuple(local)) or "value"


def _exact_name(steps: Steps) -> str:
    """One that tells the key "a.b" from b within a, and the attribute x:id from y:id."""
    quoted = (f'"{s}"' if not s or ("." in s and s != AROUND) else s for s in steps)
    return dotted(tuple(quoted)) or "#text"


def _array(values: list[Any], kinds: set[type]) -> pa.Array:
    """In the values' own type if they have one, as Avro's do, and otherwise as text."""
    if kinds <= {str, Number}:
        return pa.array(values, pa.string())
    kind = _TYPES.get(*kinds) if len(kinds) == 1 else None
    with suppress(pa.ArrowInvalid, ValueError):
        if kinds == {SizedDecimal}:
            first = next(value for value in values if value is not None)
            kind = pa.decimal128(first.precision, -first.as_tuple().exponent)
        if kinds == {datetime} and next(filter(None, values)).tzinfo:
            kind = pa.timestamp("us", "UTC")
        if kind or kinds == {bool}:
            return pa.array(values, kind)
    return pa.array(list(map(as_text, values)), pa.string())


def _storable(values: pa.Array) -> pa.Array:
    """In its own type where a raw column can hold that, and otherwise as text."""
    kind = values.type
    if pa.types.is_dictionary(kind):
        return _storable(values.dictionary_decode())
    values = parquet.as_meant(values)
    if pa.types.is_timestamp(kind):
        return values.cast(pa.timestamp("us", kind.tz and "UTC"))
    if pa.types.is_decimal(kind) and 0 <= kind.scale <= kind.precision <= 38:
        return values.cast(pa.decimal128(kind.precision, kind.scale))
    if pa.types.is_integer(kind) or values.type in (pa.float64(), pa.date32(), pa.bool_()):
        return values
    if not (isinstance(kind, pa.BaseExtensionType) or pa.types.is_duration(kind)):
        with suppress(pa.ArrowInvalid, pa.ArrowNotImplementedError):
            return values.cast(pa.string())
    return pa.array(list(map(as_text, values.to_pylist())), pa.string())
