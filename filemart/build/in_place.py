"""Which by_group models a run lets dbt update in place. dbt rebuilds every other one whole.

One of filemart's own is safe while no edit reaches it. One that an analyst wrote is safe where
the engine can tell its changed groups by comparing its input with that of its last build.
"""

from collections import Counter
from collections.abc import Collection, Mapping
from functools import cache
from typing import Any, NamedTuple

import pyarrow.compute as pc

from filemart.build.edits import has_hook, is_analysts
from filemart.build.engines import ChangedRows, Engine, GroupQueries
from filemart.build.engines.base import beside
from filemart.build.graph import Graph
from filemart.database import identifier
from filemart.lake.entries import Status
from filemart.lake.ledger import Ledger
from loaders.hashing import short_hash
from loaders.sources import Source

_FILES_NAMED = 3
_BACKLOG_ROWS = 100_000
_SHORT_NAME_BYTES = 55


class Update(NamedTuple):
    rows: ChangedRows
    how: Mapping[str, Any]  # how its changed groups are found

    @property
    def variables(self) -> dict[str, Any]:
        """As macros/filemart/builds/changed_groups.sql describes them."""
        return {**self.rows._asdict(), "condition": self.rows.condition, **self.how}


def unedited(graph: Graph) -> set[str]:
    return {id for id in graph.by_group if not graph.edits_reaching(id)}


def updates(
    graph: Graph, ledger: Ledger, commits: Mapping[str, int], compared: Mapping[str, GroupQueries]
) -> dict[str, Update]:
    """Those that are safe, for tables of today's logic that hold the ledger up to these commits."""
    dropped_up_to = ledger.highest("dropped_up_to") or 0

    @cache
    def position_of(commit_id: int) -> int | None:
        """None for another lake's. Rows that were replaced show a table its changed groups, so
        one from before they left the lake cannot catch up either.
        """
        position = ledger.highest("ledger_position", commit_id=[commit_id])
        return position if position and position >= dropped_up_to else None

    @cache
    def is_backlog(since: int, areas: frozenset[str]) -> bool:
        """Whether so much is new that the table is built sooner than its groups are looked up."""
        new = _rows_stored(ledger, areas, after=since)
        return new > _BACKLOG_ROWS and 3 * new > 2 * _rows_stored(ledger, areas, after=0)

    @cache
    def may_lack_groups(since: int, areas: frozenset[str]) -> bool:
        """Whether a changed load once could not be read again. Its rows may have no period."""
        sources = graph.workspace.sources
        own = [name for name in areas & sources.keys() if sources[name].records.mode == "replace"]
        if not own:
            return False
        changed = ledger.ever("load_id", area=own, ledger_position=ledger.positions_after(since))
        reasons = ledger.select("reason", load_id=changed, status=[Status.LOADED])["reason"]
        return bool(reasons.null_count < len(reasons))

    found = {}
    for id, commit_id in commits.items():
        if not graph.edits_reaching(id):
            since = position_of(commit_id)
            areas = frozenset(graph.areas_read_by(id))
            if since and not (is_backlog(since, areas) or may_lack_groups(since, areas)):
                found[id] = _from_the_ledger(graph, id, since)
        elif id in compared and not _changes_with_rows(graph, id):
            group = graph.nodes[id].config.meta["group"]
            groups = beside(graph.relations[id], "__groups")
            found[id] = Update(ChangedRows(group, groups, has_nulls=True), compared[id])
    return found


def _from_the_ledger(graph: Graph, id: str, since: int) -> Update:
    meta, relation = graph.nodes[id].config.meta, graph.relations[id]
    is_duckdb = graph.manifest.metadata.adapter_type == "duckdb"
    groups = beside(relation if is_duckdb else _shortened(relation), "__groups")
    if "declared_by" not in meta:
        loads = beside(relation, "__groups_loads") if is_duckdb and meta.get("loads_in") else None
        return Update(ChangedRows(meta["group"], groups, loads), {"since": since})
    area, name = meta["declared_by"]
    source = graph.workspace.sources[area]
    group, table = _group_of(source), source.tables[name]
    # The items of a list carry their record's column as parent_<name> if they have one of its name.
    is_taken = table is not source.records and any(each.name == group for each in table.columns)
    rows = ChangedRows(identifier(f"parent_{group}" if is_taken else group), groups)
    return Update(rows, {"since": since, "record_column": identifier(group)})


def _shortened(relation: str) -> str:
    """PostgreSQL would cut the suffix off a long name, which would leave the model's own."""
    place, _, name = relation.rpartition(".")
    if len(name.encode()) <= _SHORT_NAME_BYTES:
        return relation
    return f'{place}."filemart_{short_hash(name)}"'


def _group_of(source: Source) -> str:
    """Rows compete only within a file, a period or a key. Of several columns that name one, a date
    is the likeliest to set a new file's rows apart.
    """
    table = source.records
    if table.is_whole or table.mode == "append":
        return "load_id"
    names = table.spec.key if table.mode == "merge" else table.spec.per
    dates = {each.name for each in table.columns if each.data_type in ("date", "timestamp")}
    return next((name for name in names if name in dates), names[0])


def _rows_stored(ledger: Ledger, areas: Collection[str], after: int) -> int:
    entries = ledger.select(
        "rows_stored", area=areas, ledger_position=ledger.positions_after(after)
    )
    return pc.sum(entries["rows_stored"]).as_py() or 0


def _changes_with_rows(graph: Graph, id: str) -> bool:
    """Whether its SQL or its input's columns may, as a pivot's do."""
    models = graph.lineage([id])
    return any(graph.edits.queries_while_compiling(graph.nodes[each]) for each in models)


def note_inputs(
    graph: Graph, engine: Engine, results: Mapping[str, Any], known: Mapping[str, GroupQueries]
) -> dict[str, GroupQueries]:
    """After a build, the queries of each analyst's model that the next one may update in place."""
    compared = {id: known[id] for id in graph.by_group & known.keys()}
    for id in graph.by_group & results.keys():
        node = results[id].node
        if (
            results[id].status == "success"
            and is_analysts(node)
            and not has_hook(node)
            and graph.is_own(id)
        ):
            group, before = str(node.config.meta.get("group")), compared.pop(id, None)
            if found := engine.note_inputs(node.relation_name, node.compiled_code, group, before):
                compared[id] = found
    return compared


def notices(graph: Graph, built: Collection[str], compared: Collection[str] | None) -> list[str]:
    """Why some of the models just built cost more than what changed.

    `compared` is None where the engine compares no inputs, and so no edit would help.
    """
    lines, reached, files = [], 0, Counter[str]()
    for id in filter(graph.is_own, sorted(graph.by_group.intersection(built) - unedited(graph))):
        if not is_analysts(node := graph.nodes[id]):
            reached += 1
            files.update(sorted(graph.edits_reaching(id)))
        elif has_hook(node):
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
