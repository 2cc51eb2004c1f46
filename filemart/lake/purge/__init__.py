"""Erase purged loads from the parts, the ledger's old entries, the archive and the quarantine."""

import shutil
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from filemart.lake import commits
from filemart.lake.commits import CHECKPOINTS, COPIES, key_of
from filemart.lake.dropping import drop_rows
from filemart.lake.entries import PLACES, Status
from filemart.lake.ingest import landing
from filemart.lake.ingest.arrivals import Arrival, in_landing
from filemart.lake.ingest.reading import drop_id
from filemart.lake.ledger import Ledger, blanked
from filemart.lake.parts import PARTS
from filemart.lake.purge.repacking import Repacker
from filemart.lake.storage import Storage
from filemart.lake.upkeep import unfinished
from loaders.errors import BadFileError, FilemartError
from loaders.formats.containers import DAMAGE, as_meant, is_machine_fault


def erase(ledger: Ledger, position: int) -> None:
    purged = ledger.ever("load_id", status=[Status.PURGED])
    _erase_rows(ledger, position)
    _blank_entries(ledger, purged)
    _erase_originals(ledger, purged)
    # A crash may have left one in the landing zone, from where it would be archived again.
    drops = ledger.ever("drop_id", load_id=purged)
    landing.erase_retained(ledger.storage, drops)
    for each in in_landing(ledger.workspace, ledger.storage, ledger.workspace.area_names):
        if isinstance(each, Arrival) and each.in_landing and drop_id(each) in drops:
            ledger.storage.remove(each.file.key, each.file.version)


def _erase_rows(ledger: Ledger, position: int) -> None:
    """Also what crashes left, which may hold the rows under any name."""
    storage = ledger.storage
    # Listed before the commit, which stops every writer that is at work on one of them.
    before = {file.key for file in [*storage.list(PARTS), *unfinished(storage)]}
    scratch_before = list(ledger.workspace.work_dir("scratch").iterdir())
    with TemporaryDirectory(dir=ledger.workspace.work_dir("scratch")) as scratch:
        drop_rows(ledger, position, Status.PURGED, Path(scratch))
    retired = {file.key for file in storage.list(PARTS)} & ledger.retired.keys()
    for key in (before | retired) - ledger.parts.keys():
        storage.remove(key)
    for folder in scratch_before:
        shutil.rmtree(folder, ignore_errors=True)


def _blank_entries(ledger: Ledger, purged: Collection[int]) -> None:
    storage = ledger.storage
    for position in ledger.ever("ledger_position", load_id=purged):
        # One of a commit's two files is whole on the disk before the other is touched.
        try:
            _blank(storage, key_of(position, COPIES), purged)
        except PermissionError:  # in the archive tier, where it can only be deleted
            commit = commits.read(storage, key_of(position))
            commit = commit._replace(entries=blanked(commit.entries, purged))
            storage.remove(key_of(position, COPIES))
            storage.create(key_of(position, COPIES), commits.encode(commit))
        _blank(storage, key_of(position), purged)
    for key in commits.listed(storage, CHECKPOINTS).values():
        _blank(storage, key, purged)


def _blank(storage: Storage, key: str, purged: Collection[int]) -> None:
    with suppress(FileNotFoundError):
        commit = commits.read(storage, key)
        if (entries := blanked(commit.entries, purged)) != commit.entries:
            storage.put(key, commits.encode(commit._replace(entries=entries)))
            storage.sync()


def _erase_originals(ledger: Ledger, purged: Collection[int]) -> None:
    storage, needed, areas = ledger.storage, defaultdict(set), {}
    for load in ledger.loads():
        if load.status != Status.PURGED:
            needed[load.original_path].add(_member(load.file_name))
            areas[load.original_path] = load.area
    paths = ledger.ever("original_path", load_id=purged)
    # A file's folder is named for its hash, so it also has the copies under other names.
    folders = {f"{place}/{path.rpartition('/')[0]}" for place in PLACES for path in paths}
    for file in [file for folder in sorted(folders) for file in storage.list(folder)]:
        path = file.key.partition("/")[2]
        names = ledger.ever("file_name", load_id=purged, original_path=[path])
        if path not in needed:
            storage.remove(file.key)
        elif members := set(map(_member, names)) - needed[path] - {""}:
            _take_out(ledger, file.key, members, areas[path])
    storage.sync()


def _take_out(ledger: Ledger, key: str, members: Collection[str], area: str) -> None:
    storage, source = ledger.storage, ledger.workspace.sources.get(area)
    signers = source.spec.signer if source else ()
    with (
        TemporaryDirectory(dir=ledger.workspace.work_dir("scratch")) as scratch,
        storage.open(key) as stream,
    ):
        try:
            repacked = Repacker(Path(scratch), area, signers).repack(stream, members)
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


def _member(file_name: str) -> str:
    """Its path inside its zip; empty for a file that is in none."""
    return as_meant(file_name.partition("/")[2])
