"""Which loads a purge erases, and what it cannot reach."""

from collections.abc import Sequence

from filemart.database import DAMAGED
from filemart.lake.entries import Entry, Status
from filemart.lake.ingest.amend import ambiguous, is_one_zip, named
from filemart.lake.ledger import Change, Ledger
from filemart.lake.opening import remember
from filemart.lake.storage import LocalStorage
from filemart.project.files import duckdb_files


def chosen(ledger: Ledger, name: str) -> list[Entry]:
    """Those named, and every copy of them that does not count as another file. None, if done."""
    found = [load for load in named(ledger, name) if load.status != Status.PURGED]
    if len({load.sha256 for load in found}) > 1 and not is_one_zip(found, name):
        raise ambiguous(name, found, "Purge")
    keys = {load.first_key for load in found}
    copies = _with_content_of(ledger, found)
    # The same bytes in another device's or outing's folder are that one's data too.
    others = {load.first_key for load in copies if load.status == Status.LOADED} - keys
    return [load for load in copies if load.first_key not in others]


def record(ledger: Ledger, name: str) -> Sequence[Entry]:
    def decide() -> Change:
        return Change([load.purged() for load in chosen(ledger, name)])

    entries = ledger.commit(decide).entries
    remember(ledger)
    return entries


def twins(ledger: Ledger, loads: Sequence[Entry]) -> list[Entry]:
    """Loads of the same content that count as other files, and so stay."""
    ids = {load.load_id for load in loads}
    copies = _with_content_of(ledger, loads)
    return [load for load in copies if load.status == Status.LOADED and load.load_id not in ids]


def out_of_reach(ledger: Ledger) -> list[str]:
    storage = ledger.storage
    places = [
        "exports, backups and BI tools' copies, and wherever the file came from",
        "alerts that were sent, and the logs of your scheduler",
        "other servers' targets and other machines' homes, until their next `filemart run`",
        "what `filemart publish` copied to a server, until you publish again",
        "tables that filemart did not build, such as your own copies and a host project's",
        "the project's files, where `filemart add` named columns after a sample's headers",
        "what a disk, a database server or Delta keeps of deleted data",
    ]
    for warehouse in sorted(set(duckdb_files(ledger.workspace).values())):
        for kept in sorted(warehouse.parent.glob(f"{warehouse.name}{DAMAGED}*")):
            places.append(f"{kept}, which a repair set aside")
    if not isinstance(storage, LocalStorage):
        places.append("the container's blob versions, snapshots and soft-deleted blobs")
    for folder, what in [
        ("landing", "files waiting"),
        ("lake/receiving", "the broker's open files"),
    ]:
        if any(storage.list(folder)):
            places.append(f"{what} in {storage.url(folder)}")
    if any(
        f.key.endswith(".json") for at in ("notified", "unsent") for f in storage.list(f"lake/{at}")
    ):
        places.append("devices' own alerts that a channel has not taken yet")
    return places


def _with_content_of(ledger: Ledger, loads: Sequence[Entry]) -> list[Entry]:
    hashes = {load.sha256 for load in loads}
    return [e for e in ledger.loads() if e.sha256 in hashes and e.status != Status.PURGED]
