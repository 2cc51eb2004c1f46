"""Build what is stale, test it, and publish every area that passed."""

import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

from filemart.build import in_place, own_tables, private_marts
from filemart.build.attempts import Attempts, OnAlerts
from filemart.build.dbt_runner import Dbt
from filemart.build.engines import STALE_MARTS, Engine, open_engine
from filemart.build.failures import held_marts, warning_tests
from filemart.build.graph import Graph
from filemart.build.last_build import LastBuild, versions
from filemart.build.plan import make_plan
from filemart.build.publishing import Draft, publish
from filemart.build.selecting import narrowed, selected, waiting_marts
from filemart.build.stale import reads_outside
from filemart.lake.ledger import Ledger
from filemart.lake.opening import remember
from filemart.progress import Progress
from loaders.errors import FilemartError


@dataclass(frozen=True)
class Built:
    engine: str
    models: int
    tests: int
    warnings: list[str]  # dbt's, each table that readers have lost, and what edits cost
    failure: str | None  # what dbt said, if a model or test failed


def build(
    dbt: Dbt,
    ledger: Ledger,
    progress: Progress,
    full_refresh: bool = False,
    select: Sequence[str] = (),
    on_alerts: OnAlerts | None = None,
) -> Built | None:
    """Call it under the build lock. None means that the marts were up to date.

    If files were only added, `on_alerts` is called as soon as the alerts have passed their tests.
    """
    last, project = LastBuild.recall(dbt.workspace), dbt.project()
    if not (full_refresh or select) and last.still_stands(project, ledger):
        return None
    with closing(Draft(dbt.workspace)) as draft:
        will_add = not full_refresh and last.is_only_added_to(project, ledger)
        # Importing dbt leaves a core and the disk idle. Later on, alerts would wait for them.
        if will_add and not (on_alerts and "dbt.cli.main" in sys.modules):
            draft.start_copying()
        graph = _graph(dbt, project)
        chosen = selected(dbt, graph, select)
        engine = open_engine(ledger, dbt.credentials(graph.manifest))
        with engine.attached():
            since = LastBuild() if full_refresh and not select else last
            plan, left_out = make_plan(dbt, graph, engine, since, project), set[str]()
            if select:
                plan, left_out = narrowed(plan, graph, chosen, full_refresh)
            attempts = Attempts(dbt, graph, engine, progress, full_refresh, plan)
            if on_alerts and plan.only_adds:
                attempts.alerts_first(plan.stale, last.unfinished, on_alerts)
            if will_add:
                draft.start_copying()
            attempts.the_rest(plan.stale)
            attempts.try_views()
            rebuilt = plan.stale - plan.updates.keys()
            known = {id: each for id, each in last.compared.items() if id not in rebuilt}
            compared = in_place.note_inputs(graph, engine, attempts.results, known)
            held = waiting_marts(graph, chosen, left_out, last) if left_out else {}
            held |= held_marts(graph, attempts.statuses, last, ledger)
            code = plan.code or graph.code(each.node for each in attempts.results.values())
            unfinished = left_out | attempts.broken
            engine.keep_records(graph.relations, _built_logic(graph, code, unfinished))
            records = engine.records(graph.relations)
            own_tables.note(engine, graph, attempts.results.keys() - attempts.broken)
            private_marts.keep(dbt, graph, unfinished)
            is_new = publish(engine, graph, plan, last, held, draft, attempts.changed_rows)
            dropped = engine.drop_former_marts([*graph.mart_names, STALE_MARTS])
            engine.drop_groups([each.rows for each in plan.updates.values()])

    LastBuild(
        project=project,
        position=ledger.position,
        commit_id=ledger.last_commit_id,
        code=code,
        records={id: list(records.get(id, ())) for id in graph.relations},
        compared=compared,
        unfinished=sorted(unfinished),
        marts=graph.mart_names,
        held=held,
        warnings=warning_tests(graph, attempts.results, last),
        files=versions([dbt.workspace.published_path, *engine.files()]),
        is_settled=bool(engine.files()) and not (unfinished or reads_outside(graph)),
    ).keep(dbt.workspace)
    remember(ledger)
    is_news = is_new or dropped or attempts.results or attempts.failures
    built = attempts.results.keys() - attempts.broken
    notes = [*dropped, *engine.notices()]
    if records:  # an engine that keeps none builds everything whole, edited or not
        notes += in_place.notices(graph, built, compared if engine.can_compare_inputs else None)
    return summary(dbt, engine, attempts, notes) if is_news else None


def summary(dbt: Dbt, engine: Engine, attempts: Attempts, notes: Sequence[str] = ()) -> Built:
    results, failure = attempts.results.values(), "\n".join(attempts.failures) or None
    kinds = [each.node.resource_type for each in results if each.status != "skipped"]
    tests = kinds.count("test") + kinds.count("unit_test")
    warnings = [dbt.describe(each) for each in results if each.status == "warn"]
    return Built(engine.credentials.type, kinds.count("model"), tests, [*warnings, *notes], failure)


def _built_logic(graph: Graph, code: dict[str, str], unfinished: set[str]) -> dict[str, str]:
    """An audit mart that was built on another area's last good tables is of no known logic."""
    return {
        id: logic if unfinished.isdisjoint(graph.ancestors(id)) else ""
        for id, logic in graph.logic(code).items()
        if id not in unfinished
    }


def _graph(dbt: Dbt, project: str) -> Graph:
    graph = Graph(dbt.workspace, dbt.manifest(project))
    if not graph.marts:
        raise FilemartError(
            "No model is published. In dbt_project.yml, give the marts +meta: {published: true}."
        )
    return graph
