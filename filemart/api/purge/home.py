"""Erase what builds and dashboards keep in a home."""

import shutil
from collections.abc import Collection
from pathlib import Path
from tempfile import TemporaryDirectory

from filemart.database import copy_tables
from filemart.lake.storage import disk
from filemart.lake.storage.local import UNFINISHED
from filemart.past import places
from filemart.workspace import Workspace

# Logs quote rows in errors, and compiled SQL can hold the results of a macro's query.
_IN_WAREHOUSE = """logs/* target/*/compiled target/*/run target/*/manifest.json
    target/*/run_results.json spark/raw spark/tables private last-build.json"""
_OF_PLAIN_DBT = "logs/dbt.log* target/compiled target/run target/run_results.json"


def erase_build_traces(workspace: Workspace) -> None:
    """With its record gone, the next build makes and publishes everything anew."""
    _delete(workspace.work_dir(), _IN_WAREHOUSE)
    places.erase(workspace)
    for folder in {workspace.home, workspace.dbt_root}:
        _delete(folder, _OF_PLAIN_DBT)


def erase_published(workspace: Workspace, held: Collection[str]) -> None:
    """After a build. The marts that it failed to make are still those from before the purge."""
    path = workspace.published_path
    _delete(path.parent, f"{UNFINISHED}* dashboards/*.html dashboards/{UNFINISHED}*")
    if held:
        with TemporaryDirectory(prefix=UNFINISHED, dir=path.parent) as folder:
            draft = Path(folder, path.name)
            copy_tables(path, draft, lambda name: name not in held)
            disk.replace(draft, path)


def _delete(folder: Path, patterns: str) -> None:
    for path in [path for pattern in patterns.split() for path in folder.glob(pattern)]:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
