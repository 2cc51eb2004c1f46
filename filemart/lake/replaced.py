"""Which of the rows that reloads replaced are needed to build the marts of earlier points."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

import pyarrow as pa

from filemart.lake.entries import Entry, Part, Status, entries_in
from filemart.lake.ledger import Ledger
from filemart.lake.parts import open_part

# Their parts have this before the table's name, so no engine reads them.
REPLACED = "replaced/"


def worth_keeping(
    ledger: Ledger, replaced: Collection[str], reads_in: Mapping[Part, Collection[str]]
) -> set[str]:
    """Those of these reads whose rows the next read of the file did not give again.

    One from before a sources file was edited is not needed: the past is read as declared today.
    """
    if not replaced:
        return set()
    loads = ledger.ever("load_id", read_id=replaced, status=[Status.LOADED])
    loads -= ledger.ever("load_id", load_id=loads, status=[Status.PURGED])
    rows = ledger.select(load_id=loads, status=[Status.LOADED])
    latest: dict[int, Entry] = {}
    successors: dict[str, str | None] = {}
    for read in entries_in(rows.sort_by("ledger_position")):
        if (earlier := latest.get(read.load_id)) and earlier.read_id != read.read_id:
            if declaration_of(earlier) == declaration_of(read):
                successors[earlier.read_id] = read.read_id
            else:
                del successors[earlier.read_id]
        latest[read.load_id], successors[read.read_id] = read, None
    due = {read: successors[read] for read in replaced if read in successors}
    sums = _row_sums(ledger, {*due, *filter(None, due.values())}, reads_in)
    return {read for read, successor in due.items() if sums[read] != sums[successor]}


def declaration_of(read: Entry) -> str | None:
    """A digest of an added source's sources file, as it was for this read."""
    return read.noted.get("declared")


def _row_sums(
    ledger: Ledger, reads: set[str], reads_in: Mapping[Part, Collection[str]]
) -> dict[str | None, Counter[tuple[str, ...]]]:
    """For each read, the sum of its rows' hashes in each table, which no order changes."""
    from filemart.database import identifier, scratch_database  # a plain load needs no DuckDB

    sums: dict[str | None, Counter[tuple[str, ...]]] = defaultdict(Counter)
    with scratch_database(ledger.workspace) as db:
        for part in (part for part, its in reads_in.items() if not reads.isdisjoint(its)):
            with open_part(ledger.storage, part) as file:
                names = sorted(set(file.schema_arrow.names) - {"read_id"})
                batches = file.iter_batches(use_threads=False)
                rows = db.from_arrow(pa.RecordBatchReader.from_batches(file.schema_arrow, batches))
                total = f"read_id, sum(hash({', '.join(map(identifier, names))}))"
                for read, number in rows.aggregate(total, "read_id").fetchall():
                    sums[read][part.table, *names] += number
    return sums
