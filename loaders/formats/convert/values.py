"""One column's cells in its declared type."""

import json
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from loaders.doubts import Doubt, Fix
from loaders.formats import amounts, numbers, spellings, times
from loaders.formats.convert.conventions import Conventions
from loaders.formats.short_years import with_years_first
from loaders.formats.table import Frame
from loaders.formats.text import may_have, trimmed
from loaders.settings import Column

_EXPECTED = {
    "integer": "a whole number",
    "bigint": "a whole number",
    "padded": "a whole number",
    "double": "a number",
    "date": "a date",
    "timestamp": "a date and time",
    "clock": "a time of day from 0000 to 2400",
    "flag": "0 or 1",
    "hours": "a duration such as 37:30",
    "json": "a JSON object",
    "id": "an id, but what Excel leaves of a long one",
}
_MIDNIGHT = (
    r"(?i)^[^:]*$|^\s*\d{4}:\d\d:\d\d\s*$"
    r"|[T ](0?0:00(:00([.,]0+)?)?\s*(Z|[-+][\d:]+)?|12:00(:00)?\s*AM)\s*$"
)


def typed(
    column: Column, frame: Frame, names: Sequence[str], conventions: Conventions
) -> tuple[pa.Array, dict[int, str]]:
    """The values under these headers, and why some cells give none, by their places."""
    cells = [frame.columns[name] for name in names]
    if pa.types.is_timestamp(cells[0].type):
        is_local, cells[0] = not cells[0].type.tz, cells[0].cast(pa.timestamp("us"))
        if not is_local and column.data_type == "timestamp":
            return cells[0], {}
    missing = () if column.data_type == "varchar" else conventions.spec.missing
    if len(cells) > 1:
        texts = pc.binary_join_element_wise(*(each.cast(pa.string()) for each in cells), "/")
        values = numbers.each(texts, partial(_date_of_parts, conventions), pa.date32())
    elif _is_typed(cells[0], column) and not missing:
        texts = values = cells[0]
        if column.data_type == "timestamp":
            values = conventions.zone.in_utc(values)
    else:
        texts = spellings.without_marks(cells[0].cast(pa.string()), missing)
        texts = spellings.bare(texts, column) if column.beside else texts
        values = _parsed(texts, column, frame, conventions)
    if values.null_count == texts.null_count or not (expected := _expected(column)):
        return values, {}
    if column.data_type == "timestamp" and conventions.zone.name not in ("", "UTC"):
        expected += f" in {conventions.zone.name}"
    texts = trimmed(texts.cast(pa.string()))
    failed = pc.indices_nonzero(pc.and_(numbers.is_filled(texts), values.is_null()))
    return values, {
        index: f"{'/'.join(names)} is {text[:60]!r}, not {expected}"
        for index, text in zip(failed.to_pylist(), texts.take(failed).to_pylist(), strict=True)
    }


def beside(column: Column, cells: pa.Array, conventions: Conventions) -> pa.Array:
    """The flags or currencies beside these numbers or dates."""
    texts = spellings.without_marks(cells.cast(pa.string()), conventions.spec.missing)
    return spellings.beside(texts, column)


def _parsed(texts: pa.Array, column: Column, frame: Frame, conventions: Conventions) -> pa.Array:
    comma, spec = conventions.decimal_comma, conventions.spec
    has_losses = column.spelling in ("accounting", "either_mark")
    if column.symbol or has_losses:
        texts = amounts.plain(trimmed(texts), column.symbol, has_losses)
    if column.spelling == "either_mark":
        texts, comma = spellings.with_points(texts), None
    if column.implied_decimals:
        texts, comma = _with_implied_point(trimmed(texts), column.implied_decimals), None
    if spec.year_first and column.data_type in ("date", "timestamp"):
        texts = with_years_first(texts)
    match _form(column):
        case "hours":
            return numbers.each(trimmed(texts), spellings.hours, pa.float64())
        case "varchar":
            return trimmed(texts)
        case "id":
            return _ids(trimmed(texts))
        case "json":
            return numbers.each(texts, _json_object, pa.string())
        case "clock":
            return numbers.clocks(texts, comma)
        case "flag":
            return numbers.each(texts, lambda text: numbers.flag(text, comma), pa.int32())
        case "integer" | "bigint" | "padded":
            if not (column.spelling or spec.coerce):
                _refuse_codes(texts, column)
            return numbers.integers(texts, comma, column.arrow_type.bit_width)
        case "double":
            return numbers.numbers(texts, comma)
        case "date":
            order = conventions.order_of(texts, frame, column)
            days = times.days(_with_centuries(texts, column, conventions), order, serials=True)
            if spec.coerce or not may_have(texts, b":"):
                return days
            is_whole_day = pc.match_substring_regex(texts, f"{_MIDNIGHT}|{times.ZONED_DAY}")
            return pc.if_else(is_whole_day, days, None)
        case "timestamp" if (values := times.from_iso(texts)) is not None:
            # Arrow reads them only if all or none have an offset, so one stands for the rest.
            first, zone = texts.drop_null()[:1], conventions.zone
            if not zone.name:
                zone.applied(column.name, values.drop_null()[:1], first)
            return zone.applied(column.name, values, texts) if zone.name else values
        case "timestamp":
            order = conventions.order_of(texts, frame, column)
            values = times.timestamps(
                _with_centuries(texts, column, conventions), order, serials=True
            )
            return conventions.zone.applied(column.name, values, texts)
    return numbers.decimals(texts, comma, column.arrow_type)


