"""Find the files to read: in the landing zone, at given paths, or among the kept originals."""

import os
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from filemart.lake.entries import EXPIRED, Entry
from filemart.lake.ingest.originals import original
from filemart.lake.ledger import Ledger
from filemart.lake.storage import LocalStorage, Storage, Stored
from filemart.lake.storage.base import Readable
from filemart.lake.storage.retained import landing_key, retained
from filemart.workspace import FOLDERS, Workspace
from loaders.errors import UsageError
from loaders.formats.clutter import is_clutter
from loaders.formats.containers import normalized_path

SETTLE_SECONDS = 1.0

_NESTED_LINK = "a link in a linked folder is not followed"


class Arrival(NamedTuple):
    area: str
    folders: tuple[str, ...]
    name: str
    storage: Readable
    file: Stored
    in_landing: bool = False
    earlier: dict[str, Entry] | None = None  # on a reload: its loads, by file name
    drop: str | None = None  # its place and version, which are the same while it is unchanged
    is_named: bool = False  # someone asked for this very file

    @property
    def url(self) -> str:
        return self.storage.url(self.file.key)

    @property
    def drop_id(self) -> str | None:
        """Names one drop of one file, so that racing loaders and crashes record it only once."""
        return self.drop and as_unicode(self.drop)

    @property
    def is_asked_for(self) -> bool:
        """Whether someone dropped or named it, where other files are merely found."""
        return self.in_landing or self.is_named or self.earlier is not None


class Left(NamedTuple):
    """A file that stays where it is."""

    url: str
    reason: str
    is_failure: bool = False
    needs_a_look: bool = False


def in_landing(
    workspace: Workspace, storage: Storage, areas: Sequence[str]
) -> Iterator[Arrival | Left]:
    by_folder = {area.lower(): area for area in areas}
    linked, unfollowed = _behind_links(workspace, storage, "landing")
    yield from unfollowed
    closed = set[str]()
    if isinstance(storage, LocalStorage):
        files = list(storage.list("landing", closed))
    else:
        files = list(storage.list("landing"))
    for folder in sorted(closed):
        if not is_clutter(folder.split("/")):
            yield Left(storage.url(folder), "no permission to read this folder", is_failure=True)
    for file in in_order([*files, *linked, *_written_after_loading(storage)]):
        key = landing_key(file.key)
        _, *folders, name = key.split("/")
        if is_clutter((*folders, name)):
            continue
        if area := by_folder.get(folders[0].lower() if folders else ""):
            # A linked folder is someone else's, so nothing is removed from it.
            is_ours = file not in linked
            drop = f"{key}@{file.version}" if is_ours else f"{key}@{file.size}-{file.modified}"
            yield Arrival(area, tuple(folders[1:]), name, storage, file, is_ours, drop=drop)
        else:
            reason = f"not in an area's folder ({', '.join(areas)})"
            yield Left(storage.url(file.key), reason, needs_a_look=True)


def at_paths(
    workspace: Workspace, area: str, paths: Sequence[Path], folders: tuple[str, ...]
) -> list[Arrival | Left]:
    """Files and folders, as if each had been copied into landing/<area>/<folders>/."""
    found, left = [], []
    for given in paths:
        path = given.resolve() if given.is_dir() else given.absolute()
        storage = LocalStorage(path.parent)
        if path.is_dir():
            skipped = 1 if path.name.lower() == area.lower() else 0
            linked, unfollowed = _behind_links(workspace, storage, path.name)
            left += unfollowed
            for file in [*storage.list(path.name), *linked]:
                *inside, name = file.key.split("/")
                if not is_clutter((*inside[1:], name)):
                    found.append(Arrival(area, (*folders, *inside[skipped:]), name, storage, file))
        elif path.is_file() and (only := storage.stat(path.name)):
            found.append(Arrival(area, folders, path.name, storage, only, is_named=True))
        else:
            raise UsageError(f"{given}: no such file or folder.")
    return [*sorted(found, key=lambda arrival: (arrival.file.modified, arrival.url)), *left]


def kept(ledger: Ledger, loads: Iterable[Entry]) -> Iterator[Arrival | Left]:
    """The originals behind these loads, to be read again."""
    storage = ledger.storage
    expired = cache(lambda: ledger.ever("original_path", status=[EXPIRED]))
    deliveries: dict[tuple[str, str, str, str], dict[str, Entry]] = defaultdict(dict)
    for load in loads:
        if load.loses_original:
            yield as_it_was(load, "its original held erased rows, and was deleted")
            continue
        again = load.file_key.removeprefix(load.first_key)  # one original may be behind several
        delivery = deliveries[load.area, load.folder, load.original_path, again]
        delivery[normalized_path(load.file_name)] = load
    for (area, folder, path, _), earlier in deliveries.items():
        if file := original(storage, path):
            folders = tuple(filter(None, folder.split("/")))
            name = next(iter(earlier.values())).delivered_as
            yield Arrival(area, folders, name, storage, file, earlier=earlier)
        elif path in expired():
            for load in earlier.values():
                yield as_it_was(
                    load, "its original was deleted for its age. Drop it again to reload it"
                )
        else:
            yield Left(storage.url(f"archive/{path}"), "the original is gone", is_failure=True)


def as_it_was(load: Entry, reason: str) -> Left:
    place = f"{load.area}/{load.path} (load {load.load_id}) as it was"
    return Left(place, reason.rstrip("."), needs_a_look=True)


def let_settle(arrivals: Sequence[Arrival]) -> None:
    """Give a file touched just now a moment, so that a writer still at work shows itself."""
    newest = max((arrival.file.modified for arrival in arrivals), default=0.0)
    time.sleep(min(SETTLE_SECONDS, max(0.0, newest + SETTLE_SECONDS - time.time())))


def _written_after_loading(storage: Storage) -> Iterator[Stored]:
    for file in retained(storage) if isinstance(storage, LocalStorage) else ():
        if (now := storage.stat(file.key)) and not file.is_unchanged(now):
            yield now


def _behind_links(
    workspace: Workspace, storage: Storage, folder: str
) -> tuple[set[Stored], list[Left]]:
    """The files in linked folders below this one, and the links that cannot be followed."""
    if not isinstance(storage, LocalStorage):
        return set(), []
    files: set[Stored] = set()
    left = []
    own = [
        each.resolve()
        for each in (Path(storage.url(folder)), *map(workspace.home.joinpath, FOLDERS))
    ]
    for link in storage.links(folder):
        target, problem = Path(os.path.realpath(storage.url(link))), ""
        if is_clutter(link.split("/")[1:]):
            continue
        if not target.is_dir():
            problem = f"it links to {target}, which is not there"
        elif any(each.is_relative_to(target) or target.is_relative_to(each) for each in own):
            problem = f"it links to {target}, which would load filemart's own folders again"
        else:
            files.update(storage.list(link))
            left += [
                Left(storage.url(each), _NESTED_LINK, needs_a_look=True)
                for each in storage.links(link)
            ]
        if problem:
            left.append(Left(storage.url(link), problem, needs_a_look=True))
    return files, left


def in_order(files: Iterable[Stored]) -> list[Stored]:
    return sorted(files, key=lambda file: (file.modified, file.key))


def as_unicode(text: str) -> str:
    """File names and quoted input may hold bytes that are not text."""
    return text.encode(errors="replace").decode()
