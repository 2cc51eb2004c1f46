"""Commands that check and erase what the lake holds: verify and purge."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Annotated

import typer

from filemart.api.purge import choosing, start_over
from filemart.api.running import bring_up_to_date
from filemart.api.targets import Target
from filemart.api.verify import verify as verify_lake
from filemart.build.dbt_runner import Dbt
from filemart.build.verifying import check_warehouses
from filemart.cli.app import JsonOption, TargetOption, app
from filemart.cli.dashboard import draw_if_installed
from filemart.cli.output import complain, count, progress_bar, say
from filemart.cli.summaries import Narrator
from filemart.lake.entries import Entry
from filemart.lake.ledger import Ledger
from filemart.lake.opening import open_ledger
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


@app.command()
def purge(
    file: Annotated[str, typer.Argument(help="A file's name, a zip's name or a load id.")],
    yes: Annotated[bool, typer.Option("--yes", help="Erase it; this cannot be undone.")] = False,
    target: TargetOption = None,
) -> None:
    """Erase a file's rows, rejects and original for good, and rebuild the marts without them."""
    workspace = Workspace.here()
    Target(workspace, target).check_publishes()
    ledger, narrator = open_ledger(workspace), Narrator()
    loads = choosing.chosen(ledger, file)
    _show("Erasing" if yes else "This would erase", file, loads)
    if not yes:
        _show_what_stays(ledger, loads)
        say("Nothing was erased. To go ahead, add --yes.")
        return
    had_pages = any(workspace.published_path.parent.glob("dashboards/*.html"))
    with workspace.build_lock(narrator.waiting):
        choosing.record(ledger, file)
        start_over(workspace)
        failure = bring_up_to_date(ledger, narrator, Dbt(workspace, target))
    if failure:
        complain(f"{failure}\nThe purge is recorded, and the next run that builds finishes it.")
        raise typer.Exit(1)
    say("Erased. The ledger keeps each file's name and hash, and the time.")
    is_all = _show_what_stays(ledger, loads)
    raise typer.Exit(1 if had_pages and not draw_if_installed(workspace) else 0 if is_all else 3)


def _show(verb: str, name: str, loads: Sequence[Entry]) -> None:
    if not loads:
        say(f"{name} is purged already. {verb} anything that is left of it.")
        return
    say(f"{verb} the rows, rejects and originals of these, and all that was built from them:")
    for load in loads:
        rows = f"{count(load.rows_loaded, 'row')}, {load.rows_rejected:,} rejected"
        say(f"  load {load.load_id}, {load.area}/{load.path} ({load.status}, {rows})")


def _show_what_stays(ledger: Ledger, loads: Sequence[Entry]) -> bool:
    """Returns whether the lake holds no other load of the same content."""
    say("A purge does not reach:")
    for load in (twins := choosing.twins(ledger, loads)):
        say(f"  - load {load.load_id}, {load.area}/{load.path}, which has the same content")
    for place in choosing.out_of_reach(ledger):
        say(f"  - {place}")
    return not twins
