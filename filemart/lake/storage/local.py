"""Storage in a folder."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from filemart.lake.storage import disk
from filemart.lake.storage.base import Stored
from filemart.lake.storage.writers import has_writer

UNFINISHED = ".unfinished-"
RETAINED = ".filemart-loaded"  # a folder of loaded files, which listings leave out

# Past this many files, one flush of the disk is quicker than one for each.
_FLUSH_EACH_UP_TO = 64


class LocalStorage:
    # Paths are plain strings here: pathlib costs more than the system calls on small files.
    def __init__(self, root: Path) -> None:
        self._root = os.path.join(root, "")
        self._unlimited_root = os.path.join(disk.unlimited(self._root), "")
        self._unsynced: set[str] = set()

    def url(self, key: str) -> str:
        return self._root + key

    def path(self, key: str) -> str:
        """The same for the system's calls, where people and DuckDB are given the URL."""
        return self._unlimited_root + key.replace("/", os.sep)

    def filesystem(self) -> None:
        return None

    def prepare(self, folder: str) -> None:
        with suppress(FileExistsError):  # also as a link to a share that is not mounted
            os.makedirs(self.path(folder))

    def list(self, folder: str, closed: set[str] | None = None) -> Iterator[Stored]:
        """Given `closed`, a subfolder that may not be read is added to it and is no error."""
        try:
            entries = tuple(os.scandir(self.path(folder)))
        except FileNotFoundError:
            return
        for entry in entries:
            key = f"{folder}/{entry.name}"
            if _is_own_folder(entry):
                try:
                    yield from self.list(key, closed) if entry.name != RETAINED else ()
                except PermissionError:
                    if closed is None:
                        raise
                    closed.add(key)
            elif _is_file(entry) and (found := self.stat(key)):
                yield found

    def links(self, folder: str) -> Iterator[str]:
        """What `list` passes over below a folder: links to folders, and links to nothing."""
        with suppress(FileNotFoundError, PermissionError):  # `list` tells of a closed folder
            for entry in tuple(os.scandir(self.path(folder))):
                if _is_own_folder(entry):
                    if entry.name != RETAINED:
                        yield from self.links(f"{folder}/{entry.name}")
                elif disk.is_link(entry) and not _is_file(entry):
                    yield f"{folder}/{entry.name}"

    def stat(self, key: str) -> Stored | None:
        try:
            found = os.stat(self.path(key))
        except FileNotFoundError:
            return None
        version = f"{found.st_ino}-{found.st_size}-{found.st_mtime_ns}-{found.st_ctime_ns}"
        return Stored(key, found.st_size, found.st_mtime, version)

    def is_being_written(self, key: str) -> bool:
        return bool(has_writer(self.path(key)))

    def open(self, key: str) -> BinaryIO:
        return open(self.path(key), "rb")

    def put(self, key: str, content: bytes | Path) -> None:
        path = self.path(key)
        with _unfinished_copy(path, content) as copy:
            disk.replace(copy, path)
        self._unsynced.add(path)

    def sync(self) -> None:
        if len(self._unsynced) > _FLUSH_EACH_UP_TO and sys.platform == "linux":
            os.sync()
        else:
            for path in {*self._unsynced, *map(os.path.dirname, self._unsynced)}:
                with suppress(FileNotFoundError):  # another process may have removed it
                    flush(path)
        self._unsynced.clear()

    def create(self, key: str, content: bytes) -> bool:
        path = self.path(key)
        with _unfinished_copy(path, content) as copy:
            flush(copy)
            if not disk.add_if_free(copy, path):
                return False
        flush(os.path.dirname(path))
        return True

    def remove(self, key: str, version: str | None = None) -> None:
        if version is None or ((found := self.stat(key)) and found.version == version):
            with suppress(FileNotFoundError):
                disk.delete(self.path(key))


def flush(path: str | Path) -> None:
    """Write a file, or a folder's list of names, through to the disk."""
    if sys.platform == "win32" and os.path.isdir(path):
        return
    descriptor = os.open(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def put_in_place(draft: Path, path: Path) -> None:
    """Replace a file durably, and keep its permissions."""
    shutil.copymode(path, draft)
    flush(draft)
    disk.replace(draft, path)
    flush(path.parent)


@contextmanager
def flushing(storage: object, content: bytes | Path) -> Iterator[None]:
    """Write a scratch file through to the disk while the block reads it.

    `put` only links to the file, so the next `sync` has little left to do. Call `put` after the
    block, since Windows cannot rename an open file.
    """
    if isinstance(storage, LocalStorage) and isinstance(content, Path):
        with ThreadPoolExecutor(1) as thread:
            flushed = thread.submit(flush, content)
            yield
            flushed.result()
    else:
        yield


def _is_own_folder(entry: os.DirEntry[str]) -> bool:
    return entry.is_dir(follow_symlinks=False) and not disk.is_link(entry)


def _is_file(entry: os.DirEntry[str]) -> bool:
    return os.path.isfile(entry) if entry.is_symlink() else entry.is_file()  # a link may loop


@contextmanager
def _unfinished_copy(path: str, content: bytes | Path) -> Iterator[str]:
    folder = os.path.dirname(path)
    os.makedirs(folder, exist_ok=True)
    copy = os.path.join(folder, UNFINISHED + secrets.token_hex(8))
    try:
        if isinstance(content, bytes):
            with open(copy, "wb") as file:
                file.write(content)
        else:
            try:
                os.link(content, copy)
            except OSError:  # it is on another disk, or on one with no hard links
                shutil.copyfile(content, copy)
        yield copy
    finally:
        with suppress(FileNotFoundError):
            disk.delete(copy)
