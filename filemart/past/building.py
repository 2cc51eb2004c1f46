"""Build and test some marts on a rewound lake, and keep each in a file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import duckdb

from filemart.build.dbt_runner import BuildFailedError
from filemart.build.elsewhere import Elsewhere
from filemart.build.engines import LEDGER_TABLE, Mart
from filemart.build.graph import LAKE, Graph
from filemart.database import identifier, literal, with_advice
from filemart.past.rewinding import Rewound
from filemart.progress import Progress


def build_marts(
    elsewhere: Elsewhere,
    past: Rewound,
    files: Mapping[str, Path],
    borrowed: Path,
    progress: Progress,
) -> dict[str, str]:
    """Write each named mart to its file. Returns why the others could not be built."""
    graph, failures = elsewhere.graph, {}
    needs = {id: _needs(graph, id) for id, mart in graph.marts.items() if mart.name in files}
    with elsewhere.showing(past.ledger) as engine:
        with engine.warehouse() as db:
            _keep_to_the_ledger(db, past)
            _copy_borrowed_tables(db, borrowed)
        try:
            causes = elsewhere.causes(elsewhere.build(set().union(*needs.values()), progress))
        except BuildFailedError as error:  # a hook is no mart's node, and stops them all
            return dict.fromkeys(files, str(error))
        for id, nodes in needs.items():
            mart = graph.marts[id]
            cause = next((said for node, said in causes.items() if node in nodes), None)
            if cause := cause or _copy(engine, mart, files[mart.name]):
                failures[mart.name] = with_advice(cause)
    return failures


def _needs(graph: Graph, id: str) -> set[str]:
    """A mart's lineage and its tests. The lake's own are left out: `rewind` counted its rows."""
    read = {id} | graph.ancestors(id)
    return graph.lineage([id]) | {
        test
        for test, node in graph.nodes.items()
        if node.resource_type == "test"
        and read.issuperset(graph.parents(test))
        and any(graph.area_of(each) != LAKE for each in graph.parents(test))
    }


def _copy(engine: Any, mart: Mart, file: Path) -> str | None:
    """Returns what went wrong. A mart that is a view fails only when it is read."""
    draft = engine.files()[0].with_name(f"{file.name}.draft")
    try:
        engine.copy_marts([mart], draft)
    except (duckdb.DataError, duckdb.ProgrammingError, duckdb.OutOfMemoryException) as error:
        return f"{mart.name} cannot be read: {error}"
    draft.replace(file)
    return None


def _keep_to_the_ledger(db: duckdb.DuckDBPyConnection, past: Rewound) -> None:
    """A merged part holds later files' rows too, which a model could read past live_rows()."""
    for name in past.ledger.workspace.raw_tables.keys() - {LEDGER_TABLE}:
        table, stored = identifier(name), identifier(f"{name}__stored")
        rows = f"from raw.{stored}"
        if urls := past.reread.get(name):
            files = ", ".join(map(literal, urls))
            rows += f" union all by name from read_parquet([{files}], hive_partitioning = false)"
        db.execute(f"""
            alter view raw.{table} rename to {stored};
            create view raw.{table} as
            from ({rows}) where read_id in (select read_id from raw.{LEDGER_TABLE})""")


def _copy_borrowed_tables(db: duckdb.DuckDBPyConnection, borrowed: Path) -> None:
    if borrowed.exists():
        db.execute(f"attach {literal(str(borrowed))} as filemart_borrowed (read_only)")
        for (name,) in db.sql("show tables from filemart_borrowed").fetchall():
            schema, table = map(identifier, name.split(".", 1))
            db.execute(f"""
                create schema if not exists {schema};
                create table {schema}.{table} as from filemart_borrowed.{identifier(name)}""")
        db.execute("detach filemart_borrowed")
