"""The records at a dotted path in a JSON or XML document, each with the members around it."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from loaders.errors import BadFileError
from loaders.formats import headers
from loaders.formats.structured import json
from loaders.formats.structured.flatten import Steps
from loaders.formats.structured.json import LongList
from loaders.formats.structured.values import Numbered, dotted
from loaders.formats.table import AROUND
from loaders.records import InputFile

if TYPE_CHECKING:
    from loaders.formats.structured.xml import Element

Around = dict[Steps, Any]

_CHECK = "Check the file, or `records` in the sources file."


def in_json(file: InputFile, path: str) -> Iterator[Numbered]:
    """The step * is every member of an object, whose name is then its `key`."""

    def at(value: Any, steps: list[str], around: Around) -> Iterator[Any]:
        if isinstance(value, list | LongList):
            items = iter(value)
            first = list(islice(items, 3))
            if len(first) == 2 and isinstance(first[0], dict) and _is_list(first[1]):
                # A page's header and then its records, as the World Bank's service answers.
                around = _within(around, first.pop(0), file)
            for item in chain(first, items):
                if type(item) is dict and not steps:
                    yield item | around if around else item
                else:
                    yield from at(item, steps, around)
        elif not steps or not isinstance(value, dict):
            yield json.whole(value) | around if isinstance(value, dict) else value
        elif steps[0] == "*":
            key = AROUND, "key" + "_within" * ((AROUND, "key") in around)
            for name, member in value.items():
                item = member if isinstance(member, dict) or _is_list(member) else {"value": member}
                yield from at(item, steps[1:], around | {key: name})
        elif inner := next((k for k in value if headers.key(k) == headers.key(steps[0])), None):
            beside = {key: member for key, member in value.items() if key != inner}
            yield from at(value[inner] or [], steps[1:], _within(around, beside, file))
        else:
            raise BadFileError(
                f"it has no {steps[0]} beside {', '.join(list(value)[:10])}. {_CHECK}"
            )

    steps = list(filter(None, path.split(".")))
    return enumerate(chain.from_iterable(at(each, steps, {}) for each in json.documents(file)), 1)


def in_xml(file: InputFile, path: str) -> Iterator[Numbered]:
    """The path starts at the root. "." is the root itself, and no path is its children.

    Around a record are its ancestors' attributes and their earlier children.
    """
    from loaders.formats.structured import xml, xml_fields  # lxml is slow to import

    steps = [headers.key(step) for step in path.split(".") if step]
    depth = len(steps) or (1 if path else 2)

    def is_on_path(ancestry: "list[Element]") -> bool:
        return not steps or [headers.key(xml.name(e)) for e in ancestry] == steps[: len(ancestry)]

    def is_taken_whole(element: "Element") -> bool:
        ancestry = xml.ancestry(element)
        return len(ancestry) == depth or not is_on_path(ancestry)

    beside: dict[Element | None, dict[Any, Any]] = {}
    number, since_last, around, last_parent = 0, set[str](), Around(), None
    for element in xml.elements(file, is_taken_whole):
        ancestry, parent = xml.ancestry(element), element.getparent()
        if is_on_path(ancestry):
            if since_last or parent is not last_parent:
                beside = {e: beside.get(e) or xml_fields.data_attributes(e) for e in ancestry[:-1]}
                around, since_last, last_parent = {}, set(), parent
                for members in beside.values():
                    around = _within(around, members, file)
            # Several records may share a line, and a number must name one.
            number = max(element.sourceline or 0, number + 1)
            yield number, xml_fields.members(element) | around
        else:
            name = xml.name(element)
            own = {} if parent is None else xml_fields.data_attributes(parent)
            members = beside.setdefault(parent, own)
            members[name] = [name] if name in members else xml_fields.value(element)
            since_last.add(name)
    if since_last and not number:
        found = ", ".join(sorted(since_last)[:10])
        raise BadFileError(f"it has {found}, but nothing at {path}. {_CHECK}")
    for name in sorted(since_last):
        file.result.headers.setdefault(AROUND + name, False)


def _within(outer: Around, members: dict[Any, Any], file: InputFile) -> Around:
    """What is around the records one level further in. An outer id is then ../../id."""
    around = dict(outer)

    def put(steps: Steps, value: Any) -> None:
        if steps in around:
            put((AROUND, *steps), around[steps])
        around[steps] = value

    def add(steps: Steps, value: Any) -> None:
        if isinstance(value, dict):
            for key, member in value.items():
                add((*steps, key) if key != () else steps, member)
        elif not _is_list(value):
            put(steps, value)
        elif value:  # too much to give each record, so it is reported as unread
            file.result.headers.setdefault(dotted(steps), False)

    add((AROUND,), members)
    return around


def _is_list(value: Any) -> bool:
    return isinstance(value, list | LongList)
