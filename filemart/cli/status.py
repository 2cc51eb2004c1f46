"""The `status` command."""

from typing import Annotated

import typer

from filemart.api import overview
from filemart.build.marts import staleness
from filemart.cli.app import JsonOption, app
from filemart.cli.output import count, say, short, table
from filemart.cli.summaries import show_alerts, show_findings, show_problems
from filemart.lake.entries import Status
from filemart.lake.storage import open_storage
from filemart.results import AreaTotals, StatusReport
from filemart.workspace import Workspace


@app.command()
def status(
    every_load: Annotated[bool, typer.Option("--all", help="List every load with its id.")] = False,
    _: JsonOption = False,
) -> StatusReport:
    """Show the loads, the quarantined files, the findings and the alerts."""
    workspace = Workspace.here()
    report = overview.status(workspace, every_load)
    statuses = [each.replace("_", " ") for each in Status]
    table(
        ["area", *statuses, "rows", "rejected rows", "last file (UTC)"],
        [[name, *_cells(area)] for name, area in report.areas.items()],
    )
    say(f"  The ledger is at position {report.ledger_position}.")
    if report.waiting:
        landing = short(open_storage(workspace).url("landing"))
        say(f"  Waiting in {landing}: {count(report.waiting, 'file')}.")
    if every_load:
        say()
        table(
            ["load", "area", "file", "status", "rows", "rejected", "reason"],
            [
                (e.load_id, e.area, e.path, e.status, e.rows_loaded, e.rows_rejected, e.reason)
                for e in report.loads
            ],
        )
    else:
        areas = report.areas.values()
        quarantined = sum(area.files[Status.QUARANTINED] for area in areas)
        show_problems(report.loads, quarantined, sum(area.files_with_rejects for area in areas))
    for line in staleness.described(workspace) if report.stale or report.failing_since else []:
        say(line)
    show_findings("Findings:", report.findings)
    show_alerts(report.firing, report.overdue)
    return report


def _cells(area: AreaTotals) -> list[object]:
    last = area.last_loaded_at and f"{area.last_loaded_at:%Y-%m-%d %H:%M}"
    return [*area.files.values(), area.rows_loaded, area.rows_rejected, last]
