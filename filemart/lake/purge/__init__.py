"""Finish a purge or an erasure in the lake: in the parts, the old entries and the originals.

A purge is recorded as its loads' last entries. `erasing.py` records an erasure of rows.
"""

import shutil
from contextlib import suppress

import pyarrow.compute as pc

from filemart.lake import commits
from filemart.lake.blanking import Blanking
from filemart.lake.commits import CHECKPOINTS, COPIES, key_of
from filemart.lake.dropping import drop_rows
from filemart.lake.entries import Status
from filemart.lake.ingest import discarding, landing
from filemart.lake.ingest.arrivals import Arrival, in_landing
from filemart.lake.ledger import Ledger
from filemart.lake.parts import PARTS
from filemart.lake.storage import Storage
from filemart.lake.upkeep import unfinished


def erase(ledger: Ledger, position: int) -> None:
    _erase_rows(ledger, position)
    _blank_entries(ledger)
    loads = [*ledger.loads(load_id=ledger.blanking.purged), *discarding.erased_from(ledger)]
    discarding.discard(ledger, loads)
    # A crash may have left one in the landing zone, from where it would be archived again.
    drops = ledger.ever("drop_id", load_id=[load.load_id for load in loads])
    landing.erase_retained(ledger.storage, drops)
    for each in in_landing(ledger.workspace, ledger.storage, ledger.workspace.area_names):
        if isinstance(each, Arrival) and each.in_landing and each.drop_id in drops:
            ledger.storage.remove(each.file.key, each.file.version)


def _erase_rows(ledger: Ledger, position: int) -> None:
    """Also deletes the unused files that crashes left, since any of them may hold the rows."""
    storage = ledger.storage
    # Listed before the commit, which stops every writer that is at work on one of them.
    before = {file.key for file in [*storage.list(PARTS), *unfinished(storage)]}
    scratch_before = list(ledger.workspace.work_dir("scratch").iterdir())
    with ledger.workspace.scratch() as scratch:
        drop_rows(ledger, position, Status.PURGED, scratch)
    retired = {file.key for file in storage.list(PARTS)} & ledger.retired.keys()
    for key in (before | retired) - ledger.parts.keys():
        storage.remove(key)
    for folder in scratch_before:
        shutil.rmtree(folder, ignore_errors=True)


def _blank_entries(ledger: Ledger) -> None:
    storage, blanking = ledger.storage, ledger.blanking
    for position in sorted(_quoting_commits(ledger)):
        # One of a commit's two files is whole on the disk before the other is touched.
        try:
            _blank(storage, key_of(position, COPIES), blanking)
        except PermissionError:  # in the archive tier, where it can only be deleted
            commit = commits.read(storage, key_of(position))
            commit = commit._replace(entries=blanking.applied(commit.entries))
            storage.remove(key_of(position, COPIES))
            storage.create(key_of(position, COPIES), commits.encode(commit))
        _blank(storage, key_of(position), blanking)
    for key in commits.listed(storage, CHECKPOINTS).values():
        _blank(storage, key, blanking)


def _quoting_commits(ledger: Ledger) -> set[int]:
    """Found by ids alone, since a checkpoint may be blanked already while a commit is not."""
    purged, erased_at = ledger.blanking
    entries = ledger.select("ledger_position", "load_id", load_id=erased_at)
    # An entry with a reason is not its load's last, since an erasure repeats it.
    positions = entries["ledger_position"].filter(pc.invert(ledger.are_newest(entries))).to_pylist()
    return ledger.ever("ledger_position", load_id=purged).union(positions)


def _blank(storage: Storage, key: str, blanking: Blanking) -> None:
    with suppress(FileNotFoundError):
        commit = commits.read(storage, key)
        if (entries := blanking.applied(commit.entries)) != commit.entries:
            storage.put(key, commits.encode(commit._replace(entries=entries)))
            storage.sync()
