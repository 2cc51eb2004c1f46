"""A device's way of writing the time, as instants in UTC."""

import re
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, tzinfo
from decimal import Decimal

from loaders.formats import times
from loaders.formats.flat.record import Record

MICROSECONDS: dict[str, int | Decimal] = {
    "epoch_s": 10**6,
    "epoch_ms": 1000,
    "epoch_us": 1,
    "epoch_ns": Decimal("0.001"),
}
ORDERS: dict[str, times.Order] = {"mdy": "mdy", "dmy": "dmy"}

_EPOCH, _PLAIN_EPOCH = datetime(1970, 1, 1, tzinfo=UTC), datetime(1970, 1, 1)
_MICROSECOND = timedelta(microseconds=1)
_YEARS_1900_TO_2999 = range(-2_208_988_800 * 10**6, 32_503_680_000 * 10**6)
_COUNT = re.compile(r"(\d{1,19})(\.\d+)?", re.ASCII)
# From 2001 to 2099, a count since 1970 shows its unit by its length.
_UNIT_BY_DIGITS = {10: "epoch_s", 13: "epoch_ms", 16: "epoch_us", 19: "epoch_ns"}


def check_format(time_format: str) -> None:
    """Raises ValueError for a format that cannot give a whole date."""
    if time_format in ("", *MICROSECONDS, *ORDERS):
        return
    example = datetime(2024, 11, 23, 17, 45, 56, tzinfo=UTC)
    with suppress(ValueError, re.error):
        read = datetime.strptime(example.strftime(time_format), time_format)
        if read.date() == example.date() and read.hour in (0, 17) and read.minute in (0, 45):
            return
    raise ValueError(
        f"use {', '.join([*MICROSECONDS, *ORDERS])} or a pattern with the whole date, "
        "such as %d.%m.%Y %H:%M:%S"
    )


@dataclass
class Clock:
    """Reads the times of one file, in the file's order, as microseconds since 1970."""

    time_format: str
    zone: tzinfo | None  # None is UTC
    date_order: Callable[[], times.Order | None]  # asked only when a date needs it
    subject: Callable[[Record], Hashable]  # tells the records of one time apart
    is_table: bool  # only then is 45444.5 a spreadsheet's date
    _last: dict[str | None, tuple[int, bool]] = field(default_factory=dict)
    _seen: set[Hashable] = field(default_factory=set)

    def instant(self, text: str, device: str | None, record: Record) -> int:
        """Raises ValueError with a reject's reason."""
        try:
            written = self._as_written(text)
        except ValueError:
            written = None
        if written is None:
            raise ValueError(
                f"not a time as {self.time_format}" if self.time_format else "not a time"
            )
        if isinstance(written, int):
            instant = written
        elif written.tzinfo:
            instant = (written - _EPOCH) // _MICROSECOND
        elif self.zone:
            instant = self._placed(written, device, record)
        else:
            instant = (written - _PLAIN_EPOCH) // _MICROSECOND
        if instant not in _YEARS_1900_TO_2999:
            raise ValueError("not between the years 1900 and 2999")
        return instant

    def _as_written(self, text: str) -> datetime | int | None:
        form = self.time_format
        if "%" in form:
            return datetime.strptime(text, form)
        if text[4:5] == "-" and text[:4].isdigit() and form not in MICROSECONDS:
            return times.as_written(text, None, False)
        if count := _COUNT.fullmatch(text):
            if not form and text < "41":
                form = _UNIT_BY_DIGITS.get(len(count[1]), "")
            if form in MICROSECONDS:
                return int((Decimal(text) if count[2] else int(text)) * MICROSECONDS[form])
        if form in MICROSECONDS:
            return None
        order = ORDERS.get(form) or (self.date_order() if times.needs_order(text) else None)
        return times.as_written(text, order, self.is_table)

    def _placed(self, local: datetime, device: str | None, record: Record) -> int:
        first, second = (
            (local.replace(tzinfo=self.zone, fold=fold) - _EPOCH) // _MICROSECOND for fold in (0, 1)
        )
        if first > second:
            raise ValueError(f"a time that the clocks of {self.zone} skipped")
        last, is_rising = self._last.get(device, (first, True))
        instant = first
        if first < second:
            # The hour that comes twice: take the pass that carries this device's times on.
            subject = self.subject(record)
            instant = min(
                (first, second),
                key=lambda each: (
                    (device, subject, each) in self._seen,
                    each < last if is_rising else each > last,
                    abs(each - last),
                ),
            )
            self._seen.add((device, subject, instant))
        self._last[device] = instant, is_rising if instant == last else instant > last
        return instant
