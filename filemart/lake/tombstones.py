"""What the lake keeps of erased rows, so that they stay out when their sender sends them again.

A tombstone has a row's place in its file, for the same file, and a digest of the whole row, for a
later export that repeats it. It has no digest of a key alone, which would be easy to guess.
"""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from filemart.lake.entries import ANY_NUMBER, ERASED, Entry
from filemart.lake.ledger import Ledger
from filemart.lake.parts import open_part
from loaders import sql
from loaders.records import RawBatch, RawTable, Reject

TOMBSTONES = "_erased"  # as a table of parts, which no engine reads
OF_RECORDS, OF_REJECTS, OF_FILE = "(records)", "(rejects)", "(file)"
ERASED_TEXT = "erased"  # in the place of a reject's reason
# What a wider type adds to a value's text, so that 10 is still known when it is 10.00.
_PADDING = r"^(-?\d+)\.0+$|^(-?\d+\.\d*[1-9])0+$| 00:00:00$"


class Tombstone(NamedTuple):
    load_id: int
    kind: str  # one of those above, or the name of another table of its area
    line_number: int | None = None
    columns: str | None = None  # those in the digest, with commas between
    digest: str | None = None


SCHEMA = pa.schema(
    {
        "read_id": pa.string(),  # of the erasure
        "load_id": pa.int64(),
        "kind": pa.string(),
        "line_number": pa.int64(),
        "columns": pa.string(),
        "digest": pa.string(),
    }
)


def digest_sql(columns: Sequence[str]) -> str:
    """Names in a sources file hold no quotes."""
    texts = (rf"""regexp_replace("{name}"::varchar, '{_PADDING}', '\1\2')""" for name in columns)
    cells = (f"coalesce({text}, chr(30))" for text in texts)
    return f"md5(concat_ws(chr(31), 'filemart: erased', {', '.join(cells)}))"


def digest_of_text(text: str) -> str | None:
    content = f"filemart: erased\x1f{text}".encode(errors="replace")
    return hashlib.md5(content, usedforsecurity=False).hexdigest() if text else None


@dataclass
class Tombstones:
    """Those of one area."""

    contents: set[str] = field(default_factory=set)  # hashes of the files that were erased from
    files: dict[str, int] = field(default_factory=dict)  # of those erased whole, with their loads
    lines: dict[tuple[str, str], list[int]] = field(default_factory=dict)  # by hash and kind
    digests: dict[tuple[str, str], pa.Array] = field(default_factory=dict)  # by kind and columns

    @classmethod
    def by_area(cls, ledger: Ledger, areas: Collection[str]) -> dict[str, "Tombstones"]:
        """Only areas that have some."""
        if not ledger.ever("status", status=[ERASED]) or not (rows := stored(ledger)).num_rows:
            return {}
        loads = ledger.loads(load_id=rows["load_id"].unique().to_pylist(), area=areas)
        found = {}
        for area in {load.area for load in loads}:
            found[area] = cls._of(rows, {e.load_id: e for e in loads if e.area == area})
            keys = ledger.ever("file_key", area=[area], rows_erased=ANY_NUMBER)
            found[area].contents.update(key[:64] for key in keys)
        return found

    @classmethod
    def _of(cls, rows: pa.Table, loads: dict[int, Entry]) -> "Tombstones":
        rows = rows.filter(pc.field("load_id").isin(list(loads)))
        lines, files = defaultdict[tuple[str, str], list[int]](list), {}
        by_load = rows.group_by(["load_id", "kind"]).aggregate([("line_number", "distinct")])
        for each in by_load.to_pylist():
            sha256 = loads[each["load_id"]].sha256
            lines[sha256, each["kind"]] += each["line_number_distinct"]
            if each["kind"] == OF_FILE:
                files[sha256] = each["load_id"]
        known = rows.filter(pc.field("digest").is_valid())
        groups = known.group_by(["kind", "columns"]).aggregate([("digest", "distinct")])
        digests = {
            (kind.as_py(), columns.as_py()): found.values
            for kind, columns, found in zip(
                groups["kind"], groups["columns"], groups["digest_distinct"], strict=True
            )
        }
        return cls({load.sha256 for load in loads.values()}, files, dict(lines), digests)


@dataclass
class Sieve:
    """Leaves the erased rows out of one file."""

    tombstones: Tombstones
    records: RawTable  # its source's first table
    sha256: str
    rows_erased: int | None = None

    def __call__(self, batches: Iterable[RawBatch]) -> Iterator[RawBatch]:
        gone = pa.array([], pa.int64())  # the lines of the last records, whose items follow them
        for batch in batches:
            rows, rejects = batch.rows, self._screened(batch.rejects)
            if batch.table in self.records.lists and rows.num_rows:
                rows = rows.filter(pc.invert(pc.is_in(rows["line_number"], gone)))
            elif rows.num_rows:
                is_erased = self._are_erased(batch)
                if len(gone := rows["line_number"].filter(is_erased).combine_chunks()):
                    self.rows_erased = (self.rows_erased or 0) + len(gone)
                    rows = rows.filter(pc.invert(is_erased))
            yield RawBatch(batch.table, rows, rejects, batch.rows_loaded)

    def _are_erased(self, batch: RawBatch) -> pa.ChunkedArray:
        kind = OF_RECORDS if batch.table.name == self.records.name else batch.table.name
        lines = pa.array(self.tombstones.lines.get((self.sha256, kind), []), pa.int64())
        found = pc.is_in(batch.rows["line_number"], lines)
        declared = {column.name for column in batch.table.columns}
        for (of, columns), digests in self.tombstones.digests.items():
            if of == kind and declared.issuperset(names := columns.split(",")):
                own = sql.evaluate(digest_sql(names), "varchar", batch.rows, batch.table)
                found = pc.or_(found, pc.is_in(own, digests))
        return found

    def _screened(self, rejects: Sequence[Reject]) -> list[Reject]:
        if not rejects:
            return []
        known = self.tombstones
        lines = {
            n for of in (OF_RECORDS, OF_REJECTS) for n in known.lines.get((self.sha256, of), ())
        }
        digests = set(known.digests.get((OF_REJECTS, ""), pa.nulls(0)).to_pylist())
        screened = [
            Reject(each.line_number, ERASED_TEXT, "")
            if each.line_number in lines or digest_of_text(each.raw_text) in digests
            else each
            for each in rejects
        ]
        if screened != list(rejects):
            self.rows_erased = self.rows_erased or 0
        return screened


def stored(ledger: Ledger) -> pa.Table:
    found = [SCHEMA.empty_table()]
    for part in (each for each in ledger.parts.values() if each.table == TOMBSTONES):
        with open_part(ledger.storage, part) as file:
            found.append(file.read(use_threads=False).replace_schema_metadata())
    return pa.concat_tables(found)
