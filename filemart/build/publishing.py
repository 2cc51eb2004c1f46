"""Swap in a new published file, made of the old one's marts that stand and of those just built."""

import secrets
import shutil
from collections.abc import Collection, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from filemart.build.engines import STALE_MARTS, Engine
from filemart.build.graph import Graph
from filemart.build.last_build import Held, LastBuild
from filemart.build.plan import Plan
from filemart.database import connect, copy_tables, identifier
from filemart.lake.storage import disk
from filemart.lake.storage.local import UNFINISHED, flush
from filemart.workspace import Workspace
from loaders.errors import FilemartError

STALE_COLUMNS = """
    mart varchar, area varchar, stale_since timestamp, reason varchar, ledger_position bigint"""


class Draft:
    """The next published file. It can be copied from the present one while dbt is at work."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._thread = ThreadPoolExecutor(1)
        self._copying: Future[None] | None = None
        self._folder = workspace.published_path.with_name(UNFINISHED + secrets.token_hex(8))
        self._path = self._folder / workspace.published_path.name

    def start_copying(self) -> Future[None]:
        self._copying = self._copying or self._thread.submit(self._copy)
        return self._copying

    def copied(self) -> Path:
        self.start_copying().result()
        return self._path

    def empty(self) -> Path:
        self.close()
        self._folder.mkdir(parents=True)
        return self._path

    def close(self) -> None:
        self._thread.shutdown()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _copy(self) -> None:
        self._folder.mkdir()
        shutil.copyfile(self._workspace.published_path, self._path)
        flush(self._path)


def publish(
    engine: Engine,
    graph: Graph,
    plan: Plan,
    last: LastBuild,
    held: Mapping[str, Held],
    draft: Draft,
    changed_rows: Mapping[str, str],
) -> bool:
    """Whether there was anything to publish. Readers keep the old file while they hold it open."""
    path, names = graph.workspace.published_path, graph.mart_names
    is_ours = last.is_published(graph.workspace) and names == last.marts
    due = [
        mart
        for id, mart in graph.marts.items()
        if not is_ours or id in plan.stale or mart.name in last.held or not engine.serves(mart)
    ]
    if held == last.held and all(mart.name in held for mart in due) and path.exists():
        return False

    # Rows that are replaced in a file linger in its free blocks, so it is reused only to add.
    if is_ours and plan.only_adds and last.held.keys() <= held.keys():
        file = draft.copied()
    else:
        file, changed_rows = draft.empty(), {}
        kept = set(names) - {mart.name for mart in due} | held.keys()
        if kept and path.exists():
            copy_tables(path, file, lambda name: name in kept)
    due = [m._replace(changed_rows=changed_rows.get(m.relation)) for m in due if m.name not in held]
    _make_room(file, [mart.name for mart in due if not mart.changed_rows], held)
    engine.copy_marts(due, file)
    _swap(file, path)
    return True


def _make_room(draft: Path, replaced: Collection[str], held: Mapping[str, Held]) -> None:
    """Drop the marts that are written anew, and say which are stale."""
    with connect(draft) as db:
        db.execute("begin")
        for name in replaced:
            db.execute(f"drop table if exists {identifier(name)}")
        db.execute(f"create or replace table {STALE_MARTS} ({STALE_COLUMNS})")
        for name, why in held.items():
            cells = (name, why["area"], why["since"], why["reason"], why["position"])
            db.execute(f"insert into {STALE_MARTS} values (?, ?, ?, ?, ?)", cells)
        db.execute("commit")


def _swap(draft: Path, path: Path) -> None:
    flush(draft)
    try:
        # A reader that wrote to the old file leaves a log that does not fit the new one.
        path.with_name(f"{path.name}.wal").unlink(missing_ok=True)
        disk.replace(draft, path)
    except PermissionError as error:
        raise FilemartError(
            f"{path} cannot be replaced. On Windows, close the program that has it open."
        ) from error
    flush(path.parent)
