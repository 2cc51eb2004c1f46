"""Spellings of dates and timestamps. Whatever is not one comes back as None, or null.

Timestamps are UTC without a zone: an offset is applied, and a time with none is kept as it is.
A date such as 1/2/2024 needs an `order`, which date_order.py settles from all of a file's values.
A number is a time only where the caller asks: see `from_epoch` and `serials`.
"""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from typing import Literal

import pyarrow as pa
import pyarrow.compute as pc

from loaders.formats.numbers import each, hour_of_day

Order = Literal["mdy", "dmy"]

EPOCH = datetime(1970, 1, 1)
# What a clock may count: from when, and the microseconds in one count.
UNITS: dict[str, tuple[datetime, int | Decimal]] = {
    "epoch_s": (EPOCH, 10**6),
    "epoch_ms": (EPOCH, 1000),
    "epoch_us": (EPOCH, 1),
    "epoch_ns": (EPOCH, Decimal("0.001")),
    "ticks": (datetime.min, Decimal("0.1")),  # of .NET
}

# From September 2001 to 2099 no two units give the same count, so a count shows its unit.
_COUNTS = {
    "epoch_s": (1e9, 4.1e9),
    "epoch_ms": (1e12, 4.1e12),
    "epoch_us": (1e15, 4.1e15),
    "epoch_ns": (1e18, 4.1e18),
    "ticks": (6.3135e17, 6.6235e17),
}
_COUNT = re.compile(r"-?\d{1,19}([.,]\d+)?(e\+?\d\d?)?", re.ASCII | re.IGNORECASE)
_DOTNET_JSON = re.compile(r"/Date\((-?\d{1,15})([-+]\d{4})?\)/")
_OFFSET = re.compile(r"(?:UTC|GMT)? ?([-+])([01]?\d)(?::?([0-5]\d))?", re.IGNORECASE)
_ISO = re.compile(
    r"(\d{4}-\d\d-\d\d[T ](?!24)\d\d:\d\d(:\d\d([.,]\d+)?)?|\d{8}T\d{4}(\d\d([.,]\d+)?)?)"
    r"(Z|[-+]\d\d(:?\d\d)?)?|\d{4}-\d\d-\d\d"
)
# XML Schema lets a date name its zone. It is still that day, and no instant.
ZONED_DAY = r"^(\d{4}-\d\d-\d\d)(Z|[-+]\d\d:\d\d)$"
_TIME = (
    r"(?:(?:T|,?\s+)(?P<hour>\d\d?):(?P<minute>\d\d|\d(?=:))(?::(?P<second>\d\d?(?:[.,]\d+)?))?"
    r"\s*+(?:(?P<half>[ap])m)?\s*(?:(?P<utc>Z|UTC|GMT)|[A-Z]{3,4}(?=[-+]\d{4}))?"
    r"(?P<offset>[-+](?:\d\d(?::?\d\d)?|(?<=[CT].)\d(?::\d\d)?))?"
    r"(?: UTC|(?<=[-+]\d{4}) [A-Z]{3,4})?)?"
)
_YEAR = r"(?P<year>\d{4}|\d\d)"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        # 21-02-01 could also start with its year, so dashes need all four digits.
        rf"(?P<first>\d\d?)(?P<mark>[/.]|-(?=\d\d?-\d{{4}}))(?P<next>\d\d?)(?P=mark){_YEAR}\.?"
        + _TIME,
        r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)\.?" + _TIME,
        r"(?P<year>(?:19|20)\d\d)(?P<mark>:?)(?P<month>\d\d)(?P=mark)(?P<day>\d\d)" + _TIME,
        _WEEKDAY + r"(?P<day>\d\d?)[- ](?P<month>[a-z]{3,9})[- ]" + _YEAR + _TIME,
        _WEEKDAY + r"(?P<month>[a-z]{3,9})\.? (?P<day>\d\d?),? (?P<year>\d{4})" + _TIME,
        r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)[-_ ]?"
        r"(?P<hour>\d\d)(?P<minute>\d\d)(?P<second>\d\d)",
        r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d):"
        r"(?P<hour>\d\d)(?P<minute>\d\d)(?P<second>\d\d)?",
        # As OFX has it.
        r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)(?P<hour>\d\d)(?P<minute>\d\d)"
        r"(?P<second>\d\d(?:\.\d+)?)\[(?:(?P<utc>0)|(?P<offset>[-+]\d\d?))(?::[A-Z]+)?\]",
        # As Db2 exports it.
        r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)-"
        r"(?P<hour>\d\d)\.(?P<minute>\d\d)\.(?P<second>\d\d(?:\.\d+)?)",
        # As C's asctime and the date command write it.
        _WEEKDAY + r"(?P<month>[a-z]{3}) +(?P<day>\d\d?)" + _TIME + r"\s*(?P<year>\d{4})",
    )
]
# What Arrow can be left to read: it would also take the 30th of February.
_DOTNET_IN_ARROW = (
    r"^(\d\d?/(1?\d|2[0-8])|([13-9]|1[0-2])/(29|30)|([13578]|1[02])/31)"
    r"/[12]\d{3} \d\d?:\d\d:[0-5]\d [AP]M$"
)
_SERIAL = re.compile(r"[2-6]\d{4}([.,]\d+)?")  # 1954 to 2091
_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    spelling: number
    for number, name in enumerate(_MONTHS.split(), 1)
    for spelling in (name, name[:3], name[:4])
}
_ISO_START = r"^[12]\d{3}-\d\d-\d\d[T ]\d\d:\d\d"
_EARLIEST, _LATEST = (pa.scalar(datetime(year, 1, 1)).value for year in (1000, 3000))

