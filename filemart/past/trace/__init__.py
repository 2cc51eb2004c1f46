"""The files and lines behind a fact's rows.

It reads the published marts and the lake, and never the warehouse, so it works beside a build and
whichever engine built the marts.
"""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import duckdb

from filemart.database import (
    chosen_marts,
    file_of,
    identifier,
    literal,
    open_published,
    scratch_database,
)
from filemart.lake.commits import Commit
from filemart.lake.entries import NO_ENTRIES
from filemart.lake.ledger import Ledger
from filemart.lake.opening import open_ledger
from filemart.past.trace.files import Line, TracedFiles
from filemart.past.trace.finding import Finder
from filemart.past.trace.models import OWN, ModelBuilder
from filemart.past.trace.project import TracedProject, open_project
from filemart.workspace import Workspace
from loaders.errors import UsageError
from loaders.sources import OWN_SOURCES

ROWS, LINES = 20, 20  # shown by default
MOST = 10_000
PUBLISHED = "filemart_published"  # as macros/filemart/trace/lake.sql names it


@dataclass(frozen=True)
class TracedRow:
    values: dict[str, Any]
    lines: list[Line]
    lines_left_out: int


@dataclass
class Trace:
    mart: str
    key: list[str] = field(default_factory=list)
    matched: int = 0
    rows_left_out: int = 0
    rows: list[TracedRow] = field(default_factory=list)
    deleted: list[TracedRow] = field(default_factory=list)  # if no row matches, deletions that do
    ask: list[str] = field(default_factory=list)  # for a mart that is no fact, those to trace
    notes: list[str] = field(default_factory=list)


def trace(
    workspace: Workspace, mart: str, where: str = "true", rows: int = ROWS, lines: int = LINES
) -> Trace:
    """The first `rows` that match, in the order of the mart's key, each with its first `lines`."""
    if not (1 <= rows <= MOST and 1 <= lines <= MOST):
        raise UsageError(f"--rows and --lines take a number from 1 to {MOST:,}.")
    with open_published(workspace) as published:
        path = file_of(published)
        with scratch_database(workspace) as db:  # before dbt is started, which takes seconds
            columns = _attach(db, path)
            found = Trace(chosen_marts(columns, [mart])[0])
            _matching(db, found, where)
        with open_project(workspace, columns) as project:
            if not project.is_fact(found.mart):
                found.ask, found.notes = project.facts_behind(found.mart)
                return found
            ledger, areas = open_ledger(workspace), project.areas(found.mart)
            with (
                project.elsewhere.showing(_only(ledger, areas)) as engine,
                engine.warehouse() as db,
            ):
                [(database,)] = db.sql("select current_database()").fetchall()
                _attach(db, path)
                matching = _matching(db, found, where)
                files = TracedFiles(db, ledger, areas, found.mart)
                models = ModelBuilder(db, database, project, files)
                search = _Search(db, project, files, models, rows, lines)
                search.fill(found, matching, where)
    return found


def _attach(db: duckdb.DuckDBPyConnection, published: str) -> dict[str, list[str]]:
    """The published marts, and a database for the trace's tables. Returns the marts' columns."""
    db.execute(f"""
        attach {literal(published)} as {PUBLISHED} (read_only);
        attach ':memory:' as {OWN};
        set search_path = '{OWN}.main,{PUBLISHED}.main'""")
    listed = db.sql(f"""
        select table_name, list(column_name order by column_index) from duckdb_columns()
        where database_name = '{PUBLISHED}' group by all order by all""")
    return dict(listed.fetchall())


def _matching(db: duckdb.DuckDBPyConnection, found: Trace, where: str) -> duckdb.DuckDBPyRelation:
    """`filter` parses one expression and no statement, and the marts are attached read-only."""
    if not where.strip():
        raise UsageError("--where is empty. Give a condition, or leave it out for the first rows.")
    try:
        rows = db.sql(f"from {PUBLISHED}.{identifier(found.mart)}").set_alias(found.mart)
        matching = rows.filter(where)
        [(found.matched,)] = matching.count("*").fetchall()
    except (duckdb.ProgrammingError, duckdb.DataError) as error:
        raise UsageError(f"--where is not a condition on {found.mart}. {error}") from error
    return matching


def _only(ledger: Ledger, areas: Collection[str]) -> Ledger:
    """Showing a lake opens every part, and a fact needs those of its own areas alone."""
    wanted = (each for n, each in ledger.workspace.sources.items() if n in {*areas, *OWN_SOURCES})
    tables = {table.name for source in wanted for table in source.tables.values()}
    parts = [part for part in ledger.parts.values() if part.table in tables]
    return Ledger(ledger.workspace, ledger.storage, Commit(ledger.position, NO_ENTRIES, parts, {}))


@dataclass
class _Search:
    db: duckdb.DuckDBPyConnection
    project: TracedProject
    files: TracedFiles
    models: ModelBuilder
    most_rows: int
    most_lines: int

    def fill(self, found: Trace, matching: duckdb.DuckDBPyRelation, where: str) -> None:
        found.key, found.notes = self.project.key(found.mart), self.files.notes()
        if found.matched:
            found.rows = self._rows(found, matching)
        elif sql := self.project.deletions_sql(found.mart):
            self.models.build_for(found.mart, sql)
            try:
                deletions = self.db.sql(sql).set_alias(found.mart).filter(where)
                found.deleted = self._rows(found, deletions)
            except (duckdb.ProgrammingError, duckdb.DataError):
                found.notes.append(
                    "Deleted keys were not searched. For that, --where must fit the source's own "
                    "columns, as they are before your SQL."
                )
        found.rows_left_out = found.matched - len(found.rows)

    def _rows(self, found: Trace, matching: duckdb.DuckDBPyRelation) -> list[TracedRow]:
        names = matching.columns
        key = [name for name in found.key if name in names] or names
        order = ", ".join(f"{identifier(name)} nulls last" for name in key)
        matching.order(order).limit(self.most_rows).to_table("matched")
        Finder(self.db, self.project, self.files, self.models).find(found.mart, "matched")
        lines, rows = self.files.described(self.most_lines), []
        for number, *values in self.db.sql("select rowid, * from matched order by 1").fetchall():
            shown, total = lines.get(number, ([], 0))
            rows.append(TracedRow(dict(zip(names, values, strict=True)), shown, total - len(shown)))
        return rows
