"""Evaluate SQL from a sources file on rows that are being read. DuckDB does it for every engine."""

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

import pyarrow as pa

from loaders.errors import BadFileError
from loaders.records import RawTable

if TYPE_CHECKING:
    import duckdb


def evaluate(sql: str, data_type: str, rows: pa.Table, table: RawTable) -> pa.ChunkedArray:
    """An expression's value for each row. A declared column that the file lacks is null."""
    import duckdb

    for column in table.columns:
        if column.name not in rows.column_names:
            rows = rows.append_column(column.name, pa.nulls(rows.num_rows, column.arrow_type))
    try:
        # A filter may hold no aggregate or window, whose value would depend on the batch.
        _database().from_arrow(rows).filter(f"({sql}\n) is null")
        values = _database().from_arrow(rows).project(f"cast(({sql}\n) as {data_type})")
        return values.to_arrow_table().column(0)
    except duckdb.Error as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise BadFileError(f"the source's SQL `{sql}` fails on it: {cause}.") from error


def column_list(names: Iterable[str]) -> str:
    """Names in a sources file hold no quotes. With no names it is a constant."""
    return ", ".join(f'"{name}"' for name in names) or "0"


def sealed_database() -> "duckdb.DuckDBPyConnection":
    """An empty one in memory, which can read no file and fetch no extension."""
    import duckdb

    db = duckdb.connect(config={"autoinstall_known_extensions": False, "threads": 1})
    return db.execute("set enable_external_access = false")


_database = cache(sealed_database)
