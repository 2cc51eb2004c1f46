"""Clear loaded files from the landing zone, without losing what a writer may still add."""

import filecmp
import os
import time
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from filemart.lake.entries import PLACES
from filemart.lake.ingest.arrivals import Arrival, Left, as_unicode
from filemart.lake.ledger import Ledger
from filemart.lake.storage import LocalStorage, Storage
from filemart.lake.storage.retained import Retained, retain, retained, retaining_folders
from filemart.lake.storage.writers import has_writer

# How long a loaded file is watched for more bytes, if it is unknown whether it has a writer.
WATCHED_SECONDS = 30 * 24 * 3600

# Removing a file is mostly waiting: for a share, for Blob Storage, or for a disk to trim it.
REMOVERS = 16

T = TypeVar("T")


def clear(storage: Storage, committed: Sequence[Arrival]) -> list[Left]:
    """Take these files out of the landing zone, unless they changed since they were read."""
    stuck: list[Left] = []
    closed: list[Retained] = []

    def take_out(arrival: Arrival) -> None:
        key = arrival.file.key
        try:
            # A blob's writer is told that the blob is gone, and a link's target outlives the link.
            if not isinstance(storage, LocalStorage) or os.path.islink(storage.path(key)):
                storage.remove(key, arrival.file.version)
            elif (file := retain(storage, arrival.file)) and _is_closed(storage, file):
                closed.append(file)
        except OSError as error:
            reason = f"read, but not removed: {error.strerror or error}"
            stuck.append(Left(arrival.url, reason, is_failure=True))

    # A disk that can tell of writers is local, and so renames too quickly to need threads.
    is_near = isinstance(storage, LocalStorage) and any(
        has_writer(storage.path(first.file.key)) is not None for first in committed[:1]
    )
    _in_threads(take_out, committed, 1 if is_near else REMOVERS)
    with suppress(OSError):  # `release` tries again, and reports what it cannot delete either
        _in_threads(lambda file: storage.remove(file.key), closed, REMOVERS)
    return sorted(stuck)


def release(ledger: Ledger) -> list[Left]:
    """Delete the retained files that need no more watching. Returns those that would not go."""
    storage, stuck = ledger.storage, []
    if not isinstance(storage, LocalStorage):
        return []
    for file in retained(storage):
        try:
            if _is_closed(storage, file):
                storage.remove(file.key)
            elif time.time() - file.retained_at > WATCHED_SECONDS:
                _move_to_archive(ledger, storage, file)
        except FileNotFoundError:
            pass  # Another loader released it first.
        except OSError as error:
            reason = f"it was read, but cannot be deleted: {error.strerror or error}"
            stuck.append(Left(storage.url(file.key), reason, needs_a_look=True))
    _remove_empty_folders(storage)
    return stuck


def erase_retained(
    storage: Storage, drop_ids: Collection[str | None], unless_in_use: bool = False
) -> None:
    """Delete the retained files of these drops, for when their originals are deleted."""
    if isinstance(storage, LocalStorage):
        versions = {drop_id.rpartition("@")[2] for drop_id in drop_ids if drop_id}
        for file in retained(storage):
            if file.loaded_version in versions and not (unless_in_use and _in_use(storage, file)):
                storage.remove(file.key)
        _remove_empty_folders(storage)


def _remove_empty_folders(storage: LocalStorage) -> None:
    def remove(folder: str) -> None:
        for path, *_ in os.walk(storage.path(folder), topdown=False):
            with suppress(OSError):
                os.rmdir(path)

    _in_threads(remove, list(retaining_folders(storage)), REMOVERS)


def _in_threads(step: Callable[[T], None], items: Sequence[T], count: int) -> None:
    shares = [items[start::count] for start in range(min(count, len(items)))]
    with ThreadPoolExecutor(count) as threads:
        list(threads.map(lambda share: list(map(step, share)), shares))


def _is_closed(storage: LocalStorage, file: Retained) -> bool:
    # In this order, since a writer could add its last bytes between a look and the question.
    return has_writer(storage.path(file.key)) is False and _is_unchanged(storage, file)


def _move_to_archive(ledger: Ledger, storage: LocalStorage, file: Retained) -> None:
    """Move it over its archived copy. That frees its space, and keeps any bytes still to come."""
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
