"""Check that each load's original is kept as it came, and that each kept file has a load."""

from collections import defaultdict
from collections.abc import Sequence

from filemart.lake.commits import COPIES
from filemart.lake.entries import EXPIRED, PLACES, Entry, Status
from filemart.lake.ingest.originals import members_of
from filemart.lake.ledger import Ledger
from filemart.lake.parts import sha256_of
from filemart.lake.storage import Storage
from filemart.lake.storage.base import copy
from filemart.lake.storage.disk import portable
from filemart.lake.verify.verdict import Verdict
from filemart.progress import Progress
from filemart.workspace import Workspace
from loaders.formats.containers.keys import LockedError


def check_originals(ledger: Ledger, verdict: Verdict, progress: Progress) -> None:
    storage = ledger.storage
    waiting = {portable(file.key.rpartition("/")[2]) for file in storage.list("landing")}
    kept = defaultdict(list)
    for place in PLACES:
        for file in storage.list(place):
            if not file.key.startswith(f"{COPIES}/") and "/." not in file.key:
                # On Windows and macOS, one file serves for names that differ only in case.
                kept[file.key.partition("/")[2].lower()].append(file.key)
    loads_of, discarded = defaultdict(list), []
    expired = {e for e in ledger.ever("original_path", status=[EXPIRED]) if e.lower() not in kept}
    for load in ledger.loads():
        if load.loses_original:
            discarded.append(load.load_id)
        elif load.original_path not in expired:
            loads_of[load.original_path].append(load)

    repacked = ledger.ever("original_path", load_id=discarded)
    for done, (path, loads) in enumerate(loads_of.items()):
        progress(done, len(loads_of))
        _check(ledger.workspace, storage, kept[path.lower()], loads, path in repacked, verdict)

    ledger.refresh()
    for path in sorted(kept.keys() - set(map(str.lower, ledger.ever("original_path")))):
        if kept[path][0].rpartition("/")[2] not in waiting:  # as after a load that was interrupted
            verdict.notes.append(
                f"{storage.url(kept[path][0])} is in no load. Drop it in the landing zone again, "
                "or delete it."
            )


def _check(
    workspace: Workspace,
    storage: Storage,
    keys: Sequence[str],
    loads: Sequence[Entry],
    is_repacked: bool,
    verdict: Verdict,
) -> None:
    first = loads[0]
    whose = f"the original of load {first.load_id}"
    advice = f"Restore it, or drop the file in landing/{first.area}/{first.folder} again."
    if not keys and any(load.status in (Status.LOADED, Status.QUARANTINED) for load in loads):
        url = storage.url(f"archive/{first.original_path}")
        verdict.unmendable(f"{url}, {whose}, is missing. {advice}")
    try:
        sound = [
            key for key in keys if _is_sound(workspace, storage, key, loads if is_repacked else ())
        ]
    except PermissionError as error:
        verdict.notes.append(f"{error.filename} was not checked: {error.strerror}.")
        return
    verdict.originals += bool(keys)
    for key in sorted(set(keys) - set(sound)):
        fault = f"{storage.url(key)}, {whose}, is damaged."
        if not sound:
            verdict.unmendable(f"{fault} {advice}")
        elif verdict.should_mend(fault):  # a zip with good and bad members is in both places
            copy(workspace, storage, sound[0], key)


def _is_sound(workspace: Workspace, storage: Storage, key: str, members: Sequence[Entry]) -> bool:
    """A file is kept under its hash. A zip that lost a member to a purge is known by the others."""
    with storage.open(key) as stream:
        if sha256_of(stream).startswith(key.split("/")[2]):
            return True
        if not members:
            return False
        stream.seek(0)
        hashes = set()
        for member in members_of(workspace, stream, members[0]):
            if isinstance(member.problem, LockedError):
                raise PermissionError(0, str(member.problem).rstrip("."), storage.url(key))
            hashes.add(member.sha256)
    return all(load.sha256 in hashes for load in members if load.status == Status.LOADED)
