"""Which by_group models a run lets dbt update in place. dbt rebuilds every other one whole.

One of filemart's own is safe while no edit reaches it. One that an analyst wrote is safe where
the engine can tell its changed groups by comparing its input with that of its last build.
"""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any

from filemart.build.edits import has_added_hook, is_analysts
from filemart.build.engines import Engine, GroupQueries
from filemart.build.graph import Graph

_FILES_NAMED = 3


def unedited(graph: Graph) -> set[str]:
    return {id for id in graph.by_group if not graph.edits_reaching(id)}


def as_variables(graph: Graph, compared: Mapping[str, GroupQueries]) -> dict[str, Any]:
    """For macros/filemart/builds/by_group.sql."""
    return {"filemart_unedited": sorted(unedited(graph)), "filemart_compared": dict(compared)}


def note_inputs(
    graph: Graph, engine: Engine, results: Mapping[str, Any], known: Mapping[str, GroupQueries]
) -> dict[str, GroupQueries]:
    """After a build, the queries of each analyst's model that the next one may update in place."""
    compared = {id: known[id] for id in graph.by_group & known.keys()}
    for id in graph.by_group & results.keys():
        node = results[id].node
        if results[id].status == "success" and is_analysts(node) and not has_added_hook(node):
            group, before = str(node.config.meta.get("group")), compared.pop(id, None)
            if found := engine.note_inputs(node.relation_name, node.compiled_code, group, before):
                compared[id] = found
    return compared


def notices(graph: Graph, built: Collection[str], compared: Collection[str] | None) -> list[str]:
    """Why some of the models just built cost more than what changed.

    `compared` is None where the engine compares no inputs, and so no edit would help.
    """
    lines, reached, files = [], 0, Counter[str]()
    for id in sorted(graph.by_group.intersection(built) - unedited(graph)):
        if not is_analysts(node := graph.nodes[id]):
            reached += 1
            files.update(sorted(graph.edits_reaching(id)))
        elif has_added_hook(node):
            lines.append(f"{node.name} is rebuilt whole each time, because it has a hook.")
        elif compared is not None and id not in compared:
            lines.append(
                f"{node.name} is rebuilt whole each time: its last select must have the column "
                f"`{node.config.meta.get('group', 'group')}` of its meta, and no window, limit, "
                "union or subquery that reaches across groups."
            )
    if reached:
        named = ", ".join(name for name, _ in files.most_common(_FILES_NAMED))
        more = f" and {len(files) - _FILES_NAMED} more" if len(files) > _FILES_NAMED else ""
        tables = "1 table is" if reached == 1 else f"{reached} tables are"
        lines.append(f"Because of your SQL in {named}{more}, {tables} rebuilt whole each time.")
    return lines
