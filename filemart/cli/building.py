"""Commands that build: run and demo."""

import os
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Annotated

import typer

from filemart.api import running
from filemart.api.targets import Target
from filemart.api.watch import watch as watch_for_changes
from filemart.build.dbt_runner import Dbt
from filemart.build.marts import findings, reports, staleness
from filemart.cli import as_command
from filemart.cli.app import JsonOption, TargetOption, app
from filemart.cli.output import complain, count, say, short
from filemart.cli.summaries import Narrator, show_alerts, show_findings, show_rows
from filemart.demo import land_samples, own_files_project, run_own_files
from filemart.lake.opening import open_ledger
from filemart.notify import never_send_published
from filemart.results import RunReport
from filemart.workspace import DEMO_HOME, Workspace
from loaders.errors import UsageError

_WEATHER_BY_CITY = """
    select origin_city_name as city, round(avg_weather_delay_minutes, 1) as minutes
    from agg_weather_delay_by_city order by avg_weather_delay_minutes desc, city limit 10"""


@app.command()
def run(
    target: TargetOption = None,
    select: Annotated[
        list[str] | None,
        typer.Option(
            "--select", "-s", help="Build only this area, or those that a dbt selector reaches."
        ),
    ] = None,
    full_refresh: Annotated[
        bool, typer.Option("--full-refresh", help="Rebuild every model from the whole lake.")
    ] = False,
    watch: Annotated[
        bool, typer.Option("--watch", help="Run again whenever files arrive or models change.")
    ] = False,
    interval: Annotated[
        float, typer.Option(min=0.1, help="Seconds between looks, with --watch.")
    ] = 5.0,
    as_json: JsonOption = False,
) -> RunReport | None:
    """Load the landing zone, build and test the marts, publish them and send news."""
    workspace = Workspace.here()
    if not watch:
        return _run(Dbt(workspace, target), select or (), full_refresh)
    if full_refresh:
        raise typer.BadParameter("run --full-refresh once, then --watch.")
    if as_json:
        raise typer.BadParameter("--json describes one run, so it cannot go with --watch.")
    Target(workspace, target)  # a wrong name is told once, and not at every run
    say("Watching for files. Ctrl-C stops once any run under way has finished.")
    once = partial(_run_warm, Dbt(workspace, target), select or ())
    watch_for_changes(workspace, partial(as_command, once), interval, complain)
    return None


@app.command()
def demo(
    target: TargetOption = None,
    dashboards: Annotated[
        bool, typer.Option(help="End by drawing the dashboards, if that extra is installed.")
    ] = True,
) -> None:
    """Generate sample files for every area, then run. Uses ./demo unless FILEMART_HOME is set."""
    from filemart.cli.dashboard import draw_if_installed  # which `run` has no use for

    own_home = not os.environ.get("FILEMART_HOME")
    if own_home and Workspace.here().is_hosted:
        raise UsageError(
            "Generated rows would go into this project's own database. Run the demo in another "
            "folder or, where the database is a scratch one, set FILEMART_HOME."
        )
    if own_home:
        os.environ["FILEMART_HOME"] = DEMO_HOME
    workspace = Workspace.here()
    Target(workspace, target).check_publishes()
    files = land_samples(open_ledger(workspace))
    say(f"Generated {count(files, 'sample file')}, some of them zips. A few are bad on purpose.")
    result = running.run(Narrator(), Dbt(workspace, target), send_alerts=False)
    never_send_published(open_ledger(workspace))
    _show_run(workspace, result)
    if cities := reports.report(workspace, "agg_weather_delay_by_city", _WEATHER_BY_CITY):
        show_rows("Cities by mean weather delay (generated data):", cities.columns, cities.rows)
    _show_where(result)
    if own_home:
        say(f"Other commands use them if you set FILEMART_HOME={DEMO_HOME}.")
    place, shown = short(own_files_project(workspace)), run_own_files(workspace)
    say(f"\nYour own files need no Python. In {place}/:\n{shown}")
    is_drawn = not dashboards or draw_if_installed(workspace)
    raise typer.Exit(0 if is_drawn and result.exit_status in (0, 3) else 1)


def _run(dbt: Dbt, select: Sequence[str], full_refresh: bool = False) -> RunReport:
    narrator = Narrator("The selected marts") if select else Narrator()
    report = running.run(narrator, dbt, full_refresh, select)
    if not report.published:
        say(f"Nothing was published or sent. {Target(dbt.workspace, dbt.target).rule}")
        return report
    _show_run(dbt.workspace, report)
    _show_where(report)
    return report


def _run_warm(dbt: Dbt, select: Sequence[str]) -> RunReport:
    report = _run(dbt, select)
    running.parse_ahead(dbt)  # if there was nothing to build, the next file need not wait for it
    return report


def _show_run(workspace: Workspace, report: RunReport) -> None:
    for line in staleness.described(workspace) if report.error or report.stale else []:
        (complain if report.error else say)(line)
    show_findings("New findings:", report.findings)
    in_the_mart = sum(each.kind != findings.UNKNOWN_SETTING for each in report.findings)
    if earlier := findings.count(workspace) - in_the_mart:
        say(f"Still open: {count(earlier, 'earlier finding')}. `filemart status` lists them.")
    show_alerts(reports.firing_alerts(workspace), reports.overdue_devices(workspace))
    for title, sent in Counter(report.alerts_sent).items():
        say(f'Sent "{title}" to {count(sent, "channel")}.')


def _show_where(report: RunReport) -> None:
    if report.published and not report.error:
        say(f"\nThe marts are in {short(report.published)}.")
