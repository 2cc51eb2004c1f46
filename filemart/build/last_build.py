"""What a home remembers of its last build."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypedDict

from filemart.build.engines import GroupQueries
from filemart.lake.ledger import Ledger
from filemart.lake.notes import Note
from filemart.workspace import Workspace

_NOTE = "last-build.json"


class Held(TypedDict):
    """Why a mart keeps its last good version."""

    area: str
    since: str  # an ISO time in UTC
    position: int  # of the ledger, when it was last up to date
    reason: str


@dataclass
class LastBuild:
    project: str = ""  # a digest of its files, settings and target
    position: int = 0
    commit_id: int = 0
    code: dict[str, str] = field(default_factory=dict)
    records: dict[str, list[Any]] = field(default_factory=dict)  # as it left the warehouse's
    compared: dict[str, GroupQueries] = field(default_factory=dict)  # see in_place.py
    unfinished: list[str] = field(default_factory=list)  # nodes that failed or were skipped
    marts: list[str] = field(default_factory=list)
    held: dict[str, Held] = field(default_factory=dict)
    # For each test that warns, its finding's area, detail and advice. None before release 0.3.
    warnings: dict[str, list[str]] | None = None
    files: dict[str, int] = field(default_factory=dict)  # the published file's and the warehouse's
    is_settled: bool = False  # whether only those files, the project or the ledger can outdate it

    @classmethod
    def recall(cls, workspace: Workspace) -> "LastBuild":
        try:
            return cls(**Note(workspace, _NOTE).read({}))
        except TypeError:
            return cls()

    def keep(self, workspace: Workspace) -> None:
        Note(workspace, _NOTE).write(asdict(self))

    def changed_areas(self, ledger: Ledger) -> set[str] | None:
        """The areas with loads since, or None if that build was of another lake."""
        if self.commit_id and not ledger.ever("commit_id", commit_id=[self.commit_id]):
            return None
        return ledger.ever("area", ledger_position=ledger.positions_after(self.position))

    def has_only_new_loads(self, ledger: Ledger) -> bool:
        """Whether no earlier load has since been withdrawn, purged or read again."""
        since = ledger.positions_after(self.position)
        touched = ledger.load_ids(ledger_position=since)
        return all(each in since for each in ledger.ever("ledger_position", load_id=touched))

    def is_only_added_to(self, project: str, ledger: Ledger) -> bool:
        """Whether new files are all that has changed, as far as can be told without dbt."""
        is_same = self.project == project and self.is_published(ledger.workspace)
        return is_same and bool(self.changed_areas(ledger)) and self.has_only_new_loads(ledger)

    def still_stands(self, project: str, ledger: Ledger) -> bool:
        """Whether nothing at all has changed, which can be told without dbt."""
        untouched = self.is_settled and self.files == versions([Path(f) for f in self.files])
        return untouched and self.project == project and self.changed_areas(ledger) == set()

    def is_published(self, workspace: Workspace) -> bool:
        """Whether the published file is the one that this build left."""
        return versions([workspace.published_path]).items() <= self.files.items()


def versions(files: Collection[Path]) -> dict[str, int]:
    """By paths below the current folder where they are there, so that a home can be moved."""
    here = Path.cwd()
    names = (file.relative_to(here) if file.is_relative_to(here) else file for file in files)
    return {str(name): name.stat().st_mtime_ns if name.exists() else 0 for name in names}
