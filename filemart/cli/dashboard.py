"""The dashboard command."""

from typing import Annotated

import typer

from filemart.cli.app import app
from filemart.cli.output import complain, progress_bar, say, short
from filemart.workspace import Workspace
from loaders.errors import FilemartError, needs_extra


@app.command()
def dashboard(
    serve: Annotated[
        bool, typer.Option("--serve", help="Serve them on this machine, with live filters.")
    ] = False,
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="The port for --serve; 0 takes any free one.")
    ] = 8765,
) -> None:
    """Draw the dashboards of charts/ as pages in published/dashboards/."""
    workspace = Workspace.here()
    workspace.check_project()
    with needs_extra("dashboards"):
        from filemart import dashboard as boards
    if serve:
        boards.serve(workspace, port, lambda url: say(f"The dashboards are at {url} until Ctrl-C."))
    elif not _draw(workspace):
        raise typer.Exit(1)


def draw_if_installed(workspace: Workspace) -> bool:
    """False only if a board could not be drawn: the demo does not need the extra."""
    try:
        with needs_extra("dashboards"):
            import filemart.dashboard  # noqa: F401
    except FilemartError as missing:
        say(f"No dashboards were drawn. {missing}")
        return True
    return _draw(workspace)


def _draw(workspace: Workspace) -> bool:
    from filemart.dashboard import write_pages

    with progress_bar("Drawing") as progress:
        written = write_pages(workspace, progress)
    for problem in written.problems:
        complain(f"Not drawn: {problem}")
    if written.first_page.exists():
        say(f"Open the dashboards: {short(written.first_page)}")
    return not written.problems
