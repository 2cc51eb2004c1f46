"""Compare the project, the warehouse and the ledger with the last build."""

from contextlib import suppress
from dataclasses import dataclass, field

from filemart.build import in_place
from filemart.build.dbt_runner import Dbt
from filemart.build.engines import Engine, GroupQueries
from filemart.build.graph import Graph
from filemart.build.last_build import LastBuild
from filemart.build.shipped_tests import passed_as_shipped
from filemart.build.stale import stale_nodes
from loaders.errors import FilemartError


@dataclass(frozen=True)
class Plan:
    stale: set[str]
    code: dict[str, str] = field(default_factory=dict)  # empty if it is known only afterwards
    only_adds: bool = False  # nothing was edited or taken out, so earlier rows may linger
    # Relations whose earlier rows have passed their tests, with a filter for the rest if known.
    checked: dict[str, str | None] = field(default_factory=dict)
    compared: dict[str, GroupQueries] = field(default_factory=dict)  # see in_place.py


def make_plan(dbt: Dbt, graph: Graph, engine: Engine, last: LastBuild, project: str) -> Plan:
    records, areas = engine.records(graph.relations), last.changed_areas(engine.ledger)
    if not records:
        return Plan(graph.nodes.keys() - passed_as_shipped(graph))
    if areas is None or not (code := _code(dbt, graph, last, project)):
        return Plan(set(graph.nodes))
    edited = {id for id, each in code.items() if each != last.code.get(id)}
    edited |= {id for id in graph.relations if records.get(id, "") != last.records.get(id)}
    edited |= graph.nodes.keys() & last.unfinished
    # Release 0.2.0 updated these in place, and so may have left them wrong.
    edited |= graph.by_group - in_place.unedited(graph) - set(last.not_vouched_for)
    stale = stale_nodes(graph, edited, areas)
    # A test that failed must see again the rows that it failed on.
    whole = stale_nodes(graph, edited, areas=()).union(*map(graph.parents, last.unfinished))
    only_adds = edited <= set(last.unfinished) and last.has_only_new_loads(engine.ledger)
    checked = _checked(graph, graph.relations.keys() - whole, last) if only_adds else {}
    compared = {id: queries for id, queries in last.compared.items() if id not in whole}
    return Plan(stale, code, only_adds, checked, compared)


def _checked(graph: Graph, ids: set[str], last: LastBuild) -> dict[str, str | None]:
    """The engine finds out which of the views only pass on a by_group model's rows."""
    tested = {parent for id in filter(graph.is_test, graph.nodes) for parent in graph.parents(id)}
    views = {
        id
        for id in graph.lineage(list(filter(graph.is_view, ids & (tested | graph.marts.keys()))))
        if graph.is_view(id) and not graph.edits.queries_while_compiling(graph.nodes[id])
    }
    checked: dict[str, str | None] = {
        graph.relations[id]: None for id in ids & (graph.by_group | views)
    }
    if (loads := graph.named("stg_lake__loads")) in ids and not graph.edits_reaching(loads):
        checked[graph.relations[loads]] = f"changed_at_position > {last.position}"
    return checked


def _code(dbt: Dbt, graph: Graph, last: LastBuild, project: str) -> dict[str, str]:
    """Each node's present code. Empty if that cannot be told, so that everything is built."""
    if not last.code or project == last.project:
        return last.code
    with suppress(FilemartError):  # a model may query one that is not built yet
        return graph.code(dbt.compile(graph.selecting(graph.nodes)))
    return {}
