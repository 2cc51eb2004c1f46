"""In `replace` and `snapshot` a file removes rows, so a doubtful one is quarantined."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import pyarrow as pa

from filemart.lake.entries import Entry, now
from filemart.lake.ingest.guards.base import Guard, Peers, named, reads, suspicion
from loaders.doubts import Doubt, Fix
from loaders.records import Placement
from loaders.sql import column_list

if TYPE_CHECKING:
    import duckdb

# A file is doubtful if it has a third fewer rows than it replaces, and at least this many fewer.
FEWER_ROWS = 5
# A sender in another time zone, or who dates a file by its next business morning, is ahead.
DATES_AHEAD = timedelta(days=1, hours=14)

_REPLACED_PERIODS = """
    with new as (from periods where read_id = $read_id),
    old as (
        select period, max(place) as place, arg_max(row_count, place) as row_count
        from periods inner join files using (read_id) semi join new using (period)
        group by period
    )
    select sum(new.row_count), sum(old.row_count), arg_max(place, old.row_count)
    from new inner join old using (period) where place < $place"""


class _File(NamedTuple):
    """In the order of stg_lake__files, which gives an undated file the latest date so far."""

    sort_date: datetime
    is_undated: bool
    load_id: int
    load: Entry


class ReplaceGuard(Guard):
    def __init__(self, peers: Peers) -> None:
        super().__init__(peers)
        self._parts: dict[str, list[_File]] = defaultdict(list)
        self._dates: dict[int, datetime] = {}
        self._last: Entry | None = None
        for load in peers.entries(peers.loaded()["load_id"]):
            self.add(load)

    def check(self, entry: Entry) -> Entry:
        # Accepting a file waives every doubt, so the message gives them all.
        if not entry.is_accepted and (causes := [*self._date_faults(entry), *self._losses(entry)]):
            raise suspicion(entry, " Also, ".join(causes))
        return entry

    def add(self, entry: Entry) -> None:
        self._rivals(entry).append(file := self._file(entry))
        self._last = entry
        if not file.is_undated:
            self._dates[entry.load_id] = file.sort_date

    def _file(self, load: Entry) -> _File:
        date = Placement.from_stored(load.facts).dated_at
        earlier = (each for load_id, each in self._dates.items() if load_id < load.load_id)
        return _File(date or max(earlier, default=datetime.min), not date, load.load_id, load)

    def _rivals(self, load: Entry) -> list[_File]:
        """The files that it may replace."""
        is_whole = self.peers.table.is_whole
        return self._parts[Placement.from_stored(load.facts).part if is_whole else ""]

    def _date_faults(self, entry: Entry) -> Iterator[str]:
        placement, expected = Placement.from_stored(entry.facts), self.spec.dates_in_name
        if placement.dates and placement.dates != expected:
            has = f"{placement.dates} dates" if placement.dates > 1 else "one date"
            cause = f"its name has {has}, where the source expects {expected}. Rename it."
            when = "If all names are like this, and files go by the last date"
            fix = Fix(when, {"dates_in_name": placement.dates})
            yield self.peers.source.explain(Doubt(cause, [fix]))
        if self._last and bool(placement.dated_at) != (self._last.load_id in self._dates):
            own, other = ("a date", "none") if placement.dated_at else ("no date", "one")
            yield (
                f"its name has {own}, and that of {named(self._last)} has {other}, so it is "
                "unclear which is newer. Rename it."
            )
        if future := in_the_future(entry):
            yield future

    def _losses(self, entry: Entry) -> Iterator[str]:
        """Why the rows that it would take away may be wanted."""
        is_snapshot, new = self.spec.mode == "snapshot", self._file(entry)
        rows, had, old = self._replaced(new)
        if (reject := Placement.from_stored(entry.facts).first_reject) and (old or is_snapshot):
            yield f"{reject}. That row would count as gone. Fix the file and drop it again."
        if not entry.rows_loaded and (old or is_snapshot):
            yield "it is empty, so every row that it replaces would count as gone."
        elif old and 3 * rows <= 2 * had and had - rows >= FEWER_ROWS:
            yield (
                f"it has {rows:,} rows in place of {had:,}, such as those of {named(old)}. "
                "The others would count as gone."
            )
        if is_snapshot and entry.rows_loaded and (others := self._rivals(entry)):
            neighbour = old or min(others).load
            if neighbour.rows_loaded and not self._share_a_row(entry, neighbour):
                yield (
                    f"it shares no {'key' if self.spec.key else 'row'} with {named(neighbour)}, so "
                    "it may be another part of the table. If so, name the part with `filemart add "
                    f"{entry.area} FILE --from-path 'part=REGEX'`."
                )

    def _replaced(self, new: _File) -> tuple[int, int, Entry | None]:
        """Its rows in the periods that it replaces, their rows so far, and a file that has some."""
        rivals = self._rivals(new.load)
        if not (old := max((each for each in rivals if each < new), default=None)):
            return 0, 0, None
        if self.peers.table.is_whole:
            return self._rows(new.load), self._rows(old.load), old.load
        files, db = sorted(rivals), self._periods
        read_ids = [each.load.read_id for each in files]
        db.register("files", pa.table({"read_id": read_ids, "place": range(len(files))}))
        values = {"read_id": new.load.read_id, "place": files.index(old) + 1}
        [(rows, had, place)] = db.execute(_REPLACED_PERIODS, values).fetchall()
        return (rows, had, files[place].load) if had else (0, 0, None)

    def _rows(self, load: Entry) -> int:
        """An unpivoted load counts its lines, which would not show that columns went missing."""
        if not self.spec.unpivot:
            return load.rows_loaded
        counted = f"select count(*) from stored where {reads([load])}"
        return int(self.peers.db.sql(counted).fetchall()[0][0])

    @cached_property
    def _periods(self) -> "duckdb.DuckDBPyConnection":
        """With the table `periods`: how many rows each read has of the arriving files' periods."""
        per = column_list(self.spec.per)
        arriving = f"select distinct {per} from arriving"
        return self.peers.db.execute(f"""
            create table periods as
            select read_id, hash({per}) as period, count(*) as row_count from stored
            semi join ({arriving}) using ({per})
            group by read_id, {per}""")

    def _share_a_row(self, one: Entry, other: Entry) -> bool:
        names = self.spec.key or self.peers.compared([one.column_names, other.column_names])
        rows = f"select hash({column_list(names)}) as hash from stored where"
        shared = f"from ({rows} {reads([one])}) semi join ({rows} {reads([other])}) using (hash)"
        return bool(self.peers.db.sql(f"{shared} limit 1").fetchall())


def in_order(loads: Iterable[Entry]) -> list[Entry]:
    """Loads in order of arrival, sorted so that each replaces those before it."""
    files, latest = [], datetime.min
    for load in loads:
        date = Placement.from_stored(load.facts).dated_at
        latest = max(latest, date or latest)
        files.append(_File(date or latest, not date, load.load_id, load))
    return [file.load for file in sorted(files)]


def in_the_future(entry: Entry) -> str | None:
    date = Placement.from_stored(entry.facts).dated_at
    if date and date > now() + DATES_AHEAD:
        return (
            f"it is dated {date:%Y-%m-%d}, in the future, so the files that follow it would count "
            "as older. Rename it."
        )
    return None
