"""Reject the records that fail a `check` of their table, or of one of its lists."""

from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.compute as pc

from loaders import modes, privacy, sql
from loaders.formats.structured.values import as_json
from loaders.records import RawBatch, RawTable, Reject


def applied(batches: Iterable[RawBatch], table: RawTable) -> Iterable[RawBatch]:
    if not any(map(_rules, (table, *table.lists))):
        return batches
    return (each for group in modes.with_items(batches, table) for each in _applied(*group))


def _rules(table: RawTable) -> list[str]:
    """A column that SQL works out may be a key or a period, which no row may lack."""
    needed = {name for need in table.needs for name in need.columns}
    made = (each.name for each in table.columns if each.origin == "sql" and each.name in needed)
    return [*table.spec.check, *(f'"{name}" is not null' for name in made)]


def _applied(records: RawBatch, *lists: RawBatch) -> Iterator[RawBatch]:
    """A record is rejected whole: with its items, and with all the rows that it unpivots to."""
    failed: dict[int, Reject] = {}
    for batch in (records, *lists):
        for rule in _rules(batch.table) if batch.rows.num_rows else ():
            holds = sql.evaluate(rule, "boolean", batch.rows, batch.table)
            for row in batch.rows.filter(pc.invert(holds)).to_pylist():  # null passes, as in SQL
                line = row.pop("line_number")
                failed.setdefault(line, Reject(line, privacy.FAILED_CHECK + rule, as_json(row)))
    lines = pa.array(failed, pa.int64())

    def kept(batch: RawBatch) -> pa.Table:
        return batch.rows.filter(pc.invert(pc.is_in(batch.rows["line_number"], lines)))

    rejects = sorted([*records.rejects, *failed.values()])
    yield RawBatch(records.table, kept(records), rejects, records.rows_loaded - len(failed))
    yield from (RawBatch(each.table, kept(each), records=0) for each in lists)
