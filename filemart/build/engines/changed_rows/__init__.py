"""What DuckDB's parser can prove about the rows that change with a by_group model's groups."""

from collections.abc import Collection, Mapping
from contextlib import suppress

import duckdb

from filemart.build.engines.base import ChangedRows, GroupQueries, beside
from filemart.build.engines.changed_rows import syntax
from filemart.build.engines.changed_rows.group_inputs import group_queries
from filemart.build.engines.changed_rows.passing_views import passing_views


def of_views(
    db: duckdb.DuckDBPyConnection, tables: Mapping[str, ChangedRows], views: Collection[str]
) -> dict[str, ChangedRows]:
    """The views that only pass on one of these tables, with the columns that make its groups."""
    return {
        view: tables[table]
        for view, table, lost_columns in passing_views(db, [*tables, *views])
        if table in tables and _columns(db, tables[table]).isdisjoint(lost_columns)
    }


def _columns(db: duckdb.DuckDBPyConnection, rows: ChangedRows) -> set[str]:
    nodes = syntax.descendants(syntax.parsed(db, f"select {rows.column}"))
    names = {node["column_names"][-1].lower() for node in nodes if "column_names" in node}
    return names | {"load_id"} if rows.loads else names


def note_inputs(
    db: duckdb.DuckDBPyConnection, relation: str, sql: str, group: str, known: GroupQueries | None
) -> GroupQueries | None:
    """A model keeps its digests current while it is updated in place, and drops them otherwise."""
    seen = beside(relation, "__groups_seen")  # as in by_group.sql
    with suppress(duckdb.CatalogException):
        db.sql(f"from {seen}")
        return known
    if queries := group_queries(db, sql, group):
        # A column may fail that the model never works out, since nothing uses it.
        with suppress(duckdb.DataError, duckdb.InvalidInputException):
            db.execute(f"create table {seen} as {queries['digests']}")
            return queries
    return None
