"""When each row of a logger's export was read, from its time, its date and the preamble."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import lru_cache, partial
from itertools import pairwise

from loaders.areas.racecar import clock
from loaders.areas.racecar.packing.channels import Channels
from loaders.errors import BadFileError
from loaders.formats import numbers
from loaders.formats.times import EPOCH
from loaders.records import InputFile

Times = list[datetime | None]

_MILLISECONDS = re.compile(r"(?<![a-z])(ms|msec|millis|milliseconds)(?![a-z])", re.IGNORECASE)
_HHMMSS = re.compile(r"([01]\d|2[0-3])[0-5]\d[0-5]\d")
_DAY, _HOUR, _JITTER = timedelta(days=1), timedelta(hours=1), timedelta(seconds=10)
_SHORTEST_STEP = timedelta(microseconds=500)
_MOST_STRAYS = 0.05  # of the rows


class LoggerClock:
    def __init__(self, file: InputFile, channels: Channels, interval: float | None) -> None:
        self._channels, self._export = channels, channels.export
        self._order = clock.date_order(self._dates_and_times, file)
        self._moment = lru_cache(16)(partial(clock.moment, order=self._order))
        self._in_milliseconds = self._in_hhmmss = self._has_colons = False
        if not interval:
            labels = self._export.labels[channels.places["time"]]
            heading = " ".join([channels.taken["time"], *labels])
            texts = list(channels.texts("time"))
            self._in_milliseconds = bool(_MILLISECONDS.search(heading))
            self._in_hhmmss = not self._in_milliseconds and _is_hhmmss(texts)
            self._has_colons = any(text.count(":") == 2 for text in texts[:1])

    def after(self, seconds: float) -> datetime | None:
        return clock.moment(seconds, self._order)

    def date(self, text: str) -> datetime | None:
        found = self._moment(text)
        return found if found and found >= clock.FIRST_DATE else None

    def time(self, text: str) -> datetime | None:
        number = numbers.number(text, self._export.decimal_commas[self._channels.places["time"]])
        if number is None:
            return self._moment(text)
        if self._in_hhmmss:
            if not _HHMMSS.fullmatch(f"{int(number):06}"):
                return None
            number = number // 10_000 * 3600 + number // 100 % 100 * 60 + number % 100
        return self.after(number / 1000 if self._in_milliseconds else number)

    def settled(self, times: Times, dates: Times, lines: list[int]) -> tuple[Times, set[int]]:
        """The rows' times with their dates, and the places of those whose clock strayed."""
        undated = [time for time in times if time and time < clock.FIRST_DATE]
        if 2 * len(undated) <= len(times) - times.count(None):
            return times, _strays(times)
        # An elapsed time is also written with colons, but it would not start at over an hour.
        is_time_of_day = self._in_hhmmss or (self._has_colons and undated[0] >= EPOCH + _HOUR)
        days = {_midnight(date) for date in dates if date}
        has_own_days = len(days) > 1 and (self._in_hhmmss or self._has_colons)
        times = list(_on_their_days(times, dates) if has_own_days else _past_midnight(times))
        strays = _strays(times)
        timed = [(at, time) for at, time in enumerate(times) if time and at not in strays]
        self._check_pace(timed, lines)
        if has_own_days:
            return times, strays
        dated = next(((time, date) for at, time in timed if (date := dates[at])), None)
        shift = self._zero_time(timed[0][1], dated, is_time_of_day) - EPOCH
        return [t + shift if t and t < clock.FIRST_DATE else t for t in times], strays

    def _zero_time(
        self, first: datetime, dated: tuple[datetime, datetime] | None, is_time_of_day: bool
    ) -> datetime:
        """When the clock stood at zero. `dated` is the time and date of the first row with both."""
        started_at = self._export.started_at
        # Only the first column is sure to count from the start that the preamble gives.
        if started_at and not is_time_of_day and self._channels.places.get("time", 0) == 0:
            return started_at
        if dated:
            time, date = dated
            if is_time_of_day or date == _midnight(date):
                return _midnight(date)
            return date - (time - EPOCH)
        if started_at and is_time_of_day:
            # The nearest day, since the preamble may be in local time and the rows in UTC.
            return EPOCH + _DAY * round((started_at - first) / _DAY)
        return EPOCH

    def _check_pace(self, timed: list[tuple[int, datetime]], lines: list[int]) -> None:
        """A clock that restarts would shuffle the laps."""
        for (_, before), (at, time) in pairwise(timed):
            if time < before - _JITTER:
                raise BadFileError(
                    f"on line {lines[at]}, {self._channels.taken['time']} goes back by "
                    f"{(before - time).total_seconds():g} s. It must rise through the whole "
                    "outing: name another column with --time, give --interval, or pack each outing "
                    "by itself."
                )
        if timedelta(0) < timed[-1][1] - timed[0][1] < (len(timed) - 1) * _SHORTEST_STEP:
            raise BadFileError(
                "its rows are under 0.5 ms apart, so its times may be a spreadsheet's count of "
                "days. Save them as times or as seconds."
            )

    def _dates_and_times(self) -> Iterator[str]:
        for channel in self._channels.places.keys() & {"date", "time"}:
            yield from self._channels.texts(channel)


