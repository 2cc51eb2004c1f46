"""A logger's export as the three Avro files of an outing."""

import hashlib
import io
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import fastavro

from loaders.areas.racecar import clock
from loaders.areas.racecar.packing import logger_table, rates
from loaders.areas.racecar.packing.channels import Channels
from loaders.areas.racecar.sensors import SENSORS, schema_of
from loaders.errors import UsageError
from loaders.formats.times import EPOCH
from loaders.records import InputFile, Reject

# With a fixed marker, packing a log again gives the same bytes, which load as a duplicate.
_SYNC_MARKER = hashlib.sha256(b"filemart").digest()[:16]


@dataclass(frozen=True)
class Packed:
    files: dict[str, bytes]  # by sensor
    columns: dict[str, str]  # the logger's column for each channel that it has
    left_out: list[str]  # its other columns
    readings: int
    rejects: list[Reject]
    has_dates: bool
    empty_rows: int


def pack(file: InputFile, named: dict[str, str], interval: float | None) -> Packed:
    if interval is not None and not 0.001 <= interval <= 3600:
        raise UsageError("--interval is the seconds between rows, from 0.001 to 3600.")
    if interval and "time" in named:
        raise UsageError("Give --time or --interval, not both.")
    channels = Channels(file, named, has_times=not interval)
    found = logger_table.read(file, channels, interval)
    return Packed(
        files={sensor: _avro(sensor, _records(sensor, found)) for sensor in SENSORS},
        columns=channels.taken,
        left_out=channels.left_out,
        readings=len(found.times),
        rejects=found.rejects,
        has_dates=any(time >= clock.FIRST_DATE for time in found.times if time),
        empty_rows=found.empty_rows,
    )


def _records(sensor: str, found: logger_table.Readings) -> Iterator[dict[str, Any]]:
    blank: rates.Values = [None] * len(found.times)
    columns = {name: found.values.get(name, blank) for name in SENSORS[sensor]}
    telling = [columns["lat"], columns["lon"]] if sensor == "gps" else columns.values()
    sampled = [at for at, row in enumerate(zip(*telling, strict=True)) if set(row) != {None}]
    if sensor == "engine":
        # The models drop a record that lacks one of its two values.
        for name, values in columns.items():
            filled, columns[name] = rates.filled_forward(values, found.times), list(values)
            for at in sampled:
                columns[name][at] = filled[at]
    for at in sampled if rates.is_slower(sampled) else range(len(blank)):
        record: dict[str, Any] = {"Time": _as_text(found.times[at])}
        for name, (*within, field) in SENSORS[sensor].items():
            (record.setdefault(within[0], {}) if within else record)[field] = columns[name][at]
        yield record


def _avro(sensor: str, records: Iterator[dict[str, Any]]) -> bytes:
    content = io.BytesIO()
    fastavro.writer(content, schema_of(sensor), records, "deflate", sync_marker=_SYNC_MARKER)
    return content.getvalue()


def _as_text(time: datetime | None) -> str | None:
    if time is None:
        return None
    if time >= clock.FIRST_DATE:
        return time.isoformat()
    if time.date() == EPOCH.date():
        return time.time().isoformat()
    return f"{(time - EPOCH).total_seconds():.6f}"
