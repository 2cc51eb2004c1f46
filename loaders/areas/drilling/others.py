"""Any other object, whatever its kind: a row for the object, and one for each of its fields."""

from collections.abc import Iterable, Iterator

from loaders.areas.drilling import fields
from loaders.areas.drilling.document import Document
from loaders.areas.drilling.fields import Fields, Row
from loaders.errors import BadFileError
from loaders.formats import times
from loaders.formats.structured import xml, xml_fields
from loaders.records import RawBatch
from loaders.sources import source

MAX_PATH_CHARACTERS = 1000

_BATCH_CHARACTERS = 1 << 20
_ROW_OVERHEAD = 200


def read(document: Document) -> Iterator[RawBatch]:
    object_table, field_table = source("drilling", "objects"), source("drilling", "fields")
    object_rows: list[Row] = []
    field_rows: list[Row] = []
    characters = 0
    for number, (element, children) in enumerate(document.objects(), 1):
        document.records += 1
        header, key = fields.attributes(element), {"object_number": number}
        for field_number, row in enumerate(_fields(element, children, header), 1):
            row["object_number"], row["field_number"] = number, field_number
            field_rows.append(row)
            characters += len(row["field_value"]) + _ROW_OVERHEAD
            if characters > _BATCH_CHARACTERS:
                yield fields.batch(field_table, field_rows, records=0)
                yield fields.batch(object_table, object_rows)
                object_rows, field_rows, characters = [], [], 0
        own = {"line_number": element.sourceline, "object_type": document.kind}
        object_rows.append(fields.row(object_table, header) | key | own)
    yield fields.batch(field_table, field_rows, records=0)
    yield fields.batch(object_table, object_rows)


def _fields(element: xml.Element, children: Iterable[xml.Element], header: Fields) -> Iterator[Row]:
    """An item is a child of the object, such as one activity of a report."""
    own = [(f"@{key}", text, element) for key, text in xml_fields.attributes(element)]
    yield from _rows(own, "", {})
    for number, (child, step) in enumerate(xml_fields.placed(children), 1):
        fields.add(header, found := xml_fields.fields(child, xml.name(child)))
        item = {"item_number": number, "item_uid": child.get("uid", "").strip() or None}
        yield from _rows(found, step, item)


def _rows(found: Iterable[xml_fields.Field], step: str, item: Row) -> Iterator[Row]:
    """The places start with the item's name, to which `step` adds its number."""
    start = len(step.partition("[")[0])
    for place, text, element in found:
        if len(path := fields.path_of(place)) > MAX_PATH_CHARACTERS:
            raise BadFileError(
                f"line {element.sourceline}: a field's path has over {MAX_PATH_CHARACTERS:,} "
                "characters. Flatten its elements."
            )
        name, text = path.rpartition("/")[2], text.strip()
        # A unit goes with its value, and xsi:type is about the XML and not the well.
        if text and name != "@uom" and not name.startswith("@xsi:"):
            yield {
                "line_number": element.sourceline,
                "field_path": path,
                "field_place": step + place[start:],
                "field_value": text,
                "unit": None if name[0] == "@" else element.get("uom", "").strip() or None,
                "field_time": times.timestamp(text) if name.lower().startswith("dtim") else None,
                **item,
            }
