"""Commands that work on the lake: load, reload, withdraw and status."""

from pathlib import Path
from typing import Annotated

import typer

from filemart.cli.app import app
from filemart.cli.output import count, progress_bar, say, short, table
from filemart.cli.summaries import show_alerts, show_findings, show_load, show_problems
from filemart.ingest import amend
from filemart.ingest.arrivals import in_landing
from filemart.ingest.load import load_landing, load_paths
from filemart.lake.entries import Entry, Status
from filemart.lake.opening import open_ledger
from filemart.marts import findings, staleness
from loaders.areas import area_names


@app.command()
def load(
    area: Annotated[str | None, typer.Argument(help="An area, such as flights.")] = None,
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Files and folders, which are left in place.")
    ] = None,
    folder: Annotated[
        str, typer.Option(help="Take the paths as dropped in this folder, such as an outing's.")
    ] = "",
) -> None:
    """Stage the landing zone, or the given files and folders, in the lake."""
    ledger = open_ledger()
    with progress_bar("Loading") as progress:
        if area and paths:
            result = load_paths(ledger, progress, area, paths, folder)
        else:
            result = load_landing(ledger, progress, area)
    show_load(result)
    raise typer.Exit(result.exit_status)


@app.command()
def reload(
    files: Annotated[
        list[str] | None, typer.Argument(help="Files, folders or load ids; by default, every file.")
    ] = None,
    area: Annotated[str | None, typer.Option(help="Only this area's files.")] = None,
    quarantined: Annotated[
        bool, typer.Option("--quarantined", help="Only quarantined files.")
    ] = False,
) -> None:
    """Read archived or quarantined files again, after a fix.

    A loaded file keeps the settings that it was read with, unless it or its folder is named.
    """
    with progress_bar("Reloading") as progress:
        result = amend.reload(open_ledger(), progress, files or [], area, quarantined)
    show_load(result)
    if kept := result.kept_settings:
        names = ", ".join(sorted({name for each in kept.values() for name in each}))
        say(
            f"  Read {count(len(kept), 'file')} with the earlier settings, not today's ({names}). "
            f"To use today's, name a file or its folder, as in `filemart reload {min(kept)}`."
        )
    raise typer.Exit(result.exit_status)


@app.command()
def withdraw(
    file: Annotated[str, typer.Argument(help="A file's name, a zip's name or a load id.")],
) -> None:
    """Take a load out. Its original is kept, and dropping it again loads it anew."""
    for entry in amend.withdraw(open_ledger(), file):
        rows = count(entry.rows_loaded, "row")
        say(f"Withdrew load {entry.load_id}, {entry.area}/{entry.path} ({rows}).")
    say("The marts change at the next `filemart run`.")


@app.command()
def status(
    every_load: Annotated[bool, typer.Option("--all", help="List every load with its id.")] = False,
) -> None:
    """Show what is loaded, rejected, quarantined and firing."""
    ledger = open_ledger()
    loads = ledger.loads()
    statuses = [each.replace("_", " ") for each in Status]
    table(
        ["area", *statuses, "rows", "rejected rows", "last file (UTC)"],
        [_totals(name, [each for each in loads if each.area == name]) for name in area_names()],
    )
    if waiting := len(list(in_landing(ledger.storage, area_names()))):
        say(f"  Waiting in {short(ledger.storage.url('landing'))}: {count(waiting, 'file')}.")
    if every_load:
        say()
        table(
            ["load", "area", "file", "status", "rows", "rejected", "reason"],
            [
                (e.load_id, e.area, e.path, e.status, e.rows_loaded, e.rows_rejected, e.reason)
                for e in loads
            ],
        )
    else:
        show_problems(loads)
    for line in staleness.described():
        say(line)
    show_findings("Findings:", findings.standing())
    show_alerts()


def _totals(area: str, loads: list[Entry]) -> list[object]:
    live = [each for each in loads if each.status == Status.LOADED]
    return [
        area,
        *(sum(each.status == status for each in loads) for status in Status),
        sum(each.rows_loaded for each in live),
        sum(each.rows_rejected for each in live),
        max((f"{each.loaded_at:%Y-%m-%d %H:%M}" for each in loads), default=None),
    ]
