"""Records as raw rows: one for each field, so that every type of device fits one table."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cache

import pyarrow as pa

from loaders.formats import numbers
from loaders.formats.flat.record import Record, Value
from loaders.records import RawBatch, Reject
from loaders.sources import source

BATCH_FIELDS = 100_000

_OF_RECORD = ("line_number", "record_number", "device_type", "device_id", "reading_at", "xml_tag")
_OF_FIELD = ("field_position", "field_name", "field_role", "field_text", "field_number")


@dataclass
class Rows:
    """One batch in the making."""

    decimal_comma: bool | None
    rejects: list[Reject] = field(default_factory=list)
    _records: list[tuple[object, ...]] = field(default_factory=list)
    _owners: list[int] = field(default_factory=list)
    _positions: list[int] = field(default_factory=list)
    _names: list[str] = field(default_factory=list)
    _roles: list[str | None] = field(default_factory=list)
    _values: list[Value] = field(default_factory=list)

    @property
    def is_full(self) -> bool:
        return len(self._values) + len(self.rejects) >= BATCH_FIELDS

    def add(
        self,
        record: Record,
        roles: tuple[str | None, ...],
        about: tuple[int, str, str | None, datetime | None, Value],
    ) -> None:
        """`about` has the record's number, device type, device id, time and XML tag."""
        self._owners += [len(self._records)] * len(roles)
        self._records.append((record.line_number, *about))
        self._positions += range(1, len(roles) + 1)
        self._names += record.fields
        self._roles += roles
        self._values += record.fields.values()

    def batch(self) -> RawBatch:
        texts = list(map(as_text, self._values))
        spelled = {text: numbers.number(text, self.decimal_comma) for text in set(texts) if text}
        columns = [self._positions, self._names, self._roles, texts, list(map(spelled.get, texts))]
        record_type, schema = _types()
        of_records = pa.array(self._records, record_type).take(pa.array(self._owners, pa.int32()))
        rows = pa.Table.from_arrays([*of_records.flatten(), *columns], schema=schema)
        return RawBatch(source("devices", "fields"), rows, self.rejects, len(self._records))


def as_text(value: Value) -> str | None:
    if isinstance(value, str):
        return value.strip()
    return None if value is None else str(value).lower()


@cache
def _types() -> tuple[pa.DataType, pa.Schema]:
    column = source("devices", "fields").schema.field
    return pa.struct(map(column, _OF_RECORD)), pa.schema(map(column, _OF_RECORD + _OF_FIELD))
