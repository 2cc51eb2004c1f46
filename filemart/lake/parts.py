"""Raw rows as Parquet parts: one for each table, however many files the rows came from."""

import hashlib
import io
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from filemart.lake.entries import Part
from filemart.lake.storage import Storage
from loaders.errors import FilemartError

PARTS = "lake/parts"
REJECTS = "lake_rejects"  # the table of every source's rejected rows
ROW_GROUP_ROWS = 120_000
ROW_GROUP_BYTES = 32 << 20

REPAIR = "Mount or restore the lake, or run `filemart verify --repair`."


class DamageError(FilemartError):
    """Something in the lake is not as it was written."""

    @property
    def fault(self) -> str:
        return str(self).removesuffix(f" {REPAIR}")


def damaged(storage: Storage, key: str, how: str) -> DamageError:
    return DamageError(f"{storage.url(key)} is {how}. {REPAIR}")


class PartWriter:
    """Fills one part in a scratch folder. Nothing reaches the lake until `store`."""

    def __init__(self, table: str, schema: pa.Schema, scratch: Path) -> None:
        self._table, self._schema = table, schema
        self._path = scratch / f"{secrets.token_hex(16)}.parquet"
        # Line numbers, ids and times mostly rise, so their steps are far smaller than they are.
        rising = [each.name for each in schema if each.type in (pa.int64(), pa.timestamp("us"))]
        texts = {each.name for each in schema if each.type == pa.string()} - {"read_id"}
        self._writer = pq.ParquetWriter(
            self._path,
            schema,
            column_encoding=dict.fromkeys(rising, "DELTA_BINARY_PACKED"),
            use_dictionary=[name for name in schema.names if name not in rising],
            # The range of a text is slow to find, and seldom lets a query skip rows.
            write_statistics=[name for name in schema.names if name not in texts],
            dictionary_pagesize_limit=64 << 10,  # giving up early on measurements saves a third
        )
        self._waiting: list[pa.Table] = []
        self._read_ids: list[str | None] = []
        self._rows = self._bytes = 0

    def add(self, rows: pa.Table, read_id: str | None = None) -> None:
        """Add rows of one reading, or rows that already name theirs. Absent columns are null."""
        self._waiting.append(rows)
        self._read_ids.append(read_id)
        self._rows += rows.num_rows
        # Measuring a table costs more than a small file's whole share of the write.
        self._bytes += rows.get_total_buffer_size() if rows.num_rows < 1000 else rows.nbytes
        if self._rows >= ROW_GROUP_ROWS or self._bytes >= ROW_GROUP_BYTES:
            self._flush()

    def store(self, storage: Storage) -> Part:
        self._flush()
        self._writer.close()
        key = f"{PARTS}/{self._table}/{self._path.name}"
        storage.put(key, self._path)
        with self._path.open("rb") as file:
            return Part(self._table, key, self._path.stat().st_size, sha256=sha256_of(file))

    def _flush(self) -> None:
        if not self._waiting:
            return
        rows = pa.concat_tables(self._waiting, promote_options="permissive")
        if len(self._waiting) > 100:  # the writer is slow to step through small files' rows
            rows = rows.combine_chunks()
        if "read_id" not in rows.column_names:
            ends = pc.cumulative_sum(pa.array([each.num_rows for each in self._waiting]))
            runs = pa.RunEndEncodedArray.from_arrays(ends, pa.array(self._read_ids, pa.string()))
            rows = rows.append_column("read_id", pc.run_end_decode(runs))
        self._writer.write_table(conform(rows, self._schema))
        self._waiting, self._read_ids, self._rows, self._bytes = [], [], 0, 0


@contextmanager
def open_part(storage: Storage, part: Part) -> Iterator[pq.ParquetFile]:
    """Checked first, so that damage is never copied into a part with a checksum of its own."""
    with _open(storage, part) as stream:
        _checksum(storage, part, stream)
        yield pq.ParquetFile(stream)


def rows_by_read(storage: Storage, part: Part) -> dict[str, int]:
    """How many rows it has of each read_id."""
    with open_part(storage, part) as file:
        counts = file.read(["read_id"])["read_id"].value_counts().to_pylist()
    return {each["values"]: each["counts"] for each in counts}


def read_part(storage: Storage, part: Part) -> io.BytesIO:
    """A small part's checked bytes, so that thousands can be at hand with no file left open."""
    with _open(storage, part) as stream:
        _checksum(storage, part, stream)
        stream.seek(0)
        return io.BytesIO(stream.read())


def checksum(storage: Storage, part: Part) -> str:
    """The part's SHA-256. Raises DamageError unless the part is as the ledger has it."""
    with _open(storage, part) as stream:
        return _checksum(storage, part, stream)


def sha256_of(stream: Any) -> str:
    return hashlib.file_digest(stream, "sha256").hexdigest()


def _open(storage: Storage, part: Part) -> BinaryIO:
    try:
        return storage.open(part.key)
    except FileNotFoundError:
        raise damaged(storage, part.key, "missing") from None


def _checksum(storage: Storage, part: Part, stream: BinaryIO) -> str:
    found = sha256_of(stream)
    if stream.tell() < part.size:
        raise damaged(storage, part.key, "cut short")
    if not (found == part.sha256 if part.sha256 else _decodes(stream)):
        raise damaged(storage, part.key, "damaged")
    return found


def _decodes(stream: BinaryIO) -> bool:
    """All that can be asked of a part that has no checksum yet."""
    try:
        for batch in pq.ParquetFile(stream).iter_batches():
            batch.validate(full=True)
    except (pa.ArrowException, OSError, ValueError):
        return False
    return True


def conform(rows: pa.Table, schema: pa.Schema) -> pa.Table:
    """The same rows with exactly these columns: one declared after they were stored is null."""
    have = set(rows.column_names)
    columns = [
        rows[field.name] if field.name in have else pa.nulls(rows.num_rows, field.type)
        for field in schema
    ]
    return pa.table(columns, names=schema.names).cast(schema)
