"""Parse the cells of seeds/device_types.csv. Each function raises ValueError with advice."""

import re
import struct
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from functools import cache
from typing import TypeVar
from zoneinfo import ZoneInfo, available_timezones

import regex

from loaders.formats import numbers, times
from loaders.formats.short_years import YEAR_FIRST
from loaders.formats.tabular.dialect import MAX_FIELDS

T = TypeVar("T")

SERIALS = "excel"  # the time_format of a count of days
MAX_RECORD_BYTES = 1 << 20
MAX_UNROLLED = 100_000

_YES_NO = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}
_DELIMITERS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_PIECE = re.compile(r"(\\.|\[(?:\\.|[^]\\])*]|.)(?:\{(\d+)(?:,\d*)?}|(\+))?", re.DOTALL)


def yes_or_no(cell: str) -> bool:
    return _one_of(_YES_NO, cell, "Use yes or no.")


def decimal_mark(cell: str) -> str:
    return _one_of({",": ",", "comma": ",", ".": ".", "point": "."}, cell, "Use comma or point.")


def delimiter(cell: str) -> str:
    mark = _DELIMITERS.get(cell.lower(), cell)
    if len(mark) != 1 or mark == '"':
        raise ValueError("Use one character, or tab or space.")
    return mark


def field_names(cell: str) -> tuple[str, ...]:
    names = tuple(re.findall(r"[^\s,;]+", cell))
    if len(set(names)) < len(names):
        raise ValueError("A name is repeated.")
    return names


def number_set(cell: str) -> frozenset[float | None]:
    found = frozenset(numbers.number(each, decimal_comma=False) for each in cell.split())
    if None in found or "," in cell:
        raise ValueError("Use numbers with spaces between them, such as -999 99.9.")
    return found


def time_format(cell: str) -> str:
    words = [*times.UNITS, SERIALS, "mdy", "dmy", YEAR_FIRST]
    if cell.lower() in words:
        return cell.lower()
    example = datetime(2024, 11, 23, 17, 45, 56, tzinfo=UTC)
    with suppress(ValueError, re.error):
        read = datetime.strptime(example.strftime(cell), cell)
        if read.date() == example.date() and read.hour in (0, 17) and read.minute in (0, 45):
            return cell
    raise ValueError(
        f"Use {', '.join(words)} or a pattern with the whole date, such as %d.%m.%Y %H:%M:%S."
    )


def zone(cell: str) -> tzinfo:
    if fixed := UTC if cell.upper() == "UTC" else times.offset(cell):
        return fixed
    with suppress(KeyError, ValueError, OSError):
        return ZoneInfo(cell)
    names = {name.lower(): name for name in available_timezones()}
    advice = "Use a name such as Europe/Berlin or UTC, or an offset such as -05:00."
    return ZoneInfo(_one_of(names, cell.replace(" ", "_"), advice))


def layout(cell: str) -> str:
    # With no byte order, sizes and padding would be those of whichever machine loads the file.
    if not cell.startswith(("<", ">", "!")):
        raise ValueError("It must start with the byte order, < (little-endian) or > (big-endian).")
    try:
        size = struct.calcsize(cell)
    except (struct.error, UnicodeError) as error:
        raise ValueError(f"It is not a struct layout ({error}).") from error
    if not 0 < size <= MAX_RECORD_BYTES:
        raise ValueError(f"A record must have from 1 to {MAX_RECORD_BYTES:,} bytes.")
    if not 0 < len(codes(cell)) <= MAX_FIELDS:
        raise ValueError(f"A record must have from 1 to {MAX_FIELDS:,} fields.")
    return cell


@cache
def codes(layout: str) -> str:
    """The type code of each of a layout's fields."""
    runs = re.findall(r"(\d*)([^\d\s])", layout[1:])
    return "".join(code * (1 if code in "sp" else int(n or 1)) for n, code in runs if code != "x")


@cache
def compiled(pattern: str) -> regex.Pattern[str]:
    if _unrolled(pattern) > MAX_UNROLLED:
        raise ValueError(f"Its repeats ask for over {MAX_UNROLLED:,} characters. Use + or *.")
    try:
        expression = regex.compile(pattern)
    except (regex.error, RecursionError, OverflowError) as error:
        raise ValueError(f"It is not a regular expression ({error}).") from error
    if not expression.groupindex:
        raise ValueError(r"It has no named group, such as (?P<timestamp>\S+).")
    return expression


def _unrolled(pattern: str) -> int:
    """Its length with each x{n} written out n times. Compiling does that, and has no timeout."""
    lengths = [0]  # of each group that is open
    for piece, count, plus in _PIECE.findall(pattern):
        if piece == "(":
            lengths.append(0)
        else:
            length = lengths.pop() if piece == ")" and len(lengths) > 1 else 1
            lengths[-1] += length * (2 if plus else max(int(count or 1), 1))
    return sum(lengths)


def _one_of(choices: Mapping[str, T], cell: str, advice: str) -> T:
    if cell.lower() not in choices:
        raise ValueError(advice)
    return choices[cell.lower()]
