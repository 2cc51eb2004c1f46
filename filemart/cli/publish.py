"""The command that serves marts from a database."""

from enum import StrEnum
from typing import Annotated

import typer

from filemart.build.marts.to_server import publish_marts
from filemart.cli.app import app
from filemart.cli.output import count, say
from filemart.workspace import Workspace


class Destination(StrEnum):
    POSTGRES = "postgres"
    SQLSERVER = "sqlserver"


@app.command()
def publish(
    to: Annotated[Destination, typer.Option(help="Where the marts go.")],
    marts: Annotated[
        list[str] | None, typer.Argument(metavar="[MART]...", help="All of them by default.")
    ] = None,
) -> None:
    """Copy the published marts to a database server, all at once."""
    workspace = Workspace.here()
    names, place, dropped = publish_marts(workspace, to, marts or [])
    say(f"Published {count(len(names), 'mart')} to {place}.")
    for line in dropped:
        say(line)
