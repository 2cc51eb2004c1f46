"""The date in a file's name, or else in the name of its zip or its folders."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Literal

from loaders.records import InputFile

_YEAR = r"(?P<year>(?:19|20)\d\d)"
_TIME = r"(?:[T_ -]?(?P<hour>\d\d)(?P<s>[-_.:]?)(?P<minute>\d\d)(?:(?P=s)(?P<second>\d\d))?)?"
_FORMS = [
    re.compile(rf"(?<!\d)(?=(?P<all>{form})(?!\d))")
    for form in (
        rf"{_YEAR}(?P<m>[-_./]?)(?P<month>\d\d)(?P=m)(?P<day>\d\d){_TIME}",
        rf"{_YEAR}(?P<m>[-_./]?)(?P<month>\d\d)(?P=m)(?P<day>\d\d)",
        rf"year={_YEAR}/month=(?P<month>\d\d?)/day=(?P<day>\d\d?)",
        rf"{_YEAR}(?P<m>[-_./])(?P<month>\d\d?)(?P=m)(?P<day>\d\d?)",
        rf"(?P<first>\d\d?)(?P<m>[-_.])(?P<next>\d\d?)(?P=m){_YEAR}",
        rf"{_YEAR}[-_./](?P<month>\d\d)(?![-_./]\d)",
    )
]

Order = Literal["", "mdy", "dmy"]
# A date under "" if it can be read in only one way, and otherwise under each order that fits.
Readings = dict[Order, datetime]


def readings(file: InputFile) -> Readings:
    """The file's date. Of a span such as 2024-06-01_2024-06-07, it is the end."""
    return next((found for name in _names(file) for _, found in _dates(name)), {})


def all_in_name(file: InputFile) -> list[Readings]:
    """From left to right, every date of the name that gives the file its date."""
    dates = next(filter(None, (sorted(_dates(name)) for name in _names(file))), [])
    return [found for _, found in dates]


def _names(file: InputFile) -> tuple[str, ...]:
    return file.name, *reversed(file.packed_in), "/".join(file.folders)


def _dates(name: str) -> Iterator[tuple[int, Readings]]:
    """Each with its place: the most exact form first, and of one form the last first."""
    for form in _FORMS:
        for match in reversed(list(form.finditer(name))):
            if found := _read(match.groupdict()):
                start, end = match.span("all")
                yield start, found
                yield from _dates(name[:start] + "#" * (end - start) + name[end:])
                return


def _read(parts: dict[str, str]) -> Readings:
    days: dict[Order, tuple[str, str]] = {"": (parts.get("month", ""), parts.get("day", "1"))}
    if "first" in parts:
        days = {"mdy": (parts["first"], parts["next"]), "dmy": (parts["next"], parts["first"])}
    hour, minute, second = (int(parts.get(name) or 0) for name in ("hour", "minute", "second"))
    found = {}
    for order, (month, day) in days.items():
        try:
            found[order] = datetime(int(parts["year"]), int(month), int(day), hour, minute, second)
        except ValueError:
            continue
    return {"": found["mdy"]} if len(found) == 2 and found["mdy"] == found["dmy"] else found
