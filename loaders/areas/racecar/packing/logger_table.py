"""The readings in the rows of a logger's export."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from loaders.areas.racecar.packing.channels import Channels
from loaders.areas.racecar.packing.logger_clock import LoggerClock
from loaders.errors import BadFileError
from loaders.formats import numbers
from loaders.formats.numbers import MISSING
from loaders.formats.tabular.rows import Row
from loaders.records import InputFile, Reject

_MOST_DEGREES = {"lat": 90, "lon": 360}
_VBO_UNITS_IN_A_DEGREE = {"lat": 60, "lon": -60}  # it counts minutes, north and west
_KINDS = {
    "time": "a time",
    "date": "a date",
    "lat": "a latitude in degrees",
    "lon": "a longitude in degrees",
}


@dataclass
class Readings:
    times: list[datetime | None] = field(default_factory=list)
    values: dict[str, list[float | None]] = field(default_factory=dict)  # by channel
    rejects: list[Reject] = field(default_factory=list)
    empty_rows: int = 0  # with nothing in any column that is taken


def read(file: InputFile, channels: Channels, interval: float | None) -> Readings:
    """Each row's time and channels. A bad row still takes its share of --interval."""
    clock, found = LoggerClock(file, channels, interval), Readings()
    columns: dict[str, list[Any]] = {name: [] for name in ("time", "date", *channels.places)}
    lines = []
    for index, row in enumerate(channels.export.rows()):
        values = row if isinstance(row, Reject) else _values(row, channels, clock)
        if isinstance(values, Reject):
            found.rejects.append(values)
        elif all(value is None for name, value in values.items() if name != "date"):
            found.empty_rows += 1
        else:
            lines.append(row.line_number)
            if interval:
                values["time"] = clock.after(index * interval)
            for name, column in columns.items():
                column.append(values.get(name))
    if len(found.rejects) > len(lines):
        line, reason, _ = found.rejects[0]
        raise BadFileError(
            f"most rows are bad, the first on line {line}: {reason}. "
            "Check which columns the options name."
        )
    if not lines:
        raise BadFileError("it has a header and no readings. Export it from the logger again.")

    times, strays = clock.settled(columns.pop("time"), columns.pop("date"), lines)
    reason = f"{channels.taken.get('time')} is out of step with the rows around it"
    found.rejects = sorted([*found.rejects, *(Reject(lines[at], reason, "") for at in strays)])
    kept = [at for at in range(len(lines)) if at not in strays]
    found.times = [times[at] for at in kept]
    found.values = {name: [column[at] for at in kept] for name, column in columns.items()}
    return found


def _values(row: Row, channels: Channels, clock: LoggerClock) -> dict[str, Any] | Reject:
    values: dict[str, Any] = {}
    for channel, at in channels.places.items():
        text = row.cells[at].strip()
        if channel == "date":
            values[channel] = clock.date(text)
        elif channel == "time":
            values[channel] = clock.time(text)
        else:
            values[channel] = _number(channel, text, channels)
        if values[channel] is None and text.lower() not in MISSING:
            kind = _KINDS.get(channel, "a number")
            reason = f"{channels.taken[channel]} is {text[:60]!r}, not {kind}"
            return Reject(row.line_number, reason, row.text)
    return values


def _number(channel: str, text: str, channels: Channels) -> float | None:
    number = numbers.number(text, channels.export.decimal_commas[channels.places[channel]])
    if number is None or channel not in _MOST_DEGREES:
        return number
    degrees = number / _VBO_UNITS_IN_A_DEGREE[channel] if channels.export.is_vbo else number
    return degrees if abs(degrees) <= _MOST_DEGREES[channel] else None
