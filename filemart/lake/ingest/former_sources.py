"""Settle the loads of a source that the project no longer has: it was renamed, or removed."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from filemart.lake.entries import RETIRED, Entry, Part, Status
from filemart.lake.ingest.concealing import unsettled
from filemart.lake.ledger import Change, Ledger
from filemart.lake.opening import remember
from filemart.lake.replaced import REPLACED
from filemart.lake.storage import LocalStorage
from loaders.errors import UsageError


def rename(ledger: Ledger, old: str, new: str) -> Sequence[Entry]:
    """Give the old source's loads to the new one, in one commit. Returns them as they were."""
    ledger.workspace.area(new)
    before = _loads_of(ledger, old)

    def decide() -> Change:
        loads = _loads_of(ledger, old)
        # The entry of a reload names no drop, by which an inbox's file is known to be read.
        drops = ledger.select("load_id", "drop_id", area=[old]).drop_null().to_pydict()
        last_drop = dict(zip(drops["load_id"], drops["drop_id"], strict=True))
        moved = [renamed(load._replace(drop_id=last_drop.get(load.load_id)), new) for load in loads]
        entries = sorted([*moved, *_loaded_again(ledger, moved)], key=lambda each: each.load_id)
        marks = [unsettled(new)] * ledger.workspace.sources[new].records.is_private
        return Change([*_counting_once(entries), *marks], list(_relabelled(ledger, old, new)))

    ledger.commit(decide)
    remember(ledger)
    if isinstance(storage := ledger.storage, LocalStorage):
        _move(Path(storage.url(f"landing/{old}")), Path(storage.url(f"landing/{new}")))
    return before


def retire(ledger: Ledger, name: str) -> Sequence[Entry]:
    """Note that the source was removed on purpose. Its loads stay as they are, and are returned."""
    loads = _loads_of(ledger, name)
    ledger.commit(lambda: Change([Entry.marker(RETIRED, name)]))
    remember(ledger)
    return loads


def renamed(load: Entry, name: str) -> Entry:
    """The entry as it would be if its file had come to the source of this name."""
    drop = load.drop_id
    for start in ("{}:", "landing/{}/"):  # of an inbox's file, and of one in the landing zone
        if drop and drop.startswith(start.format(load.area)):
            drop = start.format(name) + drop.removeprefix(start.format(load.area))
    key = load.file_key.replace(f"{load.sha256}/{load.area}", f"{load.sha256}/{name}", 1)
    return load._replace(area=name, file_key=key, drop_id=drop)


def _move(old: Path, new: Path) -> None:
    """Merge one landing folder into another. A file whose name is taken stays, and runs name it."""
    if not os.path.lexists(old):
        return
    with suppress(OSError):
        new.rmdir()
    if not os.path.lexists(new):
        old.rename(new)
    elif old.is_dir() and new.is_dir() and not old.is_symlink():
        for each in list(old.iterdir()):
            _move(each, new / each.name)
        with suppress(OSError):
            old.rmdir()


def _loads_of(ledger: Ledger, name: str) -> list[Entry]:
    if name in ledger.workspace.area_names:
        raise UsageError(
            f"The project still has the source {name}, in {ledger.workspace.sources[name].path}. "
            "Rename or delete its folders under models/ first."
        )
    if loads := ledger.loads(area=[name]):
        return loads
    former = sorted(
        set(ledger.latest("area")["area"].unique().to_pylist()) - {*ledger.workspace.area_names}
    )
    others = f"The former sources are {', '.join(former)}." if former else "Each has its source."
    raise UsageError(f"No load belongs to {name}. {others}")


def _loaded_again(ledger: Ledger, moved: Sequence[Entry]) -> list[Entry]:
    """The same files as the new source has loaded them meanwhile, as it does those of an inbox."""
    return ledger.loads(file_key={load.file_key for load in moved}, status=[Status.LOADED])


def _counting_once(entries: Sequence[Entry]) -> list[Entry]:
    """Of the loads of one file, the first counts."""
    firsts: dict[str, int] = {}
    settled = []
    for each in entries:
        first = each.load_id
        if each.status == Status.LOADED:
            first = firsts.setdefault(each.file_key, each.load_id)
        settled.append(each if first == each.load_id else each.as_duplicate_of(first))
    return settled


def _relabelled(ledger: Ledger, old: str, new: str) -> Iterator[Part]:
    """The parts of the tables that were named after the source, under their new names."""
    own = {table.name for table in ledger.workspace.sources[new].tables.values()}
    for part in ledger.parts.values():
        table = part.table.removeprefix(REPLACED)
        successor = new + table.removeprefix(old)
        if table.startswith(old) and table not in ledger.workspace.raw_tables and successor in own:
            yield part._replace(table=part.table.removesuffix(table) + successor)
