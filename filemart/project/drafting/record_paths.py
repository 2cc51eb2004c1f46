"""Where the records are in samples of JSON and XML."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from filemart.project.drafting.choices import Choices
from filemart.project.drafting.samples import Samples, blamed_on
from loaders.errors import BadFileError
from loaders.formats import headers
from loaders.formats.detect import format_of
from loaders.formats.structured import json, xml
from loaders.records import InputFile
from loaders.settings import SourceSpec

Steps = tuple[str, ...]

MAX_AROUND = 5  # a document with more members may be one order, and its list only the items

_ENVELOPE = re.compile(
    r"meta|metadata|links|pagination|paging|status|type|limit|offset|hasmore|perpage|"
    r"(page|next|prev|total|generated)\w*|(record|row|result)?count"
)


def is_envelope(name: str) -> bool:
    """What a service wraps its records in changes with each download, and says nothing of them."""
    return bool(_ENVELOPE.fullmatch(headers.key(name)))


def with_records(samples: Samples, spec: SourceSpec, choices: Choices) -> SourceSpec:
    """The spec with the path to the records. Asks if several could be meant."""
    paths: dict[str, None] = {}
    may_be_record, key = False, choices.given.key
    for file in () if "records" in choices.settings else samples:
        with blamed_on(file):
            if format_of(file) == "xml":
                paths[_repeated_element(file, key)] = None
            elif format_of(file) == "json":
                for document in json.documents(file):
                    # One that has the key is a record itself.
                    if isinstance(document, dict) and not _has_key(document, key):
                        paths |= dict.fromkeys(_lists(document, ""))
                        may_be_record |= sum(not is_envelope(n) for n in document) > MAX_AROUND
    likely = [each for each in paths if not is_envelope(each.partition(".")[0])] or list(paths)
    if len(likely) > 1 or (likely and may_be_record):
        question = "Which are the records? With a dot, each file is one, and each list has a mart."
        likely = [choices.ask(question, "--records", [*likely[:10], "."])]
    return replace(spec, records=likely[0]) if likely else spec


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


def _repeated_element(file: InputFile, key: tuple[str, ...]) -> str:
    """The outermost element with members that has the key, or else that repeats."""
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

    return ".".join(max((each for each in counts if members[each]), key=preference, default=()))
