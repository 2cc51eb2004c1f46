"""DuckDB reads the lake in place. profiles.yml names this module as a plugin, for plain dbt."""

import hashlib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.adapters.duckdb.environments import Environment
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt_common.exceptions import DbtRuntimeError

from filemart.build.engines import changed_rows
from filemart.build.engines.base import (
    LEDGER_TABLE,
    RECORDS,
    Engine,
    GroupQueries,
    Mart,
    T,
    marking_current,
)
from filemart.database import identifier, write_tables
from filemart.lake.checking import checked
from filemart.lake.ledger import Ledger
from filemart.lake.opening import open_ledger
from filemart.lake.rows import select_rows
from filemart.lake.storage import Storage, open_storage
from filemart.workspace import Workspace
from loaders.errors import FilemartError, UsageError

_NO_FILE = (":memory:", "md:")
_VERSIONS = """select view_name, comment from duckdb_views()
    where database_name = current_database() and schema_name = 'raw'"""


class Plugin(BasePlugin):  # type: ignore[misc]
    def initialize(self, plugin_config: dict[str, Any]) -> None:
        workspace = Workspace.here()
        workspace.work_dir()  # DuckDB does not create a missing folder
        if self.creds and not self.creds.path.startswith(_NO_FILE):
            Path(self.creds.path).parent.mkdir(parents=True, exist_ok=True)

    def configure_connection(self, conn: duckdb.DuckDBPyConnection) -> None:
        """dbt connects once, so a load in mid-build cannot split the build."""
        workspace = Workspace.here()
        try:
            storage = open_storage(workspace)
            _reach(conn, storage)
            if (
                not workspace.is_building()
            ):  # a run has shown it already, at the position that it builds
                _show_lake(conn, checked(open_ledger(workspace, for_plain_dbt=True)))
        except (FilemartError, OSError, duckdb.Error) as error:
            conn.close()  # or dbt's next try would trip over this one, and hide the cause
            raise DbtRuntimeError(_storage_failure(error) or str(error)) from None  # no traceback


class DuckDB(Engine):
    can_preview = True
    can_compare_inputs = True

    @contextmanager
    def attached(self) -> Iterator[None]:
        DuckDBConnectionManager.close_all_connections()
        try:
            # Held open, so that dbt and each later step share one database and what it has read.
            with self.warehouse() as db:
                _show_lake(db, self.ledger)
                yield
        except (FilemartError, duckdb.Error) as error:
            if cause := _storage_failure(error):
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
            if cause := _storage_failure(error):
                raise FilemartError(cause) from None
            raise

    def check_only(self, filters: Mapping[str, str | None]) -> None:
        with self.warehouse() as db:
            changed_rows.start_list(db, filters)

    def changed_rows(self) -> dict[str, str]:
        with self.warehouse() as db:
            return changed_rows.known_filters(db)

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
                if _storage_failure(error):
                    raise
                return str(error)
        return None

    def files(self) -> list[Path]:
        path = Path(self.credentials.path).absolute()
        return [path, path.with_name(f"{path.name}.wal")]

    def records(self, relations: Mapping[str, str]) -> dict[str, str]:
        with self.warehouse() as db:
            names = "select table_catalog, table_schema, table_name from information_schema.tables"
            present = {".".join(map(identifier, name)) for name in db.sql(names).fetchall()}
            if not any(name.endswith(f'."raw"."{RECORDS}"') for name in present):
                return {}
            found = db.sql(f"select node_id, concat(logic, ' ', commit_id) from raw.{RECORDS}")
            return {id: record for id, record in found.fetchall() if relations.get(id) in present}

    def mark_current(self) -> None:
        with self.warehouse() as db:
            db.execute(marking_current(self.ledger))

    def warehouse(self) -> duckdb.DuckDBPyConnection:
        if self.credentials.path.startswith(_NO_FILE):
            raise UsageError("filemart needs a DuckDB target whose path is a file.")
        self.files()[0].parent.mkdir(parents=True, exist_ok=True)
        # One process can open a file with only one set of options, so these are dbt's.
        options = dict(self.credentials.config_options or {})
        for plugin in Environment.initialize_plugins(self.credentials).values():
            plugin.update_connection_config(self.credentials, options)
        db = duckdb.connect(self.credentials.path, config=options)
        _reach(db, self.ledger.storage)
        return db.execute("set enable_progress_bar = false")


def _reach(db: duckdb.DuckDBPyConnection, storage: Storage) -> None:
    if (filesystem := storage.filesystem()) and not db.filesystem_is_registered("az"):
        db.register_filesystem(filesystem)


def _show_lake(db: duckdb.DuckDBPyConnection, ledger: Ledger) -> None:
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
            if (version := hashlib.sha256(rows.encode()).hexdigest()) != versions.get(name):
                db.execute(f"create or replace view {view} as {rows}")
                db.execute(f"comment on view {view} is '{version}'")
    db.execute("commit")
    changed_rows.start_list(db, {})


def _storage_failure(error: Exception) -> str | None:
    """DuckDB passes on a filesystem's error as a traceback, and dbt once for each model."""
    found = re.search(r"\[Errno \d+\] .*az://.*", str(error))
    return found[0] if found else None
