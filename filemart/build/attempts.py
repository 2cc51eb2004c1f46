"""Take dbt through the nodes of a plan, and gather what became of each."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from typing import Any

from filemart.build import in_place
from filemart.build.dbt_runner import FAILED, BuildFailedError, Dbt
from filemart.build.engines import Engine, GroupQueries
from filemart.build.graph import AUDIT, Graph
from filemart.lake.ingest.load import Progress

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
        compared: Mapping[str, GroupQueries],
    ) -> None:
        self._dbt, self._graph, self._engine, self._progress = dbt, graph, engine, progress
        self._options = ["--full-refresh"] if full_refresh else []
        self._variables = in_place.as_variables(graph, compared)
        self.results: dict[str, Any] = {}  # dbt's
        self.statuses: dict[str, str] = {}
        self.failures: list[str] = []

    @property
    def broken(self) -> set[str]:
        return {id for id, status in self.statuses.items() if status in BROKEN}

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
            self._engine.check_only({})
            self.results, self.statuses = {}, {}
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
            with suppress(BuildFailedError):
                self._attempt({id for id in skipped if self._graph.area_of(id) == AUDIT})

    def try_views(self) -> None:
        """A mart that is a view fails only when it is read, which would stop all publishing."""
        filters = self._engine.changed_rows()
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
                lambda: self._dbt.build(graph.manifest, options, self._progress, self._variables)
            )
        except BuildFailedError as error:
            found = list(error.results)
            raise
        finally:
            for each in found:
                if (id := each.node.unique_id) in graph.nodes:
                    self.results[id], self.statuses[id] = each, each.status
