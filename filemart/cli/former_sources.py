"""Commands for a source that the project no longer has: rename and retire."""

from typing import Annotated

import typer

from filemart.cli.app import app
from filemart.cli.output import count, say
from filemart.lake.ingest import former_sources
from filemart.lake.opening import open_ledger
from filemart.project import changes, unions
from filemart.workspace import Workspace
from loaders.project import bundled_project


@app.command()
def rename(
    old: Annotated[str, typer.Argument(help="The name that the source had.")],
    new: Annotated[str, typer.Argument(help="The name that it has in the project now.")],
) -> None:
    """Give a renamed source the loads that it had under its old name."""
    workspace = Workspace.here()
    loads = former_sources.rename(open_ledger(workspace), old, new)
    say(f"{new} now has the {count(len(loads), 'load')} of {old}, with their ids and dates.")
    say(f"Its files belong in landing/{new}/. The marts follow at the next `filemart run`.")


@app.command()
def retire(name: Annotated[str, typer.Argument(help="The source that you removed.")]) -> None:
    """Confirm that a source was removed on purpose. Its loads and originals are kept."""
    workspace = Workspace.here()
    loads = former_sources.retire(open_ledger(workspace), name)
    if workspace.project != bundled_project():
        changes.apply(workspace.project, unions.renewing(workspace.project, {}))
    say(f"Retired {name}. Its {count(len(loads), 'load')} will count again if the source returns.")
