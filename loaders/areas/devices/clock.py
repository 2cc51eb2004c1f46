"""A device's local times as instants in UTC."""

import re
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, tzinfo
from functools import lru_cache

from loaders.areas.devices.cells import SERIALS
from loaders.areas.devices.records.record import Record
from loaders.areas.devices.values import FIRST_DOUBTFUL_YEAR, dotted, is_number
from loaders.doubts import Doubt, Fix
from loaders.formats import headers, times
from loaders.formats.short_years import YEAR_FIRST, year_first

_ORDERS: dict[str, times.Order] = {"mdy": "mdy", "dmy": "dmy"}
_EPOCH = times.EPOCH.replace(tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_YEARS_1900_TO_2999 = range(-2_208_988_800 * 10**6, 32_503_680_000 * 10**6)
# A logger writes 01:30 as the number 130, which strptime would take for 13:00.
_DIGITS_OF_A_CLOCK = {"%H%M": 4, "%H%M%S": 6}
# As in time_utc, EnqueuedTimeUtc and "Time, GMT-05:00", but not in outcome or mgmt.
_UTC_IN_NAME = re.compile(
    r"(?:(?<![a-z])|(?<=time|date)|(?<=stamp)|(?-i:(?<=[a-z])(?=[A-Z])))"
    r"(?:utc|gmt)(?: ?([-+]) ?([\d:]+))?",
    re.IGNORECASE,
)
_ZONE = re.compile(
    r"\b(?:[ECMP][SD]T|[CEW]ES?T|[BIJL]ST|A[CEW][SD]T|(?:Africa|America|Asia|Australia|Europe)/\w+"
    r"|(?:UTC|GMT) ?[-+][\d:]+)\b"
)
_OF_A_ZONE = re.compile(r"time[ _]?zone|utc[ _]?offset|(?<![a-z])tz(?![a-z])", re.IGNORECASE)
_IS_LOCAL = re.compile(rf"{_OF_A_ZONE.pattern}|(local|standard|daylight) time", re.IGNORECASE)
# These are only offered, since a logger that says EST may or may not move its clock in summer.
_ZONES = {"EST": "-05:00", "EDT": "-04:00", "CST": "-06:00", "CDT": "-05:00", "MST": "-07:00"}
_ZONES |= {"MDT": "-06:00", "PST": "-08:00", "PDT": "-07:00", "CEST": "+02:00", "BST": "+01:00"}
_REGIONS = {"E": "New_York", "C": "Chicago", "M": "Denver", "P": "Los_Angeles"}


def moment(instant: int) -> datetime:
    return times.EPOCH + instant * _MICROSECOND


@dataclass
class Clock:
    """Reads the times of one file, in the file's order, as microseconds since 1970."""

    time_format: str
    zone: tzinfo | None
    date_order: Callable[[], times.Order | None]  # asked only when a date needs it
    notes: tuple[str, ...]  # what the file says around its records
    _notes_by_field: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # For each series, its last instant and whether its times are rising.
    _last: dict[Hashable, tuple[int, bool]] = field(default_factory=dict)
    _seen: set[Hashable] = field(default_factory=set)  # the records of the repeated hour so far

    def instant(self, text: str, name: str, device: str | None, record: Record) -> int:
        """The instant of the text in the field `name`. Raises ValueError to reject the record."""
        written = self._as_written(text, name)
        if written is None:
            raise ValueError(
                f"not a time as {self.time_format}" if self.time_format else "not a time"
            )
        if written.tzinfo:
            instant = (written - _EPOCH) // _MICROSECOND
        elif (zone := _zone_in(name, self.zone, self._notes(name, record))) in (None, UTC):
            instant = (written - times.EPOCH) // _MICROSECOND
        else:
            instant = self._in_utc(written.replace(tzinfo=zone), (device, name), record)
        if instant not in _YEARS_1900_TO_2999:
            raise ValueError("not between the years 1900 and 2999")
        return instant

    def _notes(self, name: str, record: Record) -> tuple[str, ...]:
        """A zone may also stand in a field beside the time."""
        if name not in self._notes_by_field:
            beside = (f"{n} {v}" for n, v in record.fields.items() if v and _OF_A_ZONE.search(n))
            self._notes_by_field[name] = (*self.notes, *beside)
        return self._notes_by_field[name]

    def _as_written(self, text: str, name: str) -> datetime | None:
        form = self.time_format
        if "%" in form:
            if digits := _DIGITS_OF_A_CLOCK.get(form.rpartition(" ")[2]):
                day, _, clock = text.rpartition(" ")
                text = f"{day} {clock and clock.zfill(digits)}"
            with suppress(ValueError):
                return datetime.strptime(text, form)
            return None
        if form in times.UNITS:
            counted = times.from_epoch(text, form)
            return counted and counted.replace(tzinfo=UTC)
        if form == YEAR_FIRST:
            return year_first(text)
        if text[4:5] == "-" and text[:4].isdigit():
            return times.as_written(text)
        if counted := times.from_epoch(text):
            if counted.year >= FIRST_DOUBTFUL_YEAR:
                raise ValueError(f"which as a time is in {counted.year}, so it may be a counter")
            return counted.replace(tzinfo=UTC)
        text, order = dotted(text), _ORDERS.get(form)
        if not order and times.needs_order(text):
            # Event Hubs Capture is the one writer known to put the month first.
            order = "mdy" if headers.key(name) == "enqueuedtimeutc" else self.date_order()
        return times.as_written(text, order, form == SERIALS)

    def _in_utc(self, local: datetime, series: Hashable, record: Record) -> int:
        first, second = ((local.replace(fold=fold) - _EPOCH) // _MICROSECOND for fold in (0, 1))
        if first > second:
            raise ValueError(f"a time that the clocks of {local.tzinfo} skipped")
        last, is_rising = self._last.get(series, (first, True))
        instant = first
        if first < second:
            # This hour comes twice. Take the pass in which no record with the same texts has this
            # time yet, then the one that keeps the times in their order, then the nearer.
            about = series, *(each for each in record.fields.values() if not is_number(each))
            instant = min(
                (first, second),
                key=lambda each: (
                    (about, each) in self._seen,
                    each < last if is_rising else each > last,
                    abs(each - last),
                ),
            )
            self._seen.add((about, instant))
        self._last[series] = instant, is_rising if instant == last else instant > last
        return instant


@lru_cache(maxsize=1000)
def _zone_in(name: str, declared: tzinfo | None, notes: tuple[str, ...]) -> tzinfo | None:
    """A header such as "Date Time, GMT-05:00" outranks the type's zone."""
    if match := _UTC_IN_NAME.search(name):
        return times.offset("".join(match.groups(""))) or UTC
    if declared:
        return declared
    for note in name, *notes:
        named = _ZONE.search(note)
        is_local = _IS_LOCAL.search(note) or (note == name and "local" in name.lower())
        if named or (is_local and not _UTC_IN_NAME.search(_IS_LOCAL.sub("", note))):
            zones = [_ZONES.get(named[0], named[0])] if named else []
            if named and re.fullmatch("[ECMP][SD]T", named[0]):
                zones.append(f"America/{_REGIONS[named[0][0]]}")
            raise Doubt(
                f"its times may be local, as it says {note[:80]!r}.",
                [
                    *(Fix(f"If its zone is {zone}", {"time_zone": zone}) for zone in zones),
                    Fix("If its zone is UTC (or write yours there)", {"time_zone": "UTC"}),
                ],
            )
    return None
