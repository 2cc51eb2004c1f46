"""Build and test in a development target's own database, and publish nothing."""

from collections.abc import Sequence

from filemart.build import own_tables
from filemart.build.attempts import Attempts
from filemart.build.building import Built, summary
from filemart.build.dbt_runner import Dbt
from filemart.build.engines import open_engine
from filemart.build.graph import Graph
from filemart.build.plan import Plan
from filemart.build.selecting import selected, with_tests
from filemart.lake.ingest.load import Progress
from filemart.lake.ledger import Ledger


def build_unpublished(
    dbt: Dbt, ledger: Ledger, progress: Progress, full_refresh: bool, select: Sequence[str]
) -> Built:
    """All that is selected, stale or not: what the home remembers is of production's builds."""
    graph = Graph(dbt.workspace, dbt.manifest(dbt.project()))
    ids = with_tests(graph, selected(dbt, graph, select)) if select else set(graph.nodes)
    engine = open_engine(ledger, dbt.credentials(graph.manifest))
    with engine.attached():
        attempts = Attempts(dbt, graph, engine, progress, full_refresh, Plan(ids))
        attempts.the_rest(ids)
        own_tables.note(engine, graph, attempts.results.keys() - attempts.broken)
    return summary(dbt, engine, attempts)
