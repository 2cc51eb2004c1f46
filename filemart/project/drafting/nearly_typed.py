"""Columns that would be text because of a few of their values, and the settings that type them."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import pyarrow as pa

from filemart.project.drafting import names
from filemart.project.drafting.values import Values
from loaders.doubts import Doubt, Fix
from loaders.formats import amounts, numbers, spellings, times
from loaders.records import RawTable
from loaders.settings import Column, SourceSpec

MAX_MARKS = 6  # a column with more kinds of other value is text by nature

_NAMES_A_CODE = re.compile(
    r"(^|_)(id|key|code|no|nr|ref|sku|zip|postcode|phone|tel|name|title|description|memo|notes?)$"
)
# Room 12a and invoice C536379 are codes, where 200 b and 4.5p are numbers with flags.
_CODE = re.compile(r"[A-Za-z]+[-_/]?\d+[A-Za-z]*|\d+[-_/]?[A-Za-z]+\d*")


@dataclass
class _Reading:
    """A column's values as numbers or as dates, by what each needs to be read so."""

    kind: str
    read: Counter[str] = field(default_factory=Counter)  # as they are
    flagged: Counter[str] = field(default_factory=Counter)  # with a flag or a currency beside
    rest: Counter[str] = field(default_factory=Counter)
    marks: dict[str, str] = field(default_factory=dict)  # a number that needs each decimal mark

    @property
    def is_most(self) -> bool:
        """A sign such as : is no word, and a table of statistics may be mostly of them."""
        words = sum(count for text, count in self.rest.items() if any(map(str.isalnum, text)))
        return self.read.total() >= max(1, words + self.flagged.total() / 4)


def doubt(table: RawTable, columns: Iterable[tuple[Column, Values]]) -> Doubt | None:
    """One question about all of these columns that are nearly typed."""
    causes, typed, as_text = [], [], []
    spec = table.spec
    missing = dict.fromkeys(spec.missing)
    for column, values in columns:
        if column.data_type != "varchar" or values.is_text or not values.shapes.by_shape:
            continue
        if found := _duration(column, values) or _nearly(column, values, table, spec):
            cause, settings = found
            missing |= dict.fromkeys(settings.pop("missing", ()))
            causes.append(cause)
            typed.append(Fix("", settings, column))
            as_text.append(Fix("", {"data_type": "varchar"}, column))
    if not causes:
        return None
    ways = {
        "beside": "each flag or currency in a column of its own",
        "data_type": "the rows that do not fit rejected",
    }
    said = [way for key, way in ways.items() if any(key in fix.settings for fix in typed)]
    marks = {"missing": tuple(missing)} if len(missing) > len(spec.missing) else {}
    said = ["those marks as no value"] * bool(marks) + said
    them = "them" if causes[1:] else "it"
    typing = f"To type {them}{', with ' * bool(said)}{' and '.join(said)}"
    fixes = [Fix(typing, marks, also=typed), Fix(f"To keep {them} as text", {}, also=as_text)]
    return Doubt(" ".join(causes), fixes)


def _duration(column: Column, values: Values) -> tuple[str, dict[str, Any]] | None:
    """37:30 may also be minutes and seconds, or a score."""
    if not (values.may_be_hours and values.over_a_day):
        return None
    return f"{column.name} has {values.over_a_day}, which may be hours.", {"spelling": "hours"}


def _nearly(
    column: Column, values: Values, table: RawTable, spec: SourceSpec
) -> tuple[str, dict[str, Any]] | None:
    counts = values.shapes.examples()
    if values.odd_one:  # it may have the shape of others, as the 31st of February has
        counts.setdefault(values.odd_one, 1)
    readings = [_as_dates(counts, spec, "date" in column.name)]
    if not (values.is_code or _NAMES_A_CODE.search(column.name)):
        readings.append(_as_numbers(counts, values.has_marks))
    best = max(readings, key=lambda each: each.read.total())
    if not best.is_most:
        return None
    settings: dict[str, Any] = {}
    odd = [*best.rest, *best.flagged]
    good = Values(values.has_marks)
    good.add(pa.array(best.read, pa.string()))
    is_whole = best.kind == "numbers" and not (best.marks or good.in_doubt or good.symbol)
    if is_whole and any(map(_CODE.fullmatch, odd)):
        return None

    by_symbol = {match[0]: text for text in best.read if (match := re.search(amounts.SYMBOL, text))}
    has_bare_per_cents = "%" in by_symbol and any("%" not in text for text in best.read)
    if best.flagged or len(by_symbol) > 1 or has_bare_per_cents:
        suffix = "flag" if best.flagged or "%" in by_symbol else "currency"
        taken = [each.name for each in table.columns]
        settings["beside"] = names.unused(f"{column.name}_{suffix}", taken)
        odd += by_symbol.values()
    if len(best.marks) > 1 or (best.marks and spec.decimal_mark not in ("", *best.marks)):
        settings["spelling"] = "either_mark"
        odd += best.marks.values()
    # A value with digits in it is a mistake rather than a mark, unless it is all zeros.
    marks = [text for text in best.rest if not re.search("[1-9]", text)]
    if len(marks) > MAX_MARKS or (is_whole and len(best.rest) > len(marks)):
        return None
    if len(best.rest) > len(marks):
        data_type, _ = good.data_type(column.name, max(best.marks, default="."), "")
        as_date = "timestamp" if good.has_time else "date"
        as_number = "double" if data_type == "varchar" else data_type
        settings["data_type"] = as_date if best.kind == "dates" else as_number
    if "beside" in settings:  # which keeps any word
        marks = [text for text in marks if not any(map(str.isalpha, text))]
    if marks:
        settings["missing"] = marks
    if not settings:
        return None
    shown = ", ".join(repr(text[:30]) for text in list(dict.fromkeys(odd))[:MAX_MARKS])
    return f"{column.name} is mostly {best.kind}, but has {shown}.", settings


def _as_dates(counts: Counter[str], spec: SourceSpec, is_named_so: bool) -> _Reading:
    readings = []
    for order in ("dmy", "mdy"):
        readings.append(reading := _Reading("dates"))
        for text, count in counts.items():
            is_date = times.as_written(text, order) and spec.date_order in ("", order)
            # 20240601 may be any number.
            is_read = is_date and (is_named_so or not text.isdigit())
            (reading.read if is_read else reading.rest)[text] = count
    return max(readings, key=lambda each: each.read.total())


def _as_numbers(counts: Counter[str], has_marks: bool) -> _Reading:
    reading = _Reading("numbers")
    for text, count in counts.items():
        number, beside = spellings.split(text)
        digits = amounts.digits(number or "")
        commas = {".": False, ",": True} if has_marks else {".": None}
        marks = [mark for mark, comma in commas.items() if numbers.as_plain(digits, comma)]
        if numbers.as_plain(text, False) or (marks and re.fullmatch(amounts.SYMBOL, beside or "$")):
            reading.read[text] = count
        else:
            (reading.flagged if marks and len(beside or "") <= 5 else reading.rest)[text] = count
        if len(marks) == 1 and marks[0] in digits and text not in reading.rest:
            reading.marks.setdefault(marks[0], text)
    return reading


def with_beside(table: RawTable) -> RawTable:
    """The table, with the column that each `beside` names."""
    columns, known = [], {each.name for each in table.columns}
    for column in table.columns:
        columns.append(column)
        if column.beside and column.beside not in known:
            columns.append(Column(column.beside, "varchar", origin="beside", optional=True))
    return replace(table, columns=tuple(columns))
