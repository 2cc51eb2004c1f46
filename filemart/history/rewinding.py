"""The ledger as it stood at a position, and where the rows that counted then are now."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from filemart.database import literal, scratch_database
from filemart.ingest import arrivals
from filemart.ingest.holders import Holders
from filemart.ingest.reading import Reader
from filemart.lake.commits import Commit
from filemart.lake.entries import DROPPED, ENTRY_SCHEMA, Entry, Part, Status
from filemart.lake.ledger import Ledger
from filemart.lake.replaced import REPLACED, declaration_of
from filemart.storage import LocalStorage
from loaders.sources import OWN_SOURCES, sources

_OF_THE_COMMIT = ("ledger_position", "commit_id", "recorded_at", "reason")


@dataclass
class Rewound:
    ledger: Ledger
    reread: dict[str, list[str]]  # by table, files of rows that are not the lake's
    lost: list[Entry]  # loads that counted, and whose rows are nowhere
    notes: list[str] = field(default_factory=list)


def rewind(ledger: Ledger, position: int, areas: Collection[str], scratch: Path) -> Rewound:
    """Only the loads of these areas are sure to have their rows."""
    past = Ledger(ledger.storage, Commit(position, _entries(ledger, position), [], {}))
    counted = past.loads(area=areas, status=[Status.LOADED])
    rows = _Rows(ledger, areas)
    found = {load.load_id: each for load in counted if (each := rows.reading_of(load))}
    reread, files = _read_again(past, [e for e in counted if e.load_id not in found], scratch)
    found |= {each.load_id: each for each in reread if each.status == Status.LOADED}

    lost, notes = [], []
    for load in (each for each in counted if each.load_id not in found):
        if rows.has(load):  # as in a run, a file that cannot be read again keeps its rows
            found[load.load_id] = load
            notes.append(
                f"Load {load.load_id}, {load.area}/{load.path}, cannot be read as its source is "
                "declared now, so its earlier rows count."
            )
        else:
            lost.append(load)
    changed = [
        found[load.load_id]._replace(**{name: getattr(load, name) for name in _OF_THE_COMMIT})
        for load in counted
        if found.get(load.load_id, load) != load
    ]
    whole = Commit(position, _with(past.select(), changed), rows.parts_of(found.values()), {})
    return Rewound(Ledger(ledger.storage, whole), files, lost, notes)


class _Rows:
    """Which readings of files the lake still holds whole. Upkeep moves them between parts."""

    def __init__(self, ledger: Ledger, areas: Collection[str]) -> None:
        self._ledger, self._counts = ledger, Counter[str]()
        self._was_repaired = bool(ledger.ever("reason", status=[DROPPED], reason=["lost"]))
        self._parts: dict[str, list[Part]] = defaultdict(list)
        tables = {
            t.name for name in (*areas, *OWN_SOURCES) for t in sources()[name].tables.values()
        }
        others = {t.name for each in sources().values() for t in each.tables.values()} - tables
        with scratch_database() as db:
            if filesystem := ledger.storage.filesystem():
                db.register_filesystem(filesystem)
            for part in ledger.parts.values():
                if areas and (table := part.table.removeprefix(REPLACED)) not in others:
                    url = literal(ledger.storage.url(part.key))
                    file = f"read_parquet({url}, hive_partitioning = false)"
                    counts = db.sql(f"select read_id, count(*) from {file} group by all")
                    for read_id, count in counts.fetchall():
                        self._counts[read_id] += count
                        self._parts[read_id].append(part._replace(table=table))
        self._reads: dict[int, list[Entry]] = defaultdict(list)
        reads = ledger.select(area=areas, status=[Status.LOADED])
        for read in (Entry(**each) for each in reads.sort_by("ledger_position").to_pylist()):
            self._reads[read.load_id].append(read)

    def has(self, read: Entry) -> bool:
        return self._counts[read.read_id] == read.rows_stored + read.rows_rejected

    def reading_of(self, load: Entry) -> Entry | None:
        """Its own or, since the lake drops rows that a reload gave again, the next one there.

        A sources file is part of today's project, as the models are, so it must be read by that.
        """
        for read in self._reads[load.load_id]:
            is_due = read.ledger_position >= load.ledger_position
            if is_due and declaration_of(read) == _todays(load) and self.has(read):
                if declaration_of(load) != _todays(load):
                    return read if read.settings == load.settings else None
                is_alike = read.rows_stored == load.rows_stored
                is_alike &= read.rows_rejected == load.rows_rejected
                is_alike &= load.settings in (None, read.settings) or not self._was_repaired
                return load._replace(read_id=read.read_id) if is_alike else None
        return None

    def parts_of(self, reads: Collection[Entry]) -> list[Part]:
        return sorted({part for read in reads for part in self._parts[read.read_id]})


def _entries(ledger: Ledger, position: int) -> pa.Table:
    """Those up to the position. A load that was purged later is purged in them too."""
    entries = ledger.select(ledger_position=range(position + 1))
    entries = entries.filter(pc.field("status") != DROPPED)
    purged = ledger.select("load_id", "status", "recorded_at", status=[Status.PURGED])
    which = pc.index_in(entries["load_id"], purged["load_id"].combine_chunks())
    for name in ("status", "recorded_at"):
        column = pc.coalesce(purged[name].take(which), entries[name])
        entries = entries.set_column(ENTRY_SCHEMA.get_field_index(name), name, column)
    return entries


def _with(entries: pa.Table, changed: Sequence[Entry]) -> pa.Table:
    """The entries, with these in the place of those of the same load and commit."""
    new = pa.Table.from_pylist([each._asdict() for each in changed], ENTRY_SCHEMA)
    key = ["ledger_position", "load_id"]
    kept = entries.join(new.select(key), key, join_type="left anti").select(ENTRY_SCHEMA.names)
    return pa.concat_tables([kept, new]).sort_by([(name, "ascending") for name in key])


def _read_again(
    ledger: Ledger, loads: Sequence[Entry], scratch: Path
) -> tuple[list[Entry], dict[str, list[str]]]:
    """From the archive into a scratch folder, with the settings that they had."""
    storage, files = LocalStorage(scratch), defaultdict(list)
    originals = [e for e in arrivals.kept(ledger.storage, loads) if isinstance(e, arrivals.Arrival)]
    if not originals:
        return [], {}
    reading = Reader(storage, scratch, Holders(ledger)).read(originals)
    for part in reading.parts:
        files[part.table].append(storage.url(part.key))
    return reading.entries, files


def _todays(load: Entry) -> str | None:
    return sources()[load.area].versions.get("declared")
