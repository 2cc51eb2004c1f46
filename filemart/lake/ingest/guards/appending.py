"""In `append`, a file may have grown. Other ways of repeating a file must be declared.

The versions of one file share a `series_id`, and only the latest of them counts.
"""

from collections import defaultdict
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from filemart.lake.entries import Entry, Status
from filemart.lake.ingest.guards.base import Guard, Peers, named, reads, suspicion
from filemart.lake.ingest.originals import starts_with
from loaders.doubts import Doubt, Fix
from loaders.errors import BadFileError
from loaders.records import RECORD_HASH
from loaders.sql import column_list

_RISING = ("bigint", "date", "timestamp")
_SHARED_ROWS = """
    select new.read_id, old.read_id, count(*), min(new.line_number)
    from hashes as new
    inner join (
        select distinct read_id, hash from (
            select read_id, hash from hashes where {has_several}
            union all
            select read_id, {hash} from stored semi join standing using (read_id) where {in_range}
        )
        semi join hashes using (hash)
    ) as old on new.hash = old.hash and new.read_id <> old.read_id
    group by all"""


class AppendGuard(Guard):
    def __init__(self, peers: Peers) -> None:
        super().__init__(peers)
        self._admitted: dict[str, Entry] = {}  # by read_id
        self._latest: dict[int, int] = {}  # for the series that those continue, the last load

    def check(self, entry: Entry) -> Entry:
        entry = entry._replace(series_id=self._series(entry))
        if not (self.spec.overlap or entry.is_accepted):
            self._check_overlap(entry)
        return entry

    def add(self, entry: Entry) -> None:
        self._admitted[entry.read_id] = entry
        self._latest[entry.series] = entry.load_id
        namesake = self._namesakes.get(entry.path, entry)
        self._namesakes[entry.path] = max(namesake, entry, key=lambda load: load.load_id)

    def _series(self, entry: Entry) -> int:
        if not (other := self._namesakes.get(entry.path)):
            return entry.load_id
        # A quarantined file may come in after a later version of itself.
        old, new = sorted([other, entry], key=lambda load: load.load_id)
        if self.spec.same_name == "replaces" or self._has_grown(old, new):
            return other.series
        if self.spec.same_name == "adds":
            return entry.load_id
        fixes = [
            Fix("If such a file is a correction", {"same_name": "replaces"}),
            Fix("If it holds new rows", {"same_name": "adds"}),
        ]
        doubt = Doubt(f"load {other.load_id} has the same name and other rows.", fixes)
        raise BadFileError(
            f"{self.peers.source.explain(doubt)} To replace only that load, run `filemart "
            f"withdraw {other.load_id}`, then `filemart reload {entry.load_id}`."
        )

    def _has_grown(self, old: Entry, new: Entry) -> bool:
        """Whether the new file has each of the old one's rows on the same line, in any format."""
        place = column_list(["line_number", *filter(None, [self.spec.unpivot_name])])
        lines = f"select {place}, {self._hash(old, new)} as hash from stored where"
        [(last, first_changed)] = self.peers.db.sql(f"""
            select max(line_number), min(line_number) filter (new.hash is distinct from old.hash)
            from ({lines} {reads([old])}) as old
            left join ({lines} {reads([new])}) as new using ({place})""").fetchall()
        # The old copy may have been cut within its last line, which only the bytes can show.
        return first_changed is None or (
            first_changed == last
            and starts_with(self.peers.workspace, self.peers.ledger.storage, new, old)
        )

    def _check_overlap(self, entry: Entry) -> None:
        for read_id, rows, line in self._shared_rows.get(entry.read_id, ()):
            other = self._admitted.get(read_id) or self._standing_load(read_id)
            counts = other and self._latest.get(other.series, other.load_id) == other.load_id
            if other and counts and other.series != entry.series:
                cause = f"{named(other)} has {rows:,} of its rows too, the first on line {line:,}."
                fixes = [
                    Fix("If files repeat earlier rows", {"overlap": "skip"}),
                    Fix("If equal rows are separate records", {"overlap": "keep"}),
                ]
                raise suspicion(entry, self.peers.source.explain(Doubt(cause, fixes)))

    def _standing_load(self, read_id: str) -> Entry | None:
        """None for an arriving file that was quarantined, or is yet to be judged."""
        loads = self._standing.filter(pc.field("read_id") == read_id)
        return next(iter(self.peers.entries(loads["load_id"])), None)

    @cached_property
    def _namesakes(self) -> dict[str, Entry]:
        """By path, the last load. Only that one is decoded, since a name may come very often."""
        names = [entry.file_name for entry in self.peers.arriving]
        loads = self._earlier("folder", "file_name").filter(pc.field("file_name").isin(names))
        last = loads.group_by(["folder", "file_name"]).aggregate([("load_id", "max")])
        return {load.path: load for load in self.peers.entries(last["load_id_max"])}

    @cached_property
    def _standing(self) -> pa.Table:
        """The latest version of each loaded file."""
        loads = self._earlier("read_id", "series_id", "column_names", "rows_loaded")
        loads = loads.append_column("series", pc.coalesce(loads["series_id"], loads["load_id"]))
        latest = loads.group_by("series").aggregate([("load_id", "max")])["load_id_max"]
        return loads.filter(pc.is_in(loads["load_id"], latest.combine_chunks()))

    def _earlier(self, *columns: str) -> pa.Table:
        """The loads to compare with. Loads that are judged again have their turns in order."""
        loads = self.peers.loaded(*columns)
        again = self.peers.ledger.latest(
            "load_id", load_id=[e.load_id for e in self.peers.arriving], status=[Status.LOADED]
        )
        if again.num_rows < len(self.peers.arriving):
            return loads
        return loads.filter(pc.field("load_id") < pc.max(again["load_id"]))

    @cached_property
    def _shared_rows(self) -> dict[str, list[tuple[str, int, int]]]:
        """For each arriving read, the others that have some of its rows: how many, and where."""
        arriving = [entry for entry in self.peers.arriving if entry.rows_loaded]
        if not arriving or len(arriving) + self._standing.num_rows < 2:
            return {}
        with_rows = self._standing.filter(pc.field("rows_loaded") > 0)
        lists = with_rows["column_names"].unique().to_pylist()
        names = self.peers.compared({*lists, *(entry.column_names for entry in arriving)})
        hashed, db = self._hash_of(names), self.peers.db
        db.register("standing", self._standing.select(["read_id"]))
        db.execute(
            f"create table hashes as select read_id, line_number, {hashed} as hash from arriving"
        )
        in_range = self._in_range(names)
        shared = _SHARED_ROWS.format(hash=hashed, in_range=in_range, has_several=len(arriving) > 1)
        found = defaultdict(list)
        for read_id, *other in db.sql(f"{shared} order by count(*) desc").fetchall():
            found[read_id].append(tuple(other))
        return found

    def _in_range(self, names: list[str]) -> str:
        """Ids and times mostly rise from file to file, so their ranges spare reading old rows."""
        columns = [c for c in self.peers.table.columns if c.name in names]
        ranged = [column_list([c.name]) for c in columns if c.data_type in _RISING][:8]
        ends = (f"if(count({n}) = count(*), [min({n}), max({n})]::varchar[], null)" for n in ranged)
        query = f"select {', '.join(['count(*)', *ends])} from arriving"
        [[_, *ranges]] = self.peers.db.sql(query).fetchall()
        known = [(name, *both) for name, both in zip(ranged, ranges, strict=True) if both]
        return " and ".join(["true", *(f"{n} between '{a}' and '{b}'" for n, a, b in known)])

    def _hash(self, *loads: Entry) -> str:
        return self._hash_of(self.peers.compared(load.column_names for load in loads))

    def _hash_of(self, names: list[str]) -> str:
        return f"hash({column_list([*names, *[RECORD_HASH] * bool(self.peers.table.lists)])})"