DAY_AND_MONTH = _FORMS[0]  # a date that needs an order
USUAL_LAST_YEAR = 2068  # the latest that two digits mean, unless a setting says otherwise
_SHORT_YEAR = r"^(\s*(?:[A-Za-z]+,? )?\d\d?(?:[/.]\d\d?[/.]|[- ][A-Za-z]+[- ]))(YY)(\D|$)"


class Centuries:
    """Finds a date of one column whose century is in doubt.

    1/2/55 may be a birthday or the end of a bond. So may 1/2/35, in a column that also has 1/2/85.
    """

    def __init__(self) -> None:
        self._seen: dict[str, str] = {}

    def doubtful(self, texts: pa.Array) -> str:
        """Among these texts and the earlier ones."""
        late = texts.filter(pc.match_substring_regex(texts, _SHORT_YEAR.replace("YY", r"[3-9]\d")))
        years = {"either": r"[45]\d|6[0-8]", "thirties": r"3\d", "past": r"69|[7-9]\d"}
        for kind, year in years.items() if len(late) else ():
            found = late.filter(pc.match_substring_regex(late, _SHORT_YEAR.replace("YY", year)))
            if len(found):
                self._seen[kind] = found[0].as_py()
        seen = self._seen
        return seen.get("either") or (seen.get("thirties", "") if "past" in seen else "")


def as_written(text: str, order: Order | None = None, serials: bool = False) -> datetime | None:
    """A time with the offset that it carries, and with no zone if it carries none."""
    text = text.strip()
    try:  # `suppress` would add a third to the time of each call
        if _ISO.fullmatch(text):
            return datetime.fromisoformat(text)
        for form in _FORMS:
            if match := form.fullmatch(text):
                return _assemble(match.groupdict(), order)
        if match := re.match(ZONED_DAY, text):
            return datetime.fromisoformat(match[1])
        if match := _DOTNET_JSON.fullmatch(text):  # the count is UTC, whatever offset follows
            found = from_epoch(int(match[1]), "epoch_ms")
            return found and found.replace(tzinfo=UTC)
        if serials and _SERIAL.fullmatch(text):
            seconds = round(float(text.replace(",", ".")) * 86400)
            return datetime(1899, 12, 30) + timedelta(seconds=seconds)
    except (ValueError, KeyError, OverflowError):
        pass
    return None


def timestamp(text: str, order: Order | None = None, *, serials: bool = False) -> datetime | None:
    """An instant in UTC. With `serials`, also Excel's count of days, such as 44228.5."""
    value = as_written(text, order, serials)
    return value and in_utc(value)


def in_utc(value: datetime) -> datetime | None:
    with suppress(OverflowError):
        return value.astimezone(UTC).replace(tzinfo=None) if value.tzinfo else value
    return None


def from_epoch(count: str | float | Decimal, unit: str = "") -> datetime | None:
    """The instant that a count of one of UNITS gives. With no unit, its size must show one."""
    if not _COUNT.fullmatch(text := str(count).strip()):
        return None
    exact = int(text) if text.isdigit() else Decimal(text.replace(",", "."))
    size = float(exact)
    if unit := unit or next((u for u, (low, high) in _COUNTS.items() if low <= size < high), ""):
        start, microseconds = UNITS[unit]
        with suppress(OverflowError):
            return start + timedelta(microseconds=int(exact * microseconds))
    return None


def offset(text: str) -> timezone | None:
    """A fixed distance from UTC, such as GMT-05:00, UTC+1 or +0530."""
    if not (match := _OFFSET.fullmatch(text.strip())):
        return None
    span = timedelta(hours=int(match[2]), minutes=int(match[3] or 0))
    return timezone(-span if match[1] == "-" else span)


