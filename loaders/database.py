"""Open DuckDB files, the published copy above all."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from loaders.errors import FilemartError
from loaders.project import DEMO_HOME, home, work_dir


def connect(path: Path, read_only: bool = False) -> duckdb.DuckDBPyConnection:
    # An extension would be a download that the user did not ask for.
    db = duckdb.connect(path, read_only, {"autoinstall_known_extensions": False})
    return db.execute("set enable_progress_bar = false")  # it would land in piped results


def published_path() -> Path:
    return home() / "published" / "marts.duckdb"


@contextmanager
def open_published() -> Iterator[duckdb.DuckDBPyConnection]:
    """The published file or, while a BI tool holds it for writing and so locks it, a copy."""
    path = published_path()
    if not path.exists():
        advice = "Run `filemart run` first."
        if (home() / DEMO_HOME / "published").is_dir():
            advice += f" For the demo's marts, set FILEMART_HOME={DEMO_HOME}."
        raise FilemartError(f"Nothing is published in {home()} yet. {advice}")
    with ExitStack() as held:
        try:
            db = connect(path, read_only=True)
        except duckdb.IOException:
            scratch = held.enter_context(TemporaryDirectory(dir=work_dir("scratch")))
            db = connect(Path(shutil.copy(path, scratch)), read_only=True)
        yield held.enter_context(db)


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
