"""A date such as 21.04.08 is in 2008 or in 2021, since some loggers write the year first."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from loaders.formats import times

YEAR_FIRST = "ymd"

_SHORT_YEAR = re.compile(r"^\d\d[-/.]")


class DoubtfulDate(NamedTuple):
    text: str
    days: dict[str, datetime]  # what it means in each order that fits all of the file's dates


def year_first(text: str) -> datetime | None:
    return times.as_written(_SHORT_YEAR.sub(r"20\g<0>", text))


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
