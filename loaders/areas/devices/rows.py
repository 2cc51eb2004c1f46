"""Records as raw rows: one for each field, so that every type of device fits one table."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import pyarrow as pa

from loaders.areas.devices.shapes import Shape
from loaders.formats import numbers
from loaders.formats.delimited import decimals
from loaders.formats.flat.record import Record, Value
from loaders.records import RawBatch, Reject
from loaders.sources import source

BATCH_FIELDS = 100_000
BATCH_RECORDS = 5000  # each may inherit long texts

_ONLY_DIGITS_AND_MARKS = re.compile(r"[-+.\d]*", re.ASCII)
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass
class Rows:
    """One batch in the making. Records of one shape are typed together, a field at a time."""

    device_type: str
    is_xml: bool
    decimal_comma: bool | None
    rejects: list[Reject] = field(default_factory=list)
    _size: int = 0
    _by_shape: dict[Shape, list[Any]] = field(default_factory=lambda: defaultdict(list))

    def add(
        self, record: Record, shape: Shape, number: int, device: str | None, instant: int | None
    ) -> None:
        values = record.fields.values()
        self._by_shape[shape].append((record.line_number, number, device, instant, *values))
        self._size += max(len(values), BATCH_FIELDS // BATCH_RECORDS)

    def reject(self, reject: Reject) -> None:
        self.rejects.append(reject)
        self._size += 1

    def is_full(self) -> bool:
        return self._size >= BATCH_FIELDS

    def batch(self) -> RawBatch:
        columns: dict[str, list[Any]] = defaultdict(list)
        for shape, records in self._by_shape.items():
            lines, record_numbers, devices, instants, *values = zip(*records, strict=True)
            count, width = len(records), len(values)
            columns["line_number"] += lines * width
            columns["record_number"] += record_numbers * width
            columns["device_type"] += [self.device_type] * count * width
            columns["device_id"] += devices * width
            columns["reading_at"] += instants * width
            if self.is_xml:
                columns["xml_tag"] += values[0] * width
            for position, (name, role) in enumerate(zip(shape.names, shape.roles, strict=True)):
                texts = _texts(values[position])
                columns["field_position"] += [position + 1] * count
                columns["field_name"] += [name] * count
                columns["field_role"] += [role] * count
                columns["field_text"] += texts
                found = [None] * count if role else self._numbers(values[position], texts)
                columns["field_number"] += found
        schema = _schema(tuple(columns))
        try:
            rows = pa.Table.from_arrays(list(columns.values()), schema=schema)
        except UnicodeEncodeError:
            rows = pa.Table.from_arrays(
                list(map(_whole_characters, columns.values())), schema=schema
            )
        loaded = sum(map(len, self._by_shape.values()))
        return RawBatch(source("devices", "fields"), rows, self.rejects, loaded)

    def _numbers(self, values: Sequence[Value], texts: Sequence[Any]) -> Sequence[float | None]:
        comma = self.decimal_comma and not decimals.has_only_points(filter(None, texts))
        if not comma:
            with suppress(ValueError, TypeError):
                is_plain = _ONLY_DIGITS_AND_MARKS.fullmatch("".join(texts))
                if is_plain and math.isfinite(sum(plain := list(map(float, texts)))):
                    return plain
        spelled = {text: numbers.number(text, comma) for text in set(texts) if text}
        # A number of JSON or Avro has no decimal comma, whatever the texts beside it have.
        return [
            value if isinstance(value, float) else spelled.get(text)
            for value, text in zip(values, texts, strict=True)
        ]


def as_text(value: Value) -> str | None:
    if isinstance(value, str):
        return value.strip()
    return None if value is None else str(value).lower()


def _texts(values: Sequence[Any]) -> list[str | None]:
    kinds = set(map(type, values))
    return list(
        map(str.strip if kinds == {str} else str if kinds <= {int, float} else as_text, values)
    )


def _whole_characters(values: list[Any]) -> list[Any]:
    """JSON can spell half of a character, as when a device cuts a text short."""
    return [_SURROGATE.sub("\ufffd", each) if isinstance(each, str) else each for each in values]


@cache
def _schema(names: tuple[str, ...]) -> pa.Schema:
    declared = source("devices", "fields").schema
    return pa.schema([declared.field(name) for name in names])
