"""Build and test some marts on a rewound lake, in a database that is thrown away afterwards."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from filemart.build.dbt_runner import FAILED, BuildFailedError, Dbt
from filemart.build.engines import LEDGER_TABLE, open_engine
from filemart.build.graph import LAKE, Graph
from filemart.database import identifier, literal, with_memory_advice
from filemart.lake.ingest.load import Progress
from filemart.past import places
from filemart.past.rewinding import Rewound
from filemart.past.target import ScratchTarget
from filemart.workspace import Workspace


class Builder:
    def __init__(self, dbt: Dbt) -> None:
        self._dbt, manifest = dbt, dbt.parse()
        self.graph = Graph(dbt.workspace, manifest)
        _contain(self.graph)

    def build(
        self, past: Rewound, files: Mapping[str, Path], borrowed: Path, progress: Progress
    ) -> dict[str, str]:
        """Write each named mart to its file. Returns why the others could not be built."""
        graph, failures = self.graph, {}
        needs = {id: self._needs(id) for id, mart in graph.marts.items() if mart.name in files}
        engine: Any = open_engine(past.ledger, self._dbt.credentials(graph.manifest))
        with engine.attached():
            with engine.warehouse() as db:
                _keep_to_the_ledger(self._dbt.workspace, db, past)
                _lend(db, borrowed)
            failed = self._run(set().union(*needs.values()), engine, progress)
            for id, nodes in needs.items():
                mart = graph.marts[id]
                # A hook is no mart's node, and stops them all.
                if causes := [
                    failed[e] for e in sorted(failed) if e in nodes or e not in graph.nodes
                ]:
                    failures[mart.name] = causes[0]
                else:
                    draft = (
                        places.folder(self._dbt.workspace, "database")
                        / f"{files[mart.name].name}.draft"
                    )
                    engine.copy_marts([mart], draft)
                    draft.replace(files[mart.name])
        return failures

    def _needs(self, id: str) -> set[str]:
        """Its lineage, and the tests of that. The lake's rows were counted while rewinding it."""
        graph, read = self.graph, {id} | self.graph.ancestors(id)
        return graph.lineage([id]) | {
            test
            for test, node in graph.nodes.items()
            if node.resource_type == "test"
            and read.issuperset(graph.parents(test))
            and any(graph.area_of(each) != LAKE for each in graph.parents(test))
        }

    def _run(self, ids: set[str], engine: Any, progress: Progress) -> dict[str, str]:
        dbt, options = self._dbt, self.graph.selecting(ids)
        try:
            engine.retrying(lambda: dbt.build(self.graph.manifest, options, progress))
        except BuildFailedError as error:
            return {
                each.node.unique_id: with_memory_advice(dbt.describe(each).strip())
                for each in error.results
                if each.status in FAILED
            }
        return {}


@contextmanager
def open_builder(workspace: Workspace, target: ScratchTarget) -> Iterator[Builder]:
    """Call it under the history lock."""
    with target.profiles() as profiles:
        yield Builder(Dbt(workspace, target.name, places.folder(workspace), profiles))


def _contain(graph: Graph) -> None:
    """Change the manifest, so that the build writes no file and announces nothing."""
    packages = {node.package_name for node in graph.nodes.values()}
    for id, node in list(graph.manifest.nodes.items()):
        if node.resource_type == "operation":
            if "on-run-end" in node.tags or node.package_name not in packages:
                del graph.manifest.nodes[id]
        elif node.resource_type == "model":
            # A mart is copied anyway, and only what holds rows goes stale.
            is_view_mart = id in graph.marts and graph.is_view(id)
            if is_view_mart or node.config.materialized == "external":
                node.config.materialized = "table"


def _keep_to_the_ledger(workspace: Workspace, db: duckdb.DuckDBPyConnection, past: Rewound) -> None:
    """A merged part holds later files' rows too, which a model could read past live_rows()."""
    for name in workspace.raw_tables.keys() - {LEDGER_TABLE}:
        table, stored = identifier(name), identifier(f"{name}__stored")
        rows = f"from raw.{stored}"
        if urls := past.reread.get(name):
            files = ", ".join(map(literal, urls))
            rows += f" union all by name from read_parquet([{files}], hive_partitioning = false)"
        db.execute(f"""
            alter view raw.{table} rename to {stored};
            create view raw.{table} as
            from ({rows}) where read_id in (select read_id from raw.{LEDGER_TABLE})""")


def _lend(db: duckdb.DuckDBPyConnection, borrowed: Path) -> None:
    if borrowed.exists():
        db.execute(f"attach {literal(str(borrowed))} as filemart_borrowed (read_only)")
        for (name,) in db.sql("show tables from filemart_borrowed").fetchall():
            schema, table = map(identifier, name.split(".", 1))
            db.execute(f"""
                create schema if not exists {schema};
                create table {schema}.{table} as from filemart_borrowed.{identifier(name)}""")
        db.execute("detach filemart_borrowed")
