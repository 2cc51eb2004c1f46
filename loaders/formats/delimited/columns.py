"""A block's rows as Arrow columns of text: through Arrow's own parser where that is safe."""

import json
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from loaders.formats.delimited.rows import Block, Dialect, Row, fitted
from loaders.formats.numbers import each
from loaders.records import Reject

_UNSEEN = str.maketrans("\xa0\u202f", "  ", "\0\u200b\ufeff")


@dataclass
class Columns:
    block: Block
    line_numbers: pa.Array
    texts: dict[int, pa.Array]  # by place in the row; an empty cell is null
    rejects: list[Reject]
    rows: Sequence[Row] | None = None  # None where each line of the block is a row

    @cached_property
    def raw_texts(self) -> list[str]:
        return self.block.text.split("\n") if self.rows is None else [row.text for row in self.rows]


def columns(block: Block, dialect: Dialect, places: Sequence[int]) -> Columns:
    """The cells at these places. One odd line sends only its own block the slow way."""
    return _quickly(block, dialect, places) or _carefully(block, dialect, places)


def trimmed(texts: pa.Array) -> pa.Array:
    """Text without padding, and null where nothing else is left."""
    plain = pc.ascii_trim(texts, " ")
    if pc.min(lengths := pc.binary_length(plain)).as_py() == 0:
        plain = pc.if_else(pc.equal(lengths, 0), None, plain)
    if not (is_printable := pc.ascii_is_printable(texts)).false_count:
        return plain
    unusual = pc.unique(texts.filter(pc.invert(is_printable))).to_pylist()
    if all(_as_it_looks(text) == text for text in unusual):
        return plain
    others = each(pc.if_else(is_printable, None, texts), _as_it_looks, pa.string())
    return pc.if_else(is_printable, plain, others)


def as_json(block: Columns, places: Mapping[str, int]) -> pa.Array:
    """The filled cells at these places, as one object for each row."""
    rows = pa.table({name: trimmed(block.texts[at]) for name, at in places.items()}).to_pylist()
    filled = ({name: cell for name, cell in row.items() if cell} for row in rows)
    texts = [json.dumps(row, ensure_ascii=False) if row else None for row in filled]
    return pa.array(texts, pa.string())


def _as_it_looks(text: str) -> str | None:
    """Names that look the same are one, whichever way their spaces and accents are coded."""
    return unicodedata.normalize("NFC", text.translate(_UNSEEN)).strip() or None


def _quickly(block: Block, dialect: Dialect, places: Sequence[int]) -> Columns | None:
    """Arrow swallows the rows after an unclosed quote, so it is trusted only line for line."""
    data, width = block.data, dialect.widths[0]
    if not data.endswith(b"\n") or not dialect.delimiter.isascii():
        return None
    if b"{" in data and f"{dialect.delimiter}{{".encode() in data:  # JSON with no quoting
        return None
    if dialect.comment and f"\n{dialect.comment}".encode() in b"\n" + data:
        return None
    kinds = {str(place): pa.string() for place in places}
    kinds |= {str(place): pa.null() for place in range(dialect.columns, width)}
    if has_quotes := b'"' in data:  # this row goes missing if the last line leaves a quote open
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
    if table.num_rows != block.line_ends + has_quotes:
        return None
    texts = {place: table[str(place)].chunk(0)[: block.line_ends] for place in places}
    if _has_blank_row(list(texts.values())):
        return None
    if has_quotes and any(map(_has_padded_quote, texts.values())):
        return None
    line_numbers = pa.arange(block.first_line, block.first_line + block.line_ends)
    return Columns(block, line_numbers, texts, [])


def _has_blank_row(texts: Sequence[pa.Array]) -> bool:
    blank = pa.scalar(True)
    for column in texts:
        blank = pc.and_(blank, trimmed(column).is_null())
        if not blank.true_count:
            return False
    return True


def _has_padded_quote(texts: pa.Array) -> bool:
    """Arrow keeps the quotes of a field that starts with a space."""
    return b'"' in texts.buffers()[2].to_pybytes() and bool(
        pc.match_substring_regex(texts, '^ +"').true_count
    )


def _carefully(block: Block, dialect: Dialect, places: Sequence[int]) -> Columns:
    rows, rejects = [], []
    for row in fitted(block, dialect):
        if isinstance(row, Row):
            rows.append(row)
        else:
            rejects.append(row)
    texts = {at: pa.array([row.cells[at] or None for row in rows], pa.string()) for at in places}
    line_numbers = pa.array([row.line_number for row in rows], pa.int64())
    return Columns(block, line_numbers, texts, rejects, rows)
