"""The ledger: numbered commits, each one new file that exists only if its number was free."""

import secrets
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from filemart.lake import checkpoints, commits
from filemart.lake.blanking import TO_DECIDE, Blanking
from filemart.lake.commits import COPIES, Commit, Opened, folder_of, key_of
from filemart.lake.entries import (
    DROPPED,
    ENTRY_SCHEMA,
    ERASED,
    NO_ENTRIES,
    QUOTING,
    Entry,
    Part,
    Status,
    as_rows,
    entries_in,
    now,
)
from filemart.lake.pages import fitting, search
from filemart.lake.parts import REPAIR, DamageError, damaged
from filemart.lake.storage import Storage
from filemart.workspace import Workspace

CHECKPOINT_EVERY = 100


@dataclass(frozen=True)
class Change:
    entries: Sequence[Entry] = ()
    parts: Sequence[Part] = ()
    retired: Sequence[str] = ()  # keys of parts whose rows the new ones hold


class Ledger:
    """The lake as of one position. It moves on only through refresh and commit."""

    def __init__(self, workspace: Workspace, storage: Storage, past: Commit | None = None) -> None:
        """Given a `past` that holds every entry and part, it reads no file."""
        self.workspace, self.storage = workspace, storage
        self.position = 0
        self.parts: dict[str, Part] = {}
        self.retired: dict[str, float] = {}  # and when: a running build may still read them
        self._rest_on([] if past else checkpoints.chain(storage, checkpoints.newest(storage)))
        if past:
            self._apply(past)
        else:
            self.refresh()
            self._check_for_later_commits()

    def refresh(self) -> None:
        # Numbers are never freed, so the first free one is the end: no listing is needed.
        with suppress(FileNotFoundError):
            while True:
                self._apply(commits.read(self.storage, key_of(self.position + 1)))

    def select(self, *columns: str, **wanted: Collection[Any]) -> pa.Table:
        """Entries, past ones too, where fields have these values. By default, every column."""
        names = columns or ENTRY_SCHEMA.names
        pages = [*(page for each in self._chain for page in each.pages), self._recent]
        rows = search(pages, list({*names, *TO_DECIDE}), wanted)
        if rows.num_rows and not set(names).isdisjoint(QUOTING):  # a purge may not have finished
            rows = self.blanking.applied(rows)
        return rows.select(names)

    def latest(self, *columns: str, **wanted: Collection[Any]) -> pa.Table:
        """The same, of each load's newest entry."""
        names = columns or ENTRY_SCHEMA.names
        rows = self.select(*{*names, "load_id", "ledger_position"}, **wanted)
        if not rows.num_rows:  # which spares finding the later entries of a long ledger
            return rows.select(names)
        return fitting(rows.select(names), self.are_newest(rows))

    def are_newest(self, entries: pa.Table) -> pa.ChunkedArray:
        """Whether each is the newest of a load, by its load_id and ledger_position."""
        ids, later = entries["load_id"], self._later_entries
        newest = later["ledger_position"].take(pc.index_in(ids, later["load_id"]))
        is_newest = pc.fill_null(pc.equal(entries["ledger_position"], newest), True)
        return pc.and_(is_newest, pc.greater(ids, 0))

    def loads(self, **wanted: Collection[Any]) -> list[Entry]:
        """The newest entries as objects, in order of arrival. A million of them take 2 GB."""
        rows = self.latest(**wanted).sort_by("load_id")
        return entries_in(rows)

    def ever(self, field: str, **wanted: Collection[Any]) -> set[Any]:
        """A field's values in all entries, past ones too, where fields have these values."""
        return set(self.select(field, **wanted)[field].unique().to_pylist())

    def highest(self, field: str, **wanted: Collection[Any]) -> Any:
        """The greatest of those, or None."""
        return pc.max(self.select(field, **wanted)[field]).as_py()

    def load_ids(self, **wanted: Collection[Any]) -> set[int]:
        """Of the loads that have an entry, now or earlier, where fields have these values."""
        return self.ever("load_id", **wanted) - {0}

    def positions_after(self, position: int) -> range:
        return range(position + 1, self.position + 1)

    @property
    def entries(self) -> pa.Table:
        """All of them, decoded anew each time."""
        return self.select()

    @property
    def last_load_id(self) -> int:
        return self.highest("load_id") or 0

    @property
    def last_commit_id(self) -> int:
        """That of the last commit that changed a load."""
        ids = self.select("commit_id")["commit_id"]
        return int(ids[-1].as_py()) if len(ids) else 0

    @property
    def last_drop(self) -> int:
        """The position at which rows last left the lake. A copy from before it holds too much."""
        return self.highest("ledger_position", status=[DROPPED]) or 0

    @property
    def last_purge(self) -> int:
        """The position of the last purge or erasure, or 0."""
        return self.highest("ledger_position", status=[Status.PURGED, ERASED]) or 0

    @cached_property
    def blanking(self) -> Blanking:
        marks = self.select("area", "ledger_position", status=[ERASED]).to_pydict()
        erased_at: dict[int, int] = {}
        for area, at in dict(zip(*marks.values(), strict=True)).items():
            for load_id in self.load_ids(area=[area]):
                erased_at[load_id] = max(at, erased_at.get(load_id, 0))
        return Blanking(self.ever("load_id", status=[Status.PURGED]), erased_at)

    def commit_id_at(self, position: int) -> int:
        """A restored lake may use a position again, but never an id. 0 if there is no commit."""
        return self.highest("commit_id", ledger_position=[position]) or 0

    def was_purged_since(self, position: int) -> bool:
        """A purge deletes all uncommitted files, so work begun before it must not be committed."""
        reasons = self.ever("reason", ledger_position=self.positions_after(position))
        return self.last_purge > position or Status.PURGED in reasons

    def commit(self, decide: Callable[[], Change]) -> Change:
        """Append what `decide` returns. It is asked again whenever another writer got in first."""
        while True:
            self.refresh()
            change = decide()
            # A disk that was unmounted looks like an empty folder.
            if self.position and not self.storage.stat(key_of(self.position)):
                raise damaged(self.storage, key_of(self.position), "missing")
            if not (change.entries or change.parts or change.retired) or self._append(change):
                self._copy_to_archive()
                return change

    def checkpoint(self) -> None:
        """Save readers from opening every commit. The commits stay, so no number is ever freed."""
        since = self.position - (self._chain[-1].head.position if self._chain else 0)
        if since < CHECKPOINT_EVERY and self._recent.num_rows < checkpoints.FULL_ENTRIES:
            return
        # The newest may be another writer's, and the sweep keeps only what the newest follows.
        if (newest := checkpoints.newest(self.storage)) > self.position:
            return
        if newest < self.position:
            follows = checkpoints.to_follow(self.storage, newest)
            entries = self.select(ledger_position=self.positions_after(follows))
            retired = {key: at for key, at in self.retired.items() if self.storage.stat(key)}
            whole = Commit(self.position, entries, [*self.parts.values()], retired, follows=follows)
            self.storage.create(checkpoints.key_of(self.position), commits.encode(whole))
        self._rest_on(checkpoints.chain(self.storage, self.position, self._chain))

    def _rest_on(self, chain: Sequence[Opened]) -> None:
        self._chain, self._recent = chain, NO_ENTRIES
        if chain:
            self._apply(chain[-1].head)

    @cached_property
    def _later_entries(self) -> pa.Table:
        """Every entry that is not its load's first, newest first. Most loads have none."""
        rows = self.select("load_id", "ledger_position").combine_chunks()
        highest_before = pc.cumulative_max(rows["load_id"])[:-1]
        later = rows.slice(1).filter(pc.less_equal(rows["load_id"][1:], highest_before))
        return later.sort_by([("ledger_position", "descending")])

    def _append(self, change: Change) -> bool:
        position, commit_id, at = self.position + 1, secrets.randbits(62), now()
        entries = [
            entry._replace(ledger_position=position, commit_id=commit_id, recorded_at=at)
            for entry in change.entries
        ]
        commit = Commit(
            position,
            as_rows(entries),
            [part._replace(ledger_position=position) for part in change.parts],
            dict.fromkeys(change.retired, time.time()),
        )
        if won := self.storage.create(key_of(position), commits.encode(commit)):
            self._apply(commit)
        return won

    def _copy_to_archive(self) -> None:
        """Oldest first, so that a copy means that all before it were made."""
        copied = self.position
        while copied and not self.storage.stat(key_of(copied, COPIES)):
            copied -= 1
        for position in self.positions_after(copied):
            # A checkpoint may stand in for a lost one, which is for `verify` to report.
            with suppress(FileNotFoundError, DamageError):
                commit = commits.read(self.storage, key_of(position))
                self.storage.create(key_of(position, COPIES), commits.encode(commit))

    def _check_for_later_commits(self) -> None:
        """A lost commit must not pass for the end, or the next would be written in its place."""
        after = self.position + 1
        nearby = {folder_of(after), folder_of(self.position + CHECKPOINT_EVERY)}
        last = max((n for each in nearby for n in commits.listed(self.storage, each)), default=0)
        was_copied = self.storage.stat(key_of(after, COPIES))
        self.refresh()
        if last > self.position:
            raise damaged(self.storage, key_of(self.position + 1), "missing")
        if was_copied and self.position < after:
            raise DamageError(
                f"{self.storage.url('lake')} has gone backwards: it lacks commit {after}, of which "
                f"{self.storage.url(COPIES)} has a copy. {REPAIR}"
            )

    def _apply(self, commit: Commit) -> None:
        self.position = commit.position
        for derived in ("_later_entries", "blanking"):
            vars(self).pop(derived, None)
        self._recent = pa.concat_tables([self._recent, commit.entries])
        if self._recent["load_id"].num_chunks > CHECKPOINT_EVERY:
            self._recent = self._recent.combine_chunks()
        self.parts.update((part.key, part) for part in commit.parts)
        self.retired.update(commit.retired)
        for key in commit.retired:
            self.parts.pop(key, None)
