"""A database of the marts as of a point, which reads like the published one."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import duckdb

from filemart.build.engines import STALE_MARTS
from filemart.build.engines.changed_rows.syntax import descendants
from filemart.build.publishing import STALE_COLUMNS
from filemart.database import chosen_marts, identifier, literal, scratch_database
from filemart.past.catalog import MartInfo
from filemart.past.past import Past
from filemart.past.points import Point, When
from filemart.progress import ProgressBar, no_bar
from filemart.workspace import Workspace
from loaders.errors import FilemartError


@dataclass(frozen=True)
class AsOf:
    db: duckdb.DuckDBPyConnection
    point: Point
    marts: list[str]  # those that can be read
    failures: list[str]  # why others that were asked for cannot
    notes: list[str]


@contextmanager
def open_as_of(
    workspace: Workspace, when: When, sql: str, progress: ProgressBar = no_bar
) -> Iterator[AsOf]:
    """With the marts that this SQL reads. Raises FilemartError unless they can all be had."""
    past = Past(workspace, progress)
    point = past.point(when)
    tables = tables_in(workspace, sql)
    with _open(past, point, [name for name in past.marts if name.lower() in tables]) as found:
        if found.failures:
            raise FilemartError("\n".join(found.failures))
        yield found


@contextmanager
def open_marts_as_of(
    workspace: Workspace, when: When, marts: Collection[str] = (), progress: ProgressBar = no_bar
) -> Iterator[AsOf]:
    """With as many of these marts, or of all, as can be had."""
    past = Past(workspace, progress)
    with _open(past, past.point(when), chosen_marts(past.marts, marts or past.marts)) as found:
        yield found


def refusals(failed: Mapping[str, str], point: Point | None = None) -> Iterator[str]:
    """A sentence for each reason, which names the marts that failed for it."""
    when = f" as of {point}" if point else ""
    for reason in dict.fromkeys(failed.values()):
        marts = ", ".join(name for name in failed if failed[name] == reason)
        yield f"Could not build {marts}{when}: {reason.rstrip('.')}."


def tables_in(workspace: Workspace, sql: str) -> set[str]:
    """The tables that SQL reads, in lower case. Where DuckDB cannot tell, all of its words."""
    with scratch_database(workspace) as db:
        [(tree,)] = db.execute("select json_serialize_sql(?)", [sql]).fetchall()
    parsed = json.loads(tree)
    if parsed.get("error_type") == "parser":
        return set()  # running it will say what is wrong
    nodes = list(descendants(parsed))
    # It serializes only a plain SELECT, and these functions take a table's name as text.
    if parsed["error"] or any(e.get("function_name") in ("query", "query_table") for e in nodes):
        return {*re.findall(r"\w+", sql.lower()), *re.findall(r'"([^"]+)"', sql.lower())}
    return {node["table_name"].lower().strip('"') for node in nodes if "table_name" in node}


def attach(db: duckdb.DuckDBPyConnection, file: Path) -> str:
    """The name under which the file can be read."""
    name = identifier(f"filemart_{file.stem}")
    db.execute(f"attach if not exists {literal(str(file))} as {name} (read_only)")
    return name


@contextmanager
def _open(past: Past, point: Point, names: Collection[str]) -> Iterator[AsOf]:
    if not point.position:
        past.note("No file had been loaded by then.")
    built = past.files_at(point.position, names)
    with scratch_database(past.workspace) as db:
        catalog = past.workspace.published_path.stem
        db.execute(f"attach ':memory:' as {catalog}; use {catalog}")
        for name, info in past.marts.items():
            file = built.files.get(name)
            rows = f"from {attach(db, file)}.{identifier(name)}" if file else _unbuilt(name, info)
            db.execute(f"create view {identifier(name)} as {rows}")
        db.execute(f"create table {STALE_MARTS} ({STALE_COLUMNS})")
        yield AsOf(db, point, sorted(built.files), list(refusals(built.failed, point)), past.notes)


def _unbuilt(name: str, info: MartInfo) -> str:
    """A stand-in, so that `show tables` costs no build. Reading it is an error."""
    columns = [f"cast(null as {kind}) as {identifier(e)}" for e, kind in info.columns.items()]
    refusal = literal(f"{name} was not built, since the query does not name it plainly.")
    return f"select {', '.join(columns) or 'null as unknown'} where error({refusal})"
