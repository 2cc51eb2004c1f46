"""Commands that build: run and demo."""

import os
from functools import partial
from typing import Annotated

import typer

from filemart import running
from filemart.build.dbt_runner import Dbt
from filemart.cli import as_command
from filemart.cli.app import TargetOption, app
from filemart.cli.dashboard import draw_if_installed
from filemart.cli.output import complain, count, say, short
from filemart.cli.summaries import Narrator, show_report, show_run
from filemart.database import published_path
from filemart.demo import land_samples, show_own_source
from filemart.home import DEMO_HOME
from filemart.lake.opening import open_ledger
from filemart.marts import reports
from filemart.notify import never_send_published
from filemart.watch import watch as watch_for_changes
from loaders.errors import UsageError
from loaders.project import dbt_root, project_dir


@app.command()
def run(
    target: TargetOption = None,
    full_refresh: Annotated[
        bool, typer.Option("--full-refresh", help="Rebuild every model from the whole lake.")
    ] = False,
    watch: Annotated[
        bool, typer.Option("--watch", help="Run again whenever files arrive or models change.")
    ] = False,
    interval: Annotated[
        float, typer.Option(min=0.1, help="Seconds between looks, with --watch.")
    ] = 5.0,
) -> None:
    """Load the landing zone, build and test the marts, publish them and send alerts."""
    if watch and full_refresh:
        raise typer.BadParameter("run --full-refresh once, then --watch.")
    if watch:
        running.check_target(target)
        say("Watching for files. Ctrl-C stops once any run under way has finished.")
        watch_for_changes(partial(as_command, partial(_run_warm, Dbt(target))), interval, complain)
    else:
        raise typer.Exit(_run(Dbt(target), full_refresh))


@app.command()
def demo(
    target: TargetOption = None,
    dashboards: Annotated[
        bool, typer.Option(help="End by drawing the dashboards, if that extra is installed.")
    ] = True,
) -> None:
    """Generate sample files for every area, then run. Uses ./demo unless FILEMART_HOME is set."""
    running.check_target(target)
    own_home = not os.environ.get("FILEMART_HOME")
    if own_home and dbt_root() != project_dir():
        raise UsageError(
            "Generated rows would go into this project's own database. Run the demo in another "
            "folder or, where the database is a scratch one, set FILEMART_HOME."
        )
    if own_home:
        os.environ["FILEMART_HOME"] = DEMO_HOME
    files = land_samples(open_ledger())
    say(f"Generated {count(files, 'sample file')}, some of them zips. A few are bad on purpose.")
    result = running.run(Narrator(), Dbt(target), send_alerts=False)
    never_send_published(open_ledger())
    show_run(result)
    show_report("Cities by mean weather delay (generated data):", reports.WEATHER_BY_CITY)
    _show_where()
    if own_home:
        say(f"Other commands use them if you set FILEMART_HOME={DEMO_HOME}.")
    say(show_own_source())
    is_drawn = not dashboards or draw_if_installed()
    raise typer.Exit(0 if is_drawn and result.exit_status in (0, 3) else 1)


def _run(dbt: Dbt, full_refresh: bool = False) -> int:
    result = running.run(Narrator(), dbt, full_refresh)
    show_run(result)
    if published_path().exists() and not result.failure:
        _show_where()
    return result.exit_status


def _run_warm(dbt: Dbt) -> int:
    status = _run(dbt)
    running.parse_ahead(dbt)  # if there was nothing to build, the next file need not wait for it
    return status


def _show_where() -> None:
    say(f"\nThe marts are in {short(published_path())}.")
