"""The tables that filemart makes on a server, in Arrow's types."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import pyarrow as pa

from filemart.database import identifier

DRAFT = "__filemart_new"  # ends the name of a table that is to take another's place

Batches = Iterable[pa.RecordBatch]

_NEAREST_TYPES = {
    pa.int8(): pa.int16(),
    pa.uint8(): pa.int16(),
    pa.uint16(): pa.int32(),
    pa.uint32(): pa.int64(),
    pa.uint64(): pa.decimal128(20, 0),
    pa.large_string(): pa.string(),
    pa.large_binary(): pa.binary(),
}


@dataclass(frozen=True)
class ServerTable:
    schema: str
    name: str
    columns: pa.Schema = field(default_factory=lambda: pa.schema([]))
    lengths: Mapping[str, int] = field(default_factory=dict)  # other text has no limit
    primary_key: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{identifier(self.schema)}.{identifier(self.name)}"

    @property
    def column_list(self) -> str:
        return ", ".join(map(identifier, self.columns.names))


class MartChange(NamedTuple):
    """A mart's next rows."""

    table: ServerTable
    version: str
    rows: str | Callable[[], Batches]  # a query on the server, or rows to copy in
    changed: str | None = None  # if only some rows differ, a filter that finds them


def storable(columns: pa.Schema) -> pa.Schema:
    """The nearest types that bulk copy takes. A zoned time becomes UTC."""

    def nearest(kind: pa.DataType) -> pa.DataType:
        if pa.types.is_dictionary(kind):
            return nearest(kind.value_type)
        return pa.timestamp("us") if pa.types.is_timestamp(kind) else _NEAREST_TYPES.get(kind, kind)

    return pa.schema((column.name, nearest(column.type)) for column in columns)
