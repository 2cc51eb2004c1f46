"""Files that were copied in mid-line, so that their last 25 reads as 2.

Many sound files lack the last line end too. Only another copy that goes on shows the cut.
"""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow.compute as pc

from filemart.home import work_dir
from filemart.lake.entries import Entry, Status
from filemart.lake.ledger import Ledger
from loaders.formats import containers
from loaders.records import InputFile

_OPEN_AT = "last line open at"
_COPY_NUMBER = re.compile(r" ?\(\d+\)(?=\.)")  # as in log (1).csv
_REST_OF_A_LINE = re.compile(rb"\0?[^\0\r\n][^\r\n]*[\r\n]")


def note_open_end(file: InputFile) -> None:
    """For a text that was just read. JSON and XML show a cut by themselves."""
    if "encoding" in file.result.asked:
        with file.open() as stream:
            stream.seek(max(0, file.size - 2))
            if not stream.read().rstrip(b"\0").endswith((b"\n", b"\r", b"}", b"]", b">")):
                file.result.facts[_OPEN_AT] = str(file.size)


class CutCopies:
    """Holds each new file of a commit against the last loaded one of its name."""

    def __init__(self, ledger: Ledger, entries: Sequence[Entry]) -> None:
        self._storage = ledger.storage
        self._last = {_name(load): load for load in _namesakes(ledger, entries)}
        self._outgrown: dict[int, Entry] = {}

    def objection(self, entry: Entry) -> str | None:
        if (earlier := self._last.get(_name(entry))) and self._is_cut(entry, whole=earlier):
            return (
                f"it is load {earlier.load_id} cut off inside a line. If its last value is right, "
                "end that line and drop it again."
            )
        return None

    def add(self, entry: Entry) -> None:
        if (earlier := self._last.get(_name(entry))) and self._is_cut(earlier, whole=entry):
            reason = f"it was cut off inside a line, and load {entry.load_id} has all of it"
            self._outgrown[earlier.load_id] = earlier._replace(
                status=Status.WITHDRAWN, reason=reason
            )
        self._last[_name(entry)] = entry

    def withdrawn_from(self, entries: Sequence[Entry]) -> list[Entry]:
        """The commit's entries, with the cut copies withdrawn."""
        earlier = dict(self._outgrown)
        own = [earlier.pop(each.load_id, each) for each in entries]
        return [*earlier.values(), *own]

    def _is_cut(self, part: Entry, whole: Entry) -> bool:
        if not (size := int(part.noted.get(_OPEN_AT, 0))):
            return False
        if int(whole.noted.get(_OPEN_AT, size + 1)) <= size:
            return False
        return any(_goes_on(file, size, part.sha256) for file in self._original(whole))

    def _original(self, load: Entry) -> Iterator[InputFile]:
        with (
            suppress(FileNotFoundError),  # which is for `verify` to report
            self._storage.open(f"archive/{load.original_path}") as stream,
            TemporaryDirectory(dir=work_dir("scratch")) as scratch,
            containers.snapshot(stream, Path(scratch), 2 * containers.MAX_FILE_BYTES) as copy,
        ):
            members = containers.members(InputFile(load.file_name, copy[0]), copy[1], Path(scratch))
            yield from (each.file for each in members if each.sha256 == load.sha256)


def _goes_on(file: InputFile, size: int, sha256: str) -> bool:
    """Whether it starts with the bytes of this hash, and then finishes their last line."""
    digest = hashlib.sha256()
    with file.open() as stream:
        for at in range(0, size, 1 << 20):
            digest.update(stream.read(min(1 << 20, size - at)))
        return digest.hexdigest() == sha256 and bool(_REST_OF_A_LINE.match(stream.readline()))


def _name(load: Entry) -> tuple[str, str]:
    """With its area, and whatever its path adds to its rows."""
    return _COPY_NUMBER.sub("", load.file_name), load.file_key.removeprefix(load.sha256)


def _namesakes(ledger: Ledger, entries: Sequence[Entry]) -> list[Entry]:
    """Only the last of each, since devices may send one name a million times."""
    names = {name for each in entries for name in (each.file_name, _name(each)[0])}
    areas = {each.area for each in entries}
    loads = ledger.latest(
        "load_id", "file_name", "file_key", area=areas, status=[Status.LOADED], file_name=names
    )
    loads = loads.append_column("context", pc.utf8_slice_codeunits(loads["file_key"], 64))
    last = loads.group_by(["file_name", "context"]).aggregate([("load_id", "max")])
    return ledger.loads(load_id=last["load_id_max"].to_pylist())
