"""Which nodes a run gives to dbt: those whose code, or a parent, has changed since the last build.

A source of the lake changes with its area's loads. Any other may change at any time. This is the
only rule of its kind: runs and the past both ask it, and the SQL decides nothing.
"""

from collections.abc import Collection
from functools import cache

from filemart.build.graph import Graph

# The lake's macros read this only for the area of the model that calls them.
_READ_BY_AREA = "stg_lake__reads"
# This reads only the entries in which a run noted the time.
_CLOCK = ".stg_alerts__clock"


def stale_nodes(graph: Graph, edited: Collection[str], areas: Collection[str]) -> set[str]:
    """`edited` nodes differ from the last build's, and `areas` have had loads since."""

    @cache
    def has_new_logic(id: str) -> bool:
        return id in edited or _is_outside(graph, id) or any(map(has_new_logic, graph.parents(id)))

    @cache
    def has_new_rows(id: str) -> bool:
        if id.endswith(_CLOCK) and not graph.edits_reaching(id):
            return "alerts" in areas
        own = graph.areas_read_by(id)
        if id in graph.lake_sources:
            return bool(areas) and own <= set(areas)
        by_area = [each for each in graph.parents(id) if own and reads_by_area(id, each)]
        if by_area and not own.isdisjoint(areas):
            return True
        return any(has_new_rows(each) for each in graph.parents(id) if each not in by_area)

    def reads_by_area(id: str, parent: str) -> bool:
        """An analyst's SQL that names such a model itself may read every area's entries."""
        name = parent.rpartition(".")[2]
        return name == _READ_BY_AREA and not graph.edits.mention(graph.nodes[id], name)

    def holds_or_tests_rows(id: str) -> bool:
        """A published view counts, since its copy holds rows."""
        if graph.is_view(id):
            return id in graph.marts or graph.edits.queries_while_compiling(graph.nodes[id])
        return bool(graph.nodes[id].resource_type != "unit_test")

    return {
        id
        for id in graph.nodes
        if has_new_logic(id) or (has_new_rows(id) and holds_or_tests_rows(id))
    }


def reads_outside(graph: Graph) -> bool:
    return bool(stale_nodes(graph, edited=(), areas=()))


def _is_outside(graph: Graph, id: str) -> bool:
    """Whether a node's rows come from somewhere that neither the ledger nor a checksum covers."""
    if not (node := graph.nodes.get(id)):
        return id not in graph.lake_sources
    if node.resource_type == "seed":
        return bool(node.checksum.name == "path")  # too large for dbt to have hashed it
    return bool(node.resource_type == "model" and not node.depends_on.nodes)
