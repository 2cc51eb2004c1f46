"""The files and lines behind a fact's rows.

It reads the published marts and the lake, and never the warehouse, so it works beside a build and
whichever engine built the marts.
"""

from dataclasses import dataclass, field
from typing import Any

import duckdb

from filemart.database import chosen_marts, identifier, literal, open_published, scratch_database
from filemart.lake.opening import open_ledger
from filemart.past.trace.files import Files, Line
from filemart.past.trace.finding import Finder
from filemart.past.trace.project import Project, open_project
from filemart.workspace import Workspace
from loaders.errors import UsageError

ROWS, LINES = 20, 20  # shown by default
MOST = 10_000
PUBLISHED = "filemart_published"  # as macros/filemart/trace/lake.sql names it


@dataclass(frozen=True)
class Row:
    values: dict[str, Any]
    lines: list[Line]
    lines_left_out: int


@dataclass
class Trace:
    mart: str
    key: list[str] = field(default_factory=list)
    matched: int = 0
    rows_left_out: int = 0
    rows: list[Row] = field(default_factory=list)
    ask: list[str] = field(default_factory=list)  # for a mart that is no fact, those to trace
    notes: list[str] = field(default_factory=list)


def trace(
    workspace: Workspace, mart: str, where: str = "true", rows: int = ROWS, lines: int = LINES
) -> Trace:
    """The first `rows` that match, in the order of the mart's key, each with its first `lines`."""
    if not (1 <= rows <= MOST and 1 <= lines <= MOST):
        raise UsageError(f"--rows and --lines take a number from 1 to {MOST:,}.")
    with open_published(workspace) as published, scratch_database(workspace) as db:
        # Attached, since the tables of a trace cannot be made in a database that is read-only.
        [(path,)] = published.sql("select path from duckdb_databases() where path > ''").fetchall()
        db.execute(f"attach {literal(path)} as {PUBLISHED} (read_only)")
        columns = _columns(db)
        found = Trace(chosen_marts(columns, [mart])[0])
        matching = _matching(db, found, where)  # before dbt is started, which takes seconds
        with open_project(workspace, columns) as project:
            if not project.is_fact(found.mart):
                found.ask, found.notes = project.facts_behind(found.mart)
            else:
                _follow(workspace, db, project, found, matching, rows, lines)
    return found


def _columns(db: duckdb.DuckDBPyConnection) -> dict[str, list[str]]:
    listed = db.sql(f"""
        select table_name, list(column_name order by column_index) from duckdb_columns()
        where database_name = '{PUBLISHED}' group by all order by all""")
    return dict(listed.fetchall())


def _matching(db: duckdb.DuckDBPyConnection, found: Trace, where: str) -> duckdb.DuckDBPyRelation:
    """`filter` parses one expression and no statement, and the marts are attached read-only."""
    if not where.strip():
        raise UsageError("--where is empty. Give a condition, or leave it out for the first rows.")
    [(own,)] = db.sql("select current_database()").fetchall()
    db.execute(f"set search_path = '{own}.main,{PUBLISHED}.main'")
    try:
        rows = db.sql(f"from {PUBLISHED}.{identifier(found.mart)}").set_alias(found.mart)
        matching = rows.filter(where)
        [(found.matched,)] = matching.count("*").fetchall()
    except (duckdb.ProgrammingError, duckdb.DataError) as error:
        raise UsageError(f"--where is not a condition on {found.mart}. {error}") from error
    return matching


def _follow(
    workspace: Workspace,
    db: duckdb.DuckDBPyConnection,
    project: Project,
    found: Trace,
    matching: duckdb.DuckDBPyRelation,
    most_rows: int,
    most_lines: int,
) -> None:
    found.key = project.key(found.mart)
    ledger = open_ledger(workspace)
    if filesystem := ledger.storage.filesystem():
        db.register_filesystem(filesystem)
    files = Files(db, ledger, project.areas(found.mart), found.mart)
    if found.matched:
        order = ", ".join(map(identifier, found.key or matching.columns))
        matching.order(order).limit(most_rows).to_table("matched")
        Finder(db, project, files).find(found.mart, "matched")
        lines = files.described("held", most_lines)
        for number, *values in db.sql("select rowid, * from matched order by 1").fetchall():
            shown, total = lines.get(number, ([], 0))
            row = dict(zip(matching.columns, values, strict=True))
            found.rows.append(Row(row, shown, total - len(shown)))
    found.rows_left_out = found.matched - len(found.rows)
    found.notes = files.notes()
