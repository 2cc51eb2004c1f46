"""Records as raw rows: one for each field, so that every type of device fits one table."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import pyarrow as pa

from loaders.areas.devices import missing
from loaders.areas.devices.decimal_marks import DecimalMarks
from loaders.areas.devices.names import Role
from loaders.areas.devices.observations import Observation, part_of
from loaders.areas.devices.records.record import MAX_NOTE_LENGTH
from loaders.areas.devices.shapes import Shape
from loaders.areas.devices.spec import DeviceSpec
from loaders.areas.devices.values import as_text, as_time, split_units
from loaders.formats.headers import last_key
from loaders.records import RawBatch, Reject
from loaders.sources import source

BATCH_FIELDS = 100_000
BATCH_RECORDS = 5000  # at most, since each may inherit long texts

_OFTEN_EMPTY = "xml_tag", "record_name", "record_part", "field_unit", "field_quality", "is_marker"
_SURROGATE = re.compile("[\ud800-\udfff]")
_STAGED_ROLES = {
    Role.DEVICE: "device id",
    Role.SENDER: "device id",
    Role.POSSIBLE_DEVICE: "name",
    Role.BOOKKEEPING: "bookkeeping",
}


@dataclass
class Rows:
    """One batch in the making. Records of one shape are typed together, a field at a time."""

    device_type: str
    spec: DeviceSpec
    marks: DecimalMarks
    units: Mapping[str, str]
    rejects: list[Reject] = field(default_factory=list)
    records: int = 0
    _size: int = 0
    _alike: dict[tuple[Shape, tuple[str, ...]], list[Any]] = field(
        default_factory=lambda: defaultdict(list)
    )

    def add(self, observed: Observation, number: int) -> None:
        record, shape, device, instant, time, name, part = observed
        outer_part = part and record.inherited and part_of(record, shape, inherited_only=True)
        # A picture would fill the memory of every query. The archive has it whole.
        values: Collection[Any] = record.fields.values()
        if not 0 < len(record.text) <= MAX_NOTE_LENGTH:
            values = [value[:MAX_NOTE_LENGTH] if type(value) is str else value for value in values]
        heads = record.line_number, number, device, instant, name, part, outer_part or None
        self._alike[shape, time].append((*heads, *values))
        self._size += max(len(values), BATCH_FIELDS // BATCH_RECORDS)

    def reject(self, reject: Reject) -> None:
        self.rejects.append(reject)
        self._size += BATCH_FIELDS // BATCH_RECORDS

    def is_full(self) -> bool:
        return self._size >= BATCH_FIELDS

    def batch(self) -> RawBatch:
        columns: dict[str, list[Any]] = defaultdict(list)
        for (shape, time), records in self._alike.items():
            self._extend(columns, shape, time, records)
        columns["is_marker"] = missing.is_marker(self.spec, columns)
        for name in _OFTEN_EMPTY:
            if columns[name].count(None) == len(columns[name]):
                del columns[name]
        schema = _schema(tuple(columns))
        try:
            rows = pa.Table.from_arrays(list(columns.values()), schema=schema)
        except UnicodeEncodeError:
            rows = pa.Table.from_arrays(
                list(map(_whole_characters, columns.values())), schema=schema
            )
        return RawBatch(source("devices", "fields"), rows, self.rejects, self.records)

    def _extend(
        self, columns: dict[str, list[Any]], shape: Shape, time: tuple[str, ...], records: list[Any]
    ) -> None:
        lines, numbers, devices, instants, names, parts, outer_parts, *cells = zip(
            *records, strict=True
        )
        count, width, nothing = len(records), len(cells), [None] * len(records)
        values = dict(zip(shape.names, cells, strict=True))
        texts = {name: _texts(each) for name, each in values.items()}
        roles = {name: _role(name, shape, time, values[name]) for name in shape.names}
        is_typed = {name for name, each in values.items() if set(map(type, each)) == {float}}
        split = {
            name: split_units(each)
            for name, each in texts.items()
            if name not in is_typed and roles[name] not in ("device id", "time")
        }
        found = self.marks.read({name: bare for name, (bare, _) in split.items()})
        columns["line_number"] += lines * width
        columns["record_number"] += numbers * width
        columns["device_type"] += [self.device_type] * count * width
        columns["device_id"] += devices * width
        columns["reading_at"] += instants * width
        if is_xml := self.marks.file_format == "xml":
            columns["xml_tag"] += values.get("tag", nothing) * width
        unmeasured = shape.unmeasured(time, None if is_xml else parts[0] or "")
        for position, name in enumerate(shape.names, 1):
            is_own, role = name in shape.own, roles[name]
            measures = _numbers(values[name], found.get(name), role, self.marks)
            if name in unmeasured and not role and measures.count(None) < count:
                role = "bookkeeping"
            columns["field_position"] += [position] * count
            columns["field_name"] += [name] * count
            columns["field_role"] += [role] * count
            columns["field_text"] += texts[name]
            columns["field_number"] += measures
            columns["record_name"] += names if is_own else nothing
            columns["record_part"] += parts if is_own else outer_parts
            if name in split and (own_units := split[name][1]):
                columns["field_unit"] += own_units
            elif shape.unit and name == shape.value:
                columns["field_unit"] += [each or None for each in texts[shape.unit]]
            else:
                columns["field_unit"] += [self.units.get(name) or None] * count
            quality = shape.qualities.get(name)
            columns["field_quality"] += (
                missing.qualities(self.spec, quality, texts[quality]) if quality else nothing
            )


def _numbers(
    values: Sequence[Any],
    spelled: Sequence[float | None] | None,
    role: str | None,
    marks: DecimalMarks,
) -> Sequence[float | None]:
    """A number of JSON or Avro has no decimal comma, whatever the texts beside it have."""
    if role in ("device id", "time"):
        return [None] * len(values)
    if spelled is None or marks.declared != ",":
        return spelled or values
    return [v if isinstance(v, float) else each for v, each in zip(values, spelled, strict=True)]


def _role(name: str, shape: Shape, time: tuple[str, ...], values: Sequence[Any]) -> str | None:
    """The raw table's field_role."""
    role = shape.roles.get(name)
    is_timely = role in (Role.TIME, Role.DATE, Role.ARRIVAL)
    # A field called time may be a duration, which is a reading.
    if name in time or last_key(name) == "timestamp" or (is_timely and any(map(as_time, values))):
        return "time"
    if name in shape.naming:
        return "name"
    if name in (shape.value, shape.unit):
        return "value" if name == shape.value else "unit"
    return _STAGED_ROLES.get(role) if role else None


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
