"""Record an erasure: take some rows out of a source's loads, in one commit."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from filemart.database import literal, scratch_database, with_advice
from filemart.lake import tombstones
from filemart.lake.checking import checked
from filemart.lake.entries import Entry, Part, Status
from filemart.lake.erasures import Edit, Erasure, parts_of, rewritten
from filemart.lake.ledger import Change, Ledger
from filemart.lake.opening import remember
from filemart.lake.parts import PartWriter
from filemart.lake.purge.matching import ITEM, MATCHES, VERSION, Matches, erased
from filemart.lake.purge.suspects import Suspects
from filemart.lake.tombstones import OF_FILE, OF_RECORDS, OF_REJECTS, TOMBSTONES, Tombstone
from filemart.lake.upkeep import Rewrite
from loaders.errors import FilemartError, UsageError
from loaders.records import RawTable, with_column
from loaders.sql import column_list


@dataclass
class Found:
    """What an erasure takes."""

    rows: Counter[str] = field(default_factory=Counter)  # by why
    rejects: int = 0
    erased_from: list[Entry] = field(default_factory=list)  # as they are afterwards
    purged: list[Entry] = field(default_factory=list)  # as they were
    doubtful: list[tuple[Entry, str]] = field(default_factory=list)
    unasked: list[str] = field(default_factory=list)  # tables that lack the condition's columns


def erase_rows(ledger: Ledger, area: str, where: str, is_trial: bool) -> Found:
    ledger.workspace.area(area)
    while True:
        erasure = Erasure(checked(ledger), area)
        with scratch_database(ledger.workspace) as db:
            plan = _Plan(Matches(db, ledger, area, where), erasure.read_id)
            found = plan.found()
            if is_trial or not (found.rows or found.erased_from or found.purged):
                return found
            with ledger.workspace.scratch() as scratch:
                change = plan.change(found, scratch)
        if erasure.commit(change, found.rows.total() - found.rows[ITEM]):
            remember(ledger)
            return found


def forget(ledger: Ledger, area: str, is_trial: bool) -> bool:
    """Delete a source's tombstones, so that erased rows may come again. False if it has none."""
    ledger.workspace.area(area)
    is_own = pc.field("load_id").isin([*ledger.ever("load_id", area=[area]), 0])

    def others(rows: pa.Table, _: int) -> pa.Table:
        return rows.filter(~is_own)

    while tombstones.stored(ledger).filter(is_own).num_rows:
        rewrite, edits = Rewrite(ledger), [(part, others) for part in parts_of(ledger, TOMBSTONES)]
        with ledger.workspace.scratch() as scratch:
            if is_trial or rewrite.commit(rewritten(ledger.storage, edits, scratch)):
                return True
    return False


