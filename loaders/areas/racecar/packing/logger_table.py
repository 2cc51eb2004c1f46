"""The readings in the rows of a logger's export."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Any

from loaders.areas.racecar import clock
from loaders.areas.racecar.packing.channels import Channels
from loaders.errors import BadFileError, UsageError
from loaders.formats import numbers
from loaders.formats.numbers import MISSING
from loaders.formats.tabular.rows import Row
from loaders.formats.times import EPOCH
from loaders.records import InputFile, Reject

_MILLISECONDS = re.compile(r"(?<![a-z])(ms|msec|millis|milliseconds)(?![a-z])", re.IGNORECASE)
_HHMMSS = re.compile(r"([01]\d|2[0-3])[0-5]\d[0-5]\d")
_DAY, _JITTER = timedelta(days=1), timedelta(seconds=10)
_SHORTEST_STEP = timedelta(microseconds=500)
_MOST_DEGREES = {"lat": 90, "lon": 360}
_VBO_UNITS_IN_A_DEGREE = {"lat": 60, "lon": -60}  # it counts minutes, north and west
_KINDS = {"time": "a time", "lat": "a latitude in degrees", "lon": "a longitude in degrees"}


class LoggerTable:
    def __init__(self, file: InputFile, named: dict[str, str], interval: float | None) -> None:
        if interval is not None and not 0.001 <= interval <= 3600:
            raise UsageError("--interval is the seconds between rows, from 0.001 to 3600.")
        if interval and "time" in named:
            raise UsageError("Give --time or --interval, not both.")
        self.channels = Channels(file, named, has_times=not interval)
        self._export, self._interval = self.channels.export, interval
        self._order = clock.date_order(self._times, file)
        self._in_milliseconds = self._in_hhmmss = False
        if not interval:
            labels = self._export.labels[self.channels.places["time"]]
            heading = " ".join([self.channels.taken["time"], *labels])
            self._in_milliseconds = bool(_MILLISECONDS.search(heading))
            self._in_hhmmss = not self._in_milliseconds and _is_hhmmss(list(self._times()))

    def readings(self) -> Iterator[dict[str, Any] | Reject]:
        """Each row's time and channels. A bad row still takes its share of --interval."""
        first, latest, timed = None, None, 0
        for index, row in enumerate(self._export.rows()):
            if isinstance(row, Reject):
                yield row
                continue
            reading: dict[str, Any] = {}
            if self._interval:
                reading["time"] = clock.moment(index * self._interval, self._order)
            for channel, at in self.channels.places.items():
                text = row.cells[at].strip()
                reading[channel] = self._value(channel, text)
                if reading[channel] is None and text.lower() not in MISSING:
                    kind = _KINDS.get(channel, "a number")
                    reason = f"{self.channels.taken[channel]} is {text[:60]!r}, not {kind}"
                    yield Reject(row.line_number, reason, row.text)
                    break
            else:
                if reading["time"] is not None and reading["time"] < clock.FIRST_DATE:
                    latest = reading["time"] = self._running_on(reading["time"], latest, row)
                    first, timed = first or latest, timed + 1
                    reading["time"] += self._zero_time(first) - EPOCH
                yield reading
        if first and latest and timedelta(0) < latest - first < (timed - 1) * _SHORTEST_STEP:
            raise BadFileError(
                "its rows are under 0.5 ms apart, so its times may be a spreadsheet's count of "
                "days. Save them as times or as seconds."
            )

    def _zero_time(self, first: datetime) -> datetime:
        """When a clock with no date stood at zero, if the preamble says when the log started."""
        started_at = self._export.started_at
        if started_at is None:
            return EPOCH
        if self._in_hhmmss:
            # The nearest day, since the preamble may be in local time and the rows in UTC.
            return EPOCH + _DAY * round((started_at - first) / _DAY)
        # Only the first column is sure to count from the start.
        return started_at if self.channels.places.get("time", 0) == 0 else EPOCH

    def _running_on(self, time: datetime, before: datetime | None, row: Row) -> datetime:
        """A time of day runs on past midnight. A clock that restarts would shuffle the laps."""
        if before is None:
            return time
        time += _DAY * max(0, round((before - time) / _DAY))
        if time < before - _JITTER:
            raise BadFileError(
                f"on line {row.line_number}, {self.channels.taken['time']} goes back by "
                f"{(before - time).total_seconds():g} s. It must rise through the whole outing: "
                "name another column with --time, give --interval, or pack each outing by itself."
            )
        return time

    def _value(self, channel: str, text: str) -> datetime | float | None:
        number = numbers.number(text, self._export.decimal_commas[self.channels.places[channel]])
        if channel == "time":
            return clock.moment(text, self._order) if number is None else self._time(number)
        if number is None or channel not in _MOST_DEGREES:
            return number
        degrees = number / _VBO_UNITS_IN_A_DEGREE[channel] if self._export.is_vbo else number
        return degrees if abs(degrees) <= _MOST_DEGREES[channel] else None

    def _time(self, number: float) -> datetime | None:
        if self._in_hhmmss:
            if not _HHMMSS.fullmatch(f"{int(number):06}"):
                return None
            number = number // 10_000 * 3600 + number // 100 % 100 * 60 + number % 100
        return clock.moment(number / 1000 if self._in_milliseconds else number, self._order)

    def _times(self) -> Iterator[str]:
        at = self.channels.places["time"]
        return (row.cells[at] for row in self._export.rows() if isinstance(row, Row))


def _is_hhmmss(times: list[str]) -> bool:
    """Whether these are times of day, as 095830.50. A count of seconds would run through 60 to 99.

    They have six digits or, once a spreadsheet has dropped the zeros, they step from 59 to 100.
    """
    found = (re.fullmatch(r"\s*(\d+)([.,]\d*)?\s*", time) for time in times)
    whole = [match[1] for match in found if match and len(match[1]) <= 6]
    slips = sum(not _HHMMSS.fullmatch(each.zfill(6)) for each in whole)
    if len(whole) <= len(times) / 2 or slips > max(len(whole) / 100, len(whole) > 10):
        return False
    return len(whole[0]) == 6 or any(
        a % 100 >= 55 and b % 100 < 5 and b // 100 - a // 100 in (1, 41)
        for a, b in pairwise(map(int, whole))
    )
