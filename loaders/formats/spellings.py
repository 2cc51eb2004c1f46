"""Cells that are numbers or dates only as their settings spell them."""

import re
from collections.abc import Collection

import pyarrow as pa
import pyarrow.compute as pc

from loaders.formats import decimal_mark, numbers
from loaders.formats.text import trimmed
from loaders.settings import Column

ROUNDED_ID = r"^\d([.,]\d+)?[eE]\+\d+$"  # what Excel leaves of a long one
DURATION = r"^(-?)(\d+):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?$"
ISO_DURATION = r"^(-?)P(?:0Y)?(?:0M)?(?:(\d+)D)?T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:[.,]\d+)?)S)?$"

_SIGNS = r"\-+(\u2010-\u2015\u2212"  # a dash before a number is never a flag
_BESIDE = re.compile(
    rf"(?P<sign>[{_SIGNS}]?) *(?P<before>[^\d{_SIGNS}]*?) *"
    rf"(?P<number>[{_SIGNS}]?(?:(?<![^\W\d])[.,])?\d(?:[\d.,'\u2019 ]*\d)?[-)]?) *"
    r"(?P<after>\(\D*\)|\([^\W\d][^()]*\)|\[[^][]*\]|[^\d()]*?)(?P<end>[-)]?)"
)
_AFTER_A_DATE = re.compile(r"(\d+[-/.]\w+[-/.]\d+) *((?!T\d)[^-+\d\s.,:/].*)")


def without_marks(texts: pa.Array, missing: Collection[str]) -> pa.Array:
    """Null where a cell is one of these marks for no value, in any case."""
    if not missing:
        return texts
    marks = pc.utf8_lower(trimmed(pa.array(missing, pa.string())))
    return pc.if_else(pc.is_in(pc.utf8_lower(trimmed(texts)), marks), None, texts)


def split(text: str) -> tuple[str | None, str | None]:
    """A number and what stands beside it: 200 b is 200 and b, and -$5 is -5 and $."""
    if not any(map(str.isdigit, text)):
        return None, None if text.lower() in numbers.MISSING else text
    if len(text) > 100 or not (match := _BESIDE.fullmatch(text)):
        return text, None
    beside = f"{match['before']} {match['after']}".strip()
    return match["sign"] + match["number"] + match["end"], beside or None


def split_date(text: str) -> tuple[str | None, str | None]:
    """A date and the remark after it, as in 7/15/2024 as of 7/12/2024."""
    if not any(map(str.isdigit, text)):
        return split(text)
    match = _AFTER_A_DATE.fullmatch(text)
    return (match[1], match[2]) if match else (text, None)


def bare(texts: pa.Array, column: Column) -> pa.Array:
    """The numbers or dates of a column that has `beside`."""
    return _half(texts, column, 0, trimmed(texts))


def beside(texts: pa.Array, column: Column) -> pa.Array:
    """What stands beside them."""
    return _half(texts, column, 1, pa.nulls(len(texts), pa.string()))


def _half(texts: pa.Array, column: Column, half: int, if_plain: pa.Array) -> pa.Array:
    halves = split_date if column.data_type == "date" else split
    is_plain = pc.match_substring_regex(texts, r"^-?\d[\d.,]*$")
    others = trimmed(pc.if_else(is_plain, None, texts))
    found = numbers.each(others, lambda text: halves(text)[half], pa.string())
    return pc.if_else(is_plain, if_plain, found)


def with_points(texts: pa.Array) -> pa.Array:
    """Each number by its own decimal mark, with no thousands. 1,234 shows none, and is null."""

    def with_point(text: str) -> str | None:
        if decimal_mark.DOUBTFUL.fullmatch(text):
            return None
        return numbers.as_plain(text, bool(decimal_mark.SURE_COMMA.fullmatch(text)))

    return numbers.each(trimmed(texts), with_point, pa.string())


def hours(text: str) -> float | None:
    """A duration such as 37:30, -1:30:00 or PT37H30M."""
    if match := re.fullmatch(DURATION, text):
        sign, *parts = match.groups("0")
        parts.insert(0, "0")
    elif (match := re.fullmatch(ISO_DURATION, text)) and not text.endswith("T"):
        sign, *parts = match.groups("0")
    else:
        return None
    days, whole, minutes, seconds = (float(each.replace(",", ".")) for each in parts)
    total = ((days * 24 + whole) * 3600 + minutes * 60 + seconds) / 3600
    return -total if sign else total
