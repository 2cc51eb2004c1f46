"""Commands that build: run, demo and init."""

import os
import time
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from loaders.channels import open_channels
from loaders.cli.app import TargetOption, app
from loaders.cli.dashboard import draw_if_installed
from loaders.cli.output import complain, count, progress_bar, say, short
from loaders.cli.summaries import show_findings, show_load, show_report
from loaders.commands import reports, starters
from loaders.commands.build import build
from loaders.commands.lake import open_ledger
from loaders.commands.notify import never_send_published, notify
from loaders.commands.run import build_lock, load_before_build, tidy
from loaders.commands.watch import watch as watch_for_changes
from loaders.database import published_path
from loaders.engines import Target, engine
from loaders.lake.ledger import Ledger
from loaders.project import DEMO_HOME


@app.command()
def run(
    target: TargetOption = Target.DUCKDB,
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
    _check_installed(target)
    if watch:
        say("Watching for files. Ctrl-C stops once any run under way has finished.")
        watch_for_changes(["--target", target], interval, complain)
    else:
        ledger = open_ledger()
        status = _load_and_build(ledger, target, full_refresh)
        _show_where()
        raise typer.Exit(status if _send_alerts(ledger) else 1)


@app.command()
def demo(
    target: TargetOption = Target.DUCKDB,
    dashboards: Annotated[
        bool, typer.Option(help="End by drawing the dashboards, if that extra is installed.")
    ] = True,
) -> None:
    """Generate sample files for every area, then run. Uses ./demo unless FILEMART_HOME is set."""
    _check_installed(target)
    own_home = not os.environ.get("FILEMART_HOME")
    if own_home:
        os.environ["FILEMART_HOME"] = DEMO_HOME
    ledger = open_ledger()
    files = starters.land_samples(ledger)
    say(f"Generated {count(files, 'sample file')}, some of them zips. A few are bad on purpose.")
    status = _load_and_build(ledger, target)
    never_send_published(ledger)
    show_report("Cities by mean weather delay (generated data):", reports.WEATHER_BY_CITY)
    _show_where()
    if own_home:
        say(f"Other commands use them if you set FILEMART_HOME={DEMO_HOME}.")
    if dashboards and not draw_if_installed():
        status = 1
    raise typer.Exit(0 if status == 3 else status)


@app.command()
def init(folder: Annotated[Path, typer.Argument(help="A new or empty folder.")]) -> None:
    """Copy the dbt project out, for an analyst to edit."""
    starters.init(folder)
    say(f"The dbt project is in {folder}. There, drop files in landing/ and run `filemart run`.")


def build_and_publish(ledger: Ledger, target: Target, full_refresh: bool = False) -> None:
    with build_lock(_say_waiting):
        started = time.monotonic()
        tidy(ledger)
        with progress_bar("Building") as progress:
            built = build(ledger, target, progress, full_refresh)
        if built:
            say(
                f"Built {count(built.models, 'model')} and ran {count(built.tests, 'test')} "
                f"on {target} in {time.monotonic() - started:.0f} s."
            )
            for warning in built.warnings:
                say(warning)
        else:
            say("The marts are up to date.")


def _check_installed(target: Target) -> None:
    """Name a missing extra before any file moves. DuckDB has none, and is slow to import."""
    if target != Target.DUCKDB:
        engine(target)


def _load_and_build(ledger: Ledger, target: Target, full_refresh: bool = False) -> int:
    with progress_bar("Loading") as progress:
        loaded = load_before_build(ledger, target, progress)
    show_load(loaded)
    build_and_publish(ledger, target, full_refresh)
    show_findings()
    return loaded.exit_status


def _send_alerts(ledger: Ledger) -> bool:
    """Whether every channel is now up to date. It runs even when there was nothing to build."""
    if not (channels := open_channels()):
        return True
    with build_lock(_say_waiting):
        notified = notify(ledger, channels)
    for title, sent in Counter(notified.titles).items():
        say(f'Sent "{title}" to {count(sent, "channel")}.')
    for failure in dict.fromkeys(notified.failures):
        complain(f"Alerts not sent: {failure} The next run tries again.")
    return not notified.failures


def _say_waiting() -> None:
    say("Waiting for another build to finish.")


def _show_where() -> None:
    say(f"\nThe marts are in {short(published_path())}.")
