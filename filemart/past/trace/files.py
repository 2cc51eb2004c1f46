"""What the ledger knows of the files: which a mart was built from, and where each is kept."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any

import duckdb

from filemart.build.engines import STALE_MARTS
from filemart.database import literal
from filemart.lake.entries import PLACES, Status
from filemart.lake.ledger import Ledger
from loaders.records import ReadResult

# In the order in which a trace lists them.
ROLES = ("counts", "pending", "later", "replaced", "copy", "withdrawn", "duplicate")

# A line is given once, in its best role. A file with the same bytes has it too, but was not read.
_LINES = """
    with own as (
        select *, bool_or(role = 'counts') over (partition by traced_row, load_id, line_number)
            as counts
        from found_lines
    ),

    judged as (
        select * replace (case
            when counts then 'counts'
            when role in ('replaced', 'later')
                and content in list(content) filter (counts) over (partition by traced_row)
                then 'copy'
            else role
        end as role)
        from own
    ),

    with_duplicates as (
        select shown_row, load_id, line_number, role, note from judged
        union all
        select shown_row, others.load_id, line_number,
            coalesce(others.absence, 'duplicate'), 'the same bytes as load ' || loads.load_id
        from judged
        inner join loads using (load_id)
        inner join loads as others on loads.file_key = others.file_key
        where others.status in ('duplicate', 'withdrawn') and others.load_id <> loads.load_id
    ),

    lines as (
        from with_duplicates
        semi join loads using (load_id)
        qualify 1 = row_number() over (
            partition by shown_row, load_id, line_number
            order by
                list_position({roles}, role), note like 'the same bytes%' nulls last, note
        )
    )

    select *, count(*) over (partition by shown_row), row_number() over (
        partition by shown_row order by list_position({roles}, role), load_id desc, line_number
    ) as place
    from lines qualify place <= {most} order by shown_row, place"""


@dataclass(frozen=True)
class Line:
    role: str
    load_id: int
    file: str  # its path below landing/
    line_number: int | None
    sheet: str | None
    sheet_row: int | None
    note: str | None
    status: str  # of the load, now
    loaded_at: datetime
    sha256: str
    original: str | None  # None once it is deleted, or lost
    member: str | None  # its path in the original, if that is a zip


class TracedFiles:
    """Keeps the table `loads`. A load's `absence` is why the mart has none of its rows."""

    def __init__(
        self, db: duckdb.DuckDBPyConnection, ledger: Ledger, areas: Collection[str], mart: str
    ) -> None:
        self._db, self.ledger, self._mart = db, ledger, mart
        self._original = cache(self._original_of)
        db.register("all_entries", ledger.select(area=areas))
        db.execute(f"""
            create table loads as
            select
                *,
                case
                    when is_built or last_read is null or status = 'purged' then null
                    when status = 'loaded' then 'pending'
                    else 'withdrawn'
                end as absence
            from (
                select
                    load_id,
                    load_id in ({self._built_from()}) as is_built,
                    arg_max(file_key, ledger_position) as file_key,
                    arg_max(status, ledger_position) as status,
                    max(ledger_position) filter (all_entries.status = 'loaded') as last_read
                from all_entries where load_id > 0 group by load_id
            )""")

    def has_absent_loads(self) -> bool:
        return bool(self._count("absence is not null"))

    def show_ledger(self, name: str, with_absent_loads: bool) -> None:
        """Make the table `name`, which is the ledger as it was when the mart was built.

        Each load has its last reading in it, since the lake keeps no other.
        """
        self._db.execute(f"""
            create or replace table {name} as
            with reads as (
                select entries.*, loads.absence from all_entries as entries
                inner join loads on entries.load_id = loads.load_id and ledger_position = last_read
                where loads.status <> 'purged'
            )
            select * exclude (absence) from reads
            where absence is distinct from 'pending' or {with_absent_loads}
            union all
            select * exclude (absence)
                replace ('withdrawn' as status, ledger_position + 1 as ledger_position)
            from reads where absence = 'withdrawn' and not {with_absent_loads}""")

    def described(self, most: int) -> dict[int, tuple[list[Line], int]]:
        """For each shown_row of the table `found_lines`, its first lines and how many it has."""
        found = self._db.sql(_LINES.format(roles=list(ROLES), most=most)).fetchall()
        loads = {e.load_id: e for e in self.ledger.loads(load_id={row[1] for row in found})}
        # Sheets are looked up by content, since a duplicate was not read.
        facts = {
            e.file_key: e.facts for e in loads.values() if ReadResult.from_stored(e.facts).sheets
        }
        lines: dict[int, tuple[list[Line], int]] = {}
        for shown_row, load_id, number, role, note, total, _ in found:
            load = loads[load_id]
            line = Line(
                role,
                load_id,
                f"{load.area}/{load.path}",
                number,
                *_on_sheet(facts.get(load.file_key), number),
                note,
                load.status,
                load.loaded_at,
                load.sha256,
                None if load.loses_original else self._original(load.original_path, load.status),
                load.member or None,
            )
            lines.setdefault(shown_row, ([], total))[0].append(line)
        return lines

    def notes(self) -> list[str]:
        notes = [
            f"{self._mart} is stale since {since} UTC. {reason}"
            for since, reason in self._stale("stale_since, reason", self._mart)
        ]
        if behind := self._count("is_built <> (status = 'loaded')"):
            notes.append(f"Files loaded or taken out since {self._mart} was built: {behind:,}.")
        if purged := self._count(f"status = '{Status.PURGED}'"):
            notes.append(f"Purged files, which can no longer be searched: {purged:,}.")
        erased = (
            "select count(distinct load_id) from all_entries where load_id > 0 and rows_erased > 0"
        )
        if files := self._db.sql(erased).fetchall()[0][0]:
            notes.append(f"Files with erased rows, which can no longer be traced: {files:,}.")
        return notes

    def _built_from(self) -> str:
        """SQL for the loads that counted. The published file says it, so warehouse/ may be gone."""
        positions = self._stale("ledger_position", self._mart)
        if not positions and not self._stale("mart", "fct_file_loads"):
            loaded = "select load_id from fct_file_loads where status = 'loaded'"
            with suppress(duckdb.ProgrammingError):  # an analyst has reshaped that mart
                self._db.sql(loaded)
                return loaded
        [(position,)] = positions or [(self.ledger.position,)]
        return f"""
            select load_id from all_entries where ledger_position <= {position}
            group by load_id having arg_max(status, ledger_position) = 'loaded'"""

    def _stale(self, columns: str, mart: str) -> list[tuple[Any, ...]]:
        try:
            return self._db.sql(
                f"select {columns} from {STALE_MARTS} where mart = {literal(mart)}"
            ).fetchall()
        except duckdb.ProgrammingError:  # published by an earlier release
            return []

    def _count(self, condition: str) -> int:
        return int(self._db.sql(f"select count(*) from loads where {condition}").fetchall()[0][0])

    def _original_of(self, path: str, status: str) -> str | None:
        places = reversed(PLACES) if status == Status.QUARANTINED else PLACES
        keys = (f"{place}/{path}" for place in places)
        return next(map(self.ledger.storage.url, filter(self.ledger.storage.stat, keys)), None)


def _on_sheet(facts: str | None, line: int | None) -> tuple[str | None, int | None]:
    """A workbook's lines are numbered on from sheet to sheet."""
    sheets = ReadResult.from_stored(facts).sheets.items()
    if line is None or not (before := [each for each in sheets if each[0] < line]):
        return None, None
    offset, sheet = max(before)
    return sheet, line - offset
