"""One run: load, build and test, publish, and tell people what is new."""

import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from typing import Protocol

import duckdb
from filelock import Timeout

from filemart.api.housekeeping import tidy
from filemart.api.loading import report_of
from filemart.api.purge import finishing_purges
from filemart.api.targets import Target
from filemart.build import artifacts
from filemart.build.attempts import OnAlerts
from filemart.build.building import Built, build
from filemart.build.dbt_runner import Dbt
from filemart.build.elsewhere import build_unpublished
from filemart.build.marts import findings, reports
from filemart.build.marts.staleness import note_failure
from filemart.build.selecting import NOT_SELECTED
from filemart.database import with_advice
from filemart.lake.ingest.load import load_landing
from filemart.lake.ledger import Ledger
from filemart.lake.opening import open_ledger
from filemart.notify import Announcer, Notified
from filemart.notify.clock import note_overdue
from filemart.notify.deliveries import note_deliveries
from filemart.past.runs import note_build
from filemart.progress import Progress, no_bar
from filemart.results import LoadReport, RunReport
from filemart.workspace import Workspace
from loaders.errors import FilemartError, UsageError


class Listener(Protocol):
    """Hears of each step as it ends, since a later one may fail."""

    def progress(self, step: str, /) -> AbstractContextManager[Progress]: ...

    def loaded(self, report: LoadReport) -> None: ...

    def waiting(self) -> None: ...

    def overdue(self) -> None: ...

    def failed(self, why: str) -> None: ...

    def built(self, built: Built | None, seconds: float) -> None: ...


class Silent:
    progress = staticmethod(no_bar)

    def _ignore(self, *told: object, **named: object) -> None: ...

    loaded = waiting = overdue = failed = built = _ignore


def run_quietly(
    workspace: Workspace, target: str | None, full_refresh: bool, select: Sequence[str]
) -> RunReport:
    return run(Silent(), Dbt(workspace, target), full_refresh, select)


def run(
    listener: Listener,
    dbt: Dbt,
    full_refresh: bool = False,
    select: Sequence[str] = (),
    send_alerts: bool = True,
) -> RunReport:
    target = Target(dbt.workspace, dbt.target)
    dbt.workspace.check_project()
    artifacts.forget_results(dbt)
    ledger, started = open_ledger(dbt.workspace), time.time()
    announcer = Announcer(ledger) if send_alerts and target.publishes else None
    with listener.progress("Loading") as progress:
        # dbt starts up on one core for seconds, which a long load hides.
        result = load_landing(ledger, progress, meanwhile=lambda: parse_ahead(dbt))
    loaded = report_of(result, ledger)
    listener.loaded(loaded)

    with dbt.workspace.build_lock(listener.waiting):
        artifacts.forget_results(dbt)  # those of a run that this one waited for
        notified, stale = Notified(), []
        if publishes := target.publishes:
            note_deliveries(ledger, started)
            on_alerts = announcer.on_alerts if announcer else None
            failure = _publish(ledger, listener, dbt, full_refresh, select, on_alerts)
            if note_overdue(ledger, started):
                listener.overdue()
                failure = _publish(ledger, listener, dbt, select=select)
            stale = reports.stale_marts(dbt.workspace) if failure or select else []
            if announcer:  # an area that failed has not mended by being left out
                is_failing = bool(failure) or any(each.reason != NOT_SELECTED for each in stale)
                notified = announcer.finish(is_failing, is_whole=not stale)
        else:
            failure = _try_out(ledger, listener, dbt, full_refresh, select)
        if dbt.results or not failure:
            artifacts.write(dbt, time.time() - started)
        left_out = {each.area for each in stale if each.reason == NOT_SELECTED}
        new_findings = findings.take_new(ledger, left_out) if publishes else []

    failures = [failure] if failure else []
    for each in dict.fromkeys(notified.failures):
        failures.append(f"Alerts not sent: {each} The next run tries again.")
    for each in failures:
        listener.failed(each)
    models = [each for each in dbt.results.values() if each.node.resource_type == "model"]
    return RunReport(
        exit_status=1 if failures else loaded.exit_status or (3 if new_findings else 0),
        error="\n".join(filter(None, [loaded.error, *failures])) or None,
        ledger_position=ledger.position,
        loads=loaded.loads,
        left=loaded.left,
        target=target.name,
        is_development=not publishes,
        published=dbt.workspace.published_path if publishes else None,
        models=[each.node.name for each in models if each.status == "success"],
        findings=new_findings,
        stale=stale,
        alerts_sent=notified.titles,
        artifacts=dbt.target_path(),
    )


def bring_up_to_date(ledger: Ledger, listener: Listener, dbt: Dbt) -> str | None:
    """Build and publish what is stale, and return what failed. Call it under the build lock."""
    Target(ledger.workspace, dbt.target).check_publishes()
    return _publish(ledger, listener, dbt)


def _publish(
    ledger: Ledger,
    listener: Listener,
    dbt: Dbt,
    full_refresh: bool = False,
    select: Sequence[str] = (),
    on_alerts: OnAlerts | None = None,
) -> str | None:
    def work(progress: Progress) -> Built | None:
        with finishing_purges(ledger, dbt):
            tidy(ledger, check_every_part=full_refresh)
            return build(dbt, ledger, progress, full_refresh, select, on_alerts)

    failure, has_stopped = _attempt(listener, work)
    note_failure(ledger.workspace, is_failing=has_stopped)
    if not has_stopped:
        note_build(ledger, dbt)
    return failure


def _try_out(
    ledger: Ledger, listener: Listener, dbt: Dbt, full_refresh: bool, select: Sequence[str]
) -> str | None:
    def work(progress: Progress) -> Built:
        with finishing_purges(ledger, dbt, publishes=False):
            return build_unpublished(dbt, ledger, progress, full_refresh, select)

    return _attempt(listener, work)[0]


def _attempt(
    listener: Listener, work: Callable[[Progress], Built | None]
) -> tuple[str | None, bool]:
    """What failed, and whether that stopped the whole build."""
    started = time.monotonic()
    try:
        with listener.progress("Building") as progress:
            built = work(progress)
    except UsageError:
        raise
    except FilemartError as error:
        return str(error), True
    except duckdb.Error as error:  # another program holds the warehouse
        return with_advice(f"The published marts are unchanged. {error}"), True
    listener.built(built, time.monotonic() - started)
    return built.failure if built else None, False


def parse_ahead(dbt: Dbt) -> None:
    """Unless another build is at work. If it fails, the next build will say why."""
    with suppress(Timeout, FilemartError, OSError), dbt.workspace.build_lock(on_wait=None):
        dbt.manifest(dbt.project())
