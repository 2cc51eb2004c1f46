"""One run: load, build and test, publish, and tell people what is new."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import duckdb
from filelock import Timeout

from filemart.build import Built, build
from filemart.build.attempts import OnAlerts
from filemart.build.dbt_runner import Dbt
from filemart.database import with_memory_advice
from filemart.engines import engine_class
from filemart.history.runs import note_build
from filemart.home import build_lock
from filemart.housekeeping import tidy
from filemart.ingest.load import LoadResult, Progress, load_landing
from filemart.lake.ledger import Ledger
from filemart.lake.opening import open_ledger
from filemart.marts import findings
from filemart.marts.findings import Finding
from filemart.marts.staleness import note_failure
from filemart.notify import Announcer, Notified
from filemart.notify.clock import note_overdue
from filemart.project.files import targets
from filemart.purge import finishing_purges
from loaders.errors import FilemartError, UsageError
from loaders.project import dbt_root


class Listener:
    """Hears of each step as it ends, since a later one may fail. This one says nothing."""

    @contextmanager
    def progress(self, step: str) -> Iterator[Progress]:
        yield lambda done, total: None

    def loaded(self, result: LoadResult) -> None: ...

    def waiting(self) -> None: ...

    def overdue(self) -> None: ...

    def built(self, built: Built | None, seconds: float) -> None: ...


@dataclass(frozen=True)
class RunResult:
    loaded: LoadResult
    failure: str | None  # why some or all of the marts could not be built
    findings: list[Finding]  # those that no earlier run reported
    notified: Notified

    @property
    def exit_status(self) -> int:
        if self.failure or self.notified.failures:
            return 1
        return self.loaded.exit_status or (3 if self.findings else 0)


def run(
    listener: Listener, dbt: Dbt, full_refresh: bool = False, send_alerts: bool = True
) -> RunResult:
    check_target(dbt.target)
    ledger, started = open_ledger(), time.time()
    with listener.progress("Loading") as progress:
        # dbt starts up on one core for seconds, which a long load hides.
        loaded = load_landing(ledger, progress, meanwhile=lambda: parse_ahead(dbt))
    listener.loaded(loaded)
    with build_lock(listener.waiting):
        announcer = Announcer(ledger)
        on_alerts = announcer.on_alerts if send_alerts else None
        failure = bring_up_to_date(ledger, listener, dbt, full_refresh, on_alerts)
        if note_overdue(ledger, started):
            listener.overdue()
            failure = bring_up_to_date(ledger, listener, dbt)
        notified = announcer.finish(is_failing=bool(failure)) if send_alerts else Notified()
        new_findings = findings.take_new()
    return RunResult(loaded, failure, new_findings, notified)


def bring_up_to_date(
    ledger: Ledger,
    listener: Listener,
    dbt: Dbt,
    full_refresh: bool = False,
    on_alerts: OnAlerts | None = None,
) -> str | None:
    """Build and publish what is stale, and return what failed. Call it under the build lock."""
    started = time.monotonic()
    try:
        with listener.progress("Building") as progress, finishing_purges(ledger, dbt):
            tidy(ledger, check_every_part=full_refresh)
            built = build(dbt, ledger, progress, full_refresh, on_alerts=on_alerts)
    except UsageError:
        raise
    except FilemartError as error:
        note_failure(is_failing=True)
        return str(error)
    except duckdb.Error as error:  # another program holds the warehouse
        note_failure(is_failing=True)
        return with_memory_advice(f"The published marts are unchanged. {error}")
    note_failure(is_failing=False)
    note_build(ledger, dbt)
    listener.built(built, time.monotonic() - started)
    return built.failure if built else None


def check_target(target: str | None) -> None:
    """Name a misspelt target or a missing extra before any file moves."""
    if target and (known := targets(dbt_root())):
        if target not in known:
            raise UsageError(f"There is no target {target}. The profile has {', '.join(known)}.")
        if (kind := known[target].get("type")) in ("sqlserver", "spark"):  # which are extras
            engine_class(kind)


def parse_ahead(dbt: Dbt) -> None:
    """Unless another build is at work. If it fails, the next build will say why."""
    with suppress(Timeout, FilemartError, OSError), build_lock(on_wait=None):
        dbt.manifest(dbt.project())
