"""A snapshot makes rows count as gone, so it is held against those before it."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from filemart.lake.entries import AGAIN, Entry, Status
from filemart.lake.ledger import Ledger
from loaders.settings import SourceSpec
from loaders.sources import sources

# A snapshot is held if it has under half the rows of the one before, and this many fewer.
FEWER_ROWS_TO_HOLD = 5


class _Snapshot(NamedTuple):
    load: Entry
    date: str  # in its name
    part: str  # of the table, where its path names one
    folder: str
    if_small: str  # the advice; none if it is accepted

    @classmethod
    def of(cls, load: Entry) -> "_Snapshot":
        names = ("snapshot", "part", "folder", "if small")
        facts = load.noted
        return cls(load, *(facts.get(name, "") for name in names))

    @property
    def time(self) -> tuple[str, int]:
        return self.date or self.load.loaded_at.isoformat(), self.load.load_id


class Snapshots:
    """The loaded snapshots of one source."""

    def __init__(self, ledger: Ledger, area: str) -> None:
        self._parts: dict[str, list[_Snapshot]] = defaultdict(list)
        for each in map(_Snapshot.of, ledger.loads(area=[area], status=[Status.LOADED])):
            self._parts[each.part].append(each)

    def objection(self, entry: Entry) -> str | None:
        """Why it is held. If it is not, it is one of them."""
        new = _Snapshot.of(entry)
        others = self._parts[new.part]
        if not (reason := _other_part(new, others) or _far_smaller(new, others)):
            others.append(new)
        return reason


def came_back(ledger: Ledger, areas: Sequence[str]) -> Iterator[Entry]:
    """Duplicates that are news: an undated table is again as it once was. Each gets its own key."""
    for area in areas:
        spec = _spec(area)
        if not (spec and spec.mode == "snapshot"):
            continue
        copies = ledger.loads(area=[area], status=[Status.DUPLICATE])
        loads = ledger.loads(area=[area], status=[Status.LOADED]) if copies else []
        holders = {load.file_key: _Snapshot.of(load) for load in loads}
        newest = {each.part: each.load for each in holders.values()}
        by_part: dict[str, list[tuple[Entry, Entry]]] = defaultdict(list)
        for copy in copies:
            if (holder := holders.get(copy.file_key)) and not holder.date:
                by_part[holder.part].append((copy, holder.load))
        for part, pairs in by_part.items():
            last = pairs[-1][0]
            # Several old files at once are a folder that was copied again, in no telling order.
            old = sum(first.loaded_at < copy.loaded_at == last.loaded_at for copy, first in pairs)
            is_news = last.load_id > newest[part].load_id and last.sha256 != newest[part].sha256
            if is_news and old <= 1:
                yield last._replace(file_key=f"{last.file_key}{AGAIN}{last.load_id}")


def _spec(area: str) -> SourceSpec | None:
    return next(iter(sources()[area].tables.values())).spec


def _other_part(new: _Snapshot, others: list[_Snapshot]) -> str | None:
    spec = _spec(new.load.area)
    if not spec or spec.whole:
        return None
    if not (rival := next((each for each in others[::-1] if _may_be_parts(new, each)), None)):
        return None
    pattern = "([^/]+)/[^/]+$" if new.folder and rival.folder else "^(.*/|)"
    if new.folder.rpartition("/")[2] == rival.folder.rpartition("/")[2]:
        ours, theirs = (set(re.findall(r"[^\W_]+", e.load.path)) for e in (new, rival))
        pattern = f"({'|'.join(sorted(ours ^ theirs))})"
    key = f" --key {','.join(('part', *spec.key))}" if spec.key else ""
    return (
        f"it may replace {rival.load.path} (load {rival.load.load_id}), or be another part of the "
        f"table. If a part, run `filemart add {new.load.area} FILE --from-path "
        f"{shlex.quote(f'part={pattern}')}{key}`. If each file is the whole table, "
        + "give the table's meta `whole: true`, then run `filemart run`."
    )


def _may_be_parts(one: _Snapshot, other: _Snapshot) -> bool:
    if one.date != other.date:  # then the digits in a folder may be the date
        folders = {re.sub(r"[\d/_-]", "", each.folder) for each in (one, other)}
        return len(folders - {""}) > 1
    if one.folder != other.folder:
        return True
    # A correction keeps the name, and may add to it.
    names = zip(_stems(one.load), _stems(other.load), strict=True)
    return bool(one.date) and not all(a.startswith(b) or b.startswith(a) for a, b in names)


def _stems(load: Entry) -> list[str]:
    """Of its zip, or itself if it is in none, and of itself."""
    names = load.file_name.casefold().split("/")
    return [re.sub(r"( ?\(\d+\))?(\.[a-z]\w*)*$", "", names[at]) for at in (0, -1)]


def _far_smaller(new: _Snapshot, others: list[_Snapshot]) -> str | None:
    earlier = (each for each in others if each.time[0] <= new.time[0])
    if not new.if_small or not (before := max(earlier, key=lambda e: e.time, default=None)):
        return None
    rows, had = new.load.rows_loaded, before.load.rows_loaded
    if rows >= had / 2 or had - rows < FEWER_ROWS_TO_HOLD:
        return None
    return (
        f"it has {rows:,} of the {had:,} rows of the snapshot before it, load "
        f"{before.load.load_id}. It is held, since the others would count as gone. {new.if_small}"
    )
