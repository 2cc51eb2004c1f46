"""Columns of text to a declared table's typed rows, and rejects for the rows that do not fit."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from loaders.doubts import Doubt, Fix
from loaders.formats import amounts, iso_times, numbers, times
from loaders.formats.delimited import centuries
from loaders.formats.delimited.columns import Columns, trimmed
from loaders.formats.delimited.day_order import DayOrder
from loaders.formats.headers import Places
from loaders.records import RawBatch, RawTable, Reject
from loaders.settings import Column

# How other tools write that a number or a time is missing. In a text column they are text.
MISSING = pa.array(["", "na", "n/a", "#n/a", "null", "none", "nan", "\\n", "-"])

_EXPECTED = {
    "integer": "a whole number",
    "bigint": "a whole number",
    "padded": "a whole number",
    "double": "a number",
    "date": "a date",
    "timestamp": "a date and time",
    "clock": "a time of day from 0000 to 2400",
    "flag": "0 or 1",
    "json": "a JSON object",
    "id": "an id, but what Excel leaves of a long one",
}


@dataclass(frozen=True)
class Typer:
    """Types the blocks of one file."""

    table: RawTable
    headers: Sequence[str]
    places: Places
    decimal_comma: bool | None
    day_order: DayOrder

    def batch(self, block: Columns, given: Mapping[str, pa.Array]) -> RawBatch:
        rows, reasons = self.rows(block.line_numbers, block.texts, given)
        rejects = block.rejects
        if reasons:
            bad = pa.array(reasons, pa.int64())
            lines = block.line_numbers.take(bad).to_pylist()
            raw_texts = (block.raw_texts[index] for index in reasons)
            rejects = sorted([*rejects, *map(Reject, lines, reasons.values(), raw_texts)])
            rows = rows.filter(pc.invert(pc.is_in(pa.arange(0, rows.num_rows), bad)))
        return RawBatch(self.table, rows, rejects)

    def rows(
        self, line_numbers: pa.Array, cells: Mapping[int, pa.Array], given: Mapping[str, pa.Array]
    ) -> tuple[pa.Table, dict[int, str]]:
        """All the rows, and why some do not fit. `given` columns have their types already."""
        values = {"line_number": line_numbers}
        reasons: dict[int, str] = {}
        for column in self.table.columns:
            if not (places := self.places.get(column.name)):
                continue
            if len(places) == 1 and _is_typed(cells[places[0]], column):
                values[column.name] = cells[places[0]]
                continue
            texts = _joined([cells[place].cast(pa.string()) for place in places])
            values[column.name] = self._values(column, texts)
            header = "/".join(self.headers[place] for place in places)
            if expected := _expected(column):
                for index, text in _unread(texts, values[column.name]):
                    reasons.setdefault(index, f"{header} is {text[:60]!r}, not {expected}")
        values |= given
        in_name = {each.name for each in self.table.columns if each.origin} - given.keys()
        for need in self.table.needs:
            nulls = [values[name].is_null() for name in need.columns if name in values]
            lacks = reduce(
                pc.and_, nulls, pa.repeat(in_name.isdisjoint(need.columns), len(line_numbers))
            )
            for index in pc.indices_nonzero(lacks).to_pylist():
                reasons.setdefault(index, f"no {need.what}")
        return pa.table(values), reasons

    def _values(self, column: Column, texts: pa.Array) -> pa.Array:
        comma = self.decimal_comma
        if column.symbol or column.spelling == "accounting":
            texts = amounts.plain(trimmed(texts), column.symbol, column.spelling == "accounting")
        match _form(column):
            case "clock":
                return numbers.clocks(texts, comma)
            case "flag":
                return numbers.each(texts, lambda text: numbers.flag(text, comma), pa.int32())
            case "json":
                return numbers.each(texts, _json_object, pa.string())
            case "id":
                return _ids(trimmed(texts))
            case "integer" | "bigint" | "padded":
                self._refuse_codes(column, texts)
                return numbers.integers(texts, comma, column.arrow_type.bit_width)
            case "double":
                return numbers.numbers(texts, comma)
            case "date" if len(self.places[column.name]) > 1:
                return numbers.each(texts, self._date_of_parts, pa.date32())
            case "date":
                order = self.day_order.of(texts, "date")
                days = times.days(self._with_centuries(texts), order, serials=True)
                return _without_times(days, texts) if self._is_drafted else days
            case "timestamp" if (values := iso_times.read(texts)) is not None:
                return values
            case "timestamp":
                order = self.day_order.of(texts, "timestamp")
                return times.timestamps(self._with_centuries(texts), order, serials=True)
            case "varchar":
                return trimmed(texts)
        return numbers.decimals(texts, comma, column.arrow_type)

    @property
    def _is_drafted(self) -> bool:
        """Its types were inferred from samples, so a file may show them to be too narrow."""
        return self.table.is_read_again

    def _with_centuries(self, texts: pa.Array) -> pa.Array:
        spec = self.table.spec
        return centuries.settled(texts, spec) if self._is_drafted else texts

    def _refuse_codes(self, column: Column, texts: pa.Array) -> None:
        if self._is_drafted and not column.spelling:
            zeros = texts.filter(pc.starts_with(texts, "0"))
            for code in zeros.filter(pc.match_substring_regex(zeros, r"^0\d+$"))[:1].to_pylist():
                raise Doubt(
                    f"{column.name} is {code[:60]}, which as a number would lose its zeros.",
                    [
                        Fix("If it is a code", {"data_type": "varchar"}, column),
                        Fix("If it is a number", {"spelling": "padded"}, column),
                    ],
                )

    def _date_of_parts(self, text: str) -> date | None:
        with suppress(ValueError):
            year, month, day = (numbers.integer(n, self.decimal_comma, 16) for n in text.split("/"))
            if year and month and day and year >= 1000:
                return date(year, month, day)
        return None


def _is_typed(values: pa.Array, column: Column) -> bool:
    """Whether the file's own format gave it the declared type, and only values that fit."""
    if values.type != column.arrow_type or values.type == pa.string():
        return False
    if _form(column) != column.data_type or column.symbol == "%":
        return False
    try:
        values.validate(full=True)  # Arrow reads JSON without minding a decimal's precision
    except pa.ArrowInvalid:
        return False
    return values.type != pa.float64() or not pc.is_finite(values).false_count


