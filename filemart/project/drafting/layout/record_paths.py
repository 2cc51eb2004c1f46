"""Where the records are in samples of JSON and XML."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from loaders.errors import BadFileError
from loaders.formats import headers
from loaders.formats.detect import format_of
from loaders.formats.structured import json, xml
from loaders.records import InputFile

Steps = tuple[str, ...]

MAX_AROUND = 5  # a document with more members may be one order, and its list only the items

_SUMMARY = re.compile(r"(?i)^(link|meta)|summary|total|trailer|footer|signature")
_ENVELOPE = re.compile(
    r"meta|metadata|schema|links|pagination|paging|status|type|limit|offset|hasmore|perpage|"
    r"(page|next|prev|total|generated)\w*|(record|row|result)?count"
)


def is_envelope(name: str) -> bool:
    """What a service wraps its records in changes with each download, and says nothing of them."""
    return bool(_ENVELOPE.fullmatch(headers.key(name)))


def of(file: InputFile, key: tuple[str, ...]) -> list[str]:
    """The paths that could be meant. A dot is the file itself."""
    if format_of(file) == "xml":
        return _repeated_elements(file, key)
    paths: dict[str, None] = {}
    may_be_record = False
    for document in json.documents(file) if format_of(file) == "json" else ():
        # One that has the key is a record itself.
        if isinstance(document, dict) and not _has_key(document, key):
            paths |= dict.fromkeys(_lists(document, ""))
            may_be_record |= sum(not is_envelope(n) for n in document) > MAX_AROUND
    return [*paths, "."] if paths and may_be_record else list(paths)


def likely(paths: Sequence[str]) -> set[str]:
    """A service's own lists, such as its links, count only if there are no others."""
    own = {each for each in paths if each and not is_envelope(each.partition(".")[0])}
    return own if own - {"."} else set(paths) - {""}


def _lists(members: dict[str, Any], prefix: str) -> Iterator[str]:
    """The paths of lists of objects, and of many objects alike under names such as dates."""
    shapes = [frozenset(each) if isinstance(each, dict) else None for each in members.values()]
    if len(shapes) > MAX_AROUND and None not in shapes and 2 * len(set(shapes)) <= len(shapes):
        yield prefix + "*"
        return
    for name, value in members.items():
        if isinstance(value, dict):
            yield from _lists(value, f"{prefix}{name.replace('.', '_')}.")
        elif isinstance(value, list | json.LongList) and isinstance(next(iter(value), None), dict):
            yield prefix + name.replace(".", "_")


def _has_key(names: Any, key: tuple[str, ...]) -> bool:
    return bool(key) and set(map(headers.key, key)) <= set(map(headers.key, names))


def _repeated_elements(file: InputFile, key: tuple[str, ...]) -> list[str]:
    """The outermost element with members that has the key or else repeats, and its rivals."""
    root = xml.name(xml.root(file))
    if file.suffix == ".xls":
        raise BadFileError(f"it is <{root}> markup. Save it from Excel as .xlsx or CSV.")
    counts, members = Counter[Steps](), defaultdict[Steps, set[str]](set)
    with suppress(BadFileError):  # reading it will say where
        for element in xml.starts(file):
            path = tuple(xml.name(each).replace(".", "_") for each in xml.ancestry(element))
            counts[path] += 1
            members[path] |= set(element.keys())
            members[path[:-1]].add(path[-1])

    def preference(path: Steps) -> tuple[bool, bool, bool, int, int]:
        # A lone <order> in <orders> would repeat in another file.
        repeats = counts[path] > 1 or "".join(path[-2:-1]).lower() == f"{path[-1].lower()}s"
        has_key = _has_key(members[path], key)
        return has_key, repeats, len(members[path]) > 1, -len(path), counts[path]

    paths = [each for each in counts if members[each]]  # in the order of the document
    best = max(paths, key=preference, default=())
    if not best or _has_key(members[best], key):
        return [".".join(best)]

    def is_rival(path: Steps) -> bool:
        if path == best[: len(path)] or len(members[path]) < 2 or _SUMMARY.search(path[-1]):
            return False
        # A statement may have two balances, and after them only one entry.
        follows = path[:-1] == best[:-1] and paths.index(path) > paths.index(best)
        return counts[path] > 1 or (follows and len(members[path]) >= len(members[best]))

    found = [best]
    for path in sorted(filter(is_rival, paths), key=len):
        if not any(each == path[: len(each)] for each in found):
            found.append(path)
    return [".".join(each) for each in paths if each in found]
