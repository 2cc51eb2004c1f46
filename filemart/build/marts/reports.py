"""Query the published marts, and the few questions that summaries ask of them."""

from collections.abc import Iterator
from contextlib import ExitStack, nullcontext
from typing import Any

import duckdb

from filemart.build import private_marts
from filemart.database import (
    literal,
    open_published,
    scratch_database,
    table_names,
    with_advice,
)
from filemart.results import Answer, FiringAlert, OverdueDevice, StaleMart, in_utc
from filemart.workspace import Workspace
from loaders.errors import FilemartError

PAGE_ROWS = 10_000

_FIRING = """
    select rule_id, device_id, fired_at from fct_alerts
    where status = 'firing' order by fired_at desc, rule_id, device_id"""

_OVERDUE = """
    select device_type, device_id, last_loaded_at from dim_device_rhythms
    where is_overdue = 1 order by last_loaded_at desc, device_type, device_id"""

_STALE = "select mart, area, stale_since, reason from fct_stale_marts order by mart"


def pages(
    workspace: Workspace, sql: str, marts: duckdb.DuckDBPyConnection | None = None
) -> Iterator[Answer]:
    """A result in pieces, so that a large one need not fit in memory. The first may be empty."""
    with nullcontext(marts) if marts else open_published(workspace) as db:
        try:
            result = db.execute(sql)
            if result is None or not result.description:
                return
            columns = [column[0] for column in result.description]
            yield Answer(columns, result.fetchmany(PAGE_ROWS))
            while rows := result.fetchmany(PAGE_ROWS):
                yield Answer(columns, rows)
        except duckdb.Error as error:
            raise FilemartError(str(error)) from error


def query(workspace: Workspace, sql: str, marts: duckdb.DuckDBPyConnection | None = None) -> Answer:
    found = list(pages(workspace, sql, marts))
    return Answer(found[0].columns if found else [], [row for page in found for row in page.rows])


def report(workspace: Workspace, mart: str, sql: str) -> Answer | None:
    """Query a mart for filemart's own use, published or private. None if it was never built."""
    with ExitStack() as held:
        if (private := private_marts.path_of(workspace, mart)).exists():
            db = held.enter_context(scratch_database(workspace))
            db.execute(f"create view {mart} as from {literal(str(private))}")
        elif workspace.published_path.exists():
            db = held.enter_context(open_published(workspace))
        else:
            return None
        if mart not in table_names(db):
            return None
        try:
            return query(workspace, sql, db)
        except FilemartError as error:
            raise FilemartError(
                f"filemart cannot read {mart}. If you edited it, restore its columns.\n"
                + with_advice(str(error))
            ) from error


def rows(workspace: Workspace, mart: str, sql: str) -> list[tuple[Any, ...]]:
    answer = report(workspace, mart, sql)
    return answer.rows if answer else []


def firing_alerts(workspace: Workspace) -> list[FiringAlert]:
    return list(map(FiringAlert._make, _in_utc(rows(workspace, "fct_alerts", _FIRING))))


def overdue_devices(workspace: Workspace) -> list[OverdueDevice]:
    return list(map(OverdueDevice._make, _in_utc(rows(workspace, "dim_device_rhythms", _OVERDUE))))


def stale_marts(workspace: Workspace) -> list[StaleMart]:
    return list(map(StaleMart._make, _in_utc(rows(workspace, "fct_stale_marts", _STALE))))


def _in_utc(found: list[tuple[Any, ...]]) -> list[list[Any]]:
    return [list(map(in_utc, row)) for row in found]
