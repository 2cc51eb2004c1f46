"""The ledger as it stood at a position, and where the rows that counted then are now."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from filemart.database import literal, scratch_database
from filemart.lake.commits import Commit
from filemart.lake.entries import DROPPED, ENTRY_SCHEMA, Entry, Part, Status, as_rows, entries_in
from filemart.lake.ingest import arrivals
from filemart.lake.ingest.discarding import erased_from
from filemart.lake.ingest.former_sources import renamed
from filemart.lake.ingest.hash_index import LoadedHashIndex
from filemart.lake.ingest.reading import Reader
from filemart.lake.ledger import Ledger
from filemart.lake.replaced import REPLACED, declaration_of
from filemart.lake.rows import reach
from filemart.lake.storage import LocalStorage
from filemart.workspace import Workspace
from loaders.records import with_column
from loaders.sources import OWN_SOURCES

_OF_THE_COMMIT = ("ledger_position", "commit_id", "recorded_at", "reason", "series_id")


@dataclass
class Rewound:
    ledger: Ledger
    reread: dict[str, list[str]]  # by table, files of rows that are not the lake's
    lost: list[Entry]  # loads that counted, and whose rows are nowhere
    notes: list[str]


def rewind(ledger: Ledger, position: int, areas: Collection[str], scratch: Path) -> Rewound:
    """Only the loads of these areas are sure to have their rows."""
    past = Ledger(
        ledger.workspace, ledger.storage, Commit(position, _entries(ledger, position), [], {})
    )
    with scratch_database(ledger.workspace) as db:
        rows = _Rows(db, ledger, areas)
        moved = past.loads(load_id=rows.doubtful_loads(past))
        as_they_were = (e for e in moved if declaration_of(e) == _todays(past.workspace, e.area))
        intact = set(rows.whole(list(as_they_were)))
        moved = [load for load in moved if load not in intact]
        found = rows.readings_of(moved)
        reread, files = _read_again(past, [e for e in moved if e.load_id not in found], scratch)
        found |= {each.load_id: each for each in reread if each.status == Status.LOADED}
        unread = [each for each in moved if each.load_id not in found]
        # As in a run, a file that cannot be read again keeps its rows.
        outdated = rows.whole(unread)
        changed = [
            found[load.load_id]._replace(**{name: getattr(load, name) for name in _OF_THE_COMMIT})
            for load in moved
            if load.load_id in found
        ]
        entries = _with(past.select(), changed)
        whole = Commit(position, entries, rows.parts_of(entries), {})
    notes = [
        f"Load {load.load_id}, {load.area}/{load.path}, cannot be read as its source is "
        "declared now, so its earlier rows count."
        for load in outdated
    ]
    lost = [load for load in unread if load not in outdated]
    return Rewound(Ledger(ledger.workspace, ledger.storage, whole), files, lost, notes)


class _Rows:
    """Which readings of files the lake still holds whole. Upkeep moves them between parts."""

    def __init__(
        self, db: duckdb.DuckDBPyConnection, ledger: Ledger, areas: Collection[str]
    ) -> None:
        self._db, self._ledger, self._areas = db, ledger, areas
        self._was_repaired = bool(ledger.ever("reason", status=[DROPPED], reason=["lost"]))
        others = {
            table.name
            for name in ledger.workspace.sources.keys() - {*areas, *OWN_SOURCES}
            for table in ledger.workspace.sources[name].tables.values()
        }
        parts = (e._replace(table=e.table.removeprefix(REPLACED)) for e in ledger.parts.values())
        self._parts = [part for part in parts if areas and part.table not in others]
        reach(db, ledger.storage)
        db.execute("create table stored (part integer, read_id varchar, row_count bigint)")
        for number, part in enumerate(self._parts):
            db.execute(f"""
                insert into stored select {number}, read_id, count(*)
                from read_parquet({literal(ledger.storage.url(part.key))}) group by read_id""")

    def doubtful_loads(self, past: Ledger) -> list[int]:
        """Loads whose stored rows are missing or outdated."""
        columns = ("load_id", "area", "facts", "read_id", "rows_stored", "rows_rejected")
        self._db.register("loads", past.latest(*columns, area=self._areas, status=[Status.LOADED]))
        todays = [f"{area} {_todays(past.workspace, area) or ''}" for area in self._areas]
        found = self._db.execute(
            """with counts as (select read_id, sum(row_count) as found from stored group by all)
            select load_id from loads left join counts using (read_id)
            where coalesce(found, 0) <> rows_stored + rows_rejected
                or not list_contains(?::varchar[], concat(area, ' ', facts ->> 'declared'))""",
            [todays],
        )
        return [load_id for (load_id,) in found.fetchall()]

    def whole(self, reads: Sequence[Entry]) -> list[Entry]:
        self._db.register("reads", pa.table({"id": pa.array([e.read_id for e in reads], "string")}))
        sums = (
            "select read_id, sum(row_count) from stored where read_id in (from reads) group by all"
        )
        counts = dict(self._db.sql(sums).fetchall())
        erased = {load.load_id: load.read_id for load in erased_from(self._ledger)}

        def is_whole(read: Entry) -> bool:
            found = counts.get(read.read_id, 0)
            # Only the last reading of a load says how many rows an erasure left of it.
            is_earlier = erased.get(read.load_id, read.read_id) != read.read_id
            return found == read.rows_stored + read.rows_rejected or (is_earlier and found > 0)

        return list(filter(is_whole, reads))

    def parts_of(self, entries: pa.Table) -> list[Part]:
        self._db.register("entries", entries.select(["read_id"]))
        found = self._db.sql("select distinct part from stored where read_id in (from entries)")
        return [self._parts[number] for (number,) in sorted(found.fetchall())]

    def readings_of(self, loads: Sequence[Entry]) -> dict[int, Entry]:
        """The lake drops rows that a reload gave again, so the next reading there stands in.

        That reading must follow today's sources file, since the past is built with today's project.
        """
        then, later = {load.load_id: load for load in loads}, dict[int, Entry]()
        rows = self._ledger.select(load_id=then.keys(), status=[Status.LOADED])
        for read in self.whole(entries_in(rows)):
            is_later = read.ledger_position > then[read.load_id].ledger_position
            if is_later and declaration_of(read) == _todays(self._ledger.workspace, read.area):
                later.setdefault(read.load_id, read)
        return {id: e for id, read in later.items() if (e := self._stand_in(then[id], read))}

    def _stand_in(self, load: Entry, read: Entry) -> Entry | None:
        if declaration_of(load) != declaration_of(read):
            return read if read.settings == load.settings else None
        is_alike = (read.rows_stored, read.rows_rejected) == (load.rows_stored, load.rows_rejected)
        is_alike |= read.rows_erased is not None and read.rows_loaded == load.rows_loaded
        # Rows that were lost, not dropped, may have differed.
        is_alike &= load.settings in (None, read.settings) or not self._was_repaired
        return (
            load._replace(read_id=read.read_id, rows_stored=read.rows_stored) if is_alike else None
        )


def _entries(ledger: Ledger, position: int) -> pa.Table:
    """Those up to the position. A load that was purged later is purged in them too."""
    entries = ledger.select(ledger_position=range(position + 1))
    entries = entries.filter(pc.field("status") != DROPPED)
    purged = ledger.select("load_id", "status", "recorded_at", status=[Status.PURGED])
    entries = _updated(entries, purged, by="load_id")
    # Rows that were erased later are erased in the past too.
    then = entries.select(["load_id", "rows_erased"]).drop_null().to_pydict()
    recorded = set(zip(*then.values(), strict=True))
    later = [e for e in erased_from(ledger) if (e.load_id, e.rows_erased) not in recorded]
    erased = as_rows(later).select(["read_id", "rows_stored", "rows_erased", "recorded_at"])
    entries = _under_todays_names(ledger, _updated(entries, erased, by="read_id"))
    return _updated(entries, _todays_series(ledger, entries), by="load_id")


def _todays_series(ledger: Ledger, entries: pa.Table) -> pa.Table:
    """Which files are versions of one follows from the sources file, which is today's.

    A load that no longer counts was not compared again, so it goes with its versions of the time.
    """
    loads = ledger.latest("load_id", "series_id", "status").drop_null()
    loads = loads.append_column("counts", pc.equal(loads["status"], Status.LOADED.value))
    loads = loads.sort_by([("counts", "descending"), ("load_id", "descending")])
    newest_first = entries.select(["load_id", "series_id"]).drop_null()[::-1]
    then = _updated(loads, newest_first, by="load_id")["series_id"]
    of_versions = loads["series_id"].take(pc.index_in(then, then.combine_chunks()))
    series = pc.if_else(loads["counts"], loads["series_id"], of_versions)
    return pa.table({"load_id": loads["load_id"], "series_id": series})


def _updated(entries: pa.Table, newer: pa.Table, by: str) -> pa.Table:
    """The entries, with the other columns of `newer` wherever that has a value for them."""
    which = pc.index_in(entries[by], newer[by].combine_chunks())
    for name in newer.drop_columns(by).column_names:
        entries = with_column(entries, name, pc.coalesce(newer[name].take(which), entries[name]))
    return entries


def _under_todays_names(ledger: Ledger, entries: pa.Table) -> pa.Table:
    """The past is built with today's project, in which a source may have been renamed."""
    former = set(entries["area"].unique().to_pylist()) - ledger.workspace.sources.keys()
    loads = ledger.loads(load_id=ledger.ever("load_id", area=former))
    if not (names := {load.load_id: load.area for load in loads if load.area not in former}):
        return entries
    theirs = entries.filter(pc.field("load_id").isin(list(names)))
    return _with(entries, [renamed(each, names[each.load_id]) for each in entries_in(theirs)])


def _with(entries: pa.Table, changed: Sequence[Entry]) -> pa.Table:
    """The entries, with these in the place of those of the same load and commit."""
    new = as_rows(list(changed))
    key = ["ledger_position", "load_id"]
    kept = entries.join(new.select(key), key, join_type="left anti").select(ENTRY_SCHEMA.names)
    return pa.concat_tables([kept, new]).sort_by([(name, "ascending") for name in key])


def _read_again(
    ledger: Ledger, loads: Sequence[Entry], scratch: Path
) -> tuple[list[Entry], dict[str, list[str]]]:
    """Read the loads' originals into a scratch folder, with the settings that they had."""
    storage, files = LocalStorage(scratch), defaultdict(list)
    originals = [e for e in arrivals.kept(ledger, loads) if isinstance(e, arrivals.Arrival)]
    if not originals:
        return [], {}
    reading = Reader(ledger.workspace, storage, scratch, LoadedHashIndex(ledger)).read(originals)
    for part in reading.parts:
        files[part.table].append(storage.url(part.key))
    return reading.entries, files


def _todays(workspace: Workspace, area: str) -> str | None:
    return workspace.sources[area].versions.get("declared")
