"""Tables that filemart makes on SQL Server: their types, their mark, and how rows get in."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from filemart.build.engines.sqlserver.connection import Server
from filemart.database import identifier, literal
from loaders.errors import FilemartError

# Compares code points, so that 'a' and 'A' are two ids. The adapter's macros agree.
COLLATION = "Latin1_General_100_BIN2"
DRAFT = "__filemart_new"
INCOMING_SCHEMA = "filemart_incoming"
KEY_BYTES = 900  # the most that one row's clustered key may have
MARK = "filemart"  # an extended property: a table that someone drops and makes anew has lost it

_PROPERTIES = "sys.extended_properties where class = 1 and minor_id = 0 and name = ?"
_PLAIN_TYPES = {
    pa.bool_(): "bit",
    pa.int16(): "smallint",
    pa.int32(): "int",
    pa.int64(): "bigint",
    pa.float32(): "real",
    pa.float64(): "float",
    pa.date32(): "date",
    pa.time64("us"): "time(6)",
    pa.timestamp("us"): "datetime2(6)",
    pa.binary(): "varbinary(max)",
}
_NEAREST_TYPES = {
    pa.int8(): pa.int16(),
    pa.uint8(): pa.int16(),
    pa.uint16(): pa.int32(),
    pa.uint32(): pa.int64(),
    pa.uint64(): pa.decimal128(20, 0),
    pa.large_string(): pa.string(),
    pa.large_binary(): pa.binary(),
}


def storable(columns: pa.Schema) -> pa.Schema:
    """The nearest types that bulk copy takes. A zoned time becomes UTC."""

    def nearest(kind: pa.DataType) -> pa.DataType:
        if pa.types.is_dictionary(kind):
            return nearest(kind.value_type)
        return pa.timestamp("us") if pa.types.is_timestamp(kind) else _NEAREST_TYPES.get(kind, kind)

    return pa.schema((column.name, nearest(column.type)) for column in columns)


@dataclass(frozen=True)
class Table:
    schema: str
    name: str
    columns: pa.Schema
    lengths: Mapping[str, int] = field(default_factory=dict)  # other text has no limit
    primary_key: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{identifier(self.schema)}.{identifier(self.name)}"

    @property
    def column_list(self) -> str:
        return ", ".join(map(identifier, self.columns.names))

    @property
    def definition(self) -> str:
        lines = [
            f"{identifier(column.name)} {self._sql_type(column)} "
            + ("not null" if column.name in self.primary_key else "null")
            for column in self.columns
        ]
        if self.primary_key:
            lines.append(f"primary key clustered ({', '.join(map(identifier, self.primary_key))})")
        return f"({', '.join(lines)})"

    def checked(self, rows: pa.RecordBatch) -> pa.RecordBatch:
        """Refuse what the table cannot hold. Bulk copy would too, but without saying where."""
        rows = rows.cast(self.columns, safe=False)
        for name, values in zip(rows.column_names, rows.columns, strict=True):
            if name in self.lengths and (text := _overlong(values, self.lengths[name])):
                raise FilemartError(
                    f"{self.name}.{name} holds {self.lengths[name]} characters on SQL Server, and "
                    f"{text[:60]!r} has {_length(text)}. Withdraw the file that it came from, or "
                    "shorten it in the model."
                )
            if pa.types.is_floating(values.type) and pc.all(pc.is_finite(values)).as_py() is False:
                raise FilemartError(
                    f"{self.name}.{name} has a NaN or an infinity, which SQL Server cannot store. "
                    "Make it null in the model."
                )
        self._check_key(rows)
        return rows

    def _check_key(self, rows: pa.RecordBatch) -> None:
        key = rows.select(self.primary_key)
        texts = [column.name for column in key.schema if column.type == pa.string()]
        if not texts:
            return
        others = sum(
            column.type.bit_width // 8 for column in key.schema if column.name not in texts
        )
        room = (KEY_BYTES - others) // 2
        joined = pc.binary_join_element_wise(*key.select(texts).columns, "")
        if text := _overlong(joined, room):
            raise FilemartError(
                f"The key of {self.name} holds {room} characters on SQL Server, and its "
                f"{' and '.join(texts)} have {_length(text)} in {text[:60]!r}. Withdraw the file "
                "that they came from, or shorten them in the model."
            )

    def _sql_type(self, column: pa.Field) -> str:
        if column.type == pa.string():
            length = self.lengths.get(column.name, 0)
            return f"nvarchar({length if 0 < length <= 4000 else 'max'}) collate {COLLATION}"
        if pa.types.is_decimal(column.type):
            return f"decimal({column.type.precision}, {column.type.scale})"
        if column.type not in _PLAIN_TYPES:
            raise FilemartError(
                f"{self.name}.{column.name} is a {column.type}, which SQL Server has no type for. "
                "Cast it in the model."
            )
        return _PLAIN_TYPES[column.type]


def object_id(server: Server, table: Table | str) -> int | None:
    [(found,)] = server.execute("select object_id(?)", str(table))
    return int(found) if found else None


def exists(server: Server, table: Table) -> bool:
    """Whether filemart's table is there. Anything else of that name is an error."""
    is_there = object_id(server, table) is not None
    if is_there and property_of(server, table, MARK) is None:
        raise FilemartError(
            f"{server}: {table.schema}.{table.name} was not made by filemart, so nothing was "
            "replaced. Rename or drop it, or choose another schema or database."
        )
    return is_there


