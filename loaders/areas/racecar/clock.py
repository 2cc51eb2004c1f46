"""The spellings of a reading's Time. An elapsed time becomes that long after 1970-01-01 00:00."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import datetime, time, timedelta
from decimal import Decimal
from functools import cache, partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from loaders.errors import BadFileError
from loaders.formats import numbers, times
from loaders.formats.date_order import given, settle
from loaders.formats.short_years import doubtful_date
from loaders.formats.times import EPOCH
from loaders.records import InputFile
from loaders.settings import SourceSpec

FIRST_DATE = datetime(1971, 1, 1)
TIMESTAMP = pa.timestamp("us")

# Asked only for a date that could start with its day or its month.
DateOrder = Callable[[], times.Order | None]

_DATES = SourceSpec(environment=True, dotnet_dates=True)
_EARLIEST, _LATEST = datetime(1969, 12, 31), datetime(2200, 1, 1)
# .NET's default for the US has no leading zeros. With them, the day may come first.
_DOTNET = r"^[1-9]\d?/[1-9]\d?/\d{4} [1-9]\d?:[0-5]\d:[0-5]\d\s[AP]M"
_TIME_OF_DAY = re.compile(r"\d\d?:")
_SECONDS = r"(?P<seconds>[0-5]\d(?:[.,]\d+)?)"
_SPANS = [
    re.compile(r"(?P<sign>-?)" + form, re.IGNORECASE)
    for form in (
        r"(?:(?P<days>\d+)[.:])?(?P<hours>\d+):(?P<minutes>[0-5]\d):" + _SECONDS,
        r"(?P<minutes>\d+):" + _SECONDS,
        r"PT(?=\d)(?:(?P<hours>\d+)H)?(?:(?P<minutes>\d+)M)?(?:(?P<seconds>\d+(?:\.\d+)?)S)?",
    )
]


def moment(value: Any, order: DateOrder) -> datetime | None:
    """The time that a value spells, or None if it spells none that a car could have recorded."""
    with suppress(OverflowError, ValueError):
        found = _spelled(value, order)
        return found if found and _EARLIEST <= found < _LATEST else None
    return None


def moments(values: Sequence[Any], order: DateOrder) -> pa.Array:
    """`moment` over a batch: in Arrow where all of it is in one of the usual forms."""
    with suppress(pa.ArrowException, OverflowError):
        column = pa.array(values)
        found = _all_at_once(column)
        if found is not None and found.null_count == column.null_count:
            is_sane = pc.and_(pc.greater_equal(found, _EARLIEST), pc.less(found, _LATEST))
            return pc.if_else(is_sane, found, None)
    remembered = cache(partial(moment, order=order))
    each = (remembered(v) if isinstance(v, str) else moment(v, order) for v in values)
    return pa.array(each, TIMESTAMP)


def is_unset(value: Any) -> bool:
    """Whether this says that there is no time."""
    if isinstance(value, str | datetime):
        return not str(value).strip() or times.is_unset(value)
    return value is None or (isinstance(value, float) and math.isnan(value))


def has_date(found: pa.Array | pa.Scalar) -> Any:
    return pc.greater_equal(found, FIRST_DATE)


def date_order(values: Callable[[], Iterable[Any]], file: InputFile) -> DateOrder:
    """Settle the order from further passes over a file's times, if it is ever asked for."""

    def texts() -> Iterable[str]:
        return (value for value in values() if isinstance(value, str))

    def settled() -> times.Order | None:
        if (date := doubtful_date(texts())) and not given(file, _DATES):
            raise BadFileError(
                f"its dates, such as {date.text}, may start with the year. If they do, write the "
                "year in four digits. If not, set FILEMART_DATE_ORDER to dmy or mdy and run "
                "`filemart reload --quarantined`."
            )
        return settle(texts(), file, _DATES)

    return cache(settled)


def _all_at_once(column: pa.Array) -> pa.Array | None:
    if pa.types.is_timestamp(column.type):
        return column.cast(TIMESTAMP)
    if pa.types.is_string(column.type):
        first = column.drop_null()[:1]
        if times.all_match(first, _DOTNET):
            distinct = pc.dictionary_encode(column)
            return times.timestamps(distinct.dictionary, "mdy").take(distinct.indices)
        if times.all_match(first, r"^\d{4}-\d\d-\d\d[T ]\d\d:"):
            return times.timestamps(column)
        if times.all_match(column, r"^([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d+)?$"):
            return times.timestamps(pc.binary_join_element_wise("1970-01-01", column, "T"))
    seconds = column.cast(pa.float64())
    if not pc.all(pc.less(pc.abs(seconds), 1e10)).as_py():
        return None
    return pc.round(pc.multiply(seconds, 1e6)).cast(pa.int64()).cast(TIMESTAMP)


def _spelled(value: Any, order: DateOrder) -> datetime | None:
    match value:
        case str():
            return _of_text(value.strip(), order)
        case datetime():
            return times.in_utc(value)
        case time():
            return datetime.combine(EPOCH, value)
        case timedelta():
            return EPOCH + value
        case int():
            return _of_count(value)
        case float() | Decimal():
            return _of_count(f"{value:.6f}")
    return None


def _of_text(text: str, order: DateOrder) -> datetime | None:
    if (number := numbers.number(text.replace(",", "."))) is not None:
        return _spelled(int(text) if text.isdecimal() else number, order)
    for form in _SPANS:
        if match := form.fullmatch(text):
            parts = match.groupdict("0")
            sign = -1 if parts.pop("sign") else 1
            span = timedelta(**{unit: float(n.replace(",", ".")) for unit, n in parts.items()})
            return EPOCH + sign * span
    if re.match(_DOTNET, text):
        return times.timestamp(text, "mdy")
    if times.needs_order(text):
        return times.timestamp(text, order())
    return times.timestamp(f"1970-01-01 {text}" if _TIME_OF_DAY.match(text) else text)


def _of_count(count: int | str) -> datetime | None:
    """Seconds, unless its size shows a date in a finer unit."""
    return times.from_epoch(count) or times.from_epoch(count, "epoch_s")
