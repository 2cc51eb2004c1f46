"""The lake's rows for engines that, unlike DuckDB, need each column in its declared type."""

import pyarrow as pa

from filemart.database import identifier
from filemart.lake.parts import conform
from loaders.errors import FilemartError
from loaders.records import RawTable
from loaders.sql import sealed_database


def as_declared(rows: pa.Table, table: RawTable) -> pa.Table:
    try:
        return conform(rows, table.schema)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError) as error:
        if table.is_read_again:
            return conform(_without_misfits(rows, table), table.schema)
        raise FilemartError(
            f"raw.{table.name} has rows from before a column's data_type was changed, and they do "
            f"not fit the new one: {error}. Declare the old type again, and cast in staging."
        ) from error


def _without_misfits(rows: pa.Table, table: RawTable) -> pa.Table:
    """Live files were read again as the new type, so a value that does not fit is in no mart."""
    casts = ", ".join(
        f"try_cast({identifier(column.name)} as {column.data_type}) as {identifier(column.name)}"
        for column in table.columns
        if column.name in rows.column_names
    )
    with sealed_database() as db:
        return db.from_arrow(rows).select(f"* replace ({casts})").to_arrow_table()