def _form(column: Column) -> str:
    return column.data_type if column.spelling in ("", "accounting") else str(column.spelling)


def _expected(column: Column) -> str | None:
    expected = _EXPECTED.get(_form(column))
    if column.data_type.startswith("decimal"):
        expected = f"a number that fits {column.data_type}"
    return f"{expected}, in {column.symbol}" if column.symbol else expected


def _without_times(days: pa.Array, texts: pa.Array) -> pa.Array:
    """A date column would drop the time of day."""
    if not pc.match_substring(texts, ":").true_count:
        return days
    midnight = r"(?i)^[^:]*$|[T ](0?0:00(:00([.,]0+)?)?\s*(Z|[-+][\d:]+)?|12:00(:00)?\s*AM)\s*$"
    return pc.if_else(pc.match_substring_regex(texts, midnight), days, None)


def _ids(texts: pa.Array) -> pa.Array:
    """Rounded to 1.23457E+17, different ids would count as one."""
    if not pc.match_substring(texts, "+").true_count:
        return texts
    return pc.if_else(pc.match_substring_regex(texts, r"^\d([.,]\d+)?[eE]\+\d+$"), None, texts)


def _json_object(text: str) -> str | None:
    with suppress(ValueError, RecursionError):
        if isinstance(json.loads(text), dict):
            return text.strip()
    return None


def _joined(parts: list[pa.Array]) -> pa.Array:
    return parts[0] if len(parts) == 1 else pc.binary_join_element_wise(*parts, "/")


def _unread(texts: pa.Array, values: pa.Array) -> list[tuple[int, str]]:
    """The cells that hold something, but nothing of their column's type."""
    if values.null_count == texts.null_count:
        return []
    texts = trimmed(texts)
    filled = pc.and_(texts.is_valid(), pc.invert(pc.is_in(pc.ascii_lower(texts), MISSING)))
    indices = pc.indices_nonzero(pc.and_(filled, values.is_null()))
    return list(zip(indices.to_pylist(), texts.take(indices).to_pylist(), strict=True))
