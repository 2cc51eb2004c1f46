"""On DuckDB, the list of relations of which a run tests and publishes only the changed rows.

A by_group model adds its filter while it is built: see macros/filemart/builds/rows_to_check.sql.
"""

from collections.abc import Mapping
from contextlib import suppress

import duckdb

from filemart.build.engines.base import GroupQueries
from filemart.build.engines.changed_rows.group_inputs import group_queries
from filemart.build.engines.changed_rows.passing_views import passing_views
from filemart.database import literal

_LIST = "raw.filemart_changed_rows"
_COLUMNS = """relation varchar, row_filter varchar, groups_table varchar,
    passed_table varchar, lost_columns varchar[]"""


def start_list(db: duckdb.DuckDBPyConnection, filters: Mapping[str, str | None]) -> None:
    """Replace the list, and drop the tables of groups that the last one's filters read."""
    steps = [f"create or replace table {_LIST} ({_COLUMNS})"]
    with suppress(duckdb.CatalogException, duckdb.BinderException):
        kept = db.sql(f"select distinct groups_table from {_LIST} where groups_table notnull")
        steps += [f"drop table if exists {groups}" for (groups,) in kept.fetchall()]
    if filters:
        passing = {
            each.view: f"{literal(each.table)}, [{', '.join(map(literal, each.lost_columns))}]"
            for each in passing_views(db, filters)
        }
        rows = (
            f"({literal(relation)}, {literal(rows) if rows else 'null'}, null, "
            f"{passing.get(relation, 'null, null')})"
            for relation, rows in filters.items()
        )
        steps.append(f"insert into {_LIST} values {', '.join(rows)}")
    db.execute(f"begin; {'; '.join(steps)}; commit")


def known_filters(db: duckdb.DuckDBPyConnection) -> dict[str, str]:
    found = db.sql(f"select relation, row_filter from {_LIST} where row_filter notnull")
    return dict(found.fetchall())


def note_inputs(
    db: duckdb.DuckDBPyConnection, relation: str, sql: str, group: str, known: GroupQueries | None
) -> GroupQueries | None:
    """A model keeps its digests current while it is updated in place, and drops them otherwise."""
    seen = relation.removesuffix('"') + '__groups_seen"'  # as in changed_inputs.sql
    with suppress(duckdb.CatalogException):
        db.sql(f"from {seen}")
        return known
    if queries := group_queries(db, sql, group):
        # A column may fail that the model never works out, since nothing uses it.
        with suppress(duckdb.DataError, duckdb.InvalidInputException):
            db.execute(f"create table {seen} as {queries['digests']}")
            return queries
    return None
