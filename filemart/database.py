"""Open DuckDB files, the published copy above all."""

import os
import re
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import duckdb

from filemart.workspace import DEMO_HOME, Workspace
from loaders.errors import FilemartError, UsageError

# BI tools' drivers lag behind DuckDB, and cannot open a later format than their own.
_STORAGE_VERSIONS = ("v1.0.0", "v1.5.0", "latest")
_DAMAGE = re.compile(
    "not a valid DuckDB|Corrupt|not read (enough|all) bytes|Serialization Error|replaying WAL"
)
DAMAGED = ".damaged-"  # in the name of a warehouse that a repair set aside


def connect(path: Path, read_only: bool = False) -> duckdb.DuckDBPyConnection:
    # An extension would be a download that the user did not ask for.
    settings: dict[str, Any] = {"autoinstall_known_extensions": False}
    if not read_only:
        settings["storage_compatibility_version"] = _STORAGE_VERSIONS[0]
    db = duckdb.connect(path, read_only, settings)
    return db.execute("set enable_progress_bar = false")  # it would land in piped results


@contextmanager
def scratch_database(workspace: Workspace) -> Iterator[duckdb.DuckDBPyConnection]:
    """An empty one, which keeps to the memory limit by spilling into the home."""
    with workspace.scratch() as scratch:
        settings: dict[str, Any] = {
            "autoinstall_known_extensions": False,
            "memory_limit": os.environ.get("FILEMART_MEMORY_LIMIT") or "1GB",
            "temp_directory": str(scratch),
        }
        with duckdb.connect(config=settings) as db:
            yield db.execute("set enable_progress_bar = false")


def write_tables(
    db: duckdb.DuckDBPyConnection,
    path: Path,
    tables: Mapping[str, str],
    filters: Mapping[str, str] | None = None,
) -> None:
    """Copy relations into a file, by name, in the oldest format that holds their types.

    A table with a filter is there already, and only the rows that meet it are replaced.
    """
    waiting, filters = dict(tables), filters or {}
    for version in _STORAGE_VERSIONS:
        options = f"read_write, storage_version '{version}'"
        db.execute(f"attach {literal(str(path))} as filemart_draft ({options})")
        try:
            for name, relation in list(waiting.items()):
                copy = f"filemart_draft.{identifier(name)}"
                if rows := filters.get(name):
                    db.execute(f"delete from {copy} where {rows}")
                    db.execute(f"insert into {copy} from {relation} where {rows}")
                else:
                    db.execute(f"create table {copy} as from {relation}")
                del waiting[name]
            return
        except (duckdb.InvalidInputException, duckdb.BinderException) as error:
            if "storage version" not in str(error).lower() or version == _STORAGE_VERSIONS[-1]:
                raise
        finally:
            db.execute("detach filemart_draft")


@contextmanager
def open_published(workspace: Workspace) -> Iterator[duckdb.DuckDBPyConnection]:
    """The published file or, while a BI tool holds it for writing and so locks it, a copy."""
    path = workspace.published_path
    if not path.exists():
        advice = "Run `filemart run` first."
        if (workspace.home / DEMO_HOME / "published").is_dir():
            advice += f" For the demo's marts, set FILEMART_HOME={DEMO_HOME}."
        raise FilemartError(f"Nothing is published in {workspace.home} yet. {advice}")
    with ExitStack() as held:
        try:
            db = connect(path, read_only=True)
        except duckdb.IOException as error:
            if _DAMAGE.search(str(error)):
                raise FilemartError(with_advice(str(error))) from error
            scratch = held.enter_context(workspace.scratch())
            db = connect(Path(shutil.copy(path, scratch)), read_only=True)
        yield held.enter_context(db)


def file_of(db: duckdb.DuckDBPyConnection) -> str:
    [(path,)] = db.sql("select path from duckdb_databases() where path > ''").fetchall()
    return str(path)


def table_names(db: duckdb.DuckDBPyConnection) -> list[str]:
    return [name for (name,) in db.sql("show tables").fetchall()]


def copy_tables(old: Path, new: Path, is_kept: Callable[[str], bool]) -> None:
    """Into a new file, which has none of the old one's deleted rows. Its folder is scratch."""
    with connect(Path(shutil.copy(old, new.with_name("old.duckdb")))) as db:  # a reader may lock it
        write_tables(db, new, {name: identifier(name) for name in table_names(db) if is_kept(name)})


def chosen_marts(known: Iterable[str], names: Collection[str]) -> list[str]:
    """The marts of these names, in any case, as they are spelt among those known."""
    spelt = {name.lower(): name for name in known}
    if unknown := [name for name in names if name.lower() not in spelt]:
        advice = "`filemart query 'show tables'` lists them."
        if likely := get_close_matches(unknown[0].lower(), spelt, n=1):
            advice = f"Did you mean {spelt[likely[0]]}?"
        raise UsageError(f"There is no mart named {unknown[0]}. {advice}")
    return list(dict.fromkeys(spelt[name.lower()] for name in names))


def with_advice(message: str) -> str:
    """An error of DuckDB's, with the next step if it ran out of memory or met a damaged file."""
    if "Out of Memory" in message:
        return f"{message}\nDuckDB ran out of memory. Raise FILEMART_MEMORY_LIMIT."
    if _DAMAGE.search(message):
        return f"{message}\nA DuckDB file seems damaged. Run `filemart verify --repair`."
    return message


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