def is_unset(value: str | datetime) -> bool:
    """Whether this is a DateTime that .NET never set, which is in the year 1."""
    found = as_written(value, "mdy") if isinstance(value, str) else value
    return found is not None and found.year == 1


def day(text: str, order: Order | None = None, *, serials: bool = False) -> date | None:
    """The date as it is written, whatever time of day follows it."""
    value = as_written(text, order, serials)
    return value.date() if value else None


def timestamps(texts: pa.Array, order: Order | None = None, *, serials: bool = False) -> pa.Array:
    """`timestamp` over an array of text."""
    if (values := from_iso(texts)) is not None:
        return values
    if order == "mdy" and all_match(texts, _DOTNET_IN_ARROW):
        with suppress(pa.ArrowInvalid):
            return pc.strptime(texts, "%m/%d/%Y %I:%M:%S %p", "us")
    return each(texts, lambda text: timestamp(text, order, serials=serials), pa.timestamp("us"))


def from_iso(texts: pa.Array) -> pa.Array | None:
    """The quick way, by Arrow's own cast. None unless all are ISO 8601, as `timestamp` takes it."""
    first = texts.drop_null()[:1]
    if not pc.match_substring_regex(first, _ISO_START).true_count:  # a cast is slow to fail
        return None
    if pc.not_equal(pc.binary_slice(texts.cast(pa.binary()), 13, 14), b":").true_count:
        return None  # Arrow would also take an hour alone
    with suppress(pa.ArrowInvalid):
        zone = "UTC" if pc.match_substring_regex(first, r":.*[-+Z]").true_count else None
        unit = "ns" if pc.max(pc.binary_length(texts)).as_py() > 26 else "us"
        values = texts.cast(pa.timestamp(unit, zone)).cast(pa.timestamp("us"), safe=False)
        least, most = pc.min_max(values).values()
        if least.value >= _EARLIEST and most.value < _LATEST:  # Arrow would also take the year 0
            return values
    return None


def days(texts: pa.Array, order: Order | None = None, *, serials: bool = False) -> pa.Array:
    """`day` over an array of text."""
    if pc.match_substring_regex(texts.drop_null()[:1], r"^\d{4}-\d\d-\d\d$").true_count:
        with suppress(pa.ArrowInvalid):
            values = texts.cast(pa.date32())
            if pc.min(values).value >= _EARLIEST // 86_400_000_000:  # Arrow also takes the year 0
                return values
    return each(texts, lambda text: day(text, order, serials=serials), pa.date32())


def needs_order(text: str) -> bool:
    """Whether this is a date that starts with its day and month as numbers."""
    return DAY_AND_MONTH.fullmatch(text.strip()) is not None


def all_match(texts: pa.Array, pattern: str) -> bool:
    return bool(pc.all(pc.match_substring_regex(texts, pattern)).as_py())


def with_century(last_year: int, text: str) -> str:
    """A date with its year in four digits."""
    short = _SHORT_YEAR.replace("YY", r"\d\d")
    return re.sub(short, lambda m: f"{m[1]}{_year_up_to(last_year, int(m[2]))}{m[3]}", text)


def duration_text(span: timedelta) -> str:
    """As a spreadsheet shows it: 24:00:00 or -1:30:00."""
    hours, rest = divmod(abs(span), timedelta(hours=1))
    return f"{'-' * (span < timedelta(0))}{hours}:{str(rest).removeprefix('0:')}"


def _year_up_to(last_year: int, last_digits: int) -> int:
    return last_year - (last_year - last_digits) % 100


def _assemble(parts: dict[str, str], order: Order | None) -> datetime | None:
    if "first" not in parts:
        month, day = parts["month"], parts["day"]
    elif order == "dmy":
        month, day = parts["next"], parts["first"]
    elif order == "mdy" or int(parts["first"]) == int(parts["next"]):
        month, day = parts["first"], parts["next"]
    else:
        return None
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year = _year_up_to(USUAL_LAST_YEAR, year)
    month_number = int(month) if month.isdigit() else _MONTH_NUMBERS[month.lower()]
    hour = hour_of_day(int(parts["hour"] or 0), parts.get("half"))
    second, mark, fraction = (parts["second"] or "").replace(",", ".").partition(".")
    clock = time.fromisoformat(f"00:{parts['minute'] or '':0>2}:{second:0>2}{mark}{fraction}")
    zone = offset(parts.get("offset") or "") or (UTC if parts.get("utc") else None)
    # 24:00:00 ends the day, as in ISO 8601 and in loggers' daily tables.
    if hour is None or hour >= 24 + (clock == time.min) or (parts.get("offset") and not zone):
        return None
    return datetime.combine(date(year, month_number, int(day)), clock, zone) + timedelta(hours=hour)
