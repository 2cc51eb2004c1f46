"""A date such as 21.04.08 is in 2008 or in 2021, since some loggers write the year first."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from loaders.formats import times

YEAR_FIRST = "ymd"

SHORT_DATE = r"^\s*(?P<first>\d\d)(?P<middle>[-/.]\d\d?[-/.])(?P<last>\d\d?)\b"
_IN_FULL = r"20\1\2\3"


class DoubtfulDate(NamedTuple):
    text: str
    days: dict[str, datetime]  # what it means in each order that fits all of the file's dates


def year_first(text: str) -> datetime | None:
    return times.as_written(re.sub(SHORT_DATE, _IN_FULL, text))


def with_years_first(texts: pa.Array) -> pa.Array:
    """24.03.15 as 2024.03.15."""
    return pc.replace_substring_regex(texts, SHORT_DATE, _IN_FULL)


def doubtful_date(texts: Iterable[str]) -> DoubtfulDate | None:
    """An example, unless one of a file's dates shows that the year cannot come first."""
    dates: dict[str, dict[str, datetime]] = {}
    for match in filter(None, map(times.DAY_AND_MONTH.fullmatch, map(str.strip, texts))):
        if len(match["year"]) > 2:
            return None
        if (date := match[0][: match.end("year")]) not in dates:
            dates[date] = _in_each_order(date)
    for date, days in dates.items():
        if len(set(days.values())) > 1:
            fitting = {o: d for o, d in days.items() if all(o in e for e in dates.values() if e)}
            return DoubtfulDate(date, fitting) if YEAR_FIRST in fitting else None
    return None


def _in_each_order(date: str) -> dict[str, datetime]:
    found = {
        YEAR_FIRST: year_first(date),
        "dmy": times.as_written(date, "dmy"),
        "mdy": times.as_written(date, "mdy"),
    }
    return {order: day for order, day in found.items() if day}
