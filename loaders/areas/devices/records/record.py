"""The shape that every device file is given: records of named fields."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

from loaders.areas.devices.values import Value
from loaders.errors import BadFileError
from loaders.formats.structured.values import as_json, as_text
from loaders.formats.tabular.dialect import MAX_FIELDS
from loaders.records import Reject

MAX_DEPTH = 64
# Inherited fields are stored with each record, so with no limit a small file could fill the disk.
MAX_INHERITED_FIELDS = 1000
MAX_INHERITED_LENGTH = 50_000
# A longer value is data of its own, such as a picture, so no record inherits it.
MAX_NOTE_LENGTH = 2000

Fields: TypeAlias = dict[str, Value]


class Record(NamedTuple):
    line_number: int  # or its number, in a format that has no lines
    fields: Fields
    text: str = ""  # as the file has it, where that costs nothing to keep
    inherited: int = 0  # how many of its fields, the last ones
    place: str = ""  # the list that it is an item of, in a tree

    def rejected(self, reason: str) -> Reject:
        text = (self.text or as_json(self.fields))[:10_000]
        return Reject(self.line_number, reason, text.encode(errors="backslashreplace").decode())


class Records(NamedTuple):
    """A file as records."""

    format: str
    records: Iterable[Record | Reject]
    delimiter: str = ""
    units: Mapping[str, str] = {}  # of a table's fields
    notes: tuple[str, ...] = ()  # the lines above a table


def numbered(name: str, number: int) -> str:
    """v, v[2], v[3]. The first has no number, so its name is the same when it is alone."""
    return name if number == 1 else f"{name}[{number}]"


def put(fields: Fields, name: str, value: Value) -> None:
    """Add a field without replacing one."""
    free, number = name, 1
    while free in fields:
        number += 1
        free = numbered(name, number)
    if len(fields) >= MAX_FIELDS:
        raise BadFileError(
            f"a record is over the limit of {MAX_FIELDS:,} fields. "
            "Give a record path that picks the smaller records inside it."
        )
    fields[free] = value


def inheritable(fields: Fields) -> Fields:
    length = sum(len(name) + len(str(value)) for name, value in fields.items())
    if len(fields) > MAX_INHERITED_FIELDS or length > MAX_INHERITED_LENGTH:
        raise BadFileError(
            f"what its records inherit is over the limit of {MAX_INHERITED_FIELDS:,} fields or "
            f"{MAX_INHERITED_LENGTH:,} characters. Give a record path that picks larger records."
        )
    return fields


def inherit(fields: Fields, inherited: Fields) -> Fields:
    if len(fields) + len(inherited) <= MAX_FIELDS and fields.keys().isdisjoint(inherited):
        fields.update(inherited)
    else:
        for name, value in inherited.items():
            put(fields, name, value)
    return fields


def with_parent_fields(
    line_number: int, fields: Fields, inherited: Fields, place: str = ""
) -> Record:
    """A record of its own fields, followed by those that it inherits."""
    return Record(line_number, inherit(fields, inherited), "", len(inherited), place)


def flatten(fields: Fields, name: str, value: Any, depth: int = 0) -> Fields:
    """Add a nested value as the fields `a.b` and `a[2].b`."""
    if depth > MAX_DEPTH:
        raise too_deep()
    if isinstance(value, dict) and (value or not name):
        for key, member in value.items():
            flatten(fields, f"{name}.{key}" if name else key, member, depth + 1)
    elif isinstance(value, list) and value:
        for number, item in enumerate(value, 1):
            # In a list of lists, a[1][2] must not be taken for a[2].
            place = f"{name}[{number}]" if isinstance(item, list) else numbered(name, number)
            flatten(fields, place if name else f"key{number - 1}", item, depth + 1)
    else:
        put(fields, name or "value", plain(value))
    return fields


def plain(value: Any) -> Value:
    """A value that JSON can hold."""
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return None if isinstance(value, dict | list) else as_text(value)


def too_deep() -> BadFileError:
    return BadFileError(f"its values nest over {MAX_DEPTH} deep. Flatten them.")
