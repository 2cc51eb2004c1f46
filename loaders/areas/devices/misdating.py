"""Files whose times would read without an error, and yet be wrong."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import pairwise, starmap, takewhile

from loaders.areas.devices.cells import YEAR_FIRST
from loaders.areas.devices.clock import ORDERS, year_first
from loaders.areas.devices.records.record import Record, as_time, is_time_of_day
from loaders.areas.devices.values import is_number
from loaders.doubts import Doubt, Fix
from loaders.formats import times

_VALUES_OF_A_DAY = (24, 48, 96, 144, 288)  # by the hour, down to every five minutes
_FIRST_PARTS = {YEAR_FIRST: "year", "dmy": "day", "mdy": "month"}
_DATE_LENGTH = len("2024-06-01")


def check_day_per_row(record: Record) -> None:
    """A meter's row may be a date and then that day's values, with nothing to say their times."""
    names, values = list(record.fields), list(record.fields.values())
    if any(map(is_time_of_day, values)):
        return
    for at, value in enumerate(values):
        if len(text := str(value)) <= _DATE_LENGTH and as_time(text) and not times.from_epoch(text):
            count = len(list(_numbered_numbers(record, names[at + 1 :])))
            if count in _VALUES_OF_A_DAY:
                raise Doubt(
                    f"line {record.line_number} has a date, {text}, and then {count} values that "
                    "may be spread over that day.",
                    [],
                    "Head those columns with their times of day, such as 00:30. If they are "
                    f"{count} metrics of the whole day, make {names[at]} the time_field in "
                    "seeds/device_types.csv.",
                )


def _numbered_numbers(record: Record, names: list[str]) -> Iterator[str]:
    """The first run of numbers whose names differ only in their digits, as H1 and H2 do."""
    stems = {name: re.sub(r"\d+", "", name) for name in names}
    return takewhile(lambda n: stems[n] == stems[names[0]] and is_number(record.fields[n]), names)


def check_year_is_last(texts: Iterable[str]) -> None:
    """21.04.08 is a day of 2008 or of 2021, unless the file's other dates show which."""
    readings: dict[str, dict[str, datetime]] = {}
    for match in filter(None, map(times.DAY_AND_MONTH.fullmatch, map(str.strip, texts))):
        if len(match["year"]) > 2:
            return
        if (date := match[0][: match.end("year")]) not in readings:
            readings[date] = _in_each_order(date)
    dates = {date: found for date, found in readings.items() if found}
    orders = [order for order in _FIRST_PARTS if all(order in each for each in dates.values())]
    doubtful = [date for date, found in dates.items() if len(set(found.values())) > 1]
    if YEAR_FIRST not in orders or not doubtful:
        return
    steps = list(pairwise(dates.values()))
    if sum(starmap(_shows_year_is_last, steps)) <= len(steps) / 2:
        example = dates[doubtful[0]]
        raise Doubt(
            f"its dates, such as {doubtful[0]}, may start with the year.",
            [
                Fix(
                    f"If the {_FIRST_PARTS[order]} comes first ({example[order].date()})",
                    {"time_format": order},
                )
                for order in orders
            ],
        )


def _in_each_order(date: str) -> dict[str, datetime]:
    found = {name: times.as_written(date, order) for name, order in ORDERS.items()}
    found[YEAR_FIRST] = year_first(date)
    return {order: day for order, day in found.items() if day}


def _shows_year_is_last(before: dict[str, datetime], after: dict[str, datetime]) -> bool:
    """From one date to the next, a log moves by days and not by years."""
    gaps = {order: abs(after[order] - before[order]).days for order in before.keys() & after.keys()}
    return min(gaps.values()) <= 31 and gaps[YEAR_FIRST] >= 300
