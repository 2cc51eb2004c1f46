"""Kept originals: their names, where they are, and the bytes of a load inside one."""

from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO

from filemart.lake.entries import Entry
from filemart.lake.storage import Storage, Stored
from filemart.lake.storage.disk import portable
from filemart.workspace import Workspace
from loaders.formats import containers
from loaders.formats.containers import Member
from loaders.records import InputFile

_MAX_NAME_BYTES = 255


def original(storage: Storage, path: str) -> Stored | None:
    return storage.stat(f"archive/{path}") or storage.stat(f"quarantine/{path}")


def original_name(name: str) -> str:
    """A name that any disk can hold, since an archive may be on a share, or be copied to one."""
    encoded = portable(name).encode()
    if len(encoded) > _MAX_NAME_BYTES:
        encoded = encoded[:160] + b"~" + encoded[-40:]
    return encoded.decode(errors="ignore")


def starts_with(workspace: Workspace, storage: Storage, load: Entry, other: Entry) -> bool:
    """Whether one load's bytes begin with all of another's."""
    return any(
        _starts_with(whole.file, start.file)
        for whole in unpacked(workspace, storage, load)
        for start in unpacked(workspace, storage, other)
    )


def _starts_with(whole: InputFile, start: InputFile) -> bool:
    with whole.open() as ours, start.open() as theirs:
        blocks = iter(lambda: theirs.read(1 << 20), b"")
        return all(ours.read(len(block)) == block for block in blocks)


def unpacked(workspace: Workspace, storage: Storage, load: Entry) -> Iterator[Member]:
    if not (kept := original(storage, load.original_path)):
        return
    # `verify` reports a missing original.
    with suppress(FileNotFoundError), storage.open(kept.key) as stream:
        members = members_of(workspace, stream, load)
        yield from (each for each in members if each.sha256 == load.sha256)


def members_of(workspace: Workspace, original: BinaryIO, load: Entry) -> Iterator[Member]:
    """All the files in the original of this load."""
    with (
        workspace.scratch() as scratch,
        containers.snapshot(original, scratch, 2 * containers.MAX_FILE_BYTES) as (content, sha256),
    ):
        file = InputFile(load.delivered_as, content, area=load.area)
        yield from containers.members(file, sha256, scratch)