def _midnight(moment: datetime) -> datetime:
    return moment.replace(hour=0, minute=0, second=0, microsecond=0)


def _on_their_days(times: Times, dates: Times) -> Iterator[datetime | None]:
    """A row with no date has that of the row before."""
    day = next(filter(None, dates))
    for time, date in zip(times, dates, strict=True):
        day = _midnight(date or day)
        yield day + (time - EPOCH) if time and time < clock.FIRST_DATE else time


def _past_midnight(times: Times) -> Iterator[datetime | None]:
    """A time of day runs on into the next."""
    before = None
    for time in times:
        if time and time < clock.FIRST_DATE:
            before = time = time + _DAY * max(0, round(((before or time) - time) / _DAY))
        yield time


def _strays(times: Times) -> set[int]:
    """The places of a few rows that break the order of the rest. Of two stretches of rows that are
    out of order, the shorter strays. If many do, the clock has another fault, and none is a stray.
    """
    stretches: list[list[tuple[int, datetime]]] = []
    for at, time in enumerate(times):
        if time:
            if not stretches or abs(time - stretches[-1][-1][1]) > _JITTER:
                stretches.append([])
            stretches[-1].append((at, time))
    kept: list[list[tuple[int, datetime]]] = []
    for stretch in stretches:
        start = stretch[0][1]
        while kept and start < kept[-1][-1][1] - _JITTER and len(kept[-1]) < len(stretch):
            kept.pop()
        if not kept or start > kept[-1][-1][1] + _JITTER:
            kept.append(stretch)
        elif start >= kept[-1][-1][1] - _JITTER:
            kept[-1] += stretch
    timed = {at for at, time in enumerate(times) if time}
    strays = timed - {at for stretch in kept for at, _ in stretch}
    return strays if len(strays) <= _MOST_STRAYS * len(timed) else set()


def _is_hhmmss(times: list[str]) -> bool:
    """Whether these are times of day, as 095830.50. A count of seconds would run through 60 to 99.

    They have six digits or, once a spreadsheet has dropped the zeros, they step from 59 to 100.
    """
    found = (re.fullmatch(r"(\d+)([.,]\d*)?", time) for time in times)
    whole = [match[1] for match in found if match and len(match[1]) <= 6]
    slips = sum(not _HHMMSS.fullmatch(each.zfill(6)) for each in whole)
    if len(whole) <= len(times) / 2 or slips > max(len(whole) / 100, len(whole) > 10):
        return False
    return len(whole[0]) == 6 or any(
        a % 100 >= 55 and b % 100 < 5 and b // 100 - a // 100 in (1, 41)
        for a, b in pairwise(map(int, whole))
    )
