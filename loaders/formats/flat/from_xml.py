"""XML: a record's tag, text, attributes and children, then what it inherits, nearest first."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from loaders.formats import headers, xml
from loaders.formats.flat import paths
from loaders.formats.flat.record import Fields, Options, Record, inherit, numbered, put
from loaders.formats.xml import Element
from loaders.records import InputFile

_SCHEMA_HINTS = ("schemaLocation", "noNamespaceSchemaLocation")


def records(file: InputFile, options: Options) -> Iterator[Record]:
    path = options.record_path
    identifiers = {headers.key(options.id_field), headers.key(options.time_field)}
    passed: dict[tuple[str, ...], None] = {}

    def is_record(element: Element) -> bool:
        if not path:
            is_identifier = _is_note(element) and headers.key(xml.name(element)) in identifiers
            return element.getparent() is not None and not is_identifier
        place = (*map(xml.name, reversed(list(element.iterancestors()))), xml.name(element))
        if len(passed) < 20:
            passed[place] = None
        return paths.matches(path, place)

    ancestry, found = _Ancestry(), False
    for element in xml.records(file, lambda each: is_record(each) or _is_note(each)):
        ancestry.move_to(element.getparent())
        if len(element) or not _is_note(element) or is_record(element):
            found = True
            fields = inherit(_own_fields(element), ancestry.for_record())
            yield Record(element.sourceline or 0, fields)
        else:
            ancestry.note(element)
    if path and not found:
        raise paths.nothing_at(path, sorted(passed, key=len, reverse=True))


def _is_note(element: Element) -> bool:
    """Plain text such as <serial>A7</serial>. Outside any record, it describes those after it."""
    return not len(element) and not element.keys() and bool((element.text or "").strip())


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
        wanted = [parent, *parent.iterancestors()][::-1]
        while self.line and self.line[-1].element not in wanted:
            left, depth = self.line.pop(), len(self.line)
            # A <header> speaks for what follows it, but one <device> not for the next.
            is_repeated = depth < len(wanted) and wanted[depth].tag == left.element.tag
            if not left.has_records and not is_repeated:
                self.line[-1].fields.update(left.fields)
        for element in wanted[len(self.line) :]:
            self.line.append(_Ancestor(element, _attributes({}, element, f"{xml.name(element)}.")))
        self.inherited = None

    def note(self, element: Element) -> None:
        if self.line:
            parent = self.line[-1]
            parent.fields[f"{xml.name(parent.element)}.{xml.name(element)}"] = _text(element)
            self.inherited = None

    def for_record(self) -> Fields:
        if self.inherited is None:
            self.inherited = {}
            for ancestor in reversed(self.line):
                ancestor.has_records = True
                inherit(self.inherited, ancestor.fields)
        return self.inherited


def _own_fields(element: Element) -> Fields:
    fields: Fields = {"tag": xml.name(element)}
    if text := _text(element):
        fields["text"] = text
    return _children(_attributes(fields, element, ""), element, "")


def _attributes(fields: Fields, element: Element, prefix: str) -> Fields:
    for qualified, value in element.items():
        if (name := qualified.rpartition("}")[2]) not in _SCHEMA_HINTS:
            put(fields, prefix + name, value)
    return fields


def _children(fields: Fields, element: Element, prefix: str) -> Fields:
    seen: dict[str, int] = {}
    for child in element:
        tag = xml.name(child)
        seen[tag] = seen.get(tag, 0) + 1
        name = prefix + numbered(tag, seen[tag])
        if (text := _text(child)) or not (len(child) or child.keys()):
            put(fields, name, text)
        _children(_attributes(fields, child, f"{name}."), child, f"{name}.")
    return fields


def _text(element: Element) -> str:
    if not len(element):
        return (element.text or "").strip()
    pieces = (element.text, *(child.tail for child in element))
    return " ".join(piece.strip() for piece in pieces if piece and not piece.isspace())
