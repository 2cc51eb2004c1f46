"""Release 0.2.0 inferred how a source's files relate. Find the settings that give the same rows."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Any

import duckdb
import pyarrow as pa

from filemart.database import identifier, open_published
from filemart.lake.entries import Entry, Status, as_rows
from filemart.lake.ingest.guards.appending import AppendGuard
from filemart.lake.ingest.guards.base import Peers, named
from filemart.lake.ledger import Ledger
from filemart.lake.rows import select_rows
from filemart.project.drafting.modes import parts_in_path
from filemart.workspace import Workspace
from loaders.formats import file_dates
from loaders.records import InputFile, RawTable
from loaders.sql import column_list

# `copies` is how many files have a row, and `published` in how many of them it counted.
_LINES = """
    create table lines as
    select
        load_id,
        is_published,
        bool_or(is_published) over (partition by load_id) as is_file_published,
        count(*) over same_row as copies,
        count(*) filter (is_published) over same_row as published,
        min(load_id) over same_row = load_id as is_first
    from (
        select
            load_id,
            {hash} as hash,
            counted.load_id is not null as is_published,
            row_number() over (partition by files.load_id, hash order by line_number) as copy
        from stored as records
        inner join files using (read_id)
        left join counted using (load_id, line_number)
    )
    window same_row as (partition by hash, copy)"""


def keeping_rows(ledger: Ledger, area: str, table: RawTable) -> tuple[dict[str, Any], list[str]]:
    """The settings to declare, and a note for each file whose rows will differ all the same."""
    loads = ledger.loads(area=[area], status=[Status.LOADED])
    dates = max((len(file_dates.all_in_name(_by_name(load))) for load in loads), default=None)
    found: dict[str, Any] = {}
    if table.mode == "merge" and not table.spec.latest_by and dates != 0:
        found["latest_by"] = "load_id"
    if table.mode == "snapshot":
        found = {"per": parts_in_path(table, {}), "dates_in_name": (dates or 0) > 1 and dates}
    if table.mode == "append" and len(loads) > 1:
        with ExitStack() as stack:
            lenient = replace(table, spec=replace(table.spec, same_name="adds", overlap="keep"))
            return _of_appended(
                ledger.workspace,
                Peers(ledger, area, lenient, loads, (), (), stack),
                table.spec.overlap,
            )
    return {key: value for key, value in found.items() if value}, []


def _by_name(load: Entry) -> InputFile:
    *zips, name = load.file_name.split("/")
    return InputFile(name, b"", tuple(load.folder.split("/")), packed_in=tuple(zips))


def _of_appended(
    workspace: Workspace, peers: Peers, declared: str
) -> tuple[dict[str, Any], list[str]]:
    guard, latest = AppendGuard(peers), {}
    for load in map(guard.check, peers.arriving):
        guard.add(load)
        latest[load.series] = load
    files = list(latest.values())
    found = {"same_name": "adds"} if len({load.path for load in files}) < len(files) else {}
    if not (counted := _published_lines(workspace, peers.area)):
        return found, []  # a run then holds any file that shares rows, and says what to declare
    built, lines = counted
    files = [load for load in files if load.load_id in built]
    _list_lines(peers, files, lines)
    [(shared, lost_by_skip, doubled_by_keep)] = peers.db.sql("""
        select
            count(*) filter (copies > 1),
            coalesce(sum(published - 1) filter (is_first and published > 1), 0),
            count(*) filter (not is_published and published > 0)
        from lines""").fetchall()
    if shared and not declared:
        found["overlap"] = "skip" if lost_by_skip < doubled_by_keep else "keep"
    return found, list(_differences(peers.db, files, found.get("overlap", declared)))


def _published_lines(workspace: Workspace, area: str) -> tuple[set[int], pa.Table] | None:
    """The loads that the marts were built from, and the lines that are in this source's mart."""
    if workspace.published_path.exists():
        with open_published(workspace) as db, suppress(duckdb.ProgrammingError):
            built = db.sql("select load_id from fct_file_loads where status = 'loaded'").fetchall()
            lines = f"select distinct load_id, line_number from {identifier(f'fct_{area}')}"
            return {load_id for (load_id,) in built}, db.sql(lines).to_arrow_table()
    return None


def _list_lines(peers: Peers, files: Sequence[Entry], counted: pa.Table) -> None:
    ledger = peers.ledger
    parts = [column_list(peers.compared(each.column_names for each in files if each.rows_loaded))]
    for items in peers.table.lists:
        parts.append(f"""(
            select sum(hash({column_list(column.name for column in items.compared_columns)}))
            from ({select_rows(items, ledger.storage, ledger.parts.values())}) as items
            where (items.read_id, items.line_number) = (records.read_id, records.line_number))""")
    peers.db.register("files", as_rows(files).select(["read_id", "load_id"]))
    peers.db.register("counted", counted)
    peers.db.execute(_LINES.format(hash=f"hash({', '.join(parts)})"))


def _differences(
    db: duckdb.DuckDBPyConnection, files: Sequence[Entry], overlap: str
) -> Iterator[str]:
    """A row that no file published was dropped with its file, or else by the analyst's filter."""
    is_kept = "true" if overlap != "skip" else "is_first"
    changes = db.sql(f"""
        select
            load_id,
            count(*) filter (not is_published and if(
                published = 0, {is_kept} and not is_file_published, {overlap != "skip"}
            )),
            count(*) filter (is_published and published > 1 and not {is_kept})
        from lines
        group by load_id order by load_id""").fetchall()
    loads = {load.load_id: load for load in files}
    for load_id, back, gone in changes:
        if back:
            yield f"{back:,} of the rows of {named(loads[load_id])} were left out, and come back."
        if gone:
            yield f"{gone:,} of the rows of {named(loads[load_id])} now count only once."
