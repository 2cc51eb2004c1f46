"""Commands that make and change a project: init and upgrade."""

from pathlib import Path
from typing import Annotated

import typer

from filemart.cli.app import app
from filemart.cli.output import count, say
from filemart.cli.paths import at_home
from filemart.project import changes, shipped, stamp
from filemart.project import init as starting
from filemart.workspace import Workspace
from loaders.project import bundled_project

_RELOAD = (
    "Release 0.1.0 misread some files, and left others unread. `filemart reload` reads them again "
    "from the archive, and `filemart run` then rebuilds the marts."
)


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(help="A new folder, or a dbt project of your own.")],
    areas: Annotated[
        str | None,
        typer.Option(metavar="A,B|none", help="The shipped areas to take; by default, all."),
    ] = None,
) -> None:
    """Make a dbt project, or add filemart to an existing one."""
    folder = at_home(folder)
    named = shipped.areas() if areas is None else areas.lower().replace(",", " ").split()
    for change in starting.init(folder, [name for name in named if name != "none"]):
        say(change)
    place = "in this folder" if folder.resolve() == Path.cwd() else f"in {folder}"
    step = "drop files in landing/<area>/ and run `filemart run`"
    if set(named) <= {"none"}:
        step = "draft a source from your files with `filemart add NAME FILE`"
    say(f"The dbt project is ready. Next, {place}, {step}.")


@app.command()
def upgrade() -> None:
    """Bring this project up to the installed release, keeping your edits."""
    from filemart.project.drafting.upgrading import upgrade_drafts
    from filemart.project.upgrade import upgrade as upgrade_project

    changes.finish_interrupted(Path.cwd())
    workspace = Workspace.here()
    if (project := workspace.project) == bundled_project():
        say("The project in use is the installed release's own, so it has nothing to upgrade.")
        say(_RELOAD)
        return
    stamp.check_can_upgrade(project)
    with workspace.build_lock(lambda: say("Waiting for a build to finish.")):
        drafts = upgrade_drafts(workspace, project)
        result = upgrade_project(workspace, drafts.files)
    result.conflicts += drafts.conflicts
    if result.ignores_secrets:
        say("Added .env to .gitignore. If it was ever committed, change the passwords in it.")
    if not (result.replaced or result.merged or result.conflicts or result.notes):
        say(f"This project is of filemart {stamp.RELEASE} already.")
        return
    renewed = count(len(result.replaced), "file")
    say(f"Upgraded from {result.release} to {stamp.RELEASE}, renewing {renewed} with no edits.")
    for name in dict.fromkeys(result.merged):
        say(f"  Kept your edits in {name}.")
    for note in (*result.notes, *drafts.notes):
        say(f"  {note}")
    for conflict in result.conflicts:
        say(f"  Conflict: {conflict}")
    say(_RELOAD if result.release == "0.1.0" else "`filemart run` rebuilds the marts.")
    raise typer.Exit(3 if result.conflicts else 0)
