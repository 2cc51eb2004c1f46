"""Delete originals: those that hold what was purged or erased, and those past `keep_originals`."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import timedelta

import pyarrow.compute as pc

from filemart.lake.entries import ANY_NUMBER, EXPIRED, PLACES, Entry, Status, entries_in, now
from filemart.lake.ingest import landing
from filemart.lake.ledger import Change, Ledger
from filemart.lake.notes import Note
from filemart.lake.repacking import Repacker
from loaders.errors import BadFileError, FilemartError
from loaders.formats.containers import DAMAGE, is_machine_fault, normalized_path

_DONE = "erased-originals"  # in warehouse/: the commit up to which `discard_new` has looked


def discard(ledger: Ledger, loads: Sequence[Entry]) -> None:
    """Delete these loads' originals. A zip that other loads need is repacked without them."""
    storage, ids = ledger.storage, {load.load_id for load in loads}
    unwanted, needed, areas, folders = defaultdict(set), defaultdict(set), {}, set[str]()
    for each in entries_in(ledger.select(load_id=ids)):
        unwanted[each.original_path.casefold()].add(normalized_path(each.member))
        folders.update(f"{place}/{_folder(each.original_path)}" for place in PLACES)
    # A file's folder is named for its hash, so it also has the copies under other names.
    keys = [file.key for folder in sorted(folders) for file in storage.list(folder)]
    own_folders = {_folder(key.partition("/")[2]) for key in keys}
    paths = ledger.ever("original_path") if keys else set()
    for load in ledger.loads(original_path={e for e in paths if _folder(e) in own_folders}):
        if not load.loses_original:
            needed[load.original_path.casefold()].add(normalized_path(load.member))
            areas[load.original_path.casefold()] = load.area
    for key in keys:
        path = key.partition("/")[2].casefold()  # on some disks, A.csv and a.csv are one file
        if path not in needed:
            storage.remove(key)
        elif members := unwanted[path] - needed[path] - {""}:
            _take_out(ledger, key, members, areas[path])
    storage.sync()


def erased_from(ledger: Ledger, after: int = 0) -> list[Entry]:
    """The loads that lost their originals to an erasure, if they changed after this position."""
    loads = ledger.loads(rows_erased=ANY_NUMBER, ledger_position=ledger.positions_after(after))
    return [load for load in loads if load.loses_original]


def discard_new(ledger: Ledger) -> None:
    """Delete the files that have brought erased rows again, also after a crash."""
    if not (last := ledger.highest("commit_id", ledger_position=[_last_with_erased(ledger)])):
        return
    note = Note(ledger.workspace, _DONE)
    if (done := note.read(0)) != last:
        loads = erased_from(ledger, ledger.highest("ledger_position", commit_id=[done]) or 0)
        discard(ledger, loads)
        landing.erase_retained(ledger.storage, _drops(ledger, loads), unless_in_use=True)
        note.write(last)


def expire(ledger: Ledger, areas: Collection[str]) -> list[Entry]:
    """Delete the originals that are too old. Returns the quarantined ones, now withdrawn."""
    ages = {area: ledger.workspace.sources[area].spec.keep_originals for area in areas}
    due = {path: age for area, age in ages.items() if age for path in _too_old(ledger, area, age)}
    if not due:
        return []
    for key in (f"{place}/{path}" for path in due for place in PLACES):
        ledger.storage.remove(key)
    loads = ledger.loads(original_path=due)
    landing.erase_retained(ledger.storage, _drops(ledger, loads), unless_in_use=True)
    ledger.storage.sync()

    def decide() -> Change:
        marks = [Entry.marker(EXPIRED, original_path=path) for path in due]
        unread = ledger.loads(original_path=due, status=[Status.QUARANTINED])
        why = "it was still quarantined when it was deleted, at the age of {}"
        withdrawn = [
            e.set_aside(Status.WITHDRAWN, why.format(due[e.original_path])) for e in unread
        ]
        return Change([*withdrawn, *marks])

    return [each for each in ledger.commit(decide).entries if each.load_id]


def _too_old(ledger: Ledger, area: str, age: str) -> list[str]:
    """An original's age counts from its last arrival, so dropping it again renews it."""
    cutoff = now() - timedelta(hours=int(age[:-1]) * (24 if age.endswith("d") else 1))
    arrived = ledger.latest("original_path", "loaded_at", area=[area])
    arrived = arrived.group_by("original_path").aggregate([("loaded_at", "max")])
    deleted = ledger.select("original_path", "recorded_at", status=[EXPIRED])
    deleted = deleted.group_by("original_path").aggregate([("recorded_at", "max")])
    last, gone = pc.field("loaded_at_max"), pc.field("recorded_at_max")
    both = arrived.join(deleted, "original_path")
    return list(both.filter((last <= cutoff) & (gone.is_null() | (gone < last)))[0].to_pylist())


def _last_with_erased(ledger: Ledger) -> int:
    return ledger.highest("ledger_position", rows_erased=ANY_NUMBER) or 0


def _drops(ledger: Ledger, loads: Sequence[Entry]) -> set[str | None]:
    return ledger.ever("drop_id", load_id=[load.load_id for load in loads])


def _take_out(ledger: Ledger, key: str, members: Collection[str], area: str) -> None:
    storage, source = ledger.storage, ledger.workspace.sources.get(area)
    signers = source.spec.signer if source else ()
    with ledger.workspace.scratch() as scratch:
        try:
            with storage.open(key) as stream:
                repacked = Repacker(scratch, area, signers).repack(stream, members)
        except BadFileError as error:
            raise FilemartError(
                f"{storage.url(key)} still holds a purged file: {error} Then purge again."
            ) from error
        except DAMAGE as error:
            if is_machine_fault(error):
                raise
            raise FilemartError(
                f"{storage.url(key)} is damaged, so a purged file cannot be taken out of it. "
                "Restore it, or delete it."
            ) from error
        if repacked:
            storage.put(key, repacked)


def _folder(path: str) -> str:
    return path.rpartition("/")[0]
