"""Erase purged loads from a warehouse, which may hold its owner's other tables too.

Engines other than DuckDB follow the ledger at their next build, and forget_purged_versions() sees
to their snapshots.
"""

import re
import shutil
from collections import defaultdict
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from filemart.build import own_tables
from filemart.build.dbt_runner import Dbt
from filemart.build.engines import LEDGER_TABLE, SERVERS, open_engine
from filemart.build.graph import Graph
from filemart.build.last_build import LastBuild
from filemart.database import identifier, literal
from filemart.lake.ledger import Ledger
from filemart.lake.storage.local import put_in_place

_PURGED = f"from raw.{LEDGER_TABLE} where status = 'purged'"
# An erasure stores the rows that it took under a reading of its own, until it is finished.
_ERASED = f"from raw.{LEDGER_TABLE} where status = 'erased'"


def erase(ledger: Ledger, dbt: Dbt) -> None:
    graph = Graph(ledger.workspace, dbt.parse())
    credentials = dbt.credentials(graph.manifest)
    if credentials.type != "duckdb" or not Path(credentials.path).exists():
        return
    engine: Any = open_engine(ledger, credentials)
    path = Path(credentials.path).resolve()
    draft = path.with_name(f"{path.name}.purging")
    with engine.attached(), engine.warehouse() as db:
        tables = {each.relation for each in own_tables.tables_in(db)}
        for id, node in graph.nodes.items():
            if node.resource_type == "snapshot" and node.relation_name in tables:
                sources = [graph.lake_sources.get(each) for each in graph.ancestors(id)]
                raw = [each for each in sources if each and each.source_name != "lake"]
                _erase_versions(db, node.relation_name, raw)
        for table in own_tables.built(db, graph, engine):
            db.execute(f"drop table {table.relation}")
        _copy(db, draft)
    put_in_place(draft, path)
    shutil.rmtree(path.with_name(f"{path.name}.tmp"), ignore_errors=True)  # a killed build's spill


def erase_left_on_server(ledger: Ledger, dbt: Dbt, built: LastBuild) -> None:
    """The tables that a build did not make anew: of models that are gone, failed or waited."""
    graph = Graph(ledger.workspace, dbt.manifest(dbt.project()))
    credentials = dbt.credentials(graph.manifest)
    if credentials.type in SERVERS:
        engine: Any = open_engine(ledger, credentials)
        unbuilt = {
            graph.relations[id]
            for id in graph.relations.keys() & built.unfinished
            if graph.is_erased_by_purge(id)
        }
        snapshots = [
            node.relation_name
            for id, node in graph.nodes.items()
            if node.resource_type == "snapshot" and graph.is_erased_by_purge(id)
        ]
        engine.erase(graph.relations_in_use - unbuilt, graph.own_schemas, built.held, snapshots)


def _erase_versions(db: DuckDBPyConnection, snapshot: str, sources: list[Any]) -> None:
    """Those that name a purged load, or hold a value that only what is erased gave its sources."""
    columns = [name for name in db.sql(f"from {snapshot}").columns if not name.startswith("dbt_")]
    if "load_id" in columns:
        db.execute(f"delete from {snapshot} where load_id in (select load_id {_PURGED})")
    cells = defaultdict(list)
    for source in sources:
        for name, column in source.columns.items():
            # A whole number may be a counter or a position, so only an id counts, by its name.
            is_number = column.data_type in ("integer", "bigint")
            if not is_number or (name in columns and re.search("(^|_)id$", name)):
                cell = f"cast({identifier(name)} as varchar) as cell"
                cells[name * is_number].append(
                    f"select read_id, {cell} from {source.relation_name}"
                )
    for only, selects in cells.items():
        db.execute(f"""
            create or replace temp table theirs as
            select cell from ({" union all ".join(selects)})
            inner join (select distinct read_id, load_id from raw.{LEDGER_TABLE}) using (read_id)
            group by cell having bool_and(
                load_id in (select load_id {_PURGED}) or read_id in (select read_id {_ERASED})
            )""")
        names = [only] if only else columns
        is_theirs = (f"cast({identifier(name)} as varchar) in (from theirs)" for name in names)
        db.execute(f"delete from {snapshot} where {' or '.join(is_theirs)}")


def _copy(db: DuckDBPyConnection, draft: Path) -> None:
    """Row by row, in the same format: a file keeps what was deleted in its free blocks."""
    for left in draft.parent.glob(f"{draft.name}*"):
        left.unlink()
    [(name, version)] = db.sql("""
        select database_name, rtrim(tags['storage_version'], '+') from duckdb_databases()
        where database_name = current_database()""").fetchall()
    db.execute(f"""
        checkpoint; set preserve_insertion_order = true;
        attach {literal(str(draft))} as filemart_draft (storage_version {literal(version)});
        copy from database {identifier(name)} to filemart_draft;
        detach filemart_draft""")