def create(server: Server, table: Table) -> None:
    """Commits at once: a table that is not yet committed blocks everyone's list of tables."""
    create_schema(server, table.schema)
    with server.transaction():  # so that a crash leaves no table without its mark
        server.execute(f"create table {table} {table.definition}")
        add_property(server, table, MARK, "Made by filemart, which may replace it.")


def add_property(server: Server, table: Table, name: str, value: str) -> None:
    server.execute(
        f"exec sp_addextendedproperty {text_literal(name)}, {text_literal(value)}, "
        f"'SCHEMA', {text_literal(table.schema)}, 'TABLE', {text_literal(table.name)}"
    )


def property_of(server: Server, table: Table, name: str) -> str | None:
    found = server.execute(
        f"select cast(value as nvarchar(400)) from {_PROPERTIES} and major_id = object_id(?)",
        name,
        str(table),
    )
    return found[0][0] if found else None


def with_property(server: Server, schema: str, name: str) -> list[tuple[Any, ...]]:
    """The id and name of each table of the schema that has it, and its value there."""
    return server.execute(
        f"select major_id, object_name(major_id), cast(value as nvarchar(400)) from {_PROPERTIES} "
        "and major_id in (select object_id from sys.tables where schema_id = schema_id(?))",
        name,
        schema,
    )


def new_draft(server: Server, table: Table) -> Table:
    """An empty table beside this one, to be filled and then put in its place."""
    draft = replace(table, name=table.name + DRAFT)
    if exists(server, draft):
        server.execute(f"drop table {draft}")
    create(server, draft)
    return draft


def put_in_place(server: Server, draft: Table, table: Table) -> None:
    """Call this in a transaction."""
    if exists(server, table):
        server.execute(f"drop table {table}")
    server.execute(
        f"exec sp_rename {text_literal(str(draft))}, {text_literal(table.name)}, 'OBJECT'"
    )


def create_schema(server: Server, name: str) -> None:
    if server.execute("select schema_id(?)", name) == [(None,)]:
        server.execute(f"create schema {identifier(name)}")


def new_heap(server: Server, table: Table) -> Table:
    """An empty table that nobody reads, for rows that are to be added to this one.

    Bulk copy cannot join a transaction, but the insert that takes the rows from there can.
    """
    heap = replace(table, schema=INCOMING_SCHEMA, primary_key=())
    create_schema(server, INCOMING_SCHEMA)
    server.execute(f"drop table if exists {heap}")
    server.execute(f"create table {heap} {heap.definition}")
    return heap


def fill(server: Server, copy: Table, table: Table, batches: Iterable[pa.RecordBatch]) -> None:
    """Bulk-copy rows that are meant for a table into its draft or its heap."""
    server.bulk_copy(str(copy), (table.checked(batch) for batch in batches if batch.num_rows))


def insert(server: Server, table: Table, source: Table | str) -> None:
    columns = table.column_list
    server.execute(f"insert into {table} with (tablock) ({columns}) select {columns} from {source}")


def text_literal(text: str) -> str:
    return f"N{literal(text)}"


def _overlong(values: pa.Array, limit: int) -> str | None:
    suspects = values.filter(pc.greater(pc.binary_length(values), limit)).unique().to_pylist()
    return next((text for text in suspects if _length(text) > limit), None)


def _length(text: str) -> int:
    """As nvarchar counts: an emoji is two."""
    return len(text.encode("utf-16-le")) // 2
