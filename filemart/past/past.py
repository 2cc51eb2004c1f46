"""The marts at any point: from the cache, from a file that a run published, or built now."""

import json
import secrets
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from filemart.build.dbt_runner import Dbt
from filemart.build.elsewhere import Elsewhere
from filemart.build.graph import Graph
from filemart.build.scratch import ScratchTarget
from filemart.lake.checking import checked
from filemart.lake.entries import CLOCK, DROPPED, ERASED, Status
from filemart.lake.opening import open_ledger
from filemart.lake.storage import LocalStorage
from filemart.past import places
from filemart.past.building import build_marts
from filemart.past.catalog import MartInfo, describe
from filemart.past.points import Point, Timeline, When
from filemart.past.rewinding import rewind
from filemart.past.runs import noted_runs
from filemart.progress import Progress, ProgressBar, no_bar
from filemart.project.stamp import check_is_current
from filemart.workspace import Workspace
from loaders.hashing import short_hash


@dataclass
class MartFiles:
    """Some marts at one point."""

    files: dict[str, Path] = field(default_factory=dict)  # each has a table of the mart's name
    failed: dict[str, str] = field(default_factory=dict)  # why the others are missing


class Past:
    """One command's view of the home's past."""

    def __init__(
        self, workspace: Workspace, progress: ProgressBar = no_bar, target: str | None = None
    ) -> None:
        """By default it builds as the target that published last."""
        check_is_current(workspace)
        self.workspace = workspace
        self.ledger, self._progress = open_ledger(workspace), progress
        self.notes: list[str] = []  # what the user should know of the answer
        self._runs, self._in_use = noted_runs(self.ledger), set[Path]()
        last, folder = self._runs[-1].target if self._runs else None, places.folder(workspace)
        self.publisher = ScratchTarget(workspace, last, folder)
        self._target = ScratchTarget(workspace, target, folder) if target else self.publisher
        self._project = Dbt(workspace, target or last).project()
        self._commits: dict[object, int] = {}

    @cached_property
    def timeline(self) -> Timeline:
        return Timeline(self.ledger)

    @cached_property
    def marts(self) -> dict[str, MartInfo]:
        """The marts of today's project."""
        path = self._cached("json")
        with suppress(FileNotFoundError, ValueError, TypeError):
            if places.is_cached(path):
                return {
                    name: MartInfo(**each) for name, each in json.loads(path.read_bytes()).items()
                }
        with places.lock(self.workspace), self._target.opened() as dbt:
            marts = describe(Graph(self.workspace, dbt.parse()), self._target.database.stem)
            described = {name: info._asdict() for name, info in marts.items()}
            LocalStorage(places.folder(self.workspace, "cache")).put(
                path.name, json.dumps(described).encode()
            )
        return marts

    def point(self, when: When) -> Point:
        point = self.timeline.point(when)
        if str(when) == str(point.position) and point.position in range(1900, 2200):
            self.note(f"{when} is taken as {point}. For a year, write {when}-12-31.")
        return point

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def is_same(self, mart: str, one: int, other: int) -> bool:
        """Whether no commit between two positions can have changed a mart."""
        return self._last_commit(mart, one) == self._last_commit(mart, other)

    def why_not(self, mart: str) -> str | None:
        """Why a mart has no past at any point."""
        info = self.marts[mart]
        if info.snapshots:
            return f"it reads the dbt snapshot {info.snapshots[0]}, which files cannot rebuild"
        if info.borrows and not self.publisher.is_duckdb:
            return f"it reads {'.'.join(info.borrows[0])}, which only the target's engine has"
        return None

    def files_at(self, position: int, names: Collection[str]) -> MartFiles:
        built, missing = MartFiles(), []
        for name in names:
            if reason := self.why_not(name):
                built.failed[name] = reason
            elif path := self._at_hand(name, position):
                built.files[name] = path
            else:
                missing.append(name)
        if missing:
            with self._progress(f"Building position {position}") as progress:
                self._build(position, missing, built, progress)
        self._note_gaps(position, {area for name in names for area in self.marts[name].reads})
        return built

    def _at_hand(self, mart: str, position: int) -> Path | None:
        if self.marts[mart].reads_outside:
            return None
        if places.is_cached(path := self._file(mart, position)):
            return path
        for run in self._runs[-2:]:
            is_todays = run.is_whole and run.project == self._project
            is_alike = is_todays and self.is_same(mart, run.position, position)
            if is_alike and (published := run.published(self.ledger)):
                return published
        return None

    def _build(self, position: int, names: list[str], built: MartFiles, progress: Progress) -> None:
        marts = {name: self.marts[name] for name in names}
        borrows = {tuple(each) for info in marts.values() for each in info.borrows}
        areas = {area for info in marts.values() for area in info.reads}
        if any(info.changes_with is None for info in marts.values()):
            areas = set(self.workspace.area_names)  # for the rejected rows
        with (
            self.publisher.borrowed(borrows) as borrowed,
            places.lock(self.workspace),
            self._target.opened() as dbt,
            self.workspace.scratch() as scratch,
        ):
            self.ledger.refresh()  # a purge that has ended must not be undone by this
            past = rewind(checked(self.ledger), position, areas, scratch)
            for load in past.lost:
                for name, info in marts.items():
                    if info.changes_with is None or load.area in info.reads:
                        built.failed[name] = (
                            f"the lake has lost rows of {load.area}/{load.path}, load "
                            f"{load.load_id}, and its original cannot be read again"
                        )
            # A mart that needs a note, or may differ next time, must not be found in the cache.
            files = {
                name: self._file(name, position, once=bool(past.notes) or info.reads_outside)
                for name, info in marts.items()
                if name not in built.failed
            }
            if files:
                elsewhere = Elsewhere(dbt, dbt.parse())
                built.failed |= build_marts(elsewhere, past, files, borrowed, progress)
            built.files |= {name: path for name, path in files.items() if name not in built.failed}
            places.trim_cache(self.workspace, self._in_use)
        for note in past.notes:
            self.note(note)

    def _note_gaps(self, position: int, areas: Collection[str]) -> None:
        ledger = self.ledger
        later = ledger.positions_after(position)
        purged = ledger.ever("load_id", status=[Status.PURGED], area=areas, ledger_position=later)
        if missed := ledger.ever("load_id", load_id=purged, ledger_position=range(position + 1)):
            ids = ", ".join(map(str, sorted(missed)))
            self.note(f"Purged files are left out of the past too: load {ids}.")
        if any(ledger.ever("rows_erased", status=[ERASED], area=areas, ledger_position=later)):
            self.note("Erased rows are left out of the past too.")
        was_repaired = ledger.ever(
            "reason", status=[DROPPED], reason=["lost"], ledger_position=later
        )
        if was_repaired and areas and position:
            self.note("The lake was repaired since, so some files count as they were read again.")

    def _file(self, mart: str, position: int, once: bool = False) -> Path:
        purge = self.ledger.commit_id_at(self.ledger.last_purge)
        salt = secrets.token_hex() if once else ""
        return self._cached("duckdb", mart, self._last_commit(mart, position), purge, salt)

    def _cached(self, ending: str, *parts: object) -> Path:
        name = short_hash(repr([self._project, *parts]), 32)
        self._in_use.add(path := places.folder(self.workspace, "cache") / f"{name}.{ending}")
        return path

    def _last_commit(self, mart: str, position: int) -> int:
        """The id of the last commit, up to the position, that can have changed the mart."""
        areas = self.marts[mart].changes_with
        if (key := (str(areas), position)) not in self._commits:
            wanted = {"status": [*Status, CLOCK]} if areas is None else {"area": areas}
            last = self.ledger.highest(
                "ledger_position", ledger_position=range(position + 1), **wanted
            )
            self._commits[key] = self.ledger.commit_id_at(last or 0)
        return self._commits[key]
