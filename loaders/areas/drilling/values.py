"""A log's data rows as one raw row for each value. Arrow works on all their cells at once."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

from loaders.areas.drilling.layouts import RowLayout, is_decreasing
from loaders.formats import numbers, times
from loaders.records import RawBatch, Reject
from loaders.sources import source

_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
_INDEX_TYPES = ("date time", "elapsed time", "length", "measured depth", "vertical depth")
_NAN = ("nan", "-nan", "+nan")


DataRow = tuple[str, int, int]  # its text, its line, and its number among the file's data rows


class DataBlock:
    """Gathers the data rows that share one layout."""

    def __init__(self, layout: RowLayout, first_curve_number: int, first_row: str) -> None:
        self.layout = layout
        self.rows: list[DataRow] = []
        self.curves = {
            first_curve_number + place: curve
            for place, curve in enumerate(layout.columns)
            if curve is not layout.index
        }
        # Curves are grouped by their null values and by whether they are text. Each group has a
        # row of curve numbers, with null in the columns of the other groups.
        alike: dict[tuple[frozenset[str], bool], list[int | None]]
        alike = defaultdict(lambda: [None] * len(layout.columns))
        for number, curve in self.curves.items():
            alike[layout.nulls_of(curve), curve.is_text][number - first_curve_number] = number
        self._alike = {way: pa.array(pattern, pa.int32()) for way, pattern in alike.items()}
        self._rows_read = 0
        self.is_by_time = self._holds_times(first_row)

    def flush(self) -> Iterator[RawBatch]:
        if not self.rows:
            return
        texts, lines, row_numbers = zip(*self.rows, strict=True)
        self.rows = []
        cells = pc.split_pattern(pa.array(texts, pa.string()), self.layout.delimiter)
        index_texts = self._index_texts(cells)
        name, index = self._index(index_texts)
        heads = pa.table({"line_number": pa.array(row_numbers, pa.int64()), name: index})
        is_good = pc.and_(
            pc.equal(pc.list_value_length(cells), len(self.layout.columns)), index.is_valid()
        )
        if self.layout.implied_index:  # an empty element takes its step, and is no row
            is_good = pc.and_(is_good, pa.array([bool(text.strip()) for text in texts]))
        rejects = [
            Reject(
                lines[at],
                f"data row {row_numbers[at]}: {self._fault(len(cells[at]), index_texts[at])}",
                texts[at],
            )
            for at in pc.indices_nonzero(pc.invert(is_good)).to_pylist()
            if texts[at].strip()  # an empty element is no row
        ]
        if is_good.false_count:
            cells, heads = cells.filter(is_good), heads.filter(is_good)
        whole = "".join(texts)
        is_padded = any(blank in whole for blank in " \t\n\r")
        found = self._values(cells, heads, is_padded) if len(cells) else iter(())
        table = source("drilling", "log_values")
        yield RawBatch(table, next(found, heads.slice(0, 0)), rejects, is_good.true_count)
        for values in found:
            yield RawBatch(table, values, records=0)

    def turns_back(self, last_row: str, row: str) -> bool:
        """Whether the index stops moving the log's way, as it does where another pass begins."""
        if self.layout.implied_index:
            return False
        cells = pa.array([text.split(self.layout.delimiter) for text in (last_row, row)])
        last, this = self._index(self._index_texts(cells))[1].to_pylist()
        if last is None or this is None:
            return False
        return bool(this >= last if is_decreasing(self.layout.header) else this <= last)

    def _holds_times(self, first_row: str) -> bool:
        """The first row decides where no index type is named, as in a growing log's update."""
        if (kind := self.layout.header.get("indextype", "").lower()) in _INDEX_TYPES:
            return kind == "date time"
        cells = pa.array([first_row.split(self.layout.delimiter)])
        text = self._index_texts(cells, advance=False)[0].as_py()
        return numbers.number(text) is None and times.timestamp(text) is not None

    def _index_texts(self, cells: pa.Array, advance: bool = True) -> pa.Array:
        if spell := self.layout.implied_index:
            first = self._rows_read
            self._rows_read += len(cells) * advance
            return pa.array(map(spell, range(first, first + len(cells))), pa.string())
        place = self.layout.columns.index(self.layout.index)
        texts = pc.binary_join(pc.list_slice(cells, place, place + 1), "")
        return pc.ascii_trim_whitespace(texts)

    def _index(self, texts: pa.Array) -> tuple[str, pa.Array]:
        nulls = self.layout.nulls_of(self.layout.index)
        if self.is_by_time:
            is_null = _are_spelt_null(texts, nulls)
            return "measured_at", times.timestamps(pc.if_else(is_null, None, texts))
        is_null, values = _read(texts, nulls, is_text=False)
        is_usable = pc.and_not(pc.is_finite(values), is_null)
        return "index_value", pc.if_else(is_usable, values, None)

    def _fault(self, width: int, index_text: pa.Scalar) -> str:
        if width != len(self.layout.columns):
            found = f"{width} values" if width > 1 else f"no delimiter {self.layout.delimiter!r}"
            return f"{found}, but the log has {len(self.layout.columns)} columns"
        expected = "a date and time" if self.is_by_time else "a usable number"
        return f"its index is {index_text.as_py()[:60]!r}, not {expected}"

    def _values(self, rows: pa.Array, heads: pa.Table, is_padded: bool) -> Iterator[pa.Table]:
        """Curves that are read alike are read together, so a wide log costs no more per value."""
        texts = pc.ascii_trim_whitespace(rows.flatten()) if is_padded else rows.flatten()
        row_of = pc.list_parent_indices(rows)
        is_filled = pc.binary_length(texts).cast(pa.bool_())
        for (nulls, is_text), pattern in self._alike.items():
            curve_of = _tiled(pattern, heads.num_rows)
            is_own = pc.and_(curve_of.is_valid(), is_filled)
            # Masking the other cells copies nothing, as filtering them out would.
            buffers = [is_own.buffers()[1], *texts.buffers()[1:]]
            own = pa.Array.from_buffers(pa.string(), len(texts), buffers)
            is_null, columns = _number_or_text(own, nulls, is_text)
            cells = pa.table({"row": row_of, "curve_number": curve_of, **columns})
            cells = cells.filter(pc.and_not(is_own, is_null))
            values = heads.take(cells["row"])
            for name in cells.column_names[1:]:
                values = values.append_column(name, cells[name])
            yield values


