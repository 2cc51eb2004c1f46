"""Keep a copy of each mart that filemart itself reads, if the project does not publish it."""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa

from filemart.build.graph import Graph
from filemart.database import identifier, literal, scratch_database
from filemart.workspace import Workspace
from loaders.errors import FilemartError

if TYPE_CHECKING:  # `status` reads these copies, and starts sooner without the runner
    from filemart.build.dbt_runner import Dbt

# Runs report findings, send alerts and notice overdue devices from these.
_READ_BY_FILEMART = ("fct_findings", "fct_alerts", "dim_device_rhythms")


def path_of(workspace: Workspace, name: str) -> Path:
    return workspace.home / "warehouse" / "private" / f"{name}.parquet"


def keep(dbt: "Dbt", graph: Graph, unfinished: Collection[str]) -> None:
    """Call it after a build, with the engine attached. An unfinished mart keeps its last copy."""
    for name in _READ_BY_FILEMART:
        id = graph.named(name)
        if id not in graph.nodes or (id in graph.marts and graph.marts[id].name == name):
            path_of(dbt.workspace, name).unlink(missing_ok=True)
        elif id not in graph.relations:
            raise FilemartError(f"filemart reads {name} after each build. Make it a table.")
        elif id not in unfinished:
            _copy(dbt, graph, id, path_of(dbt.workspace, name))


def _copy(dbt: "Dbt", graph: Graph, id: str, path: Path) -> None:
    found = dbt.rows(f"select * from {graph.relations[id]}")
    # Where a column has no values, only its declaration tells its type.
    types = {each.name: each.data_type for each in graph.nodes[id].columns.values()}
    columns = (
        f"cast({identifier(name)} as {types.get(name) or 'varchar'}) as {identifier(name)}"
        for name in found
    )
    path.parent.mkdir(exist_ok=True)
    draft = path.with_suffix(".draft")
    with scratch_database(dbt.workspace) as db:
        db.register("found", pa.table(found))
        db.execute(
            f"copy (select {', '.join(columns)} from found) to {literal(str(draft))} "
            "(format parquet)"
        )
    draft.replace(path)
