"""What a column's values allow its type to be. Every value of the samples is seen."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from filemart.project.drafting.names import snake_case
from filemart.project.drafting.shapes import Shapes, forms
from loaders.formats import amounts, decimal_mark, numbers, spellings, times
from loaders.formats.short_years import SHORT_DATE, with_years_first
from loaders.formats.text import spelt, trimmed
from loaders.settings import Column

_FLAGS = [{"true", "false"}, {"yes", "no"}, {"y", "n"}, {"t", "f"}]
# 007, a telephone number and 12E3 would not survive as numbers.
_CODE = r"^(-?0\d[\d.,]*$|\+\d{7,}$|\d+[eE]\d+$)"
_LONG_ID = r"^\d{16,}$"  # more digits than a float, and so a spreadsheet or a BI tool, keeps
_VERSION = r"^(\d\.\d\d?|\d\d?\.\d)\.\d\d$"
_OVER_A_DAY = r"^(-|2[5-9]|[3-9]\d|\d{3})"
_DOUBTFUL = f"^{decimal_mark.DOUBTFUL.pattern}$"
_SERIAL = r"^(3[3-9]|4\d|5[0-4])\d{3}([.,]\d+)?$"  # 1990 to 2050
_NAMES_A_DAY = re.compile(r"^(?!(.*_)?to_date$)(.*_date|.*datum|date|date_of_.*)$")
_DATE_WORD = re.compile(r"(?i)date|datum|^data$|fecha|tarih|дата|日付|日期|일자|날짜")
_NO_ACCIDENT = 5
_A_FEW = 20
_ENOUGH = 2000


@dataclass
class _Numbers:
    """The values as numbers, under one decimal mark."""

    digits: int = 0  # before the mark
    scales: set[int] = field(default_factory=set)
    has_exponent: bool = False

    def add(self, texts: pa.Array, mark: str) -> None:
        texts = forms(texts).dictionary
        parts = pc.extract_regex(texts, rf"^(?P<whole>[^{mark}eE]*)[{mark}]?(?P<fraction>\d*)")
        whole = pc.count_substring_regex(parts.field("whole"), r"\d")
        self.digits = max(self.digits, pc.max(whole).as_py())
        self.scales |= set(pc.unique(pc.utf8_length(parts.field("fraction"))).to_pylist())
        self.has_exponent |= bool(pc.match_substring(texts, "e", ignore_case=True).true_count)

    @property
    def data_type(self) -> str:
        """Few decimals, or always as many, are taken for an amount, which must stay exact."""
        scale = max(self.scales)
        is_amount = scale <= 4 or (len(self.scales) == 1 and scale <= 12)
        if self.has_exponent or not is_amount or self.digits > 24:
            return "double"
        if not scale and self.digits <= 18:
            return "bigint"
        scale = 2 if scale <= 2 else max(scale, 4)
        return f"decimal({18 if self.digits + scale <= 16 else 38},{scale})"


@dataclass
class Values:
    """Each reading is kept until a value rules it out."""

    has_marks: bool = True  # whether its format leaves numbers' decimal marks open
    is_in_workbook: bool = False
    missing: tuple[str, ...] = ()
    given: Column | None = None  # with the settings that the user has given it
    year_first: bool = False
    example: str = ""
    odd_one: str = ""  # what ruled out numbers or times, in a column that is mostly of them
    in_doubt: str = ""  # such as 1.234
    doubts: int = 0  # how many such there are
    has_hundreds: bool = False  # whether it also has whole numbers such as 584
    rounded_id: str = ""  # such as 1.2E+17
    needs_order: str = ""  # such as 1/2/2024
    needs_century: str = ""  # such as 1/2/55
    symbol: str = ""  # the first currency or per cent sign
    loss: str = ""  # such as (5.25)
    is_code: bool = False
    is_padded: bool = False  # whether its zeros only fill a width, as in 00012 and 000.8
    is_wordy: bool = False  # whether some file, or a block of one, starts with no number in it
    is_text: bool = False
    has_time: bool = False
    may_be_serials: bool = True  # Excel's counts of days
    may_be_hours: bool = True
    over_a_day: str = ""  # such as 37:30
    is_duration: bool = False  # whether some value can only be one
    centuries: times.Centuries = field(default_factory=times.Centuries)
    short_dates: dict[str, set[str]] = field(default_factory=dict)  # their first and last parts
    shapes: Shapes = field(default_factory=Shapes)
    native: set[pa.DataType] = field(default_factory=set)
    words: set[str] = field(default_factory=set)
    marks: dict[str, _Numbers] = field(default_factory=lambda: {".": _Numbers(), ",": _Numbers()})
    orders: list[times.Order] = field(default_factory=lambda: ["dmy", "mdy"])

    def add(self, values: pa.Array, is_text: bool = False) -> None:
        """`is_text` is for cells that their format stores as text, whatever they look like."""
        self.native.add(values.type)
        self.is_text |= is_text and values.null_count < len(values)
        distinct, counts = pc.value_counts(values).flatten()
        written = self._as_given(trimmed(spelt(distinct)))
        is_filled = numbers.is_filled(written)
        written, counts = written.filter(is_filled), counts.filter(is_filled)
        texts = pc.unique(written)
        if len(texts):
            self.example = self.example or texts[0].as_py()
            if len(self.words) < 3:
                self.words |= set(pc.unique(pc.ascii_lower(texts))[:3].to_pylist())
            plain = self._as_plain_numbers(texts) if self.marks else texts
            self.is_wordy |= not _first(plain[:_A_FEW], r"^[-+\d., ]+([eE][-+]?\d+)?$")
            self._try_numbers(plain, texts)
            if self.is_code:
                self.rounded_id = self.rounded_id or _first(texts, spellings.ROUNDED_ID)
            self._try_times(texts)
            self._try_durations(texts)
            self.may_be_serials = self.may_be_serials and _all_match(texts, _SERIAL)
            # While they are all typed, some of them show as much as the rest.
            some = _ENOUGH if self.marks or self.orders else len(written)
            self.shapes.add(written[:some], counts[:some])

    def data_type(self, header: str, mark: str, order: str) -> tuple[str, str | None]:
        """Its type and spelling, in a table with this decimal mark and this order of dates."""
        if len(self.native) == 1 and (own := _own_type(*self.native)):
            return own, None
        spelling = self.given.spelling if self.given else ""
        if spelling == "hours" or (self.may_be_hours and self.is_duration and not self.is_text):
            return "double", "hours"
        if self.is_text or not self.example:
            return "varchar", None
        if self.words in _FLAGS or self.words <= _FLAGS[0]:
            return "integer", "flag"
        as_numbers = self.marks.get(mark if self.has_marks else ".")
        is_time = bool(self.orders) and (not self.needs_order or order in self.orders)
        # 20240601 may be any number, but several such are seldom all days by chance.
        is_named = _DATE_WORD.search(header)
        if is_time and (not self.example.isdigit() or is_named or len(self.words) > 2):
            return "timestamp" if self.has_time else "date", None
        if as_numbers and self.may_be_serials and _NAMES_A_DAY.search(snake_case(header)):
            return "timestamp" if max(as_numbers.scales) else "date", None
        if spelling == "either_mark" and "." in self.marks:
            return self.marks["."].data_type, spelling
        if as_numbers:
            is_money = self.symbol not in ("", "%")
            may_have_decimals = self.symbol and as_numbers.data_type == "bigint"
            data_type = "decimal(18,2)" if may_have_decimals else as_numbers.data_type
            return data_type, "accounting" if is_money or self.loss else None
        return "varchar", "id" if self.is_code and self.example.isdigit() else None

    @property
    def groups_thousands(self) -> bool:
        """Beside 584, 1,338 is no fraction if it is money, or if many have just three digits."""
        is_money = self.symbol not in ("", "%")
        return self.has_hundreds and (is_money or self.doubts >= _NO_ACCIDENT)

    @property
    def may_start_with_year(self) -> bool:
        """Of a date such as 24.03.15, the year is the part that varies least."""
        first, last = (self.short_dates.get(part, set()) for part in ("first", "last"))
        are_days = all(1 <= int(each) <= 31 for each in last)
        return "dmy" in self.orders and are_days and len(first) < len(last) and first != {"01"}

    def scale(self, mark: str) -> int:
        return max(self.marks.get(mark, _Numbers()).scales, default=0)

    def _as_given(self, texts: pa.Array) -> pa.Array:
        texts = spellings.without_marks(texts, self.missing)
        if self.given and self.given.beside:
            texts = spellings.bare(texts, self.given)
        if self.given and self.given.spelling == "either_mark":
            self.has_marks = False  # so it has no say in the table's
            if symbol := re.search(amounts.SYMBOL, _first(texts, amounts.SYMBOL)):
                self.symbol = self.symbol or symbol[0]
            texts = spellings.with_points(amounts.plain(texts, self.symbol, has_losses=True))
        return texts

    def _try_durations(self, texts: pa.Array) -> None:
        form = f"{spellings.DURATION}|{spellings.ISO_DURATION}"
        self.may_be_hours = self.may_be_hours and _all_match(texts, form)
        if self.may_be_hours:
            self.over_a_day = self.over_a_day or _first(texts, _OVER_A_DAY)
            # A workbook's times of day come with two digits for the hour, and its durations not.
            short = r"|^\d:\d\d:" * self.is_in_workbook
            found = _first(texts, rf"P|{_OVER_A_DAY}.*:.*:{short}")
            # 2024:03:14 is also how cameras and some banks write a day.
            self.is_duration |= bool(found) and not re.match(r"(19|20)\d\d:", found)

    def _as_plain_numbers(self, texts: pa.Array) -> pa.Array:
        if not self.symbol and (found := re.search(amounts.SYMBOL, _first(texts, amounts.SYMBOL))):
            self.symbol = found[0]
            if self.symbol == "%" and any(each.scales for each in self.marks.values()):
                self.marks = {}  # the numbers so far had none
        self.loss = self.loss or _first(texts, amounts.LOSS)
        if not (self.symbol or self.loss):
            return texts
        return amounts.plain(texts, self.symbol, has_losses=True).fill_null("")

    def _try_numbers(self, texts: pa.Array, written: pa.Array) -> None:
        if self.marks and (code := _first(texts, f"{_CODE}|{_LONG_ID}")):
            self.is_padded = self.is_padded or _fill_one_width(texts)
            if not self.is_padded:
                self.marks, self.is_code, self.odd_one = {}, True, code
        for mark in list(self.marks):
            comma = mark == "," if self.has_marks else None
            if self._all_read(texts, partial(numbers.numbers, decimal_comma=comma), written):
                self.marks[mark].add(texts, mark)
            else:
                del self.marks[mark]
        if self.marks:
            doubtful = texts.filter(pc.match_substring_regex(texts, _DOUBTFUL))
            self.in_doubt = self.in_doubt or _first(doubtful[:1], "")
            self.doubts = max(self.doubts, len(doubtful))
            self.has_hundreds = self.has_hundreds or bool(_first(texts, r"^-?\d{3}$"))

    def _try_times(self, texts: pa.Array) -> None:
        texts = with_years_first(texts) if self.year_first and self.orders else texts
        if not self.orders or _first(texts, _VERSION):
            self.orders = []
            return
        ordered = _first(texts, r"^\d\d?[-/.]\d\d?[-/.]")
        if ordered and not self.needs_order:  # 1/1/2024 is the same day in either order
            parts = pc.extract_regex(texts, r"^0?(?P<first>\d\d?)[-/.]0?(?P<next>\d\d?)[-/.]")
            differ = pc.not_equal(*(pc.struct_field(parts, name) for name in ("first", "next")))
            self.needs_order = _first(texts.filter(differ), "")
        if ordered:
            parts = pc.extract_regex(texts, SHORT_DATE).drop_null()
            for name in ("first", "last"):
                self.short_dates.setdefault(name, set()).update(parts.field(name).unique().tolist())
        self.needs_century = self.needs_century or self.centuries.doubtful(texts)
        self.has_time |= bool(_first(texts, r"[T ]\d\d?:|^\d{8}[T:]?\d|-\d\d-\d\d\.\d|Date"))
        tried = self.orders if ordered else self.orders[:1]
        fit = [e for e in tried if self._all_read(texts, partial(times.timestamps, order=e), texts)]
        if len(tried) > 1 and not fit and self.odd_one:
            # What is odd is what the better order cannot read.
            read = (times.timestamps(texts[:_ENOUGH], order) for order in tried)
            if (best := min(read, key=lambda each: each.null_count)).null_count:
                self.odd_one = texts[pc.index(best.is_null(), True).as_py()].as_py()
        self.orders = self.orders if fit and not ordered else fit

    def _all_read(
        self, texts: pa.Array, parse: Callable[[pa.Array], pa.Array], written: pa.Array
    ) -> bool:
        """A few values spare most columns of text a slow pass."""
        read = parse(texts[:_A_FEW])
        read = read if read.null_count > len(read) / 2 else parse(texts)
        was_so_far = self.example != written[0].as_py()
        if read.null_count and (was_so_far or read.null_count < len(read) / 2):
            self.odd_one = written[pc.index(read.is_null(), True).as_py()].as_py()
        return not read.null_count


def _own_type(kind: pa.DataType) -> str | None:
    if pa.types.is_decimal(kind) and kind.scale < 38:
        return f"decimal({max(kind.precision, kind.scale + 1, 18)},{kind.scale})"
    if pa.types.is_integer(kind) and kind != pa.uint64():
        return "bigint"
    known = {pa.float64(): "double", pa.date32(): "date"}
    return "timestamp" if pa.types.is_timestamp(kind) else known.get(kind)


def _fill_one_width(texts: pa.Array) -> bool:
    """Codes of one length have their points in one place. Quantities have them where they fall."""
    places = pc.find_substring_regex(texts, "[.,]")
    is_even = len(pc.unique(pc.binary_length(texts))) == 1
    return is_even and len(pc.unique(places)) > 1 and _all_match(texts, r"^-?\d+([.,]\d+)?$")


def _all_match(texts: pa.Array, pattern: str) -> bool:
    return times.all_match(texts[:_A_FEW], pattern) and times.all_match(texts, pattern)


def _first(texts: pa.Array, pattern: str) -> str:
    found = texts.filter(pc.match_substring_regex(texts, pattern))
    return found[0].as_py() if len(found) else ""
