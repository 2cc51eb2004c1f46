"""A sensor's nested records as typed columns, a batch at a time."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from loaders.areas.racecar import clock
from loaders.areas.racecar.sensors import Sensor, recognise
from loaders.formats import numbers
from loaders.formats.structured import avro, avro_columns
from loaders.formats.structured.avro_columns import Columns, FieldPath
from loaders.records import InputFile

BATCH_RECORDS = 20_000

_NO_VALUE = ("", "nan", "infinity", "-infinity", "null")


@dataclass
class SensorBatch:
    """Records as typed columns. `bad_times` and `bad_values` give each fault by row index."""

    sensor: str
    first_number: int
    fields: Columns
    columns: dict[str, pa.Array] = field(default_factory=dict)
    bad_times: dict[int, str] = field(default_factory=dict)
    bad_values: dict[int, str] = field(default_factory=dict)

    def as_text(self, index: int) -> str:
        record = {".".join(path): values[index] for path, values in self.fields.items()}
        return json.dumps(record.get("", record), default=str)


def sensor_batches(file: InputFile) -> Iterator[SensorBatch]:
    sensor = recognise(avro.schema(file))
    batches = partial(avro_columns.batches, file, BATCH_RECORDS)
    order = clock.date_order(
        lambda: (t for each in batches() for t in _at(each, sensor.time)), file
    )
    for index, fields in enumerate(batches()):
        batch = SensorBatch(sensor.name, index * BATCH_RECORDS + 1, fields)
        _add_times(batch, sensor, order)
        _add_channels(batch, sensor)
        yield batch


def _at(fields: Columns, path: FieldPath) -> list[Any]:
    if path in fields:
        return fields[path]
    name = path[-1]
    return [record and record[name] for record in _at(fields, path[:-1])]


def _add_times(batch: SensorBatch, sensor: Sensor, order: clock.DateOrder) -> None:
    values = _at(batch.fields, sensor.time)
    times = batch.columns["reading_time"] = clock.moments(values, order)
    for index in pc.indices_nonzero(times.is_null()).to_pylist():
        if not clock.is_unset(values[index]):
            batch.bad_times[index] = _not_a("time", sensor.time, values[index])


def _add_channels(batch: SensorBatch, sensor: Sensor) -> None:
    for name, path in sensor.channels.items():
        values = _numbers(batch, path)
        batch.columns[name] = pc.if_else(pc.is_finite(values), values, None)
    # A rejected record leaves an empty reading, so that the rest of its second still pair up.
    if batch.bad_values:
        is_bad = [index in batch.bad_values for index in range(len(values))]
        for name in sensor.channels:
            batch.columns[name] = pc.if_else(is_bad, None, batch.columns[name])


def _numbers(batch: SensorBatch, path: FieldPath) -> pa.Array:
    values = _at(batch.fields, path)
    with suppress(pa.ArrowException, OverflowError):
        return pa.array(values, pa.float64())
    # .NET writes a decimal as text.
    texts = ["" if value is None else str(value) for value in values]
    found = numbers.numbers(pa.array(texts))
    for index in pc.indices_nonzero(found.is_null()).to_pylist():
        if texts[index].strip().lower() not in _NO_VALUE:
            batch.bad_values.setdefault(index, _not_a("number", path, values[index]))
    return found


def _not_a(kind: str, path: FieldPath, value: Any) -> str:
    return f"{'.'.join(path)} is {str(value)[:60]!r}, not a {kind}"
