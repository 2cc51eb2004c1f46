"""Take dbt through the nodes of a plan, and gather what became of each."""

from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any

from filemart.build.dbt_runner import FAILED, BuildFailedError, Dbt
from filemart.build.engines import ChangedRows, Engine
from filemart.build.graph import AUDIT, Graph
from filemart.build.plan import Plan
from filemart.progress import Progress

BROKEN = (*FAILED, "skipped")

OnAlerts = Callable[[list[dict[str, Any]]], None]  # takes the rows of fct_alerts


class Attempts:
    def __init__(
        self,
        dbt: Dbt,
        graph: Graph,
        engine: Engine,
        progress: Progress,
        full_refresh: bool,
        plan: Plan,
    ) -> None:
        self._dbt, self._graph, self._engine, self._progress = dbt, graph, engine, progress
        self._options = ["--full-refresh"] if full_refresh else []
        self._plan, self._checked = plan, _checked(graph, engine, plan)
        self.results: dict[str, Any] = {}  # dbt's
        self.statuses: dict[str, str] = {}
        self.failures: list[str] = []

    @property
    def broken(self) -> set[str]:
        return {id for id, status in self.statuses.items() if status in BROKEN}

    @property
    def changed_rows(self) -> dict[str, str]:
        """For each relation whose other rows are as they were published, a filter."""
        updates = self._plan.updates
        redone = {updates[id].rows for id in updates if self.statuses.get(id) == "success"}
        return {name: rows.condition for name, rows in self._checked.items() if rows in redone}

    def alerts_first(self, stale: set[str], unfinished: Collection[str], tell: OnAlerts) -> None:
        """So that alerts wait neither for other marts nor for publishing."""
        graph, alerts = self._graph, self._graph.named("fct_alerts")
        if not (self._engine.can_preview and alerts in stale and alerts in graph.marts):
            return
        if not (needed := graph.needed_for([alerts]) & stale).isdisjoint(unfinished):
            return
        try:
            self._attempt(needed)
        except BuildFailedError:
            # They are built again with the rest, so that dbt skips all that the failure reaches.
            # A by_group model would then report no changed rows, and pass its tests unchecked.
            self.results, self.statuses, self._checked = {}, {}, {}
        else:
            tell(self._engine.preview(graph.marts[alerts]))

    def the_rest(self, stale: set[str]) -> None:
        try:
            self._attempt(stale - self.results.keys())
        except BuildFailedError as error:
            if any(
                r.node.resource_type == "operation" and r.status in BROKEN for r in error.results
            ):
                raise  # a project's hook is in no area, so nothing is published
            self.failures.append(str(error))
            # The audit marts union every area, so dbt skips them. Last good tables will do.
            skipped = {id for id, status in self.statuses.items() if status == "skipped"}
            self._checked = {n: rows for n, rows in self._checked.items() if n in self.changed_rows}
            with suppress(BuildFailedError):
                self._attempt({id for id in skipped if self._graph.area_of(id) == AUDIT})

    def try_views(self) -> None:
        """A mart that is a view fails only when it is read, which would stop all publishing."""
        filters = self.changed_rows
        for id, mart in self._graph.marts.items():
            if not self._graph.is_view(id) or self.statuses.get(id) != "success":
                continue
            if fault := self._engine.fault_of(
                mart._replace(changed_rows=filters.get(mart.relation))
            ):
                self.statuses[id] = "error"
                path = self._graph.nodes[id].original_file_path
                self.failures.append(f"The view {mart.name} ({path}) cannot be read: {fault}")

    def _attempt(self, ids: set[str]) -> None:
        if not ids:
            return
        graph, found = self._graph, []
        options = [*graph.selecting(ids), *self._options]
        try:
            found = self._engine.retrying(
                lambda: self._dbt.build(graph.manifest, options, self._progress, self._variables())
            )
        except BuildFailedError as error:
            found = list(error.results)
            raise
        finally:
            for each in found:
                if (id := each.node.unique_id) in graph.nodes:
                    self.results[id], self.statuses[id] = each, each.status

    def _variables(self) -> dict[str, Any]:
        """For the macros of macros/filemart/builds/, and for the tests."""
        return {
            "filemart_in_place": {id: each.variables for id, each in self._plan.updates.items()},
            "filemart_checked": {name: rows.condition for name, rows in self._checked.items()},
            "filemart_counted_up_to": self._plan.counted_up_to,
        }


def _checked(graph: Graph, engine: Engine, plan: Plan) -> dict[str, ChangedRows]:
    """The relations of which only the changed rows are tested and published."""
    tables = {
        graph.relations[id]: plan.updates[id].rows for id in plan.passed & plan.updates.keys()
    }
    tested = {parent for id in filter(graph.is_test, plan.stale) for parent in graph.parents(id)}
    views = [
        graph.relations[id]
        for id in graph.lineage(list(filter(graph.is_view, plan.passed & (tested | plan.stale))))
        if graph.is_view(id)
        and not graph.edits.queries_while_compiling(graph.nodes[id])
        and id in plan.passed
    ]
    return engine.changed_rows(tables, views) if tables else {}
