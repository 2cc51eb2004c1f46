"""DuckDB reads the lake in place. profiles.yml names this module as a plugin, for plain dbt."""

import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt_common.exceptions import DbtRuntimeError

from loaders.database import connect, identifier, literal
from loaders.engines import BUILD_STAMP, LEDGER_TABLE, Mart, T
from loaders.errors import FilemartError
from loaders.lake.ledger import Ledger
from loaders.project import work_dir
from loaders.records import RawTable
from loaders.sources import raw_tables
from loaders.storage import open_storage

WAREHOUSE = "filemart.duckdb"

_pinned: list[Ledger] = []


class Plugin(BasePlugin):  # type: ignore[misc]
    def initialize(self, plugin_config: dict[str, Any]) -> None:
        work_dir()  # DuckDB does not create a missing folder

    def configure_connection(self, conn: duckdb.DuckDBPyConnection) -> None:
        """dbt connects once, so a load in mid-build cannot split the build."""
        try:
            self._show_lake(conn)
        except (FilemartError, OSError, duckdb.Error) as error:
            conn.close()  # or dbt's next try would trip over this one, and hide the cause
            raise DbtRuntimeError(_storage_failure(error) or str(error)) from None  # no traceback

    def _show_lake(self, conn: duckdb.DuckDBPyConnection) -> None:
        ledger = _pinned[-1] if _pinned else Ledger(open_storage())
        if filesystem := ledger.storage.filesystem():
            conn.register_filesystem(filesystem)
        conn.execute("begin; create schema if not exists raw")
        conn.register("ledger_entries", ledger.entries)
        conn.execute(f"create or replace table raw.{LEDGER_TABLE} as from ledger_entries")
        conn.unregister("ledger_entries")
        for name, table in raw_tables().items():
            if name != LEDGER_TABLE:
                urls = [ledger.storage.url(p.key) for p in ledger.parts.values() if p.table == name]
                conn.execute(
                    f"create or replace view raw.{identifier(name)} as {_rows(table, urls)}"
                )
        conn.execute("commit")


@contextmanager
def attached(ledger: Ledger) -> Iterator[None]:
    _pinned.append(ledger)
    try:
        yield
    except (FilemartError, duckdb.Error) as error:
        if cause := _storage_failure(error):
            raise FilemartError(f"{cause}. The published marts are unchanged.") from None
        raise
    finally:
        _pinned.pop()
        _disconnect_dbt()


def retrying(build: Callable[[], T]) -> T:
    return build()


def copy_marts(marts: Sequence[Mart], database: Path) -> None:
    # Copying the file and dropping the rest takes a fraction of the time of copying the rows.
    _disconnect_dbt()
    # Its views name their database, which is the file's name.
    copy = database.with_name(WAREHOUSE)
    with connect(work_dir() / WAREHOUSE) as warehouse:
        warehouse.execute("checkpoint")
    with connect(work_dir() / WAREHOUSE, read_only=True):  # which keeps a plain dbt out meanwhile
        shutil.copyfile(work_dir() / WAREHOUSE, copy)
    with connect(copy) as db:
        if filesystem := open_storage().filesystem():
            db.register_filesystem(filesystem)
        _keep_only(db, {mart.name for mart in marts})
    copy.rename(database)


def _keep_only(db: duckdb.DuckDBPyConnection, marts: set[str]) -> None:
    tables = db.sql("select table_schema, table_name, table_type from information_schema.tables")
    relations = tables.fetchall()
    own = [(name, kind) for schema, name, kind in relations if schema == "main"]
    db.execute("begin")
    for name, kind in own:
        if name in marts and kind == "VIEW":
            db.execute(f"create table filemart_view as from {identifier(name)}")
            db.execute(f"drop view {identifier(name)}")
            db.execute(f"alter table filemart_view rename to {identifier(name)}")
    for name, kind in own:
        if name in marts:
            db.execute(f"alter table {identifier(name)} drop column if exists {BUILD_STAMP}")
        else:
            db.execute(f"drop {'view' if kind == 'VIEW' else 'table'} {identifier(name)}")
    for schema in {schema for schema, _, _ in relations} - {"main"}:
        db.execute(f"drop schema {identifier(schema)} cascade")
    db.execute("commit")


def _storage_failure(error: Exception) -> str | None:
    """DuckDB passes on a filesystem's error as a traceback, and dbt once for each model."""
    found = re.search(r"\[Errno \d+\] .*az://.*", str(error))
    return found[0] if found else None


def _disconnect_dbt() -> None:
    DuckDBConnectionManager.close_all_connections()


def _rows(table: RawTable, urls: Sequence[str]) -> str:
    """A source exists, typed and empty, before it has data; so does a column declared later."""
    types = {"read_id": "varchar", "line_number": "bigint"}
    types |= {column.name: column.data_type for column in table.columns}
    nulls = ", ".join(f"cast(null as {kind}) as {identifier(name)}" for name, kind in types.items())
    empty = f"select {nulls} where false"
    if not urls:
        return empty
    files = ", ".join(map(literal, urls))
    parts = f"read_parquet([{files}], union_by_name = true, hive_partitioning = false)"
    return (
        f"select {', '.join(map(identifier, types))} from ({empty} union all by name from {parts})"
    )
