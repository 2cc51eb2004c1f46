"""After an edit of a sources file, carry over the loads whose originals are gone.

Their rows are all that is left of them, so no value is changed or left out. Only what the mode
goes by is worked out anew: each record's hash, and each file's place among the others.
"""

import json
from collections.abc import Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from filemart.lake.batching import batched
from filemart.lake.entries import Entry, Part, new_read_id
from filemart.lake.ledger import Change, Ledger
from filemart.lake.parts import REJECTS, PartWriter, open_part, rows_by_read
from filemart.lake.upkeep import Rewrite
from loaders import modes, sql, tables
from loaders.errors import BadFileError
from loaders.records import (
    RECORD_HASH,
    InputFile,
    Placement,
    RawBatch,
    RawTable,
    ReadResult,
    with_column,
)

# As the reason of such a load. int_audit__findings makes one finding of all of a source's.
NO_ORIGINAL = "its original is no longer kept"

_ROWS_AT_ONCE = 1_000_000
_LINE_BITS = 40


def restate(ledger: Ledger, loads: Sequence[Entry]) -> None:
    """Another loader may get in first, which leaves these to the next run."""
    for area in {load.area for load in loads}:
        source = ledger.workspace.sources[area]
        own = {table.name for table in source.tables.values()} | {REJECTS}
        parts = (part for part in ledger.parts.values() if part.table in own)
        reads = {part: set(rows_by_read(ledger.storage, part)) for part in parts}
        with_rows = set().union(
            *(its for p, its in reads.items() if p.table == source.records.name)
        )
        # A load whose rows are under a table's former name is left until that name is back.
        due = [
            load
            for load in loads
            if load.area == area
            if load.read_id in with_rows or load.rows_loaded <= (load.rows_erased or 0)
        ]
        for some in batched(due, lambda load: load.rows_stored, _ROWS_AT_ONCE):
            ids = {load.read_id for load in some}
            _restate(ledger, some, [part for part, its in reads.items() if its & ids])


def _restate(ledger: Ledger, loads: list[Entry], parts: list[Part]) -> None:
    source, rewrite = ledger.workspace.sources[loads[0].area], Rewrite(ledger)
    old, new = pa.array([e.read_id for e in loads]), pa.array([new_read_id() for _ in loads])
    pieces = [(part.table, _rows(ledger, part, old, new)) for part in parts]
    if source.records.has_hash:
        pieces = _with_hashes(pieces, source.records, new)
    stored = dict.fromkeys(new.to_pylist(), 0)
    for _, rows in (each for each in pieces if each[0] != REJECTS):
        for each in rows["read_id"].value_counts().to_pylist():
            stored[each["values"]] += each["counts"]
    entries, files = [], ledger.workspace.sources["loaders"].tables["files"]
    with ledger.workspace.scratch() as scratch:
        writers = [PartWriter(name, rows.schema, scratch) for name, rows in pieces]
        for writer, (_, rows) in zip(writers, pieces, strict=True):
            writer.add(rows)
        if is_placed := source.records.mode != "append":
            writers.append(PartWriter(files.name, files.schema, scratch))
        for load, (read_id, count) in zip(loads, stored.items(), strict=True):
            facts = load.noted | source.versions
            if is_placed:
                placement = _placement(load, source.records)
                writers[-1].add(tables.as_row(placement, source.records), read_id)
                facts |= placement.stored()
            entry = load._replace(read_id=read_id, rows_stored=count + is_placed, drop_id=None)
            entries.append(entry._replace(reason=NO_ORIGINAL, facts=json.dumps(facts)))
        change = Change(entries, [writer.store(ledger.storage) for writer in writers])
    rewrite.commit(change, lambda: ledger.loads(load_id=[e.load_id for e in loads]) == loads)


def _rows(ledger: Ledger, part: Part, old: pa.Array, new: pa.Array) -> pa.Table:
    """A part's rows of the old reads, as rows of the new."""
    with open_part(ledger.storage, part) as file:
        found = (each.filter(pc.is_in(each["read_id"], old)) for each in file.iter_batches())
        rows = pa.Table.from_batches(found, file.schema_arrow)
    reads = new.take(pc.index_in(rows["read_id"], old))
    return with_column(rows, "read_id", reads)


def _with_hashes(
    pieces: list[tuple[str, pa.Table]], records: RawTable, reads: pa.Array
) -> list[tuple[str, pa.Table]]:
    """As the loader would give them today, so that a later file's rows are known as repeats."""

    def as_read(table: RawTable) -> Iterator[RawBatch]:
        own = [_as_declared(rows, table, reads) for name, rows in pieces if name == table.name]
        yield from [RawBatch(table, pa.concat_tables(own))] if own else []

    if not (first := list(as_read(records))):
        return pieces
    items = [batch for table in records.lists for batch in as_read(table)]
    hashes = next(modes.with_hashes([*first, *items], records)).rows[RECORD_HASH]
    changed = []
    for name, rows in pieces:
        if name == records.name:
            rows = rows.select([each for each in rows.column_names if each != RECORD_HASH])
            rows, hashes = rows.append_column(RECORD_HASH, hashes[: len(rows)]), hashes[len(rows) :]
        changed.append((name, rows))
    return changed


def _as_declared(rows: pa.Table, table: RawTable, reads: pa.Array) -> pa.Table:
    """In today's types, and with line numbers that differ from file to file."""
    file = pc.shift_left(pc.index_in(rows["read_id"], reads).cast(pa.int64()), _LINE_BITS)
    columns = {"line_number": pc.add(file, rows["line_number"])}
    for each in table.columns:
        if each.name in rows.column_names and rows[each.name].type == each.arrow_type:
            columns[each.name] = rows[each.name]
        else:
            cast = f'try_cast("{each.name}" as {each.data_type})'
            columns[each.name] = sql.evaluate(cast, each.data_type, rows, table)
    return pa.table(columns).cast(pa.schema([table.schema.field(name) for name in columns]))


def _placement(load: Entry, records: RawTable) -> Placement:
    *outer, name = load.file_name.split("/")
    folders = tuple(filter(None, [*load.folder.split("/"), *outer[1:]]))
    result = ReadResult(json.loads(load.settings or "{}"))
    file = InputFile(name, b"", folders, result, packed_in=tuple(outer[:1]), area=load.area)
    try:
        return tables.placement_of(file, records)
    except BadFileError:  # its name lacks what today's files have, and nobody can rename it
        return Placement.from_stored(load.facts)