def _number_or_text(
    texts: pa.Array, nulls: frozenset[str], is_text: bool
) -> tuple[pa.Array, dict[str, pa.Array]]:
    """Which cells are null, and the columns that hold the others."""
    is_null, values = _read(texts, nulls, is_text)
    is_number = pc.and_(pc.is_finite(values), not is_text).fill_null(False)
    if pc.or_kleene(is_null, is_number).true_count == len(texts) - texts.null_count:
        return is_null, {"log_value": values}
    # An array may be wrapped over several lines.
    words = pc.replace_substring_regex(pc.if_else(is_number, None, texts), r"\s*\n\s*", " ")
    return is_null, {"log_value": pc.if_else(is_number, values, None), "log_text": words}


def _read(texts: pa.Array, nulls: frozenset[str], is_text: bool) -> tuple[pa.Array, pa.Array]:
    """Which cells are null, by value as well as by spelling, and the number that each one is."""
    null_numbers = [number for number in map(numbers.number, nulls) if number is not None]
    values = None
    if not is_text:
        with suppress(pa.ArrowInvalid):
            values = texts.cast(pa.float64())
    if values is None or len(null_numbers) < len(nulls - {""}):
        is_null = _are_spelt_null(texts, nulls)
        values = pc.if_else(pc.match_substring_regex(texts, _NUMBER), texts, None).cast(
            pa.float64()
        )
    else:
        is_null = pc.is_nan(values)
    for number in null_numbers:
        is_null = pc.or_(is_null, pc.equal(values, number).fill_null(False))
    return is_null, values


def _are_spelt_null(texts: pa.Array, nulls: frozenset[str]) -> pa.Array:
    return pc.is_in(pc.utf8_lower(texts), pa.array([*_NAN, *map(str.lower, nulls)]))


def _tiled(pattern: pa.Array, count: int) -> pa.Array:
    length = len(pattern) * count
    while len(pattern) < length:
        pattern = pa.concat_arrays([pattern, pattern])
    return pattern[:length]
