"""What the past needs to know of each mart. It is cached, since asking dbt takes seconds."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from filemart.build.graph import AUDIT, Graph
from filemart.build.stale import stale_nodes

_NO_AREA = "?"  # if a load of no real area makes a mart stale, then every load does
_KEY_TESTS = ("unique_and_not_null", "unique_combination_of_columns", "unique")  # best first


class MartInfo(NamedTuple):
    key: list[str]  # empty if none is tested
    identity: list[str]  # what makes two rows versions of one, where the key is a file and line
    columns: dict[str, str]  # by its contract
    reads: list[str]  # the areas whose rows it is built from
    changes_with: list[str] | None  # the areas whose entries change it; None for all
    is_audit: bool
    snapshots: list[str]  # those that it is built from
    reads_outside: bool  # of the lake, so that it may change at any time
    borrows: list[list[str]]  # the schema and name of warehouse tables that filemart does not build


def describe(graph: Graph, database: str) -> dict[str, MartInfo]:
    """What changes each mart follows from the rule that tells a run what is stale."""
    outside = stale_nodes(graph, edited=(), areas=())
    reached = {
        area: stale_nodes(graph, edited=(), areas=[area])
        for area in dict.fromkeys([*graph.workspace.area_names, "alerts", _NO_AREA])
    }
    found = {}
    for id, mart in graph.marts.items():
        lineage = [graph.nodes[each] for each in graph.lineage([id])]
        areas = [area for area, stale in reached.items() if id in stale]
        found[mart.name] = MartInfo(
            key=tested_key(graph, id),
            identity=list(graph.nodes[id].config.meta.get("row_identity", [])),
            columns=mart.columns,
            reads=sorted(graph.areas_read_by(id).intersection(graph.workspace.area_names)),
            changes_with=None if _NO_AREA in areas else areas,
            is_audit=graph.area_of(id) == AUDIT,
            snapshots=sorted(node.name for node in lineage if node.resource_type == "snapshot"),
            reads_outside=id in outside,
            borrows=[
                [each.schema, each.identifier]
                for node in lineage
                for each in _foreign_parents(graph, node)
                if each.database == database
            ],
        )
    return found


def tested_key(graph: Graph, id: str) -> list[str]:
    tests = {
        test.test_metadata.name: test.test_metadata.kwargs
        for test in graph.nodes.values()
        if getattr(test, "test_metadata", None)
        and test.attached_node == id
        and not test.config.where
    }
    if not (given := next((tests[name] for name in _KEY_TESTS if name in tests), None)):
        return []
    columns = given.get("columns") or given.get("combination_of_columns") or [given["column_name"]]
    return [name.strip('"') for name in columns]


def _foreign_parents(graph: Graph, node: Any) -> Iterator[Any]:
    """A host project's models, and sources that are tables but not the lake's."""
    for id in set(node.depends_on_nodes) - graph.nodes.keys() - graph.lake_sources.keys():
        if source := graph.manifest.sources.get(id):
            meta = source.source_meta | source.meta | source.config.meta
            if "external_location" not in meta and "plugin" not in meta:
                yield source
        elif (parent := graph.manifest.nodes[id]).is_ephemeral:
            yield from _foreign_parents(graph, parent)
        else:
            yield parent
