"""The bytes of a load, out of the wrappers that the archive keeps."""

from collections.abc import Iterator
from contextlib import suppress

from filemart.lake.entries import Entry
from filemart.lake.ingest.arrivals import original
from filemart.lake.storage import Storage
from filemart.workspace import Workspace
from loaders.formats import containers
from loaders.records import InputFile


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


def unpacked(workspace: Workspace, storage: Storage, load: Entry) -> Iterator[containers.Member]:
    if not (kept := original(storage, load.original_path)):
        return
    with (
        suppress(FileNotFoundError),  # `verify` reports a missing original
        storage.open(kept.key) as stream,
        workspace.scratch() as scratch,
        containers.snapshot(stream, scratch, 2 * containers.MAX_FILE_BYTES) as copy,
    ):
        file = InputFile(load.file_name.partition("/")[0], copy[0], area=load.area)
        members = containers.members(file, copy[1], scratch)
        yield from (each for each in members if each.sha256 == load.sha256)
