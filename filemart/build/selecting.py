"""`run --select`: which nodes are built now, and which marts wait for a later run."""

from collections.abc import Collection, Sequence

from filemart.build.dbt_runner import Dbt
from filemart.build.graph import AUDIT, LAKE, Graph
from filemart.build.last_build import Held, LastBuild
from filemart.build.plan import Plan
from filemart.lake.entries import now
from loaders.errors import UsageError

NOT_SELECTED = "A run with --select left this out. The next run without it catches up."


def selected(dbt: Dbt, graph: Graph, select: Sequence[str]) -> set[str]:
    """What these areas or dbt selectors name, and all that it is built from."""
    named: set[str] = set()
    for word in " ".join(select).split():
        found = {id for id in graph.nodes if graph.area_of(id) == word}
        found = found or _buildable(graph, word, dbt.matching(graph.manifest, word))
        if not found:
            raise UsageError(f"--select {word} names no area, and matches nothing to build.")
        named |= found
    if select and not named:
        raise UsageError("--select is empty. Leave it out to build everything.")
    return graph.lineage(named)


def _buildable(graph: Graph, word: str, matched: set[str]) -> set[str]:
    others = [graph.manifest.nodes.get(id) for id in sorted(matched - graph.nodes.keys())]
    for node in filter(None, others):
        if node.resource_type in ("model", "seed", "snapshot"):
            raise UsageError(
                f"--select {word} includes {node.name} ({node.original_file_path}), which filemart "
                "does not build. Give it `meta: {published: true}`, or build it with dbt."
            )
    return matched & graph.nodes.keys()


def with_tests(graph: Graph, ids: set[str]) -> set[str]:
    """These nodes, and the tests that read no others."""
    tests = (id for id in graph.nodes if graph.is_test(id))
    return ids | {id for id in tests if graph.ancestors(id) & graph.nodes.keys() <= ids}


def narrowed(plan: Plan, graph: Graph, ids: set[str], full_refresh: bool) -> tuple[Plan, set[str]]:
    """The plan for these nodes' areas, and the stale nodes that it leaves out.

    An area is built whole, or its published marts would disagree with each other. The audit marts
    are always built, on the other areas' last tables, so that new findings are not held back.
    """
    chosen = _whole_areas(graph, ids)
    if full_refresh:
        plan = Plan(plan.stale | with_tests(graph, chosen), plan.code)
    chosen |= {id for id in graph.nodes if graph.area_of(id) in (AUDIT, LAKE)}
    unchosen = {id for id in plan.stale - chosen if not graph.is_test(id)}
    behind = {id for id in graph.nodes.keys() - chosen if unchosen & {id, *graph.ancestors(id)}}
    left_out = unchosen | {
        id
        for id in filter(graph.is_test, plan.stale)
        if chosen.isdisjoint(graph.parents(id)) or behind.intersection(graph.parents(id))
    }
    return plan.without(left_out), left_out


def waiting_marts(
    graph: Graph, ids: set[str], left_out: Collection[str], last: LastBuild
) -> dict[str, Held]:
    """The marts that keep their last version. One that a failure holds keeps that reason."""
    untested = [each for id in filter(graph.is_test, left_out) for each in graph.parents(id)]
    unfinished = set(map(graph.area_of, [*left_out, *untested])) - {AUDIT}
    chosen = set(map(graph.area_of, _whole_areas(graph, ids)))
    held_at = now().isoformat(timespec="seconds")
    held = {}
    for id, mart in graph.marts.items():
        if (area := graph.area_of(id)) in unfinished:
            why = last.held.get(mart.name) or Held(
                area=area, since=held_at, position=last.position, reason=NOT_SELECTED
            )
            # A chosen area may have failed a test that reads another too, and so is left out.
            if area not in chosen or why["reason"] != NOT_SELECTED:
                held[mart.name] = why
    return held


def _whole_areas(graph: Graph, ids: set[str]) -> set[str]:
    areas = set(map(graph.area_of, ids)) - {AUDIT}
    inside = {id for id in graph.nodes if graph.area_of(id) in areas and not graph.is_test(id)}
    wider = graph.lineage(ids | inside)
    return wider if wider == ids else _whole_areas(graph, wider)
