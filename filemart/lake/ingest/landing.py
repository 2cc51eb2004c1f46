"""Clear loaded files from the landing zone, without losing what a writer may still add."""

import filecmp
import os
import time
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from filemart.lake.entries import PLACES
from filemart.lake.ingest.arrivals import Arrival, Left, as_unicode
from filemart.lake.ledger import Ledger
from filemart.lake.storage import LocalStorage, Storage
from filemart.lake.storage.retained import Retained, remove_empty_folders, retain, retained
from filemart.lake.storage.writers import has_writer

# How long a loaded file is watched for more bytes, if it is unknown whether it has a writer.
WATCHED_SECONDS = 30 * 24 * 3600

# Removing a file is mostly waiting: for a share, for Blob Storage, or for a disk to trim it.
REMOVERS = 16


def clear(storage: Storage, committed: Sequence[Arrival]) -> list[Left]:
    """Take these files out of the landing zone, unless they changed since they were read."""

    def remove(share: int) -> list[Left]:
        stuck = []
        for arrival in committed[share::REMOVERS]:
            try:
                _remove(storage, arrival)
            except OSError as error:
                reason = f"read, but not removed: {error.strerror or error}"
                stuck.append(Left(arrival.url, reason, is_failure=True))
        return stuck

    with ThreadPoolExecutor(REMOVERS) as threads:
        shares = range(min(REMOVERS, len(committed)))
        return sorted(left for stuck in threads.map(remove, shares) for left in stuck)


def release(ledger: Ledger) -> None:
    """Free the space of the retained files that need no more watching."""
    storage = ledger.storage
    if not isinstance(storage, LocalStorage):
        return
    for file in retained(storage):
        # Another loader may release it first. One that cannot be deleted does no harm.
        with suppress(FileNotFoundError, PermissionError):
            is_old = time.time() - file.retained_at > WATCHED_SECONDS
            if not _delete_if_closed(storage, file) and is_old:
                _move_to_archive(ledger, storage, file)
    remove_empty_folders(storage)


def erase_retained(
    storage: Storage, drop_ids: Collection[str | None], unless_in_use: bool = False
) -> None:
    """Delete the retained files of these drops, for when their originals are deleted."""
    if isinstance(storage, LocalStorage):
        versions = {drop_id.rpartition("@")[2] for drop_id in drop_ids if drop_id}
        for file in retained(storage):
            if file.loaded_version in versions and not (unless_in_use and _in_use(storage, file)):
                storage.remove(file.key)
        remove_empty_folders(storage)


def _remove(storage: Storage, arrival: Arrival) -> None:
    # A blob's writer is told that the blob is gone, and a link's target outlives the link.
    if not isinstance(storage, LocalStorage) or os.path.islink(storage.path(arrival.file.key)):
        storage.remove(arrival.file.key, arrival.file.version)
    elif file := retain(storage, arrival.file):
        _delete_if_closed(storage, file)


def _delete_if_closed(storage: LocalStorage, file: Retained) -> bool:
    # In this order, since a writer could add its last bytes between a look and the question.
    if has_writer(storage.path(file.key)) is False and _is_unchanged(storage, file):
        storage.remove(file.key)
        return True
    return False


def _move_to_archive(ledger: Ledger, storage: LocalStorage, file: Retained) -> None:
    """Let it take its own copy's place, which frees as much as deleting it and loses nothing."""
    path = storage.path(file.key)
    if has_writer(path) or not _is_unchanged(storage, file):
        return
    drop_id = as_unicode(f"{file.landing_key}@{file.loaded_version}")
    originals = ledger.ever("original_path", drop_id=[drop_id])
    # A file that has another name too could be edited there, which must not reach the archive.
    if os.stat(path).st_nlink == 1:
        for copy in (storage.path(f"{place}/{each}") for each in originals for place in PLACES):
            with suppress(OSError):  # the copy is gone, or on another disk
                if filecmp.cmp(path, copy, shallow=False):
                    os.replace(path, copy)
                    return
    if _is_unchanged(storage, file):
        storage.remove(file.key)


def _in_use(storage: LocalStorage, file: Retained) -> bool:
    return bool(has_writer(storage.path(file.key))) or not _is_unchanged(storage, file)


def _is_unchanged(storage: Storage, file: Retained) -> bool:
    now = storage.stat(file.key)
    return now is not None and file.is_unchanged(now)
