"""What filemart needs of a place to keep files."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Protocol

from filemart.workspace import Workspace


class Stored(NamedTuple):
    key: str  # a path with forward slashes, such as landing/flights/june.zip
    size: int
    modified: float  # seconds since the epoch
    version: str  # changes whenever the file does


class UnreachableError(OSError):
    """An inbox's server failed or refused. Other files can still be loaded."""


class UnavailableError(OSError):
    """An inbox lists a file that cannot be had until someone acts."""


class Readable(Protocol):
    """Failures are OSErrors, and a missing key is a FileNotFoundError. It can be pickled."""

    def url(self, key: str) -> str:
        """The address by which people and engines find a key."""

    def stat(self, key: str) -> Stored | None: ...

    def is_being_written(self, key: str) -> bool:
        """Whether a writer is known to have the file open."""

    def open(self, key: str) -> BinaryIO: ...


class Storage(Readable, Protocol):
    def filesystem(self) -> Any | None:
        """The fsspec filesystem that DuckDB needs to read those addresses, if any."""

    def prepare(self, folder: str) -> None:
        """Make a folder for people to drop files in, where folders exist."""

    def list(self, folder: str) -> Iterator[Stored]:
        """Every file below a folder, at any depth; nothing if there is no such folder."""

    def put(self, key: str, content: bytes | Path) -> None:
        """Store a file, over any other. It is never visible half-written.

        A path may be linked, not copied, so its file must not be written to afterwards.
        """

    def sync(self) -> None:
        """Return once everything that was put would survive a power cut."""

    def create(self, key: str, content: bytes) -> bool:
        """Store a file durably, only if the key is free. Of racing callers, one gets True."""

    def remove(self, key: str, version: str | None = None) -> None:
        """Delete a file if it is there and, given a version, only if it is still that one."""


def copy(workspace: Workspace, storage: Storage, source: str, key: str) -> None:
    """Copy a file by way of the disk, since an original may be larger than memory."""
    with (
        workspace.scratch() as scratch,
        storage.open(source) as stream,
    ):
        with (scratch / "copy").open("wb") as file:
            shutil.copyfileobj(stream, file)
        storage.put(key, scratch / "copy")
    storage.sync()


def put_unless_archived(storage: Storage, key: str, content: bytes | Path) -> None:
    """Like `put`, for a key that tells the content. The archive tier refuses an overwrite."""
    try:
        storage.put(key, content)
    except PermissionError:
        size = len(content) if isinstance(content, bytes) else content.stat().st_size
        if not (kept := storage.stat(key)):
            raise
        if kept.size != size:  # a purge took something out of it
            storage.remove(key)
            storage.put(key, content)
