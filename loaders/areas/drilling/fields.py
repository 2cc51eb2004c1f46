"""An element's fields as a row of a raw table, whose YAML gives their paths as aliases."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

import pyarrow as pa

from loaders.formats import numbers, times, xml
from loaders.records import RawBatch, RawTable, Reject
from loaders.settings import Column

Fields = dict[str, str]
Row = dict[str, Any]

_NIL_UUID = "00000000-0000-0000-0000-000000000000"
# Of the aliases of an object of version 2, one whose authority is such as 1.4.1.1 is its old uid.
_VERSION_1 = re.compile(r"(?<![\d.])1\.[34]")


class BadRecordError(Exception):
    """A field cannot be read, or one that is needed is missing."""


def attributes(element: xml.Element, path: str = "") -> Fields:
    return {f"{path}@{key}".lower(): text.strip() for key, text in element.items() if text.strip()}


def fields_of(element: xml.Element) -> Fields:
    """Its attributes and two levels of children, by path: @uid, md, md/@uom, citation/title.

    Paths are in lower case, since version 2 differs from version 1 mostly by a capital letter.
    """
    fields = attributes(element)
    for child in element:
        add_child(fields, child)
    return fields


def add_child(fields: Fields, child: xml.Element) -> None:
    name = xml.name(child).lower()
    fields.update(attributes(child, f"{name}/"))
    below = ((f"{name}/{xml.name(each).lower()}", each) for each in child)
    for path, element in (name, child), *below:
        if text := (element.text or "").strip():
            fields.setdefault(path, text)
    is_old_uid = name == "aliases" and _VERSION_1.search(child.get("authority", ""))
    if is_old_uid and (uid := child.findtext("{*}Identifier", "").strip()):
        fields.setdefault("version1alias", uid)


def row(table: RawTable, fields: Fields) -> Row:
    """The columns that have aliases, each from the first of them that is present."""
    values = {column.name: _value(column, fields) for column in table.columns if column.aliases}
    for need in table.needs:
        if all(values[name] is None for name in need.columns):
            raise BadRecordError(f"no {need.what}")
    return values


def batch(
    table: RawTable,
    rows: Iterable[Mapping[str, Any]],
    rejects: Iterable[Reject] = (),
    records: int | None = None,
) -> RawBatch:
    schema = table.schema.remove(table.schema.get_field_index("read_id"))
    return RawBatch(table, pa.Table.from_pylist(list(rows), schema), list(rejects), records)


def _value(column: Column, fields: Fields) -> str | float | datetime | None:
    path = next((alias for alias in column.aliases if alias.lower() in fields), None)
    if path is None:
        return None
    text = fields[path.lower()]
    if column.data_type == "varchar":
        return _told_apart(path.lower(), fields) if text == _NIL_UUID else text
    if text.lower() == "nan":
        return None
    if column.data_type in ("date", "timestamp"):
        if moment := times.timestamp(text):
            return moment
        raise BadRecordError(f"{path} is {text[:60]!r}, not a date and time")
    if (number := numbers.number(text)) is not None:
        return number
    raise BadRecordError(f"{path} is {text[:60]!r}, not a usable number")


def _told_apart(path: str, fields: Fields) -> str:
    """Converters to version 2 give every object the nil UUID, so only titles tell them apart."""
    title = fields.get(f"{path.rpartition('/')[0] or 'citation'}/title")
    return f"{_NIL_UUID}:{title}" if title else _NIL_UUID
