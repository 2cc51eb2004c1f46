"""A sensor's nested records as typed columns, a batch at a time."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from loaders.areas.racecar import clock
from loaders.areas.racecar.sensors import FieldPath, Sensor, recognise
from loaders.formats import avro, numbers
from loaders.records import InputFile

BATCH_RECORDS = 20_000

# A sensor with nothing to say writes NaN, infinity, or .NET's float.MaxValue or double.MinValue.
_LARGEST_VALUE = 1e30
_NO_VALUE = ("", "nan", "infinity", "-infinity", "null")


@dataclass
class Flat:
    """Some records, a row of the columns for each, and by index why any could not be read."""

    sensor: str
    first_number: int
    records: Sequence[Any]
    columns: dict[str, pa.Array] = field(default_factory=dict)
    bad_times: dict[int, str] = field(default_factory=dict)
    bad_values: dict[int, str] = field(default_factory=dict)


def flatten(file: InputFile) -> Iterator[Flat]:
    sensor = recognise(avro.schema(file))
    order = clock.date_order(
        lambda: (time for batch in _batches(file) for time in _at(batch, sensor.time))
    )
    for index, batch in enumerate(_batches(file)):
        flat = Flat(sensor.name, index * BATCH_RECORDS + 1, batch)
        _add_times(flat, sensor, order)
        _add_channels(flat, sensor)
        yield flat


def _batches(file: InputFile) -> Iterator[list[Any]]:
    records = avro.records(file)
    while batch := list(islice(records, BATCH_RECORDS)):
        yield batch


def _at(records: Sequence[Any], path: FieldPath) -> Sequence[Any]:
    for name in path:
        records = [record and record[name] for record in records]
    return records


def _add_times(flat: Flat, sensor: Sensor, order: clock.DateOrder) -> None:
    values = _at(flat.records, sensor.time)
    times = flat.columns["reading_time"] = clock.moments(values, order)
    for index in pc.indices_nonzero(times.is_null()).to_pylist():
        if not clock.is_unset(values[index]):
            flat.bad_times[index] = _not_a("time", sensor.time, values[index])


def _add_channels(flat: Flat, sensor: Sensor) -> None:
    channels = {name: _numbers(flat, path) for name, path in sensor.channels.items()}
    # A rejected record leaves an empty reading, so that the rest of its second still pair up.
    is_good = not flat.bad_values or [at not in flat.bad_values for at in range(len(flat.records))]
    for name, values in channels.items():
        is_value = pc.and_(pc.less(pc.abs(values), _LARGEST_VALUE), is_good)
        flat.columns[name] = pc.if_else(is_value, values, None)


def _numbers(flat: Flat, path: FieldPath) -> pa.Array:
    values = _at(flat.records, path)
    with suppress(pa.ArrowException, OverflowError):
        return pa.array(values, pa.float64())
    # .NET writes a decimal as text.
    texts = ["" if value is None else str(value) for value in values]
    found = numbers.numbers(pa.array(texts))
    for index in pc.indices_nonzero(found.is_null()).to_pylist():
        if texts[index].strip().lower() not in _NO_VALUE:
            flat.bad_values.setdefault(index, _not_a("number", path, values[index]))
    return found


def _not_a(kind: str, path: FieldPath, value: Any) -> str:
    return f"{'.'.join(path)} is {str(value)[:60]!r}, not a {kind}"
