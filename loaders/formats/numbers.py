"""Spellings of numbers. Whatever is not one comes back as None, or null.

`decimal_comma` is what is known about the file. True reads 1.234,5 and False reads 1,234.5. None
reads a decimal point only, so that 1,234 is not guessed at.
"""

import math
import re
import struct
from collections.abc import Callable
from contextlib import suppress
from decimal import Context, Decimal
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

# How other tools write that a number or a time is missing. In a text column they are text.
MISSING = frozenset(["", "na", "n/a", "#n/a", "null", "none", "nan", "\\n", "-"])

_PLAIN = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d{1,3})?", re.ASCII)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([, '\u2019\xa0\u202f])\d{3}(\1\d{3})*(\.\d*)?", re.ASCII)
# A minus sign, the dash typed for one, and the full-width forms that East Asian keyboards type.
_TO_ASCII = {0x2212: "-", 0x2013: "-"} | {ord(sign) + 0xFEE0: sign for sign in "0123456789+-.,"}
_SWAP_MARKS = str.maketrans(",.", ".,")
_CLOCK = re.compile(r"(\d{1,2}):(\d\d)(?::00)?\s*(?:([ap])m)?", re.ASCII | re.IGNORECASE)
_CLOCKS = pa.array([n if n % 100 < 60 and n <= 2400 else None for n in range(2402)], pa.int32())
_AS_A_FLOAT_MEANS = Context(prec=15)
_FLAGS = {"true": 1, "yes": 1, "y": 1, "t": 1, "false": 0, "no": 0, "n": 0, "f": 0}


def number(text: str, decimal_comma: bool | None = None) -> float | None:
    """A finite number: NaN and Infinity are not readings of anything."""
    plain = as_plain(text, decimal_comma)
    return value if plain and math.isfinite(value := float(plain)) else None


def integer(text: str, decimal_comma: bool | None = None, bits: int = 64) -> int | None:
    """A whole number that fits a signed integer of so many bits: 15.00 is one, 1.5 is not."""
    plain = as_plain(text, decimal_comma)
    if plain and abs(value := Decimal(plain)) < 1 << (bits - 1) and value == int(value):
        return int(value)
    return None


def decimal(text: str, decimal_comma: bool | None, kind: pa.Decimal128Type) -> Decimal | None:
    """A number that fits exactly. 0.30000000000000004 is how a float spells 0.3."""
    if plain := as_plain(text, decimal_comma):
        for value in Decimal(plain), _AS_A_FLOAT_MEANS.create_decimal(plain):
            with suppress(ValueError, TypeError):
                pa.scalar(value, kind)
                return value
            if abs(value) >= 10 ** (14 - kind.scale):  # the digits lost would be real ones
                break
    return None


def clock(text: str, decimal_comma: bool | None = None) -> int | None:
    """A time of day as hhmm, from 0 to 2400: 0705, 705, 705.0, 7:05 and 7:05 AM are all 705."""
    if match := _CLOCK.fullmatch(text.strip()):
        hour = hour_of_day(int(match[1]), match[3])
        value = None if hour is None else hour * 100 + int(match[2])
    else:
        value = integer(text, decimal_comma)
    return value if value is not None and 0 <= value <= 2400 and value % 100 < 60 else None


def hour_of_day(hour: int, half: str | None) -> int | None:
    """An hour on the 24-hour clock, given the A or P of its AM or PM if it has one."""
    if not half:
        return hour
    return hour % 12 + 12 * (half in "pP") if hour <= 12 else None


def flag(text: str, decimal_comma: bool | None = None) -> int | None:
    """0 or 1, also as 1.00, TRUE or yes."""
    value = _FLAGS.get(text.strip().lower(), integer(text, decimal_comma))
    return value if value in (0, 1) else None


def numbers(texts: pa.Array, decimal_comma: bool | None = None) -> pa.Array:
    """`number` over an array of text."""
    with suppress(pa.ArrowInvalid):
        values = _with_point(texts, decimal_comma).cast(pa.float64())
        if pc.all(pc.is_finite(values), min_count=0).as_py():
            return values
    return _mostly(texts, decimal_comma, lambda text: number(text, decimal_comma), pa.float64(), 20)


