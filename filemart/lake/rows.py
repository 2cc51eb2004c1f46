"""The rows of the lake's parts, for DuckDB."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import duckdb

from filemart.database import identifier, literal, scratch_database, with_advice
from filemart.lake.entries import Part
from filemart.lake.parts import checksum
from filemart.lake.storage import Storage
from filemart.workspace import Workspace
from loaders.errors import FilemartError
from loaders.records import RawTable

_PLACES = {"filemart_part": "varchar", "filemart_row": "bigint"}


def _types(table: RawTable) -> dict[str, str]:
    own = {column.name: column.data_type for column in table.stored_columns}
    return {"read_id": "varchar", "line_number": "bigint", **own}


def no_rows(table: RawTable) -> str:
    return _no_rows(_types(table))


def _no_rows(types: dict[str, str]) -> str:
    nulls = (f"cast(null as {kind}) as {identifier(name)}" for name, kind in types.items())
    return f"select {', '.join(nulls)} where false"


def select_rows(
    table: RawTable, storage: Storage, parts: Iterable[Part], with_places: bool = False
) -> str:
    """A source exists, typed and empty, before it has data; so does a column declared later.

    With places, each row also has its part's URL in filemart_part, and its number in filemart_row.
    """
    types = _types(table) | (_PLACES if with_places else {})
    empty = _no_rows(types)
    urls = [storage.url(part.key) for part in parts if part.table == table.name]
    if not urls:
        return empty
    files = ", ".join(map(literal, urls))
    stored = f"read_parquet([{files}], union_by_name = true, hive_partitioning = false)"
    if with_places:
        stored = stored.removesuffix(")") + ", filename = 'filemart_part', file_row_number = true)"
        stored = f"(select *, file_row_number as filemart_row from {stored})"
    columns = list(map(identifier, types))
    if table.is_read_again:  # only rows that no longer count have an old type
        columns = [
            f"try_cast({c} as {t}) as {c}" for c, t in zip(columns, types.values(), strict=True)
        ]
    return f"select {', '.join(columns)} from ({empty} union all by name from {stored})"


def reach(db: duckdb.DuckDBPyConnection, storage: Storage) -> None:
    """Let the database read this storage's URLs."""
    if (filesystem := storage.filesystem()) and not db.filesystem_is_registered("az"):
        db.register_filesystem(filesystem)


@contextmanager
def open_rows(
    workspace: Workspace, table: RawTable, storage: Storage, parts: list[Part]
) -> Iterator[duckdb.DuckDBPyConnection]:
    """A scratch database with the view `stored`, of a table's rows in these parts."""
    with scratch_database(workspace) as db:
        reach(db, storage)
        try:
            db.execute(f"create view stored as {select_rows(table, storage, parts)}")
            yield db
        except duckdb.Error as error:
            for part in (each for each in parts if each.table == table.name):
                checksum(storage, part)  # a damaged part is the likeliest cause, and has its advice
            told = f"The rows of {table.name} could not be compared. Nothing is lost.\n{error}"
            raise FilemartError(with_advice(told)) from error
