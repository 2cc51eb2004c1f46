"""SQL Server's type for each column, and what those types cannot hold."""

from collections.abc import Mapping

import pyarrow as pa
import pyarrow.compute as pc

from filemart.build.engines.server.tables import ServerTable
from filemart.database import identifier
from loaders.errors import FilemartError

# Compares code points, so that 'a' and 'A' are two ids. The adapter's macros agree.
COLLATION = "Latin1_General_100_BIN2"
KEY_BYTES = 900  # the most that one row's clustered key may have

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


def definition(table: ServerTable) -> str:
    lines = [
        f"{identifier(column.name)} {_sql_type(table, column)} "
        + ("not null" if column.name in table.primary_key else "null")
        for column in table.columns
    ]
    if table.primary_key:
        lines.append(f"primary key clustered ({', '.join(map(identifier, table.primary_key))})")
    return f"({', '.join(lines)})"


def checked(table: ServerTable, rows: pa.RecordBatch) -> pa.RecordBatch:
    rows, lengths = rows.cast(table.columns, safe=False), _lengths(table)
    for name, values in zip(rows.column_names, rows.columns, strict=True):
        if name in lengths and (text := _overlong(values, lengths[name])):
            raise FilemartError(
                f"{table.name}.{name} holds {lengths[name]} characters on SQL Server, and "
                f"{text[:60]!r} has {_length(text)}. Withdraw the file that it came from, or "
                "shorten it in the model."
            )
        if pa.types.is_floating(values.type) and pc.all(pc.is_finite(values)).as_py() is False:
            raise FilemartError(
                f"{table.name}.{name} has a NaN or an infinity, which SQL Server cannot store. "
                "Make it null in the model."
            )
    _check_key(table, rows)
    return rows


def _check_key(table: ServerTable, rows: pa.RecordBatch) -> None:
    key = rows.select(table.primary_key)
    texts = [column.name for column in key.schema if column.type == pa.string()]
    if not texts:
        return
    others = sum(column.type.bit_width // 8 for column in key.schema if column.name not in texts)
    room = (KEY_BYTES - others) // 2
    joined = pc.binary_join_element_wise(*key.select(texts).columns, "")
    if text := _overlong(joined, room):
        raise FilemartError(
            f"The key of {table.name} holds {room} characters on SQL Server, and its "
            f"{' and '.join(texts)} have {_length(text)} in {text[:60]!r}. Withdraw the file "
            "that they came from, or shorten them in the model."
        )


def _lengths(table: ServerTable) -> Mapping[str, int]:
    """A key cannot have unlimited text. Several such columns share the limit row by row."""
    texts = [name for name in table.primary_key if table.columns.field(name).type == pa.string()]
    return {**dict.fromkeys(texts, KEY_BYTES // 2), **table.lengths}


def _sql_type(table: ServerTable, column: pa.Field) -> str:
    if column.type == pa.string():
        length = _lengths(table).get(column.name, 0)
        return f"nvarchar({length if 0 < length <= 4000 else 'max'}) collate {COLLATION}"
    if pa.types.is_decimal(column.type):
        return f"decimal({column.type.precision}, {column.type.scale})"
    if column.type not in _PLAIN_TYPES:
        raise FilemartError(
            f"{table.name}.{column.name} is a {column.type}, which SQL Server has no type for. "
            "Cast it in the model."
        )
    return _PLAIN_TYPES[column.type]


def _overlong(values: pa.Array, limit: int) -> str | None:
    suspects = values.filter(pc.greater(pc.binary_length(values), limit)).unique().to_pylist()
    return next((text for text in suspects if _length(text) > limit), None)


def _length(text: str) -> int:
    """As nvarchar counts: an emoji is two."""
    return len(text.encode("utf-16-le")) // 2
