"""Erase for good: a source's rows by a condition, or a file whole.

Each records its decision in one commit. `finish` is the same for both, and a run does as much if
it is interrupted.
"""

import duckdb

from filemart.api.loading import report_of
from filemart.api.purge import choosing, start_over
from filemart.api.running import Listener, Silent, bring_up_to_date
from filemart.api.targets import Target
from filemart.build import purging as warehouse
from filemart.build.dbt_runner import Dbt
from filemart.lake.ingest import concealing
from filemart.lake.ingest.arrivals import Arrival, in_landing
from filemart.lake.ingest.load import load_landing
from filemart.lake.ledger import Ledger
from filemart.lake.opening import open_ledger
from filemart.lake.purge.erasing import Found, erase_rows
from filemart.lake.purge.matching import ITEM, MATCHES, OUTDATED, VERSION
from filemart.project.files import duckdb_files
from filemart.results import EraseReport, Load
from filemart.workspace import Workspace
from loaders.errors import FilemartError, UsageError


def erase_quietly(
    workspace: Workspace, source: str, where: str, yes: bool, target: str | None
) -> EraseReport:
    return erase(workspace, source, where, yes, target, Silent())


def erase(
    workspace: Workspace, source: str, where: str, yes: bool, target: str | None, listener: Listener
) -> EraseReport:
    Target(workspace, target).check_publishes()
    workspace.area(source)
    ledger = open_ledger(workspace)
    if not where.strip():
        raise UsageError("Say which rows with --where, as in --where \"email = 'a@example.com'\".")
    if not yes:
        if stopped := concealing.key_fault(ledger, source):
            raise FilemartError(f"{source} cannot be searched: {stopped}.")
        return _report(ledger, source, erase_rows(ledger, source, where, is_trial=True), False)
    # Files that are waiting may hold the rows too.
    with listener.progress("Loading") as progress:
        loaded = report_of(load_landing(ledger, progress, source), ledger)
    if loaded.loads or loaded.left:
        listener.loaded(loaded)
    if stopped := concealing.key_fault(ledger, source):
        raise FilemartError(f"Nothing was erased: {stopped}.")
    with workspace.build_lock(listener.waiting):
        found = erase_rows(ledger, source, where, is_trial=False)
        is_new = bool(found.rows or found.erased_from or found.purged)
        failure = finish(ledger, listener, target, is_new)
    return _report(ledger, source, found, is_done=True, failure=failure)


def finish(ledger: Ledger, listener: Listener, target: str | None, is_new: bool) -> str | None:
    """Carry out what the ledger says, and build again. Call it under the build lock."""
    workspace, failures = ledger.workspace, []
    if is_new:
        start_over(workspace)
    # First, since their snapshots are searched for the values that are about to leave the lake.
    for other in _other_warehouses(workspace, target) if ledger.last_purge else ():
        try:
            warehouse.erase(ledger, Dbt(workspace, other))
        except (FilemartError, duckdb.Error) as error:
            failures.append(f"The target {other} still has the rows: {error}")
    failures += filter(None, [bring_up_to_date(ledger, listener, Dbt(workspace, target))])
    advice = "It is recorded, and each target's next run finishes it."
    return "\n".join([*failures, advice]) if failures else None


def _other_warehouses(workspace: Workspace, target: str | None) -> list[str]:
    """The names of the other DuckDB targets that have a file, such as dev."""
    paths = duckdb_files(workspace)
    own = paths.get(Target(workspace, target).name)
    others = {path: name for name, path in paths.items() if path != own}
    return [name for path, name in others.items() if path.is_file()]


def _report(
    ledger: Ledger, source: str, found: Found, is_done: bool, failure: str | None = None
) -> EraseReport:
    unasked = [f"raw.{name}, which lacks the condition's columns" for name in found.unasked]
    landed = in_landing(ledger.workspace, ledger.storage, [source])
    waiting = sum(isinstance(each, Arrival) and each.in_landing for each in landed)
    return EraseReport(
        exit_status=1 if failure else 3 if is_done and (found.doubtful or waiting) else 0,
        error=failure,
        is_done=is_done,
        rows=found.rows[MATCHES],
        versions=found.rows[VERSION],
        items=found.rows[ITEM],
        outdated=found.rows[OUTDATED],
        rejects=found.rejects,
        originals=list(map(Load.of, found.erased_from)),
        purged=[Load.of(load._replace(reason=None)) for load in found.purged],
        doubtful=[Load.of(load._replace(reason=why)) for load, why in found.doubtful],
        waiting=waiting,
        out_of_reach=[*unasked, "files' names, in the ledger", *choosing.out_of_reach(ledger)],
    )
