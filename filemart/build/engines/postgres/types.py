"""PostgreSQL's type for each column, and rows from the CSV that COPY writes."""

from collections.abc import Sequence
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from filemart.build.engines.server.connection import Connection
from filemart.build.engines.server.tables import ServerTable
from filemart.database import identifier
from loaders.errors import FilemartError
from loaders.formats.text import may_have

NAME_BYTES = 63
COLLATION = "filemart_sql.exact"  # functions.sql makes it
_DIGITS = 38  # the most that a decimal has on the other engines

# Each type by its id in the catalog, with its name as format_type() spells it.
_PLAIN_TYPES = {
    16: (pa.bool_(), "boolean"),
    17: (pa.binary(), "bytea"),
    20: (pa.int64(), "bigint"),
    21: (pa.int16(), "smallint"),
    23: (pa.int32(), "integer"),
    25: (pa.string(), "text"),
    700: (pa.float32(), "real"),
    701: (pa.float64(), "double precision"),
    1082: (pa.date32(), "date"),
    1083: (pa.time64("us"), "time without time zone"),
    1114: (pa.timestamp("us"), "timestamp without time zone"),
}
_NAMES = dict(_PLAIN_TYPES.values())
_NUMERIC, _ZONED_TIME = 1700, 1184
_BLOCK_BYTES = 16 << 20  # a row must fit in one


def cut(name: str) -> str:
    """As the server keeps a name."""
    return name.encode()[:NAME_BYTES].decode(errors="ignore")


def column_types(table: ServerTable) -> dict[str, str]:
    """By the names that the columns have on the server."""
    if cut(table.name) != table.name:
        raise FilemartError(
            f"PostgreSQL's names have at most {NAME_BYTES} bytes, and {table.name} has more. "
            "Rename it."
        )
    found = dict[str, str]()
    for column in table.columns:
        if cut(column.name) in found:
            raise FilemartError(
                f"{table.name} has two columns that start with {cut(column.name)}, and PostgreSQL "
                f"keeps only those {NAME_BYTES} bytes of a name. Rename {column.name}."
            )
        found[cut(column.name)] = _sql_type(table, column)
    return found


def _sql_type(table: ServerTable, column: pa.Field) -> str:
    if column.type == pa.string() and column.name in table.lengths:
        return f"character varying({table.lengths[column.name]})"
    if pa.types.is_decimal(column.type):
        precision, scale = column.type.precision, column.type.scale
        return "numeric" if precision == _DIGITS else f"numeric({precision},{scale})"
    if column.type not in _NAMES:
        raise FilemartError(
            f"{table.name}.{column.name} is a {column.type}, which filemart cannot copy to "
            "PostgreSQL. Cast it in the model."
        )
    return _NAMES[column.type]


def check_lengths(table: ServerTable, rows: pa.RecordBatch) -> None:
    for name in table.lengths.keys() & rows.column_names:
        values, limit = rows[name], table.lengths[name]
        if values.type != pa.string():
            continue
        for text in values.filter(pc.greater(pc.utf8_length(values), limit))[:1].to_pylist():
            raise FilemartError(
                f"{table.name}.{name} holds {limit} characters on PostgreSQL, and {text[:60]!r} "
                f"has {len(text)}. Withdraw the file that it came from, or shorten it in the model."
            )


def has_nul(values: pa.Array) -> bool:
    if values.type != pa.string() or not may_have(values, b"\0"):
        return False
    return bool(pc.any(pc.match_substring(values, "\0")).as_py())


def schema_of(server: Connection, query: str, described: Sequence[Any]) -> pa.Schema:
    """Arrow's types for a query's columns. One that it has none for, such as json, is text."""

    def arrow_type(column: Any) -> pa.DataType:
        if column.type_code == _ZONED_TIME:
            return pa.timestamp("us")
        if column.type_code != _NUMERIC:
            return _PLAIN_TYPES.get(column.type_code, [pa.string()])[0]
        if 0 <= (column.scale or 0) <= (column.precision or _DIGITS + 1) <= _DIGITS:
            return pa.decimal128(column.precision, column.scale)
        # A sum or a quotient declares no scale, so only its values can tell.
        name = identifier(column.name)
        [(scale, whole_digits)] = server.execute(
            f"select max(scale({name})), length(cast(trunc(max(abs({name}))) as text)) "
            f"from ({query}) as rows"
        )
        return pa.decimal128(_DIGITS, max(0, min(scale or 0, _DIGITS - (whole_digits or 0))))

    return pa.schema((column.name, arrow_type(column)) for column in described)


def as_read(query: str, columns: pa.Schema) -> str:
    """The query, with each column cast to the type that `schema_of` gave it."""

    def cast(column: pa.Field) -> str:
        kind = _NAMES.get(column.type) or f"numeric({column.type.precision}, {column.type.scale})"
        return f"cast({identifier(column.name)} as {kind}) as {identifier(column.name)}"

    return f"select {', '.join(map(cast, columns))} from ({query}) as rows"


def from_csv(file: IO[bytes], columns: pa.Schema) -> pa.RecordBatchReader:
    rows = csv.open_csv(
        file,
        csv.ReadOptions(block_size=_BLOCK_BYTES, use_threads=False),
        csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=False),
        csv.ConvertOptions(
            column_types=columns,
            null_values=[""],
            strings_can_be_null=True,
            quoted_strings_can_be_null=False,
            true_values=["t"],
            false_values=["f"],
        ),
    )
    return pa.RecordBatchReader.from_batches(columns, map(_with_bytes, rows))


def _with_bytes(rows: pa.RecordBatch) -> pa.RecordBatch:
    for index, values in enumerate(rows.columns):
        if values.type == pa.binary():
            cells = [each and bytes.fromhex(each[2:].decode()) for each in values.to_pylist()]
            rows = rows.set_column(index, rows.schema.field(index), pa.array(cells, pa.binary()))
    return rows
