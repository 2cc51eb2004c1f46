"""A failure stays in its area: which marts it keeps from being published, and why.

A test that only warns keeps back nothing, and is a finding.
"""

from collections.abc import Mapping
from typing import Any

from filemart.build.attempts import BROKEN
from filemart.build.dbt_runner import FAILED
from filemart.build.graph import AUDIT, LAKE, Graph
from filemart.build.last_build import Held, LastBuild
from filemart.lake.entries import Status, now
from filemart.lake.ledger import Ledger

_FILES_NAMED = 5


def held_marts(
    graph: Graph, statuses: Mapping[str, str], last: LastBuild, ledger: Ledger
) -> dict[str, Held]:
    """Each mart that a failure reaches, with the rest of its area, so that the area stays whole."""
    held_at = now().isoformat(timespec="seconds")
    held: dict[str, Held] = {}
    for failed in sorted(id for id, status in statuses.items() if status in FAILED):
        reached = _reached(graph, statuses, failed)
        areas = {graph.area_of(id) for id in reached & graph.marts.keys()} - {AUDIT}
        for id, mart in graph.marts.items():
            if mart.name not in held and (id in reached or graph.area_of(id) in areas):
                since, position = held_at, last.position
                if earlier := last.held.get(mart.name):
                    since, position = earlier["since"], earlier["position"]
                reason = _reason(graph, failed, ledger, position)
                held[mart.name] = Held(
                    area=graph.area_of(id), since=since, position=position, reason=reason
                )
    return held


def warning_tests(
    graph: Graph, results: Mapping[str, Any], last: LastBuild
) -> dict[str, list[str]]:
    """A test runs only when what it reads has changed, so its warning stands until it does."""
    ran = {id for id, result in results.items() if result.status != "skipped"}
    standing = {
        id: each for id, each in (last.warnings or {}).items() if id in graph.nodes.keys() - ran
    }
    for id in (id for id in ran if graph.is_test(id) and results[id].status == "warn"):
        node, rows = graph.nodes[id], results[id].failures or 0
        areas = graph.areas_read_by(id) & set(graph.workspace.area_names)
        detail = f"The test {node.name} warns of {rows:,} row{'' if rows == 1 else 's'}."
        standing[id] = [
            areas.pop() if len(areas) == 1 else graph.area_of(id),
            " ".join([detail, *node.description.split()]),
            f"Correct the data, or the test in {node.original_file_path}.",
        ]
    return dict(sorted(standing.items()))


def _reached(graph: Graph, statuses: Mapping[str, str], failed: str) -> set[str]:
    faulty = set(graph.parents(failed)) if graph.is_test(failed) else {failed}
    if faulty and all(graph.area_of(id) == LAKE for id in faulty):
        return set(graph.nodes)
    reached = {id for id in graph.nodes if graph.ancestors(id) & faulty}
    # Audit marts that were built on a second try stand on the area's last good tables. That is no
    # excuse where the fault is in the audit itself.
    in_audit = {id for id in faulty if graph.area_of(id) == AUDIT}
    recovered = {
        id
        for id, status in statuses.items()
        if graph.area_of(id) == AUDIT and status not in BROKEN
        if in_audit.isdisjoint(graph.ancestors(id))
    }
    return faulty | (reached - recovered)


def _reason(graph: Graph, failed: str, ledger: Ledger, position: int) -> str:
    """Without dbt's own words, which may quote a file's values."""
    node = graph.nodes[failed]
    reason = f"The {node.resource_type.replace('_', ' ')} {node.name} failed."
    since = ledger.positions_after(position)
    loads = ledger.loads(
        area=graph.areas_read_by(failed), status=[Status.LOADED], ledger_position=since
    )
    names = [f"{load.area}/{load.path}" for load in loads[:_FILES_NAMED]]
    more = f" and {len(loads) - len(names):,} more" if len(loads) > len(names) else ""
    return f"{reason} Loaded since it last passed: {', '.join(names)}{more}." if names else reason
