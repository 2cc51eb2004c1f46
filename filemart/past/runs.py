"""The home's last runs. The ledger knows commits, but not which of them one run took in."""

import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import duckdb

from filemart.build.dbt_runner import Dbt
from filemart.build.last_build import LastBuild
from filemart.database import connect
from filemart.lake.entries import CLOCK, Status, now
from filemart.lake.ledger import Ledger
from filemart.lake.notes import Note
from filemart.past import places
from filemart.workspace import Workspace
from loaders.hashing import short_hash

RUNS_NOTED = 100
_RUNS = "runs.json"


class Run(NamedTuple):
    position: int
    commit_id: int = 0
    ended_at: str = ""  # an ISO time in UTC
    target: str | None = None
    project: str = ""  # a digest of its files and settings
    code: str = ""  # a digest of what dbt made of them
    held: dict[str, int] = {}  # noqa: RUF012  # the earlier position of each mart that failed
    is_whole: bool = False  # whether it left no node unbuilt
    version: int = 0  # of the file that it published

    def published(self, ledger: Ledger) -> Path | None:
        """The file that it published, if that is still kept and holds nothing purged."""
        path = _kept(ledger.workspace, self.version)
        is_intact = path.exists() and path.stat().st_mtime_ns == self.version
        if is_intact and ledger.last_purge <= self.position:
            # A BI tool that has the published file open for writing locks this link too.
            with suppress(duckdb.IOException), connect(path, read_only=True):
                return path
        return None


def note_build(ledger: Ledger, dbt: Dbt) -> None:
    """Call it after each build, under the build lock."""
    if not ledger.workspace.published_path.exists():
        return
    last, runs = LastBuild.recall(ledger.workspace), noted_runs(ledger)
    run = Run(
        last.position,
        last.commit_id,
        now().isoformat(),
        dbt.target,
        last.project,
        short_hash(repr(sorted(last.code.items()))),
        {mart: why["position"] for mart, why in last.held.items()},
        not last.unfinished,
        ledger.workspace.published_path.stat().st_mtime_ns,
    )
    if not last.is_published(ledger.workspace) or (
        runs and run._replace(ended_at=runs[-1].ended_at) == runs[-1]
    ):
        return
    if runs and _goes_on_from(runs[-1], run, ledger, last.is_settled):
        run = run._replace(ended_at=runs.pop().ended_at)
    runs = [*runs, run][-RUNS_NOTED:]
    # A link costs no time, and no space until the next run publishes another file.
    with suppress(OSError):
        os.link(ledger.workspace.published_path, _kept(ledger.workspace, run.version))
    Note(ledger.workspace, _RUNS).write([each._asdict() for each in runs])
    for path in set(places.folder(ledger.workspace, "published").iterdir()) - {
        _kept(ledger.workspace, e.version) for e in runs[-2:]
    }:
        with suppress(PermissionError):  # on Windows, a diff has it open
            path.unlink()


def noted_runs(ledger: Ledger) -> list[Run]:
    """Oldest first. A lake that was restored from a backup may lack what some of them built."""
    runs = []
    with suppress(TypeError):
        runs = [Run(**each) for each in Note(ledger.workspace, _RUNS).read([])]
    known = {0} | ledger.ever("commit_id", commit_id=[run.commit_id for run in runs])
    return [run for run in runs if run.commit_id in known and run.position <= ledger.position]


def all_runs(ledger: Ledger) -> list[Run]:
    """From the empty lake on. Release 0.1.0 noted none, so each of its commits stands for one."""
    runs = noted_runs(ledger)
    end = runs[0].position if runs else ledger.position
    entries = ledger.select("ledger_position", "recorded_at", ledger_position=range(end + 1))
    untimed = entries.filter(entries["recorded_at"].is_null())["ledger_position"].unique()
    return [*map(Run, [0, *untimed.to_pylist()]), *runs]


def _goes_on_from(earlier: Run, run: Run, ledger: Ledger, is_settled: bool) -> bool:
    """Whether a build had nothing new to go by, or is the same run's second, for the alerts."""
    since = range(earlier.position + 1, run.position + 1)
    has_files = ledger.ever("ledger_position", ledger_position=since, status=list(Status))
    if has_files or (earlier.code, earlier.held) != (run.code, run.held):
        return False
    if times := ledger.ever("loaded_at", ledger_position=since, status=[CLOCK]):
        return bool(max(times) <= datetime.fromisoformat(earlier.ended_at))
    return is_settled or earlier.version == run.version


def _kept(workspace: Workspace, version: int) -> Path:
    return places.folder(workspace, "published") / f"{version}.duckdb"
