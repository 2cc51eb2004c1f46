"""Columns that would be text because of a few of their values, and the settings that type them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import pyarrow as pa

from filemart.project.drafting import names
from filemart.project.drafting.layout.view import literal
from filemart.project.drafting.values import Values
from loaders.doubts import Doubt, Fix
from loaders.errors import UsageError
from loaders.formats import amounts, numbers, spellings, times
from loaders.formats.decimal_mark import DOUBTFUL
from loaders.formats.tabular.sieve import as_csv
from loaders.records import RawTable
from loaders.settings import Column, SourceSpec

MAX_MARKS = 6  # a column with more kinds of other value is text by nature
_MAX_CAUSES = 5

_NAMES_A_CODE = re.compile(
    r"(^|_)(id|key|code|no|nr|ref|sku|zip|postcode|phone|tel|name|title|description|memo|notes?)$"
    r"|referen[a-z]*$"
)
# Room 12a and invoice C536379 are codes, where 200 b and 4.5p are numbers with flags.
_CODE = re.compile(r"[A-Za-z]+[-_/]?\d+[A-Za-z]*|\d+[-_/]?[A-Za-z]+\d*")
# Unlike * or x, these say only that there is no value.
_BLANK = re.compile(
    r"(?i)[-\u2010-\u2015.…:?]+|\*{4,}|[nk]\. ?[ad]\.?|no data|not (available|applicable)|missing"
)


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
        """A table of statistics may be mostly of a sign such as :, or of one word such as ND."""
        words = sum(
            min(n, MAX_MARKS) for text, n in self.rest.items() if any(map(str.isalnum, text))
        )
        return self.read.total() >= max(1, words + self.flagged.total() / 4)


class _Offer(NamedTuple):
    cause: str
    settings: dict[str, str]  # of the column
    marks: Sequence[str] = ()
    data_type: str = ""  # that of the values which fit
    has_thousands: bool = False  # in JSON, which reads them only under a declared decimal mark
    unfit: float = 0  # the share of its values that are no numbers or dates
    is_evident: bool = False  # whether typing it loses nothing, and reads no value in a new way
    label: str = ""  # its only other value, if that is a word, as a second header has


def doubt(table: RawTable, columns: Iterable[tuple[Column, Values]]) -> Doubt | None:
    """One question about all of these columns that are nearly typed."""
    offers = {
        column: offer
        for column, values in columns
        if column.data_type == "varchar" and not values.is_text and values.shapes.by_shape
        if (offer := _duration(column, values) or _nearly(column, values, table))
    }
    if not offers:
        return None
    them = "them" if len(offers) > 1 else "it"
    marks = [mark for offer in offers.values() for mark in offer.marks]
    ways = {
        "those marks as no value": marks,
        "what stands beside a value in a column of its own": [
            each for each in offers.values() if "beside" in each.settings
        ],
        "the rows that do not fit rejected": [
            each for each in offers.values() if each.settings.keys() == {"data_type"}
        ],
    }
    said = " and ".join(way for way, uses in ways.items() if uses)
    missing = {"missing": tuple(dict.fromkeys((*table.spec.missing, *marks)))} if marks else {}
    point = {"decimal_mark": "."} if any(each.has_thousands for each in offers.values()) else {}
    typed = [Fix("", offer.settings, column) for column, offer in offers.items()]
    as_text = [Fix("", {"data_type": "varchar"}, column) for column in offers]
    is_evident = all(each.is_evident for each in offers.values())
    fixes = [
        Fix(f"To type {them}{said and f', with {said}'}", missing | point, None, typed, is_evident),
        Fix(f"To keep {them} as text", {}, also=as_text),
    ]
    # A word may have strayed from another column. A file of mostly rejected rows would be held.
    if any(map(str.isalpha, "".join(marks))) and sum(e.unfit for e in offers.values()) < 0.5:
        strict = [
            Fix(
                "", offer.settings | ({"data_type": offer.data_type} if offer.marks else {}), column
            )
            for column, offer in offers.items()
        ]
        fixes.append(Fix("To reject the rows that have those marks", point, also=strict))
    labels = {each.label for each in offers.values()}
    if len(labels) > 1 and all(labels) and not is_evident:
        pattern = f"(^|,){literal(as_csv([max(labels, key=len)]))}(,|$)"
        fixes.insert(
            0, Fix("If they stand in a row of labels", {"skip": (*table.spec.skip, pattern)})
        )
    causes = [each.cause for each in offers.values()]
    if others := [column.name for column in offers][_MAX_CAUSES:]:
        causes[_MAX_CAUSES:] = [f"Other columns are nearly typed too: {', '.join(others)}."]
    return Doubt(" ".join(causes), fixes)


def _duration(column: Column, values: Values) -> _Offer | None:
    """37:30 may also be minutes and seconds, or a score."""
    if not (values.may_be_hours and values.over_a_day) or re.search("zone|offset", column.name):
        return None
    cause = f"{column.name} has {values.over_a_day}, which may be hours."
    return _Offer(cause, {"spelling": "hours"})


def _nearly(column: Column, values: Values, table: RawTable) -> _Offer | None:
    counts, spec = values.shapes.examples(), table.spec
    if values.odd_one:  # it may have the shape of others, as the 31st of February has
        counts.setdefault(values.odd_one, 1)
    readings = [_as_dates(counts, spec, "date" in column.name)]
    if not (values.is_code or _NAMES_A_CODE.search(column.name)):
        readings.append(_as_numbers(counts))
    best = max(readings, key=lambda each: each.read.total())
    if not best.is_most:
        return None
    good = Values()
    good.add(pa.array(best.read, pa.string()))
    odd = [*best.rest, *best.flagged]
    # A mark is short, has no digit but 0, and can be typed and kept in a sources file.
    marks = [text for text in best.rest if not re.search(r"[1-9{`\n]|.{40}", text)]
    has_mistakes = len(best.rest) > len(marks)
    is_whole = best.kind == "numbers" and not (best.marks or good.in_doubt or good.symbol)
    if len(marks) > MAX_MARKS or (is_whole and (has_mistakes or any(map(_CODE.fullmatch, odd)))):
        return None

    data_type = "timestamp" if good.has_time else "date"
    if best.kind == "numbers":
        data_type = good.data_type("", max(best.marks, default="."), "")[0]
        data_type = "double" if data_type in ("varchar", "date") else data_type
    settings = {"data_type": data_type} if has_mistakes else {}
    by_symbol = {match[0]: text for text in best.read if (match := re.search(amounts.SYMBOL, text))}
    has_bare_per_cents = "%" in by_symbol and any("%" not in text for text in best.read)
    if data_type != "timestamp" and (best.flagged or len(by_symbol) > 1 or has_bare_per_cents):
        suffix = "flag" if best.flagged or "%" in by_symbol else "currency"
        taken = [each.name for each in table.columns]
        settings["beside"] = names.unused(f"{column.name}_{suffix}", taken)
        settings |= {"data_type": "date"} if best.kind == "dates" else {}
        odd += by_symbol.values()
        marks = [text for text in marks if not any(map(str.isalpha, text))]  # words stay beside
    # JSON's numbers have no commas, but its strings may.
    grouped = [] if values.has_marks else [text for text in best.read if "," in text][:1]
    mark, loss = spec.decimal_mark if values.has_marks else "." * bool(grouped), ""
    if len(best.marks) > 1 or (best.marks and mark not in ("", *best.marks)):
        settings["spelling"], grouped = "either_mark", []
        odd += best.marks.values()
        loss = next((text for text in best.read if re.match(amounts.LOSS, text)), "")
    if not (settings or marks or grouped):
        return None
    odd += grouped
    shown = ", ".join(repr(text[:30]) for text in list(dict.fromkeys(odd))[:MAX_MARKS])
    cause = f"{column.name} is mostly {best.kind}, but has {shown}."
    cause += f" As a number, {loss[:30]!r} is negative." * bool(loss)
    shows_each_mark = settings == {"spelling": "either_mark"} and not (loss)
    shows_each_mark &= not any(DOUBTFUL.fullmatch(amounts.digits(text)) for text in best.read)
    is_evident = (
        all(map(_BLANK.fullmatch, best.rest))
        and (best.kind == "dates" or not settings or shows_each_mark)
        and (not grouped or "." in best.marks)
    )
    unfit = best.rest.total() / counts.total()
    label = odd[0] if len(odd) == 1 and odd == marks and re.search(r"[^\W\d]{2}", odd[0]) else ""
    return _Offer(cause, settings, marks, data_type, bool(grouped), unfit, is_evident, label)


def _as_dates(counts: Counter[str], spec: SourceSpec, is_named_so: bool) -> _Reading:
    def is_date(text: str | None, order: times.Order) -> bool:
        # 20240601 may be any number.
        return bool(text and (is_named_so or not text.isdigit()) and times.as_written(text, order))

    readings = []
    for order in (spec.date_order,) if spec.date_order else ("dmy", "mdy"):
        readings.append(reading := _Reading("dates"))
        for text, count in counts.items():
            has_remark = is_date(spellings.split_date(text)[0], order)
            others = reading.flagged if has_remark else reading.rest
            (reading.read if is_date(text, order) else others)[text] = count
    return max(readings, key=lambda each: each.read.total())


def _as_numbers(counts: Counter[str]) -> _Reading:
    reading = _Reading("numbers")
    for text, count in counts.items():
        number, beside = spellings.split(text)
        digits = amounts.digits(number or "")
        marks = [mark for mark in ".," if numbers.as_plain(digits, mark == ",")]
        if numbers.as_plain(text, False) or (marks and re.fullmatch(amounts.SYMBOL, beside or "$")):
            reading.read[text] = count
        else:
            is_flag = marks and re.fullmatch(r".{,5}|\(.*\)", beside or "")
            (reading.flagged if is_flag else reading.rest)[text] = count
        if len(marks) == 1 and marks[0] in digits and text not in reading.rest:
            reading.marks.setdefault(marks[0], text)
    return reading


def with_beside(table: RawTable) -> RawTable:
    """The table, with the column that each `beside` names."""
    columns, known = [], {each.name for each in table.columns}
    for column in table.columns:
        columns.append(column)
        if column.beside and column.beside not in known:
            if (name := names.column_name(column.beside, ())) != column.beside:
                raise UsageError(f"{column.beside} cannot name a column. {name} can.")
            columns.append(Column(column.beside, "varchar", origin="beside", optional=True))
    return replace(table, columns=tuple(columns))
