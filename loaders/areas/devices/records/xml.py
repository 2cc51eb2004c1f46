"""XML: a record's tag, text, attributes and children, then what it inherits, nearest first."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache

from loaders.areas.devices.names import Role
from loaders.areas.devices.records import paths
from loaders.areas.devices.records.record import (
    MAX_NOTE_LENGTH,
    Fields,
    Record,
    inherit,
    inheritable,
    put,
    with_parent_fields,
)
from loaders.areas.devices.spec import DeviceSpec
from loaders.formats.structured import xml, xml_fields
from loaders.formats.structured.xml import Element
from loaders.records import InputFile

_SCHEMA_HINTS = ("xsi:schemaLocation", "xsi:noNamespaceSchemaLocation")
_NOT_IN_A_NAME = re.compile(r"\[1]|@([^:]*:)?")


def records(file: InputFile, spec: DeviceSpec) -> Iterator[Record]:
    return _at_path(file, spec.record_path) if spec.record_path else _below_root(file, spec)


def _below_root(file: InputFile, spec: DeviceSpec) -> Iterator[Record]:
    """The root's children, less those that give the device and the time of all the others."""

    def children() -> Iterator[Element]:
        return xml.elements(file, lambda each: each.getparent() is not None)

    def is_identifier(element: Element) -> bool:
        name = xml.name(element)
        return _is_note(element) and (spec.is_id(name) or spec.is_time(name))

    @cache
    def has_series() -> bool:
        return any(spec.is_time(name) for each in children() for name in _own_fields(each))

    def is_header(element: Element) -> bool:
        """Whether it is about the file. In a file of one reading, <count> is a reading too."""
        name = xml.name(element)
        if not xml_fields.text(element):
            return spec.usual.role(f"{name}.*") == Role.HEADER
        role = spec.usual.role(name) if _is_note(element) else None
        return role == Role.BOOKKEEPING or (role == Role.HEADER and has_series())

    ancestry, found = _Ancestry(), False
    for element in children():
        ancestry.move_to(element.getparent())
        if is_identifier(element):
            ancestry.note(element)
            continue
        fields = _own_fields(element)
        if not found and not any(map(spec.is_time, fields)):
            # In a file of one reading, the time may well come after the values.
            for later in filter(is_identifier, children()):
                ancestry.note(later, is_newer=False)
        found = True
        record = with_parent_fields(element.sourceline or 0, fields, ancestry.for_record())
        yield record._replace(inherited=len(record.fields)) if is_header(element) else record
    if not found:
        for root in xml.elements(file, lambda each: True):
            if len(fields := _own_fields(root)) > 1:
                yield Record(root.sourceline or 0, fields)


def _at_path(file: InputFile, path: str) -> Iterator[Record]:
    passed: dict[tuple[str, ...], None] = {}

    def is_record(element: Element) -> bool:
        place = tuple(map(xml.name, xml.ancestry(element)))
        if len(passed) < 20:
            passed[place] = None
        return paths.matches(path, place)

    ancestry, found = _Ancestry(), False
    for element in xml.elements(file, lambda each: is_record(each) or _is_note(each)):
        ancestry.move_to(element.getparent())
        if not _is_note(element) or is_record(element):
            found = True
            yield with_parent_fields(
                element.sourceline or 0, _own_fields(element), ancestry.for_record()
            )
        else:
            ancestry.note(element)
    if not found:
        raise paths.nothing_at(path, sorted(passed, key=len, reverse=True))


def _is_note(element: Element) -> bool:
    """Plain text such as <serial>A7</serial>. Outside any record, it describes those after it."""
    return (
        not (element.keys() or len(element))
        and 0 < len(xml_fields.text(element)) <= MAX_NOTE_LENGTH
    )


@dataclass
class _Ancestor:
    element: Element
    fields: Fields
    has_records: bool = False


@dataclass
class _Ancestry:
    """The elements around the present place, outermost first, with what each hands down."""

    line: list[_Ancestor] = field(default_factory=list)
    inherited: Fields | None = None

    def move_to(self, parent: Element | None) -> None:
        if parent is None or (self.line and self.line[-1].element is parent):
            return
        wanted = xml.ancestry(parent)
        while self.line and self.line[-1].element not in wanted:
            left, depth = self.line.pop(), len(self.line)
            # What follows a <header> inherits from it, but one <device> not from the last.
            is_repeated = depth < len(wanted) and wanted[depth].tag == left.element.tag
            if not left.has_records and not is_repeated:
                self.line[-1].fields.update(left.fields)
        for element in wanted[len(self.line) :]:
            self.line.append(_Ancestor(element, _attributes(element)))
        self.inherited = None

    def note(self, element: Element, is_newer: bool = True) -> None:
        if self.line:
            parent = self.line[-1]
            name = f"{xml.name(parent.element)}.{xml.name(element)}"
            if is_newer or name not in parent.fields:
                parent.fields[name] = xml_fields.text(element)
                self.inherited = None

    def for_record(self) -> Fields:
        if self.inherited is None:
            self.inherited = {}
            for ancestor in reversed(self.line):
                ancestor.has_records = True
                inheritable(inherit(self.inherited, ancestor.fields))
        return self.inherited


def _own_fields(element: Element) -> Fields:
    fields: Fields = {"tag": xml.name(element)}
    for place, text, _ in xml_fields.fields(element):
        if (text or place) and (name := _field_name(place)):
            put(fields, name, text)
    return fields


def _attributes(element: Element) -> Fields:
    fields: Fields = {}
    for key, text in xml_fields.attributes(element):
        if name := _field_name(f"{xml.name(element)}/@{key}"):
            put(fields, name, text)
    return fields


@lru_cache(maxsize=10_000)
def _field_name(place: str) -> str | None:
    """a[2].b for the XPath a[2]/b or a[2]/@b."""
    if place.endswith(_SCHEMA_HINTS):
        return None
    return _NOT_IN_A_NAME.sub("", place).replace("/", ".") or "text"
