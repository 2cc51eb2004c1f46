"""The few questions that summaries ask of the published marts."""

from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any, NamedTuple

import duckdb

from filemart.database import open_published, published_path
from loaders.errors import FilemartError

PAGE_ROWS = 10_000


class Answer(NamedTuple):
    columns: list[str]
    rows: list[tuple[Any, ...]]


WEATHER_BY_CITY = """
    select origin_city_name as city, round(avg_weather_delay_minutes, 1) as minutes
    from agg_weather_delay_by_city order by avg_weather_delay_minutes desc, city limit 10"""

FIRING_ALERTS = """
    select rule_id as rule, device_id as device, date_trunc('second', fired_at) as "since (UTC)"
    from fct_alerts where status = 'firing' order by fired_at desc, rule, device"""

OVERDUE_DEVICES = """
    select device_type as type, device_id as device,
        date_trunc('second', last_loaded_at) as "last file (UTC)"
    from dim_device_rhythms where is_overdue = 1 order by last_loaded_at desc, type, device"""


def pages(sql: str, marts: duckdb.DuckDBPyConnection | None = None) -> Iterator[Answer]:
    """A result in pieces, so that a large one need not fit in memory. The first may be empty."""
    with nullcontext(marts) if marts else open_published() as db:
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


def query(sql: str) -> Answer:
    found = list(pages(sql))
    return Answer(found[0].columns if found else [], [row for page in found for row in page.rows])


def report(sql: str) -> Answer:
    """Like `query`, but empty before the first build, or if an analyst has reshaped the mart."""
    try:
        return query(sql) if published_path().exists() else Answer([], [])
    except FilemartError:
        return Answer([], [])
