"""Loaded files of a landing folder, kept out of sight for as long as a writer may add to them.

Bytes written to a deleted file are lost, but a renamed file still receives them. So a loaded
`<folder>/<name>` first becomes `<folder>/.filemart-loaded/<version>.<time>-<random>.<name>`. That
path says which version was loaded, so a crash leaves nothing to mend. No new writer can find the
file there, so once it is seen to have none, it can be deleted.
"""

import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from filemart.lake.storage import disk
from filemart.lake.storage.base import Stored
from filemart.lake.storage.local import RETAINED, LocalStorage

# A name that is too long for the prefix follows it as a folder, which costs more to make.
_KEY = re.compile(
    rf"(?P<folder>.*)/{re.escape(RETAINED)}/(?P<version>[^./]+)\.(?P<at>\d+)-\w+[./](?P<name>.+)",
    re.DOTALL,
)
_LONGEST_PREFIXED = 140  # bytes


class Retained(NamedTuple):
    key: str
    landing_key: str
    loaded_version: str
    retained_at: int  # seconds since 1970

    @classmethod
    def at(cls, key: str) -> "Retained | None":
        m = _KEY.fullmatch(key) if RETAINED in key else None
        return m and cls(key, f"{m['folder']}/{m['name']}", m["version"], int(m["at"]))

    def is_unchanged(self, now: Stored) -> bool:
        """By size and time of writing: a rename changes the rest of a version, as may a remount."""
        return _size_and_time(now.version) == _size_and_time(self.loaded_version)


def landing_key(key: str) -> str:
    """Where a file landed, whether or not it is still there."""
    return file.landing_key if (file := Retained.at(key)) else key


def retain(storage: LocalStorage, loaded: Stored) -> Retained | None:
    """Move a file out of sight, if it is still the version that was loaded."""
    folder, _, name = landing_key(loaded.key).rpartition("/")
    hidden = f"{folder}/{RETAINED}"
    prefix = f"{hidden}/{loaded.version}.{int(time.time())}-{secrets.token_hex(4)}"
    is_long = len(os.fsencode(name)) > _LONGEST_PREFIXED
    key = f"{prefix}/{name}" if is_long else f"{prefix}.{name}"
    while (now := storage.stat(loaded.key)) and now.version == loaded.version:
        # Another loader may take the file meanwhile, or remove the folders while they are empty.
        with suppress(FileNotFoundError):
            for each in (hidden, prefix) if is_long else (hidden,):
                with suppress(FileExistsError):
                    os.mkdir(storage.path(each))
                    # Whoever may clear the landing folder may clear this one.
                    with suppress(PermissionError):
                        shutil.copymode(storage.path(folder), storage.path(each))
            disk.rename(storage.path(loaded.key), storage.path(key))
            return Retained.at(key)
    return None


def retained(storage: LocalStorage) -> Iterator[Retained]:
    for folder in retaining_folders(storage):
        yield from filter(None, (Retained.at(file.key) for file in storage.list(folder)))


def retaining_folders(storage: LocalStorage) -> Iterator[str]:
    for path, folders, _ in os.walk(storage.path("landing")):
        if RETAINED in folders:
            folders.remove(RETAINED)
            yield f"{path.removeprefix(storage.path('')).replace(os.sep, '/')}/{RETAINED}"


def _size_and_time(version: str) -> str:
    return version.partition("-")[2].rpartition("-")[0]