def decimals(texts: pa.Array, decimal_comma: bool | None, kind: pa.Decimal128Type) -> pa.Array:
    """`decimal` over an array of text."""
    if (pc.max(pc.binary_length(texts)).as_py() or 0) <= 20:  # Arrow's parser can overflow
        with suppress(pa.ArrowInvalid):
            return _with_point(texts, decimal_comma).cast(kind)
    return _mostly(
        texts, decimal_comma, lambda t: decimal(t, decimal_comma, kind), kind, kind.scale
    )


def integers(texts: pa.Array, decimal_comma: bool | None = None, bits: int = 64) -> pa.Array:
    """`integer` over an array of text."""
    kind = pa.type_for_alias(f"int{bits}")
    if pc.all(pc.ascii_is_decimal(texts)).as_py():  # Arrow alone would also read 0x1F
        with suppress(pa.ArrowInvalid):
            return texts.cast(kind)
    return _mostly(texts, decimal_comma, lambda text: integer(text, decimal_comma, bits), kind, 0)


def _with_point(texts: pa.Array, decimal_comma: bool | None) -> pa.Array:
    """A point that groups thousands is made to fail a cast."""
    if not decimal_comma:
        return texts
    return pc.replace_substring(pc.replace_substring(texts, ".", "_"), ",", ".")


def _mostly(
    texts: pa.Array, comma: bool | None, parse: Callable[[str], Any], kind: pa.DataType, scale: int
) -> pa.Array:
    """Leave plain numbers to Arrow, so that a few odd cells do not slow a whole column."""
    if len(texts) > 1000:
        plain = _with_point(texts, comma)
        fraction = rf"(\.\d{{1,{scale}}})?" if scale else ""
        is_plain = pc.match_substring_regex(plain, rf"^-?\d{{1,15}}{fraction}$")
        with suppress(pa.ArrowInvalid):
            values = pc.if_else(is_plain, plain, None).cast(kind)
            return pc.coalesce(values, each(pc.if_else(is_plain, None, texts), parse, kind))
    return each(texts, parse, kind)


def clocks(texts: pa.Array, decimal_comma: bool | None = None) -> pa.Array:
    """`clock` over an array of text."""
    if not pc.all(pc.ascii_is_decimal(texts)).as_py():
        return each(texts, lambda text: clock(text, decimal_comma), pa.int32())
    return _CLOCKS.take(pc.min_element_wise(integers(texts, bits=32), 2401, skip_nulls=False))


def is_filled(texts: pa.Array) -> pa.Array:
    """Whether each trimmed text holds something other than a mark of a missing value."""
    is_missing = pc.is_in(pc.ascii_lower(texts), pa.array(list(MISSING)))
    return pc.and_(texts.is_valid(), pc.invert(is_missing))


def each(texts: pa.Array, parse: Callable[[str], Any], kind: pa.DataType) -> pa.Array:
    """Apply a spelling to an array of text, once for each distinct value."""
    coded = pc.dictionary_encode(texts)
    if isinstance(coded, pa.ChunkedArray):
        coded = coded.combine_chunks()
    return pa.array(map(parse, coded.dictionary.to_pylist()), kind).take(coded.indices)


def as_plain(text: str, decimal_comma: bool | None) -> str | None:
    """The number as Python would write it."""
    text = text.strip() if text.isascii() else text.strip().translate(_TO_ASCII)
    if text.startswith(("- ", "+ ")):
        text = text[0] + text[2:]
    if decimal_comma:
        text = text.translate(_SWAP_MARKS)
    if _PLAIN.fullmatch(text):
        return text
    if decimal_comma is not None and (match := _GROUPED.fullmatch(text)):
        return text.replace(match[1], "")
    return None


def single_as_meant(value: float) -> float:
    """A 32-bit float. The device meant 0.1, not 0.10000000149, which a rule would find over 0.1."""
    for digits in (7, 8):
        short = float(f"{value:.{digits}g}")
        if abs(short) < 3.4e38 and struct.pack("<f", short) == struct.pack("<f", value):
            return short
    return value
