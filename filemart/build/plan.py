"""Compare the project, the warehouse and the ledger with the last build."""

from contextlib import suppress
from dataclasses import dataclass, field

from filemart.build.dbt_runner import Dbt
from filemart.build.graph import Graph
from filemart.build.last_build import LastBuild
from filemart.build.shipped_tests import passed_as_shipped
from filemart.build.stale import stale_nodes
from filemart.engines import Engine
from loaders.errors import FilemartError


@dataclass(frozen=True)
class Plan:
    stale: set[str]
    code: dict[str, str] = field(default_factory=dict)  # empty if it is known only afterwards
    only_adds: bool = False  # nothing was edited or taken out, so earlier rows may linger
    # Relations whose earlier rows have passed their tests, with a filter for the rest if known.
    checked: dict[str, str | None] = field(default_factory=dict)


def make_plan(dbt: Dbt, graph: Graph, engine: Engine, last: LastBuild, project: str) -> Plan:
    records, areas = engine.records(graph.relations), last.changed_areas(engine.ledger)
    if not records:
        return Plan(graph.nodes.keys() - passed_as_shipped(graph))
    if areas is None or not (code := _code(dbt, graph, last, project)):
        return Plan(set(graph.nodes))
    edited = {id for id, each in code.items() if each != last.code.get(id)}
    edited |= {id for id in graph.relations if records.get(id, "") != last.records.get(id)}
    edited |= graph.nodes.keys() & last.unfinished
    stale = stale_nodes(graph, edited, areas)
    # A test that failed must see again the rows that it failed on.
    whole = stale_nodes(graph, edited, areas=()).union(*map(graph.parents, last.unfinished))
    only_adds = edited <= set(last.unfinished) and last.has_only_new_loads(engine.ledger)
    checked: dict[str, str | None] = {}
    for id in graph.relations.keys() - whole if only_adds else ():
        if id == graph.named("stg_lake__loads"):
            checked[graph.relations[id]] = f"changed_at_position > {last.position}"
        elif graph.nodes[id].config.materialized == "by_group":
            checked[graph.relations[id]] = None
    return Plan(stale, code, only_adds, checked)


def _code(dbt: Dbt, graph: Graph, last: LastBuild, project: str) -> dict[str, str]:
    """Each node's present code. Empty if that cannot be told, so that everything is built."""
    if not last.code or project == last.project:
        return last.code
    with suppress(FilemartError):  # a model may query one that is not built yet
        return graph.code(dbt.compile(graph.selecting(graph.nodes)))
    return {}
