"""Find the files that match a pattern, and say what could not be looked into.

The globs of Python and fsspec pass over a folder that cannot be read, as if it were empty.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatch, fnmatchcase
from typing import NamedTuple

from filemart.lake.storage.base import Stored
from filemart.lake.storage.disk import is_link
from filemart.lake.storage.local import LocalStorage
from loaders.formats.clutter import is_clutter, is_tools_folder

DANGLING = "it links to something that is not there"

Steps = tuple[str, ...]


class Child(NamedTuple):
    """What a folder holds."""

    name: str
    is_folder: bool
    target: str | None = None  # the real path of a linked folder
    shown: str | None = None  # the name, if the server spells it in a code


@dataclass
class Listing:
    files: list[Stored] = field(default_factory=list)
    unreadable: dict[str, OSError] = field(default_factory=dict)  # folders and files, by key
    may_be_mistyped: bool = False  # nothing is there, in a store that has no empty folders


def walk(
    pattern: str,
    children: Callable[[str], Iterable[Child]],
    stat: Callable[[str], Stored | None],
    root: str,
    matches: Callable[[str, str], bool] = fnmatchcase,
) -> Listing:
    """`children` takes the key of a folder: empty for the root, or else ending in a slash."""
    listing, seen = Listing(), set()
    folders = deque([("", root.rstrip("/"), {tuple((pattern or "**").split("/"))})])
    while folders:
        folder, real_path, patterns = folders.popleft()
        if real_path in seen:  # links may lead in a circle
            continue
        seen.add(real_path)
        try:
            found = list(children(folder))
        except OSError as error:
            if not folder:
                raise
            listing.unreadable[folder] = error
            continue
        for child in found:
            key, steps = folder + child.name, (child.shown or child.name).split("/")
            rests = patterns
            for step in steps:
                rests = {rest for each in rests for rest in _rests(each, step, matches)}
            if not child.is_folder and () in rests and not is_clutter(steps):
                try:
                    listing.files += filter(None, [stat(key)])
                except OSError as error:
                    listing.unreadable[key] = error
            elif child.is_folder and rests - {()} and not any(map(is_tools_folder, steps)):
                # Links go last, so that a folder is read under its own name if it has one.
                add = folders.append if child.target else folders.appendleft
                add((f"{key}/", child.target or f"{real_path}/{child.name}", rests - {()}))
    return listing


def in_folder(storage: LocalStorage, pattern: str) -> Listing:
    def real_path(key: str) -> str:
        return os.path.realpath(storage.path(key)).replace(os.sep, "/")

    def children(folder: str) -> Iterator[Child]:
        for entry in list(os.scandir(storage.path(folder))):
            if is_link(entry) and os.path.isdir(entry):
                yield Child(entry.name, True, real_path(folder + entry.name))
            else:
                yield Child(entry.name, entry.is_dir(follow_symlinks=False))

    def stat(key: str) -> Stored | None:
        file = storage.stat(key)
        if not file and os.path.islink(storage.path(key)):
            raise FileNotFoundError(DANGLING)
        return file if os.path.isfile(storage.path(key)) else None  # a pipe would never end

    return walk(pattern, children, stat, real_path(""), fnmatch)


def _rests(pattern: Steps, name: str, matches: Callable[[str, str], bool]) -> Iterator[Steps]:
    """What may be left of a pattern once it has matched this name."""
    if pattern[:1] == ("**",):
        yield pattern
        yield from _rests(pattern[1:], name, matches) if pattern[1:] else [()]
    elif pattern and matches(name, pattern[0]):
        yield pattern[1:]
