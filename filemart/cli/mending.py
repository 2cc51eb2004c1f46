"""The command that checks what the lake holds."""

from contextlib import nullcontext
from typing import Annotated

import typer

from filemart.api.purge import start_over
from filemart.api.verify import verify as verify_lake
from filemart.build.verifying import check_warehouses
from filemart.cli.app import JsonOption, app
from filemart.cli.output import count, progress_bar, say
from filemart.cli.summaries import Narrator
from filemart.lake.verify.verdict import Verdict
from filemart.workspace import Workspace


@app.command()
def verify(
    repair: Annotated[
        bool, typer.Option("--repair", help="Restore what is lost or damaged from the archive.")
    ] = False,
    _: JsonOption = False,
) -> Verdict:
    """Check the lake, the originals and the warehouse, and name what is wrong."""
    workspace = Workspace.here()
    with workspace.build_lock(Narrator().waiting) if repair else nullcontext():
        with progress_bar("Checking") as progress:
            verdict = verify_lake(workspace, progress, repair)
        if verdict.mended:
            start_over(workspace)  # a backup may have brought back what was purged since
    with workspace.build_lock(Narrator().waiting):
        check_warehouses(workspace, verdict)
    checked = [
        (verdict.commits, "commit"),
        (verdict.parts, "part"),
        (verdict.originals, "original"),
    ]
    say("Checked {}, {} and {}.".format(*(count(*each) for each in checked)))
    for fault in verdict.mended:
        say(f"  Mended: {fault}")
    for line in [*verdict.faults, *verdict.notes]:
        say(f"  {line}")
    if verdict.can_mend:
        say("`filemart verify --repair` restores what it can.")
    elif not verdict.faults:
        say(
            "The marts follow at the next `filemart run`."
            if verdict.mended
            else "Nothing is damaged."
        )
    return verdict