def _with_implied_point(texts: pa.Array, decimals: int) -> pa.Array:
    """A sign may stand at either end. A number that has its own point keeps it."""
    padded = pc.replace_substring_regex(
        texts, r"^([-+]?) *(\d+)([-+]?)$", rf"\1\3{'0' * decimals}\2"
    )
    pattern = rf"^\+?(-?)0*(\d+)(\d{{{decimals}}})$"
    return pc.replace_substring_regex(padded, pattern, r"\1\2.\3")


def _is_typed(values: pa.Array, column: Column) -> bool:
    """Whether the file's own format gave it the declared type, and only values that fit."""
    if values.type != column.arrow_type or values.type == pa.string():
        return False
    if _form(column) != column.data_type or column.symbol == "%" or column.implied_decimals:
        return False
    try:
        values.validate(full=True)  # Arrow reads JSON without minding a decimal's precision
    except pa.ArrowInvalid:
        return False
    return values.type != pa.float64() or not pc.is_finite(values).false_count


def _form(column: Column) -> str:
    is_of_its_type = column.spelling in ("", "accounting", "either_mark")
    return column.data_type if is_of_its_type else column.spelling


def _expected(column: Column) -> str | None:
    expected = _EXPECTED.get(_form(column))
    if column.data_type.startswith("decimal"):
        expected = f"a number that fits {column.data_type}"
    if column.spelling == "either_mark":
        expected = f"{expected} and shows its decimal mark"
    return f"{expected}, in {column.symbol}" if column.symbol else expected


def _refuse_codes(texts: pa.Array, column: Column) -> None:
    zeros = texts.filter(pc.starts_with(texts, "0"))
    for code in zeros.filter(pc.match_substring_regex(zeros, r"^0\d+$"))[:1].to_pylist():
        raise Doubt(
            f"{column.name} is {code[:60]}, which as a number would lose its zeros.",
            [
                Fix("If it is a code", {"data_type": "varchar"}, column),
                Fix("If it is a number", {"spelling": "padded"}, column),
            ],
        )


def _with_centuries(texts: pa.Array, column: Column, conventions: Conventions) -> pa.Array:
    last_year = conventions.spec.last_year
    if last_year == times.USUAL_LAST_YEAR:
        return texts
    if last_year:
        return numbers.each(texts, partial(times.with_century, last_year), pa.string())
    if text := conventions.centuries[column.name].doubtful(texts):
        cases = {"If it is in the 1900s": 2029, "If it is in the 2000s": times.USUAL_LAST_YEAR}
        fixes = [Fix(when, {"last_year": year}) for when, year in cases.items()]
        raise Doubt(f"a date such as {text[:30]} could be in either century.", fixes)
    return texts


def _date_of_parts(conventions: Conventions, text: str) -> date | None:
    with suppress(ValueError):
        parts = (numbers.integer(each, conventions.decimal_comma, 16) for each in text.split("/"))
        year, month, day = parts
        if year and month and day and year >= 1000:
            return date(year, month, day)
    return None


def _ids(texts: pa.Array) -> pa.Array:
    """Rounded to 1.23457E+17, different ids would count as one."""
    if not may_have(texts, b"+"):
        return texts
    return pc.if_else(pc.match_substring_regex(texts, spellings.ROUNDED_ID), None, texts)


def _json_object(text: str) -> str | None:
    with suppress(ValueError, RecursionError):
        if isinstance(json.loads(text), dict):
            return text.strip()
    return None
