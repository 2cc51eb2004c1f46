"""What `status` reports."""

from datetime import datetime

from filemart.build.marts import findings, reports, staleness
from filemart.lake.entries import Status
from filemart.lake.ingest.arrivals import in_landing
from filemart.lake.opening import open_ledger
from filemart.lake.totals import Totals, last_problems, totals
from filemart.results import AreaTotals, Load, StatusReport, in_utc
from filemart.workspace import Workspace

LATEST_PROBLEMS = 10  # of each kind


def status(workspace: Workspace, every_load: bool = False) -> StatusReport:
    ledger = open_ledger(workspace)
    by_area, since = totals(ledger), staleness.failing_since(workspace)
    loads = ledger.loads() if every_load else last_problems(ledger, LATEST_PROBLEMS)
    return StatusReport(
        ledger_position=ledger.position,
        areas={
            name: _public(by_area[name])
            for name in dict.fromkeys([*workspace.area_names, *by_area])
        },
        waiting=sum(1 for _ in in_landing(workspace, ledger.storage, workspace.area_names)),
        loads=list(map(Load.of, loads)),
        stale=reports.stale_marts(workspace),
        failing_since=in_utc(datetime.fromisoformat(since)) if since else None,
        findings=findings.standing(ledger),
        firing=reports.firing_alerts(workspace),
        overdue=reports.overdue_devices(workspace),
    )


def _public(area: Totals) -> AreaTotals:
    return AreaTotals(
        {each.value: area.files[each] for each in Status},
        area.rows_loaded,
        area.rows_rejected,
        area.files_with_rejects,
        in_utc(area.last_loaded_at),
    )
