"""DuckDB reads the lake in place."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.adapters.duckdb.environments import Environment

from filemart.build.engines import changed_rows
from filemart.build.engines.base import (
    LEDGER_TABLE,
    RECORDS,
    ChangedRows,
    Engine,
    GroupQueries,
    Mart,
    Record,
    T,
)
from filemart.database import identifier, literal, write_tables
from filemart.lake.ledger import Ledger
from filemart.lake.rows import reach, select_rows
from loaders.errors import FilemartError, UsageError
from loaders.hashing import short_hash

_NO_FILE = (":memory:", "md:")
_VERSIONS = """select view_name, comment from duckdb_views()
    where database_name = current_database() and schema_name = 'raw'"""


class DuckDB(Engine):
    can_preview = True
    can_compare_inputs = True

    @contextmanager
    def attached(self) -> Iterator[None]:
        DuckDBConnectionManager.close_all_connections()
        try:
            # Held open, so that dbt and each later step share one database and what it has read.
            with self.warehouse() as db:
                show_lake(db, self.ledger)
                yield
        except (FilemartError, duckdb.Error) as error:
            if cause := storage_failure(error):
                raise FilemartError(f"{cause}. The published marts are unchanged.") from None
            raise
        finally:
            DuckDBConnectionManager.close_all_connections()

    def copy_marts(self, marts: Sequence[Mart], database: Path) -> None:
        """Row by row: a copy of the warehouse would hold deleted rows in its free blocks."""
        with self.warehouse() as db:
            filters = {mart.name: mart.changed_rows for mart in marts if mart.changed_rows}
            write_tables(db, database, {mart.name: mart.relation for mart in marts}, filters)

    def retrying(self, build: Callable[[], T]) -> T:
        """Storage that is out of reach fails every model, which is no fault of any one area."""
        try:
            return build()
        except FilemartError as error:
            if cause := storage_failure(error):
                raise FilemartError(cause) from None
            raise

    def changed_rows(
        self, tables: Mapping[str, ChangedRows], views: Collection[str]
    ) -> dict[str, ChangedRows]:
        with self.warehouse() as db:
            return {**tables, **changed_rows.of_views(db, tables, views)}

    def drop_groups(self, tables: Collection[ChangedRows]) -> None:
        if names := [name for each in tables for name in (each.groups, each.loads) if name]:
            drops = "".join(f"drop table if exists {name}; " for name in names)
            with self.warehouse() as db:
                db.execute(f"begin; {drops}commit")

    def note_inputs(
        self, relation: str, sql: str, group: str, known: GroupQueries | None
    ) -> GroupQueries | None:
        with self.warehouse() as db:
            return changed_rows.note_inputs(db, relation, sql, group, known)

    def preview(self, mart: Mart) -> list[dict[str, Any]]:
        with self.warehouse() as db:
            return list(db.sql(f"from {mart.relation}").to_arrow_table().to_pylist())

    def fault_of(self, view: Mart) -> str | None:
        with self.warehouse() as db:
            try:
                rows = f"from {view.relation} where {view.changed_rows or 'true'}"
                db.execute(f"select max(hash(columns(*))) {rows}").fetchall()
            except duckdb.Error as error:
                if storage_failure(error):
                    raise
                return str(error)
        return None

    def files(self) -> list[Path]:
        path = Path(self.credentials.path).absolute()
        return [path, path.with_name(f"{path.name}.wal")]

    def records(self, relations: Mapping[str, str]) -> dict[str, Record]:
        with self.warehouse() as db:
            names = "select table_catalog, table_schema, table_name from information_schema.tables"
            present = {".".join(map(identifier, name)) for name in db.sql(names).fetchall()}
            try:
                found = db.sql(f"select node_id, logic, commit_id, build_id from raw.{RECORDS}")
            except (duckdb.CatalogException, duckdb.BinderException):  # none, or an old release's
                return {}
            return {id: Record(*r) for id, *r in found.fetchall() if relations.get(id) in present}

    def keep_records(self, relations: Mapping[str, str], logic: Mapping[str, str]) -> None:
        # Parameters would have DuckDB import pandas, if it is installed.
        rows = [f"({literal(id)}, {literal(each)})" for id, each in logic.items()]
        with self.warehouse() as db:
            db.execute(f"""
                begin;
                update raw.{RECORDS} set logic = ''
                where node_id not in ({", ".join(map(literal, relations))});
                update raw.{RECORDS} set logic = built.logic,
                    commit_id = {self.ledger.last_commit_id}
                from (values {", ".join(rows) or "(null, null)"}) as built (id, logic)
                where node_id = built.id;
                commit""")

    def warehouse(self) -> duckdb.DuckDBPyConnection:
        if self.credentials.path.startswith(_NO_FILE):
            raise UsageError("filemart needs a DuckDB target whose path is a file.")
        self.files()[0].parent.mkdir(parents=True, exist_ok=True)
        # One process can open a file with only one set of options, so these are dbt's.
        options = dict(self.credentials.config_options or {})
        for plugin in Environment.initialize_plugins(self.credentials).values():
            plugin.update_connection_config(self.credentials, options)
        db = duckdb.connect(self.credentials.path, config=options)
        reach(db, self.ledger.storage)
        return db.execute("set enable_progress_bar = false")


def show_lake(db: duckdb.DuckDBPyConnection, ledger: Ledger) -> None:
    db.execute("begin; create schema if not exists raw")
    db.register("ledger_entries", ledger.entries)
    db.execute(f"create or replace table raw.{LEDGER_TABLE} as from ledger_entries")
    db.unregister("ledger_entries")
    versions = dict(db.sql(_VERSIONS).fetchall())
    for name, table in ledger.workspace.raw_tables.items():
        if name != LEDGER_TABLE:
            view = f"raw.{identifier(name)}"
            rows = select_rows(table, ledger.storage, ledger.parts.values())
            # Making a view opens all of its parts, so one that would be the same is left.
            if (version := short_hash(rows)) != versions.get(name):
                db.execute(f"create or replace view {view} as {rows}")
                db.execute(f"comment on view {view} is '{version}'")
    db.execute("commit")


def storage_failure(error: Exception) -> str | None:
    """DuckDB passes on a filesystem's error as a traceback, and dbt once for each model."""
    found = re.search(r"\[Errno \d+\] .*az://.*", str(error))
    return found[0] if found else None