class _Plan:
    def __init__(self, matches: Matches, read_id: str) -> None:
        self._matches, self._db, self._ledger = matches, matches.db, matches.ledger
        self._read_id, self._suspects = read_id, Suspects(matches)
        loads = self._ledger.loads(area=[matches.area])
        self._loads = [load for load in loads if load.status != Status.PURGED]

    def found(self) -> Found:
        matches, suspects = self._matches, self._suspects
        try:
            matches.find()
        except duckdb.Error as error:
            cause = with_advice(str(error).partition("\n\n")[0])
            is_typed = isinstance(error, duckdb.ProgrammingError | duckdb.DataError)
            raise (UsageError if is_typed else FilemartError)(f"--where: {cause}") from error
        rows = " union all ".join(
            f"select read_id, filemart_load, filemart_why from {erased(each)}"
            for each in matches.tables
        )
        counts = self._db.sql(f"select *, count(*) from ({rows}) group by all").fetchall()
        with_rows = {load_id for _, load_id, _, _ in counts}
        suspects.search(self._loads, with_rows)

        found = Found(rejects=sum(each.num_rows for each in suspects.rejects.values()))
        stored, own = Counter[str](), Counter[str]()  # by read: all its erased rows, and less items
        for read_id, _, why, count in counts:
            stored[read_id] += count
            own[read_id] += 0 if why == ITEM else count
            found.rows[why] += count
        # The other loads of the same content have originals of their own.
        whole = {load.sha256 for load in self._loads if load.load_id in suspects.others}
        partly = {e.sha256 for e in self._loads if e.load_id in with_rows | suspects.counting}
        for load in self._loads:
            is_copy = load.status == Status.DUPLICATE and load.sha256 in whole
            if load.load_id in suspects.others or is_copy:
                found.purged.append(load)
            elif load.sha256 in partly | whole:
                found.erased_from.append(
                    load._replace(
                        rows_stored=max(0, load.rows_stored - stored[load.read_id]),
                        rows_erased=(load.rows_erased or 0) + own[load.read_id],
                        drop_id=None,
                    )
                )
            elif why := suspects.doubtful.get(load.load_id):
                found.doubtful.append((load, why))
        if not matches.source.records.lists:
            found.unasked = [each.name for each in matches.tables if each not in matches.asked]
        return found

    def change(self, found: Found, scratch: Path) -> Change:
        storage = self._ledger.storage
        edits = [edit for table in self._matches.tables for edit in self._removals(table)]
        edits += [(part, partial(_blanked, e["row"])) for part, e in self._suspects.rejects.items()]
        change = rewritten(storage, edits, scratch)
        own = [(TOMBSTONES, self._tombstones(found), tombstones.SCHEMA)]
        # The erased rows are kept until the next build has looked for them in dbt's snapshots.
        for table in self._matches.tables:
            rows = self._db.sql(
                f"select {column_list(table.schema.names[1:])} from {erased(table)}"
            )
            own.append((table.name, rows.to_arrow_table(), table.schema))
        parts = [*change.parts, *(self._store(*each, scratch) for each in own if each[1].num_rows)]
        purged = [load._replace(drop_id=None).purged() for load in found.purged]
        return Change([*found.erased_from, *purged], parts, change.retired)

    def _store(self, table: str, rows: pa.Table, schema: pa.Schema, scratch: Path) -> Part:
        writer = PartWriter(table, schema, scratch)
        writer.add(rows, self._read_id)
        return writer.store(self._ledger.storage)

    def _removals(self, table: RawTable) -> Iterator[tuple[Part, Edit]]:
        by_url = {self._ledger.storage.url(p.key): p for p in parts_of(self._ledger, table)}
        places = f"select filemart_part, list(filemart_row) from {erased(table)} group by all"
        for url, rows in zip(*self._db.sql(places).to_arrow_table().columns, strict=True):
            yield by_url[url.as_py()], partial(_without, rows.values)

    def _tombstones(self, found: Found) -> pa.Table:
        own = [Tombstone(load.load_id, OF_FILE) for load in found.purged]
        own += [Tombstone(load.load_id, OF_REJECTS) for load in found.erased_from]
        load_of = dict(self._db.sql("select read_id, filemart_load from reads").fetchall())
        for each in (row for rows in self._suspects.rejects.values() for row in rows.to_pylist()):
            digest = tombstones.digest_of_text(each["raw_text"])
            own.append(
                Tombstone(load_of[each["read_id"]], OF_REJECTS, each["line_number"], "", digest)
            )
        schema = tombstones.SCHEMA.remove(0)
        parts = [pa.Table.from_pylist([each._asdict() for each in own], schema)]
        records = self._matches.source.records
        for table in (each for each in self._matches.tables if each not in records.lists):
            parts += (
                self._db.sql(sql).to_arrow_table().cast(schema) for sql in self._of_rows(table)
            )
        return pa.concat_tables(parts)

    def _of_rows(self, table: RawTable) -> Iterator[str]:
        """A query for each set of columns that files have."""
        matches = self._matches
        kind = OF_RECORDS if table is matches.source.records else table.name
        line = "line_number" if table.mode and not table.spec.unpivot else "null"
        # A record that only its items tell apart must not stand for others.
        is_known = table in matches.asked or bool(table.spec.key)
        lists = f"select distinct filemart_columns from {erased(table)} where filemart_load > 0"
        for (listed,) in self._db.sql(lists).fetchall():
            own = [c.name for c in table.compared_columns if f",{c.name}," in (listed or "")]
            names = sorted({*own, *matches.named(table)})
            has_digest = f"{is_known and bool(own)} and filemart_why in ('{MATCHES}', '{VERSION}')"
            is_theirs = f"= {literal(listed)}" if listed is not None else "is null"
            yield f"""
                select distinct
                    filemart_load as load_id, {literal(kind)} as kind, {line} as line_number,
                    {literal(",".join(names))} as columns,
                    case when {has_digest} then {tombstones.digest_sql(names)} end as digest
                from {erased(table)}
                where filemart_load > 0 and filemart_columns {is_theirs}"""


def _without(numbers: pa.Array, rows: pa.Table, first: int) -> pa.Table:
    is_erased = pc.is_in(pa.arange(first, first + rows.num_rows), numbers)
    return rows.filter(pc.invert(is_erased)) if is_erased.true_count else rows


def _blanked(numbers: pa.ChunkedArray, rows: pa.Table, first: int) -> pa.Table:
    """A reject stays, so that its file's lines still add up."""
    is_erased = pc.is_in(pa.arange(first, first + rows.num_rows), numbers.combine_chunks())
    for name, text in {"reason": tombstones.ERASED_TEXT, "raw_text": ""}.items():
        blanked = pc.if_else(is_erased, text, rows[name])
        rows = with_column(rows, name, blanked)
    return rows
