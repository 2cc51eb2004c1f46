"""Files whose times would read without an error, and yet be wrong."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from loaders.areas.devices.cells import YEAR_FIRST
from loaders.areas.devices.records.record import Record, as_time, is_time_of_day
from loaders.areas.devices.values import is_number
from loaders.doubts import Doubt, Fix
from loaders.formats import times

_VALUES_OF_A_DAY = (24, 48, 96, 144, 288)  # by the hour, down to every five minutes
_FIRST_PARTS: dict[times.Order, str] = {"dmy": "day", "mdy": "month"}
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
    """From one record to the next, a log passes into another day far more often than a year."""
    new_years = new_days = 0
    last, example = None, ("", "")
    for text in texts:
        date = times.DAY_AND_MONTH.fullmatch(text.strip())
        if date and len(date["year"]) > 2:
            return
        if date and last:
            if date["year"] == last["year"]:
                new_days += date.group("first", "next") != last.group("first", "next")
            elif date["first"] == last["first"]:
                example = example if new_years else (last[0], date[0])
                new_years += 1
        last = date or last
    if new_years > new_days:
        fixes = [Fix("If the year comes first", {"time_format": YEAR_FIRST})]
        for order, part in _FIRST_PARTS.items():
            if times.as_written(example[0], order):
                fixes.append(Fix(f"If the {part} comes first", {"time_format": order}))
        raise Doubt(
            f"its dates may start with the year, as {' is followed by '.join(example)}.", fixes
        )
