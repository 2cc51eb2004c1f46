"""XML as the values that JSON would give: attributes and children are members alike."""

from collections.abc import Iterator
from typing import Any

from loaders.errors import BadFileError
from loaders.formats import headers, xml
from loaders.formats.nested.chunks import AROUND, shared
from loaders.formats.nested.trees import Numbered
from loaders.formats.xml import Element
from loaders.records import InputFile

_INSTANCE = "{http://www.w3.org/2001/XMLSchema-instance}"


def records(file: InputFile, path: str) -> Iterator[Numbered]:
    """The elements at a path from the root: for "." the root, and for none its children.

    Each also has what stands around it: its ancestors' attributes, and their earlier children.
    """
    steps = [headers.key(step) for step in path.split(".") if step]
    depth = len(steps) or (1 if path else 2)

    def is_on_path(element: Element) -> bool:
        names = [headers.key(xml.name(each)) for each in xml.ancestry(element)]
        return not steps or names == steps[: len(names)]

    def is_taken_whole(element: Element) -> bool:
        return len(xml.ancestry(element)) == depth or not is_on_path(element)

    beside: dict[Element | None, dict[str, Any]] = {}
    number, since_last = 0, set[str]()
    for element in xml.records(file, is_taken_whole):
        name, parent = xml.name(element), element.getparent()
        if is_on_path(element):
            above = xml.ancestry(element)[:-1]
            beside = {each: beside.get(each) or _attributes(each) for each in above}
            around = {key: value for members in beside.values() for key, value in members.items()}
            # Several may share a line, and a number must name one.
            number, since_last = max(element.sourceline or 0, number + 1), set()
            yield number, _members(element) | shared(around, file)
        else:
            members = beside.setdefault(parent, {} if parent is None else _attributes(parent))
            members[name] = [name] if name in members else _value(element)
            since_last.add(name)
    if since_last and not number:
        raise BadFileError(
            f"it has {', '.join(sorted(since_last)[:10])}, but nothing at {path}. "
            "Check the file, or `records` in the sources file."
        )
    for name in sorted(since_last):
        file.result.headers.setdefault(AROUND + name, False)


def _attributes(element: Element) -> dict[str, Any]:
    named = ((name, value) for name, value in element.items() if not name.startswith(_INSTANCE))
    return {name.rpartition("}")[2]: value for name, value in named}


def _members(element: Element) -> dict[str, Any]:
    found = {name: [value] for name, value in _attributes(element).items()}
    if text := _text(element):
        found[""] = [text]
    for child in element:
        found.setdefault(xml.name(child), []).append(_value(child))
    return {name: values[0] if len(values) == 1 else values for name, values in found.items()}


def _value(element: Element) -> Any:
    return _members(element) if len(element) or _attributes(element) else _text(element) or None


def _text(element: Element) -> str:
    pieces = (element.text, *(child.tail for child in element))
    return " ".join(piece.strip() for piece in pieces if piece and not piece.isspace())
