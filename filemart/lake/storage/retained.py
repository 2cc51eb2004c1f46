"""Loaded files of a landing folder, kept out of sight for as long as a writer may add to them.

Bytes written to a deleted file are lost, but a renamed file still receives them. So a loaded
`<folder>/<name>` first becomes `<folder>/.filemart-loaded/<version>.<random>/<name>`. That path
says which version was loaded, so a crash leaves nothing to mend. No new writer can find the file
there, so once it is seen to have none, it can be deleted.
"""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from filemart.lake.storage import disk
from filemart.lake.storage.base import Stored
from filemart.lake.storage.local import RETAINED, LocalStorage


class Retained(NamedTuple):
    key: str

    @property
    def landing_key(self) -> str:
        return landing_key(self.key)

    @property
    def loaded_version(self) -> str:
        return self.key.split("/")[-2].partition(".")[0]

    def is_unchanged(self, now: Stored) -> bool:
        """By size and time of writing: a rename changes the rest of a version, as may a remount."""
        return _size_and_time(now.version) == _size_and_time(self.loaded_version)


def landing_key(key: str) -> str:
    """Where a file landed, whether or not it is still there."""
    folder, is_retained, rest = key.rpartition(f"/{RETAINED}/")
    return f"{folder}/{rest.partition('/')[2]}" if is_retained else key


def retain(storage: LocalStorage, loaded: Stored) -> Retained | None:
    """Move a file out of sight, if it is still the version that was loaded."""
    folder, _, name = landing_key(loaded.key).rpartition("/")
    own_folder = f"{folder}/{RETAINED}/{loaded.version}.{secrets.token_hex(4)}"
    while (now := storage.stat(loaded.key)) and now.version == loaded.version:
        # Another loader may take the file meanwhile, or remove the folders while they are empty.
        with suppress(FileNotFoundError):
            for each in (f"{folder}/{RETAINED}", own_folder):
                with suppress(FileExistsError):
                    os.mkdir(storage.path(each))
                    # Whoever may clear the landing folder may clear this one.
                    with suppress(PermissionError):
                        shutil.copymode(storage.path(folder), storage.path(each))
            disk.rename(storage.path(loaded.key), storage.path(f"{own_folder}/{name}"))
            return Retained(f"{own_folder}/{name}")
    return None


def retained(storage: LocalStorage) -> Iterator[Retained]:
    for folder in _own_folders(storage):
        for file in storage.list(folder):
            yield Retained(file.key)


def remove_empty_folders(storage: LocalStorage) -> None:
    folders = list(_own_folders(storage))
    for folder in [*folders, *_retaining_folders(storage)]:
        with suppress(OSError):
            os.rmdir(storage.path(folder))


def _own_folders(storage: LocalStorage) -> Iterator[str]:
    for folder in _retaining_folders(storage):
        with suppress(FileNotFoundError), os.scandir(storage.path(folder)) as entries:
            yield from [f"{folder}/{entry.name}" for entry in entries if entry.is_dir()]


def _retaining_folders(storage: LocalStorage) -> Iterator[str]:
    for path, folders, _ in os.walk(storage.path("landing")):
        if RETAINED in folders:
            folders.remove(RETAINED)
            yield f"{path.removeprefix(storage.path('')).replace(os.sep, '/')}/{RETAINED}"


def _size_and_time(version: str) -> str:
    return version.partition("-")[2].rpartition("-")[0]
