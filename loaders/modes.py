"""What the modes need of each file: clean keys, one order for its rows, and a hash of each record.

How a file relates to other files is settled when it is committed, and in macros/filemart/modes/.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from loaders import sql
from loaders.errors import BadFileError
from loaders.records import RECORD_HASH, FileFinding, InputFile, RawBatch, RawTable, with_column

UNEVEN_TEXT = (
    "As text, v10 comes before v9, so an older row could win. Choose another `latest_by`, or give "
    "this column a `clean` that pads it to one length."
)


def cleaned(batch: RawBatch) -> RawBatch:
    """The batch, with each `clean` applied to the values that the file has, or making its own."""
    rows, table = batch.rows, batch.table
    for column in table.columns:
        if column.origin == "sql":
            rows = rows.append_column(column.name, pa.nulls(rows.num_rows, column.arrow_type))
        if column.clean and column.name in rows.column_names and rows.num_rows:
            values = sql.evaluate(column.clean, column.data_type, batch.rows, table)
            rows = with_column(rows, column.name, values.cast(column.arrow_type))
    return replace(batch, rows=rows)


class KeyCheck:
    """Checks that something puts the rows of each key in order."""

    def __init__(self, table: RawTable) -> None:
        spec = table.spec
        self._key = list(dict.fromkeys((*spec.per, *spec.key))) if spec.key else []
        self._order = next((c for c in table.columns if c.name == spec.latest_by), None)
        self._seen: list[pa.Table] = []
        self._lengths: set[int] = set()

    def add(self, rows: pa.Table) -> None:
        if not (self._key and rows.num_rows):
            return
        order = [self._order.name] if self._order else []
        self._seen.append(rows.select(list(dict.fromkeys([*self._key, *order]))))
        if self._order and self._order.data_type == "varchar":
            self._lengths.update(pc.utf8_length(rows[order[0]]).unique().drop_null().to_pylist())

    def text_length(self) -> int:
        """That of a `latest_by` column of text, which must have only one. Otherwise 0."""
        if self._order and len(self._lengths) > 1:
            raise BadFileError(f"its {self._order.name} is text of several lengths. {UNEVEN_TEXT}")
        return max(self._lengths, default=0)

    def findings(self, file: InputFile) -> Iterator[FileFinding]:
        if not (repeats := self._repeats()):
            return
        detail = (
            f"{file.name} repeats a key on {repeats:,} of its lines. Each key's last line counts."
        )
        advice = f"If they all count, {', '.join(self._key)} is not the whole key."
        if self._order:
            advice += f" If not, check which is right, since they have one {self._order.name}."
        yield FileFinding("repeated_key", detail, advice)

    def _repeats(self) -> int:
        """The rows that have the key and the `latest_by` of another."""
        if not self._seen:
            return 0
        rows = pa.concat_tables(self._seen).drop_null()
        # Most exports are sorted by their key, which spares hashing it.
        for name in self._key:
            if pc.all(pc.less(rows[name][:-1], rows[name][1:]), min_count=0).as_py():
                return 0
        return int(rows.num_rows - rows.group_by(rows.column_names).aggregate([]).num_rows)


def with_items(batches: Iterable[RawBatch], table: RawTable) -> Iterator[list[RawBatch]]:
    """Each batch of records, with the batches of its items, which follow it."""
    group: list[RawBatch] = []
    for batch in batches:
        if batch.table is table and group:
            yield group
            group = []
        group.append(batch)
    if group:
        yield group


def with_hashes(batches: Iterable[RawBatch], table: RawTable) -> Iterator[RawBatch]:
    """A record's items are part of its hash."""
    return (each for group in with_items(batches, table) for each in _hashed(*group))


def _hashed(records: RawBatch, *lists: RawBatch) -> list[RawBatch]:
    """Optional columns are left to SQL, since files may differ in which they have."""
    if not records.rows.num_rows:
        return [records, *lists]
    own = [c.name for c in records.table.compared_columns if not c.optional]
    items = defaultdict(list)
    places = {table.name: place for place, table in enumerate(records.table.lists)}
    for batch in sorted(lists, key=lambda each: places[each.table.name]):
        names = [column.name for column in batch.table.compared_columns]
        lines = batch.rows["line_number"].to_pylist() if batch.rows.num_rows else []
        for line, text in zip(lines, _as_texts(batch.rows, names), strict=True):
            items[line].append(b"%d%b" % (places[batch.table.name], text))
    texts = _as_texts(records.rows, own)
    if items:
        lines = records.rows["line_number"].to_pylist()
        texts = [b"\x1d".join([text, *items[n]]) for n, text in zip(lines, texts, strict=True)]
    digests = b"".join([hashlib.blake2b(text, digest_size=8).digest() for text in texts])
    hashes = pa.Array.from_buffers(pa.int64(), len(texts), [None, pa.py_buffer(digests)])
    return [replace(records, rows=records.rows.append_column(RECORD_HASH, hashes)), *lists]


def _as_texts(rows: pa.Table, names: list[str]) -> list[bytes]:
    """Each row's values. Times and doubles go as their bits, which no release of Arrow respells."""
    columns = [pa.repeat("", rows.num_rows)]
    for name in names:
        values = rows[name].combine_chunks() if name in rows.column_names else pa.nulls(len(rows))
        if pa.types.is_temporal(values.type) or pa.types.is_floating(values.type):
            values = values.view(pa.int32() if values.type.bit_width == 32 else pa.int64())
        columns.append(pc.fill_null(values.cast(pa.string()), "\0"))
    return list(pc.binary_join_element_wise(*columns, "\x1f").cast(pa.binary()).to_pylist())
