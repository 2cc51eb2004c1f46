"""Open DuckDB files, the published copy above all."""

from pathlib import Path

import duckdb

from loaders.errors import FilemartError
from loaders.project import DEMO_HOME, home


def connect(path: Path, read_only: bool = False) -> duckdb.DuckDBPyConnection:
    # An extension would be a download that the user did not ask for.
    db = duckdb.connect(path, read_only, {"autoinstall_known_extensions": False})
    return db.execute("set enable_progress_bar = false")  # it would land in piped results


def published_path() -> Path:
    return home() / "published" / "marts.duckdb"


def open_published() -> duckdb.DuckDBPyConnection:
    if published_path().exists():
        return connect(published_path(), read_only=True)
    advice = "Run `filemart run` first."
    if (home() / DEMO_HOME / "published").is_dir():
        advice += f" For the demo's marts, set FILEMART_HOME={DEMO_HOME}."
    raise FilemartError(f"Nothing is published in {home()} yet. {advice}")


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
