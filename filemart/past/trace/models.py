"""Work the project's models out from the lake, as far as some SQL reads them."""

import re
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from filemart.build.engines import LEDGER_TABLE
from filemart.database import identifier, literal, with_memory_advice
from filemart.lake.ledger import Ledger
from filemart.lake.rows import select_rows
from filemart.past.trace.project import Project
from loaders.errors import FilemartError

_IN_GROUPS = re.compile(r"1 = 1 /\* in changed groups: (.*?) \*/", re.DOTALL)
_MOST_LISTED = 1000


class Models:
    """For one fact's rows in the table `traced`, and a ledger in the table `entries`.

    A group's rows depend on no other group's, so a model that has the fact's groups is worked out
    for those of the traced rows alone. Any other large one is a view, which stores nothing.
    """

    def __init__(self, db: duckdb.DuckDBPyConnection, project: Project, ledger: Ledger, fact: str):
        self._db, self._project, self._ledger = db, project, ledger
        self._made: dict[str, str] = {}
        self._group = project.node(fact).config.meta.get("group")
        self._groups = self._traced_groups() if self._group else None

    def prepare(self, sql: str) -> str:
        """Make what the SQL reads, and give it back kept to the traced groups."""
        self._make_for(sql)
        return self._in_groups(sql)

    def drop(self) -> None:
        for name, kind in reversed(self._made.items()):
            self._db.execute(f"drop {kind} {name}")

    def _make_for(self, sql: str) -> None:
        manifest = self._project.graph.manifest
        for node in [*manifest.sources.values(), *manifest.nodes.values()]:
            name = getattr(node, "relation_name", None)
            if name and name in sql and name not in self._made and node.resource_type != "test":
                self._make(node)

    def _in_groups(self, sql: str) -> str:
        if not self._groups:
            return sql
        return _IN_GROUPS.sub(lambda found: f"{found[1] or self._group} in ({self._groups})", sql)

    def _traced_groups(self) -> str:
        """As constants if they are few: only those reach Parquet's statistics through windows."""
        groups = f"select distinct {self._group} from traced"
        listed = self._db.sql(f"select columns(*)::varchar from ({groups}) limit {_MOST_LISTED}")
        texts = [literal(each) for (each,) in listed.fetchall()]
        return ", ".join(texts) if len(texts) < _MOST_LISTED else groups

    def _make(self, node: Any) -> None:
        kind, sql = self._definition(node)
        database, schema = identifier(node.database), identifier(node.schema)
        try:
            self._db.execute(f"""
                attach if not exists ':memory:' as {database};
                create schema if not exists {database}.{schema};
                create {kind} {node.relation_name} as {sql}""")
        except duckdb.Error as error:
            told = f"The trace needs {node.original_file_path}, which fails in DuckDB.\n{error}"
            raise FilemartError(with_memory_advice(told)) from error
        self._made[node.relation_name] = kind

    def _definition(self, node: Any) -> tuple[str, str]:
        if node.unique_id in self._project.graph.lake_sources:
            if node.identifier == LEDGER_TABLE:
                return "table", "from entries"
            table, ledger = self._ledger.workspace.raw_tables[node.identifier], self._ledger
            return "view", select_rows(table, ledger.storage, ledger.parts.values())
        if node.resource_type == "seed":
            return "table", self._seed(node)
        if node.resource_type != "model":
            raise FilemartError(f"The trace needs {node.name}, which the lake does not hold.")
        self._make_for(sql := self._project.compiled(node))
        if self._group and node.config.meta.get("group") == self._group:
            rows = f"from (\n{self._in_groups(sql)}\n) where {self._group} in ({self._groups})"
            return "table", rows
        return "table" if node.config.materialized == "table" else "view", sql

    def _seed(self, node: Any) -> str:
        from dbt_common.clients.agate_helper import from_csv

        types, path = node.config.column_types, Path(node.root_path, node.original_file_path)
        table = from_csv(path, list(types), node.config.delimiter)
        self._db.register("seed", pa.table({each.name: each.values() for each in table.columns}))
        casts = (
            f"cast({identifier(name)} as {types[name]}) as {identifier(name)}"
            if name in types
            else identifier(name)
            for name in table.column_names
        )
        return f"select {', '.join(casts)} from seed"
