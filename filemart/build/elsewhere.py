"""Build models where no reader sees them: for a development target, the past and a trace."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from filemart.build import own_tables
from filemart.build.attempts import Attempts
from filemart.build.building import Built, summary
from filemart.build.dbt_runner import FAILED, Dbt
from filemart.build.engines import open_engine
from filemart.build.graph import AUDIT, Graph
from filemart.build.plan import Plan
from filemart.build.selecting import selected, with_tests
from filemart.lake.ledger import Ledger
from filemart.progress import Progress, no_progress


class Elsewhere:
    """Builds what it is asked to, stale or not: the home remembers only the builds that publish."""

    def __init__(self, dbt: Dbt, manifest: Any) -> None:
        self.dbt, self.graph = dbt, Graph(dbt.workspace, manifest)

    @contextmanager
    def showing(self, ledger: Ledger) -> Iterator[Any]:
        """The engine, with this ledger's lake as its schema `raw`. Build while it is open."""
        self._engine = open_engine(ledger, self.dbt.credentials(self.graph.manifest))
        with self._engine.attached():
            yield self._engine

    def build(
        self, ids: set[str], progress: Progress = no_progress, full_refresh: bool = False
    ) -> Attempts:
        attempts = Attempts(self.dbt, self.graph, self._engine, progress, full_refresh, Plan(ids))
        attempts.the_rest(ids)
        return attempts

    def causes(self, attempts: Attempts) -> dict[str, str]:
        """What each failed node said. Audit marts come last, as they fail when an area does."""
        failed = [id for id, status in attempts.statuses.items() if status in FAILED]
        failed.sort(key=lambda id: (self.graph.area_of(id) == AUDIT, id))
        return {id: self.dbt.describe(attempts.results[id]).strip() for id in failed}


def build_unpublished(
    dbt: Dbt, ledger: Ledger, progress: Progress, full_refresh: bool, select: Sequence[str]
) -> Built:
    """Build and test in a development target's own database."""
    elsewhere = Elsewhere(dbt, dbt.manifest(dbt.project()))
    graph = elsewhere.graph
    ids = with_tests(graph, selected(dbt, graph, select)) if select else set(graph.nodes)
    with elsewhere.showing(ledger) as engine:
        attempts = elsewhere.build(ids, progress, full_refresh)
        own_tables.note(engine, graph, attempts.results.keys() - attempts.broken)
    return summary(dbt, engine, attempts)
