"""Commit a reading. Only here, in the ledger's order, is it settled what counts as new."""

import json
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress

from filemart.lake.entries import Entry, Status
from filemart.lake.ingest.guards import Guards
from filemart.lake.ingest.reading import Reading
from filemart.lake.ledger import Change, Ledger
from filemart.lake.replaced import declaration_of
from filemart.lake.storage.base import copy
from filemart.lake.upkeep import COMMIT_WITHIN_SECONDS
from filemart.workspace import Workspace
from loaders.errors import BadFileError, FilemartError
from loaders.records import FIRST_REJECT


def record(ledger: Ledger, reading: Reading) -> Sequence[Entry]:
    """Returns the entries to report."""
    entries = ledger.commit(lambda: _decide(ledger, reading)).entries
    return [entry for entry in entries if entry.load_id not in reading.failed]


def judge(ledger: Ledger, loads: Sequence[Entry]) -> list[Entry]:
    """Run the guards on the stored rows of loaded files. Returns those now quarantined."""
    if not loads:
        return []
    reading = Reading(ledger.position, entries=[load._replace(drop_id=None) for load in loads])
    return [each for each in record(ledger, reading) if each.status != Status.LOADED]


def _decide(ledger: Ledger, reading: Reading) -> Change:
    if time.time() - reading.started > COMMIT_WITHIN_SECONDS:
        raise FilemartError("This load was paused for too long. Nothing is lost: run it again.")
    if ledger.was_purged_since(reading.position):
        for part in reading.parts:
            ledger.storage.remove(part.key)
        raise FilemartError("A purge ran during this load. Nothing is lost: run it again.")
    same_content = ledger.loads(file_key={entry.file_key for entry in reading.entries})
    holders = {load.file_key: load.load_id for load in same_content if load.status == Status.LOADED}
    numbered = list(_numbered(ledger, reading.entries, same_content))
    due = {
        entry.load_id: entry
        for entry, before in numbered
        if _needs_guards(ledger.workspace, entry, before)
    }
    reread = [e for e, _ in numbered if e.status == Status.LOADED and e.load_id not in due]

    entries = []
    with Guards(ledger, list(due.values()), reread, reading.parts) as guards:
        for entry, _ in numbered:
            holder = holders.get(entry.file_key, entry.load_id)
            if entry.status == Status.LOADED and holder != entry.load_id:
                entry = entry.as_duplicate_of(holder)
            elif entry.load_id in due:
                entry = _guarded(ledger, guards, entry)
            if entry.status == Status.LOADED:
                holders[entry.file_key] = entry.load_id
            entries.append(_without_cells(entry))
    parts = reading.parts if any(entry.status == Status.LOADED for entry in entries) else ()
    return Change([*entries, *_still_counting(ledger, reading)], parts)


def _without_cells(entry: Entry) -> Entry:
    if FIRST_REJECT not in (entry.facts or ""):
        return entry
    facts = {name: value for name, value in entry.noted.items() if name != FIRST_REJECT}
    return entry._replace(facts=json.dumps(facts))


def _numbered(
    ledger: Ledger, entries: Sequence[Entry], same_content: Sequence[Entry]
) -> Iterator[tuple[Entry, Entry | None]]:
    """Each entry that is not recorded yet, with its load_id, and that load as it is now."""
    # A quarantined file that is dropped again is another try at the same load.
    retried = {(e.file_key, e.path): e for e in same_content if e.status == Status.QUARANTINED}
    reloaded = {e.load_id: e for e in ledger.loads(load_id={each.load_id for each in entries})}
    recorded = ledger.ever("drop_id", drop_id={each.drop_id for each in entries if each.drop_id})
    last_load_id, used = ledger.last_load_id, set[int]()
    for entry in entries:
        before = reloaded.get(entry.load_id) or retried.get((entry.file_key, entry.path))
        if entry.drop_id in recorded or (before and before.status == Status.WITHDRAWN):
            continue
        if before and before.load_id not in used:
            used.add(before.load_id)
            yield entry.continuing(before), before
        else:
            last_load_id += 1
            yield entry._replace(load_id=last_load_id), None


def _needs_guards(workspace: Workspace, entry: Entry, before: Entry | None) -> bool:
    """A file that counts is judged again only if how appended files relate may have changed."""
    if entry.status != Status.LOADED:
        return False
    if not before or before.status != Status.LOADED:
        return True
    is_judged_as_stored = entry.read_id == before.read_id
    is_redeclared = declaration_of(entry) != declaration_of(before)
    return workspace.sources[entry.area].records.mode == "append" and (
        is_judged_as_stored or is_redeclared
    )


def _guarded(ledger: Ledger, guards: Guards, entry: Entry) -> Entry:
    try:
        return guards.admit(entry)
    except BadFileError as error:
        path = entry.original_path
        with suppress(FileNotFoundError):  # `verify` reports a missing original
            copy(ledger.workspace, ledger.storage, f"archive/{path}", f"quarantine/{path}")
        return entry.set_aside(Status.QUARANTINED, str(error))


def _still_counting(ledger: Ledger, reading: Reading) -> list[Entry]:
    """A load that could not be read again keeps its rows, and records why it could not."""
    loads = ledger.loads(load_id=reading.failed, status=[Status.LOADED]) if reading.failed else []
    noted = (load._replace(reason=reading.failed[load.load_id]) for load in loads)
    return [entry for entry, load in zip(noted, loads, strict=True) if entry != load]
