"""What an XML element holds: as the value that JSON would give, or as its texts one by one."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

from loaders.formats.structured.values import Prefixed
from loaders.formats.structured.xml import Element, name

# A text's XPath, such as part[2]/od or md/@uom, the text, and the element that holds it.
Field: TypeAlias = tuple[str, str, Element]

_PREFIXES = {
    "http://www.w3.org/2001/XMLSchema-instance": "xsi",
    "http://www.w3.org/XML/1998/namespace": "xml",
}


def text(element: Element) -> str:
    """Its own, with a space where a child stands in it."""
    if not len(element):
        return (element.text or "").strip()
    pieces = [element.text, *[child.tail for child in element]]
    return " ".join([piece.strip() for piece in pieces if piece and not piece.isspace()])


def attributes(element: Element) -> list[tuple[str, str]]:
    """One that is in a namespace has its prefix, so that no two have one name."""
    return [
        (_prefixed(key, element) if key[0] == "{" else key, given) for key, given in element.items()
    ]


def data_attributes(element: Element) -> dict[Any, Any]:
    """Without those that are about the XML itself, such as xsi:type."""
    return {key: given for key, given in attributes(element) if not key.startswith("xsi:")}


def members(element: Element) -> dict[Any, Any]:
    """Its attributes, its text under the key (), and its children. A repeated name is a list."""
    found = {key: [given] for key, given in data_attributes(element).items()}
    if own := text(element):
        found[()] = [own]
    for child in element:
        found.setdefault(name(child), []).append(value(child))
    return {key: values[0] if len(values) == 1 else values for key, values in found.items()}


def value(element: Element) -> Any:
    if len(element) or (element.keys() and data_attributes(element)):
        return members(element)
    return text(element) or None


def fields(element: Element, place: str = "", found: list[Field] | None = None) -> list[Field]:
    """Its text, its attributes and all below it. An element with nothing in it has the text ""."""
    found = [] if found is None else found
    named, has_children, inside = element.items(), len(element), place and f"{place}/"
    own = text(element) if has_children else (element.text or "").strip()
    if own or not (named or has_children):
        found.append((place, own, element))
    for key, given in named:
        key = _prefixed(key, element) if key[0] == "{" else key
        found.append((f"{inside}@{key}", given, element))
    if has_children:
        for child, step in placed(element):
            fields(child, inside + step, found)
    return found


def placed(siblings: Iterable[Element]) -> Iterator[tuple[Element, str]]:
    """Each with its step of an XPath. One with no children is numbered only when it is repeated."""
    seen: dict[str, int] = {}
    for element in siblings:
        tag = name(element)
        number = seen[tag] = seen.get(tag, 0) + 1
        yield element, f"{tag}[{number}]" if number > 1 or len(element) else tag


def _prefixed(key: str, element: Element) -> Prefixed:
    uri, _, local = key[1:].rpartition("}")
    declared = (prefix for prefix, each in element.nsmap.items() if prefix and each == uri)
    return Prefixed(f"{_PREFIXES.get(uri) or next(declared)}:{local}")
