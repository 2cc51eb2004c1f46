"""Tell filemart's tables in a DuckDB warehouse from those of its owner.

dbt leaves the table of a model that was renamed or removed. So each build notes the definitions of
its tables, and a table that someone later makes by the same name is not taken for one of them.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from duckdb import CatalogException, DuckDBPyConnection

from filemart.build.engines.base import RECORDS
from filemart.build.graph import Graph
from filemart.database import identifier
from filemart.lake.ledger import Ledger
from filemart.project import stamp
from loaders.project import PACKAGE

_NOTED = "raw.filemart_tables"
_CREATE = f"create table if not exists {_NOTED} (relation varchar primary key, definition varchar)"
_TABLES = """select database_name, schema_name, table_name, sql from duckdb_tables()
    where database_name = current_database()"""
# A build that died leaves these beside a model's table.
_WORK_SUFFIX = re.compile(r"__(dbt_tmp|dbt_backup|groups|groups_seen|groups_loads)[0-9a-f_]*$")


class WarehouseTable(NamedTuple):
    database: str
    schema: str
    name: str
    definition: str

    @property
    def relation(self) -> str:
        return ".".join(map(identifier, (self.database, self.schema, self.name)))

    @property
    def place(self) -> str:
        """Its name without that of the database, which changes if the file is renamed."""
        return f"{identifier(self.schema)}.{identifier(self.name)}"


def tables_in(db: DuckDBPyConnection) -> list[WarehouseTable]:
    return list(map(WarehouseTable._make, db.sql(_TABLES).fetchall()))


def note(engine: Any, graph: Graph, ids: Iterable[str]) -> None:
    """Call it after a build, with the ids of the nodes that dbt built."""
    if engine.credentials.type != "duckdb":
        return
    made = _relations(graph, ids)
    with engine.warehouse() as db:
        if tables := [each for each in tables_in(db) if each.relation in made]:
            db.execute(_CREATE).execute(
                f"insert or replace into {_NOTED} select unnest(?), unnest(?)",
                [[each.place for each in tables], [each.definition for each in tables]],
            )


def built(db: DuckDBPyConnection, graph: Graph, engine: Any) -> list[WarehouseTable]:
    """The tables that filemart's models and tests made, those that are now gone included."""
    made, in_use = _relations(graph, graph.nodes), graph.relations_in_use
    noted = dict(db.execute(_CREATE).sql(f"from {_NOTED}").fetchall())
    names = _models_ever_built(db, engine.ledger)
    target_schema = engine.credentials.schema
    own_schema = f"{target_schema}_{PACKAGE}" if graph.workspace.is_hosted else target_schema
    schemas = {own_schema, *graph.own_schemas}

    def is_ours(table: WarehouseTable) -> bool:
        if table.relation in in_use:
            return table.relation in made
        if table.place in noted:
            return bool(noted[table.place] == table.definition)
        model = table._replace(name=_WORK_SUFFIX.sub("", table.name))
        if model.relation in made or model.place in noted:
            return True
        # Plain dbt and earlier releases noted only the names of their models.
        return model.name in names and model.schema in schemas

    return list(filter(is_ours, tables_in(db)))


def _relations(graph: Graph, ids: Iterable[str]) -> set[str]:
    nodes = (graph.nodes[id] for id in filter(graph.is_erased_by_purge, ids))
    return {node.relation_name for node in nodes if node.resource_type in ("model", "test")}


def _models_ever_built(db: DuckDBPyConnection, ledger: Ledger) -> set[str]:
    """Their names. Release 0.1.0 kept no records, so in its homes all of its models count."""
    is_old = None in ledger.ever("recorded_at", ledger_position=[1])
    first = map(PurePosixPath, stamp.first_release_files() if is_old else [])
    names = {path.stem for path in first if path.parts[0] == "models" and path.suffix == ".sql"}
    with suppress(CatalogException):
        found = db.sql(f"select node_id from raw.{RECORDS} where node_id like 'model.%'")
        names |= {id.split(".")[2] for (id,) in found.fetchall()}
    return names
