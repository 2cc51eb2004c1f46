"""Keep a purged file from coming back by itself, since a purge does not reach its inbox."""

import shlex
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from filemart.lake.entries import Status
from filemart.lake.ingest.arrivals import Arrival, Left, as_unicode
from filemart.lake.ledger import Ledger
from loaders.formats import containers
from loaders.records import InputFile

_FIELDS = ("load_id", "status", "folder", "file_name", "file_key", "original_path", "loaded_at")


@dataclass
class PurgedFiles:
    """What was purged and has not been loaded since."""

    # By area and path: the load, and where its original was, which tells its hash.
    paths: dict[tuple[str, str], tuple[int, str]] = field(default_factory=dict)
    # By area and hash: the load.
    contents: dict[tuple[str, str], int] = field(default_factory=dict)

    @classmethod
    def of(cls, ledger: Ledger, areas: Collection[str]) -> "PurgedFiles":
        purged, still_loaded, delivered = cls(), set(), {}
        for area, (load_id, status, folder, name, key, original, at) in _loads(ledger, areas):
            path = area, f"{folder}/{name.partition('/')[0]}".lstrip("/")
            if status == Status.PURGED:
                purged.paths[path], delivered[path] = (load_id, original), (original, at)
                purged.contents[area, key[:64]] = load_id
            elif delivered.get(path) != (original, at):  # a later file, not a member of that zip
                purged.paths.pop(path, None)
            if status == Status.LOADED:
                still_loaded.add((area, key[:64]))
        for content in still_loaded:
            purged.contents.pop(content, None)
        return purged

    def refusal(self, arrival: Arrival, file: InputFile, sha256: str, scratch: Path) -> Left | None:
        """Why it is not read. A file that someone names or drops in the landing zone is."""
        if arrival.is_asked_for:
            return None
        way_back = f"`{shlex.join(['filemart', 'load', arrival.area, arrival.url])}` loads it"
        choice = f"Remove it, or {way_back}"
        path = as_unicode("/".join((*arrival.folders, arrival.name)))
        if found := self.paths.get((arrival.area, path)):
            load_id, original = found
            if sha256.startswith(original.split("/")[1]):
                return Left(arrival.url, f"it was purged as load {load_id}. {way_back} again")
            cause = f"it has changed since load {load_id} was purged, but may hold the same data"
            return Left(arrival.url, f"{cause}. {choice}", needs_a_look=True)
        if any(area == arrival.area for area, _ in self.contents):
            for member in containers.members(file, sha256, scratch):
                if load := self.contents.get((arrival.area, member.sha256)):
                    cause = f"it holds what was purged as load {load}"
                    return Left(arrival.url, f"{cause}. {choice}", needs_a_look=True)
        return None


def _loads(ledger: Ledger, areas: Collection[str]) -> Iterator[tuple[str, tuple[Any, ...]]]:
    """Each area's loads, oldest first, if a purge bears on it.

    A source that the project no longer has may be any of today's under a new name, so its loads
    count as each one's.
    """
    with_purges = ledger.ever("area", status=[Status.PURGED]) if areas else set()
    former = with_purges.difference(ledger.workspace.area_names)
    for area in areas:
        if former or area in with_purges:
            loads = ledger.latest(*_FIELDS, area={area, *former}).sort_by("load_id")
            yield from ((area, load) for load in zip(*loads.to_pydict().values(), strict=True))
