"""A block's rows as Arrow columns of text: through Arrow's own parser where that is safe."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from loaders.formats.table import Frame
from loaders.formats.tabular.header import Layout
from loaders.formats.tabular.rows import Block, Dialect, Row, fitted, is_crossed
from loaders.formats.text import may_have, trimmed
from loaders.records import Reject


@dataclass(frozen=True)
class Lines:
    """The lines of one block, while those that are no records are taken out."""

    names: Mapping[int, str]  # of the columns that are read, by their places in a row
    texts: dict[int, pa.Array]  # by the same places; an empty cell is null
    line_numbers: pa.Array
    raw_text: Callable[[int], str]  # by line number
    rejects: Sequence[Reject] = ()

    @property
    def part(self) -> Frame:
        return Frame({name: self.texts[at] for at, name in self.names.items()}, self.line_numbers)

    def text_of(self, index: int) -> str:
        return self.raw_text(self.line_numbers[index].as_py())

    def cells(self, index: int) -> list[str]:
        return [(texts[index].as_py() or "").strip() for texts in self.texts.values()]

    def only(self, places: Collection[int]) -> "Lines":
        names = {at: name for at, name in self.names.items() if at in places}
        return replace(self, names=names, texts={at: self.texts[at] for at in names})

    def take(self, indices: pa.Array) -> "Lines":
        texts = {at: cells.take(indices) for at, cells in self.texts.items()}
        return replace(self, texts=texts, line_numbers=self.line_numbers.take(indices))

    def without(self, indices: Collection[int]) -> "Lines":
        if not indices:
            return self
        left_out = pc.is_in(pa.arange(0, len(self.line_numbers)), pa.array(indices, pa.int64()))
        return self.take(pc.indices_nonzero(pc.invert(left_out)))

    def rejecting(self, indices: Collection[int], reason: str) -> "Lines":
        numbers = (self.line_numbers[index].as_py() for index in indices)
        rejects = [Reject(number, reason, self.raw_text(number)) for number in numbers]
        return replace(self.without(indices), rejects=[*self.rejects, *rejects])

    def holding(self, cell: str) -> set[int]:
        """The rows that have this text in any column."""
        found = (pc.indices_nonzero(pc.equal(texts, cell)) for texts in self.texts.values())
        return {index for indices in found for index in indices.to_pylist()}

    def headings(self, layout: Layout) -> set[int]:
        """The rows that repeat the header, or underline it with dashes as SQL tools do.

        Where every column is text, they would fit as well as any record. So would a row of units
        that has a dash for each.
        """
        if not len(self.line_numbers):
            return set()
        headers, first = layout.headers, self.cells(0)
        is_drawn = all(set(cell) == {"-"} for cell in first) and "--" in "\n".join(first)
        if layout.has_header and len(first) > 1 and set("".join(first)) == {"-"}:
            is_drawn |= self.line_numbers[0].as_py() == layout.skip + 1
        found = None
        for at, texts in reversed(self.texts.items()) if len(self.texts) > 1 else ():
            # The first may follow a byte-order mark.
            same = (
                pc.ends_with(texts, headers[at])
                if not at
                else pc.equal(texts, pa.scalar(headers[at], pa.string()))
            )
            found = same if found is None else pc.and_(found, same)
            if not found.true_count:
                break
        again = pc.indices_nonzero(found).to_pylist() if found and found.true_count else []
        return {*again, *([0] if is_drawn else [])}


def split_block(dialect: Dialect, names: Mapping[int, str], block: Block) -> Lines:
    """The cells at these places. One odd line sends only its own block the slow way."""
    numbers = pa.arange(block.first_line, block.first_line + block.line_ends)
    texts = _quickly(block, dialect, list(names)) or {}
    count = min(map(len, texts.values()), default=0)
    if 0 < count < len(numbers):  # Arrow leaves out empty lines
        numbers = numbers.filter(pa.array(map(bool, block.data.split(b"\n")[:-1]), pa.bool_()))
    # It also swallows the rows after an unclosed quote, so it is trusted only line for line.
    if 0 < count == len(numbers):
        lines = cache(lambda: block.text.split("\n"))
        return Lines(names, texts, numbers, lambda number: lines()[number - block.first_line])
    found = list(fitted(block, dialect))
    rows = {row.line_number: row for row in found if isinstance(row, Row)}
    return Lines(
        names,
        {at: pa.array([r.cells[at] or None for r in rows.values()], pa.string()) for at in names},
        pa.array(rows, pa.int64()),
        lambda number: rows[number].text,
        [each for each in found if isinstance(each, Reject)],
    )


def _quickly(block: Block, dialect: Dialect, places: Sequence[int]) -> dict[int, pa.Array] | None:
    data, width = block.data, dialect.widths[0]
    if not (places and data.endswith(b"\n") and dialect.delimiter.isascii()):
        return None
    if len(data) == block.line_ends:  # all are empty
        return None
    if dialect.comment and f"\n{dialect.comment}".encode() in b"\n" + data:
        return None
    if dialect.cuts:
        return _cut(block, dialect, places)
    if dialect.delimiter == " " or dialect.quote not in ('"', ""):
        return None
    if b"\\" in data and re.search(rb'\\"[^"\n%b]' % re.escape(dialect.delimiter).encode(), data):
        return None
    if dialect.escape and dialect.escape.encode() in data:
        return None
    if b"{" in data and f"{dialect.delimiter}{{".encode() in data:  # JSON with no quoting
        return None
    kinds = {str(place): pa.string() for place in places}
    kinds |= {str(place): pa.null() for place in range(dialect.columns, width)}
    if has_quotes := bool(dialect.quote) and b'"' in data:
        # This row goes missing if the last line leaves a quote open.
        data += f"0{dialect.delimiter * (width - 1)}\n".encode()
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(data),
            pyarrow.csv.ReadOptions(
                column_names=list(map(str, range(width))), use_threads=False, block_size=len(data)
            ),
            pyarrow.csv.ParseOptions(delimiter=dialect.delimiter, quote_char=has_quotes and '"'),
            pyarrow.csv.ConvertOptions(
                column_types=kinds,
                include_columns=list(kinds),
                include_missing_columns=True,
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:
        return None
    if (count := table.num_rows - has_quotes) < 1:
        return None
    texts = {place: table[str(place)].chunk(0)[:count] for place in places}
    if _has_blank_row(list(texts.values())):
        return None
    if has_quotes and any(map(_has_padded_quote, texts.values())):
        return None
    return texts


def _cut(block: Block, dialect: Dialect, places: Sequence[int]) -> dict[int, pa.Array] | None:
    """Fields of fixed widths, unless a line is too long or a value crosses the edge of one."""
    lines, cuts = pa.array(list(filter(None, block.text.split("\n")))), dialect.cuts
    if (
        dialect.columns != len(cuts) - 1
        or dialect.columns not in dialect.widths
        or b"\x1a" in block.data
    ):
        return None
    if pc.max(pc.utf8_length(pc.ascii_rtrim(lines, " "))).as_py() > cuts[-1]:
        return None

    def between(start: int, stop: int) -> pa.Array:
        if block.data.isascii():  # which spares counting the characters up to each field
            return pc.binary_slice(lines.view(pa.binary()), start, stop).view(pa.string())
        return pc.utf8_slice_codeunits(lines, start, stop)

    pairs = (pair for at in dialect.gaps for pair in pc.unique(between(at - 1, at + 1)).to_pylist())
    if any(map(is_crossed, pairs)):
        return None
    cells = {at: pc.utf8_trim_whitespace(between(cuts[at], cuts[at + 1])) for at in places}
    texts = {at: pc.if_else(pc.equal(each, ""), None, each) for at, each in cells.items()}
    return None if _has_blank_row(list(texts.values())) else texts


def _has_blank_row(texts: Sequence[pa.Array]) -> bool:
    blank = None
    for column in texts:
        own = trimmed(column).is_null()
        blank = own if blank is None else pc.and_(blank, own)
        if not blank.true_count:
            return False
    return True


def _has_padded_quote(texts: pa.Array) -> bool:
    """Arrow keeps the quotes of a field that starts with a space."""
    return may_have(texts, b'"') and bool(pc.match_substring_regex(texts, '^ +"').true_count)
