"""Check the home's DuckDB files, and replace a damaged one with all that can be read of it.

The lake cannot rebuild dbt's snapshots or someone's own tables, so a damaged warehouse is kept.
"""

import shutil
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import duckdb

from filemart.build.last_build import LastBuild
from filemart.build.own_tables import WarehouseTable, tables_in
from filemart.database import (
    DAMAGED,
    connect,
    identifier,
    literal,
    scratch_database,
)
from filemart.lake.storage.local import flush, put_in_place
from filemart.lake.verify.verdict import Verdict
from filemart.project.files import duckdb_files, files_under, folders
from filemart.workspace import Workspace

# DuckDB words damage in many ways, so these are the failures that are not the file's fault.
_NO_DAMAGE = ("set lock", "another process", "Permission denied", "Out of Memory", "version number")


class _NotCheckedError(Exception):
    """The file may be sound."""


def check_warehouses(workspace: Workspace, verdict: Verdict) -> None:
    """Call it under the build lock, since a reader makes a build fail."""
    warehouses = sorted(set(duckdb_files(workspace).values()))
    for path in filter(Path.is_file, [*warehouses, workspace.published_path]):
        try:
            tables = _readable(workspace, path)
            is_sound = tables is not None and all(tables.values())
            if not is_sound and verdict.should_mend(f"{path} is damaged."):
                LastBuild().keep(workspace)  # so that the next run builds and publishes everything
                if path == workspace.published_path:
                    path.unlink()
                else:
                    verdict.notes += _salvage(workspace, path, tables)
        except _NotCheckedError as error:
            verdict.notes.append(f"{path} was not checked: {error}")


def _readable(workspace: Workspace, path: Path) -> dict[WarehouseTable, bool] | None:
    """Whether each table can be read to its end. None if the file does not even open."""
    try:
        with scratch_database(workspace) as db:
            tables = tables_in(_attach(db, path))
    except duckdb.Error as error:
        _raise_unless_damage(error)
        return None
    found: dict[WarehouseTable, bool] = {}
    # Damage can end a connection, so each fault starts a new one.
    while waiting := [each for each in tables if each not in found]:
        with scratch_database(workspace) as db:
            try:
                _attach(db, path)
                for table in waiting:
                    found[table] = False
                    db.sql(f"select max(hash(columns(*))) from {table.relation}").fetchall()
                    found[table] = True
            except duckdb.Error as error:
                _raise_unless_damage(error)
                found.setdefault(waiting[0], False)
    return found


def _salvage(
    workspace: Workspace, path: Path, tables: dict[WarehouseTable, bool] | None
) -> list[str]:
    """Returns notes on what is lost. The file stays in place until its successor is whole."""
    kept = path.with_name(f"{path.name}{DAMAGED}{datetime.now(UTC):%Y%m%d-%H%M%S}")
    draft, log = path.with_name(f"{path.name}.mending"), path.with_name(f"{path.name}.wal")
    shutil.copy(path, kept)
    flush(kept)
    source, notes = path, []
    if tables is None and log.exists():  # The copy has no log, which may be all that is damaged.
        source, tables = kept, _readable(workspace, kept)
        notes.append(f"The changes that were still in {log} could not be read.")
    for left in path.parent.glob(f"{draft.name}*"):
        left.unlink()
    connect(draft).close()
    if tables is None:
        notes.append(
            "No table of it could be read. The next run rebuilds filemart's marts, but restore "
            "dbt's snapshots and any tables of your own from a backup."
        )
    else:
        _copy_sound(workspace, source, draft, tables)
        lost = [
            each
            for each, is_sound in tables.items()
            if not (is_sound or _is_rebuilt(workspace, each))
        ]
        if names := ", ".join(f"{each.schema}.{each.name}" for each in lost):
            notes.append(f"Restore these tables from a backup, if no build makes them: {names}.")
    if log.exists():
        log.replace(f"{kept}.wal")
    put_in_place(draft, path)
    return [*notes, f"The damaged file is kept as {kept}. Delete it once you need nothing in it."]


def _copy_sound(
    workspace: Workspace, source: Path, draft: Path, tables: dict[WarehouseTable, bool]
) -> None:
    """The sound tables with their keys, and the views, macros and sequences."""
    with scratch_database(workspace) as db:
        _attach(db, source).execute(f"attach {literal(str(draft))} as mended")
        db.execute("copy from database checked to mended (schema)")
        for table, is_sound in tables.items():
            copy = f"mended.{table.place}"
            if not is_sound:
                with suppress(duckdb.CatalogException):  # Another table has a foreign key to it.
                    db.execute(f"drop table {copy}")
                continue
            stored = db.execute(
                "select column_name from duckdb_columns() where database_name = 'checked' "
                "and schema_name = ? and table_name = ? and not is_generated",
                [table.schema, table.name],
            )
            columns = ", ".join(identifier(name) for (name,) in stored.fetchall())
            try:
                db.execute(f"insert into {copy} by name select {columns} from {table.relation}")
            except duckdb.ConstraintException:  # Its foreign key leads to rows that are lost.
                db.execute(f"create or replace table {copy} as from {table.relation}")


def _is_rebuilt(workspace: Workspace, table: WarehouseTable) -> bool:
    own = files_under(workspace.project, folders(workspace.project, "model-paths", "seed-paths"))
    is_record = table.schema == "raw" and table.name.startswith(("filemart_", "lake_"))
    return is_record or table.name in {path.stem for path in own}


def _attach(db: duckdb.DuckDBPyConnection, path: Path) -> duckdb.DuckDBPyConnection:
    return db.execute(
        f"attach {literal(str(path))} as checked (type duckdb, read_only); use checked"
    )


def _raise_unless_damage(error: duckdb.Error) -> None:
    if any(words in str(error) for words in _NO_DAMAGE):
        raise _NotCheckedError(str(error)) from error
