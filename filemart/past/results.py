"""What a diff says. These fields are those of its JSON document."""

from dataclasses import dataclass, field
from typing import Any, Literal

from filemart.past.points import Point

Row = dict[str, Any]


@dataclass(frozen=True)
class Example:
    """An added row has only `new`, a removed one only `old`, and any other what differs."""

    kind: Literal["added", "removed", "changed", "moved"]
    key: Row
    old: Row | None
    new: Row | None


@dataclass
class MartDiff:
    added: int = 0
    removed: int = 0
    changed: int = 0
    moved: int = 0  # the same values, from another file or line
    key: list[str] = field(default_factory=list)  # with none, a change is a removal and an addition
    columns: dict[str, int] = field(default_factory=dict)  # in how many rows each changed
    columns_added: list[str] = field(default_factory=list)
    columns_removed: list[str] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)
    load_ids: list[int] = field(default_factory=list)  # of the files that can have changed it

    def __bool__(self) -> bool:
        counts = self.added, self.removed, self.changed, self.moved
        return any([*counts, *self.columns_added, *self.columns_removed])


@dataclass(frozen=True)
class FileChange:
    load_id: int
    area: str
    path: str
    old_status: str | None  # None if it had not arrived. Both are `loaded` if it was read again
    new_status: str | None


@dataclass
class Diff:
    start: Point
    end: Point
    files: list[FileChange] = field(default_factory=list)
    marts: dict[str, MartDiff] = field(default_factory=dict)
    marts_added: list[str] = field(default_factory=list)
    marts_removed: list[str] = field(default_factory=list)
    project_edited: bool = False  # whether models, seeds or settings changed between two runs
    not_compared: dict[str, str] = field(default_factory=dict)  # marts, and why
    failures: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def exit_status(self) -> int:
        return 1 if self.failures else 0
