"""Compare the project, the warehouse and the ledger with the last build."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace

from filemart.build import in_place
from filemart.build.dbt_runner import Dbt
from filemart.build.engines import Engine
from filemart.build.graph import Graph
from filemart.build.in_place import Update
from filemart.build.last_build import LastBuild
from filemart.build.shipped_tests import passed_as_shipped
from filemart.build.stale import stale_nodes
from loaders.errors import FilemartError


@dataclass(frozen=True)
class Plan:
    stale: set[str]
    code: dict[str, str] = field(default_factory=dict)  # empty if it is known only afterwards
    updates: dict[str, Update] = field(default_factory=dict)  # of the tables not rebuilt whole
    only_adds: bool = False  # nothing was edited or taken out, so earlier rows may linger
    passed: set[str] = field(default_factory=set)  # nodes whose earlier rows need no tests
    counted_up_to: int = 0  # the position up to which the loads' rows were found in the lake

    def without(self, ids: Collection[str]) -> "Plan":
        updates = {id: each for id, each in self.updates.items() if id not in ids}
        return replace(self, stale=self.stale.difference(ids), updates=updates)


def make_plan(dbt: Dbt, graph: Graph, engine: Engine, last: LastBuild, project: str) -> Plan:
    ledger = engine.ledger
    records, areas = engine.records(graph.relations), last.changed_areas(ledger)
    if not records:
        return Plan(graph.nodes.keys() - passed_as_shipped(graph))
    if areas is None or not (code := _code(dbt, graph, last, project)):
        return Plan(set(graph.nodes))
    edited = {id for id, each in code.items() if each != last.code.get(id)}
    # Plain dbt, another machine or a run that was killed has built these since.
    edited |= {id for id in graph.relations if list(records.get(id, ())) != last.records.get(id)}
    edited |= graph.nodes.keys() & last.unfinished
    stale = stale_nodes(graph, edited, areas)
    # A test that failed or warned must see again the rows that it did so for.
    unhappy = [*last.unfinished, *(last.warnings or ())]
    doubted = stale_nodes(graph, edited, areas=()).union(*map(graph.parents, unhappy))

    logic, outside = graph.logic(code), stale_nodes(graph, edited=(), areas=())
    commits = {
        id: records[id].commit_id or 0
        for id in (graph.by_group & stale & records.keys()) - outside
        if records[id].logic == logic[id]
    }
    compared = {id: queries for id, queries in last.compared.items() if id not in doubted}
    plan = Plan(stale, code, in_place.updates(graph, ledger, commits, compared))
    if not (edited <= set(last.unfinished) and last.has_only_new_loads(ledger)):
        return plan
    passed = graph.relations.keys() - doubted
    counted = last.position if graph.named("stg_lake__loads") in passed else 0
    return replace(plan, only_adds=True, passed=passed, counted_up_to=counted)


def _code(dbt: Dbt, graph: Graph, last: LastBuild, project: str) -> dict[str, str]:
    """Each node's present code. Empty if that cannot be told, so that everything is built."""
    if not last.code or project == last.project:
        return last.code
    with suppress(FilemartError):  # a model may query one that is not built yet
        return graph.code(dbt.compile(graph.selecting(graph.nodes)))
    return {}
