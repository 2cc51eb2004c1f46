"""An element's fields as a row of a raw table, whose YAML gives their paths as aliases."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import lru_cache
from typing import Any

import pyarrow as pa

from loaders.formats import numbers, times
from loaders.formats.structured import xml, xml_fields
from loaders.records import RawBatch, RawTable, Reject
from loaders.settings import Column

Fields = dict[str, str]
Row = dict[str, Any]

_NIL_UUID = "00000000-0000-0000-0000-000000000000"
# An object of version 2 keeps its old uid as an alias, whose authority is such as 1.4.1.1.
_VERSION_1 = re.compile(r"(?<![\d.])1\.[34]")


class BadRecordError(Exception):
    """A field cannot be read, or one that is needed is missing."""


def attributes(element: xml.Element) -> Fields:
    named = ((key, text.strip()) for key, text in xml_fields.attributes(element))
    return {f"@{key}".lower(): text for key, text in named if text}


def fields_of(element: xml.Element) -> Fields:
    """By path: @uid, md, md/@uom, citation/title. Of a repeated element, the first counts.

    Paths are in lower case, since version 2 differs from version 1 mostly by a capital letter.
    """
    fields: Fields = {}
    add(fields, xml_fields.fields(element))
    return fields


def add_child(fields: Fields, child: xml.Element) -> None:
    add(fields, xml_fields.fields(child, xml.name(child)))


def add(fields: Fields, found: Iterable[xml_fields.Field]) -> None:
    for place, text, element in found:
        if text := text.strip():
            fields.setdefault(path := path_of(place).lower(), text)
            is_old_uid = path == "aliases/@authority" and _VERSION_1.search(text)
            if is_old_uid and (uid := element.findtext("{*}Identifier", "").strip()):
                fields.setdefault("version1alias", uid)


@lru_cache(maxsize=10_000)
def path_of(place: str) -> str:
    """An XPath without its numbers."""
    return re.sub(r"\[\d+]", "", place)


def row(table: RawTable, fields: Fields) -> Row:
    """The columns that have aliases, each from the first of them that is present."""
    values: Row = {}
    for column in table.columns:
        for path in column.aliases:
            if path.lower() in fields:
                values[column.name] = _value(column, path, fields)
                break
    for need in table.needs:
        if all(values.get(name) is None for name in need.columns):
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


def _value(column: Column, path: str, fields: Fields) -> str | float | datetime | None:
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
