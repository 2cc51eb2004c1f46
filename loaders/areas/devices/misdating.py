"""Files whose times would read without an error, and yet be wrong."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from loaders.areas.devices.records.record import Record
from loaders.areas.devices.values import as_time, is_number, is_time_of_day
from loaders.doubts import Doubt, Fix
from loaders.formats import times
from loaders.formats.short_years import YEAR_FIRST, doubtful_date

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
    if date := doubtful_date(texts):
        fixes = [
            Fix(f"If the {_FIRST_PARTS[order]} comes first ({day.date()})", {"time_format": order})
            for order, day in date.days.items()
        ]
        raise Doubt(f"its dates, such as {date.text}, may start with the year.", fixes)
