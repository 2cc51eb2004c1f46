"""Commands that work on the lake: load, reload, accept and withdraw."""

from pathlib import Path
from typing import Annotated

import typer

from filemart.api import loading
from filemart.cli.app import JsonOption, app
from filemart.cli.output import count, progress_bar, say
from filemart.cli.paths import matching
from filemart.cli.summaries import show_load
from filemart.lake.ingest import amend
from filemart.lake.opening import open_ledger
from filemart.results import LoadReport
from filemart.workspace import Workspace


@app.command()
def load(
    area: Annotated[str | None, typer.Argument(help="An area, such as flights.")] = None,
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Files, folders and patterns. They stay in place.")
    ] = None,
    folder: Annotated[
        str, typer.Option(help="Treat the paths as if they were in this subfolder of the area.")
    ] = "",
    _: JsonOption = False,
) -> LoadReport:
    """Load the landing zone, or the given files and folders, and build nothing."""
    workspace = Workspace.here()
    with progress_bar("Loading") as progress:
        report = loading.load(workspace, area, matching(paths or []) or None, folder, progress)
    show_load(report)
    return report


@app.command()
def reload(
    files: Annotated[
        list[str] | None, typer.Argument(help="Files, folders or load ids; by default, every file.")
    ] = None,
    area: Annotated[str | None, typer.Option(help="Only this area's files.")] = None,
    quarantined: Annotated[
        bool, typer.Option("--quarantined", help="Only quarantined files.")
    ] = False,
    new_key: Annotated[
        bool, typer.Option("--new-key", help="Hash every source again, under FILEMART_HASH_KEY.")
    ] = False,
) -> None:
    """Read the originals again, after a fix.

    A loaded file keeps the settings that it was read with, unless it or its folder is named.
    """
    workspace = Workspace.here()
    ledger = open_ledger(workspace)
    with progress_bar("Reloading") as progress:
        if not new_key:
            result = amend.reload(ledger, progress, files or [], area, quarantined)
        elif files or area or quarantined:
            raise typer.BadParameter(
                "it reads all hashed files, so name none.", param_hint="--new-key"
            )
        else:
            result = amend.change_key(ledger, progress)
    show_load(loading.report_of(result, ledger))
    if kept := result.kept_settings:
        names = ", ".join(sorted({name for each in kept.values() for name in each}))
        say(
            f"  Read {count(len(kept), 'file')} with the earlier settings, not today's ({names}). "
            f"To use today's, name a file or its folder, as in `filemart reload {min(kept)}`."
        )
    raise typer.Exit(result.exit_status)


@app.command()
def accept(
    file: Annotated[str, typer.Argument(help="A file's name, a zip's name or a load id.")],
) -> None:
    """Load a quarantined file that is right after all, such as a much smaller snapshot.

    Later files of the same name are checked as usual.
    """
    workspace = Workspace.here()
    ledger = open_ledger(workspace)
    with progress_bar("Loading") as progress:
        result = amend.accept(ledger, progress, file)
    show_load(loading.report_of(result, ledger))
    say("The marts change at the next `filemart run`.")
    raise typer.Exit(result.exit_status)


@app.command()
def withdraw(
    file: Annotated[str, typer.Argument(help="A file's name, a zip's name or a load id.")],
) -> None:
    """Take a file's rows out of the marts. Dropping the file again brings them back."""
    workspace = Workspace.here()
    for entry in loading.withdraw(workspace, file):
        rows = count(entry.rows_loaded, "row")
        say(f"Withdrew load {entry.load_id}, {entry.area}/{entry.path} ({rows}).")
    say("The marts change at the next `filemart run`.")
