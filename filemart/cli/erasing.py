"""Commands that erase for good: erase for rows, and purge for files."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

import typer

from filemart.api import erasing
from filemart.api.purge import choosing
from filemart.api.targets import Target
from filemart.cli.app import JsonOption, TargetOption, app
from filemart.cli.dashboard import draw_if_installed
from filemart.cli.output import complain, count, say
from filemart.cli.summaries import SHOWN, Narrator
from filemart.lake.entries import Entry
from filemart.lake.ledger import Ledger
from filemart.lake.opening import open_ledger
from filemart.lake.purge.erasing import forget as forget_rows
from filemart.results import EraseReport, Load
from filemart.workspace import Workspace
from loaders.errors import UsageError

YesOption = Annotated[bool, typer.Option("--yes", help="Erase it; this cannot be undone.")]
_TO_GO_AHEAD = "Nothing was erased. To go ahead, add --yes."


@app.command()
def erase(
    source: Annotated[str, typer.Argument(help="A source or an area, such as orders.")],
    where: Annotated[
        str, typer.Option(help="A DuckDB condition on the source's columns.", metavar="SQL")
    ] = "",
    yes: YesOption = False,
    forget: Annotated[
        bool, typer.Option("--forget", help="Let the rows that were erased come again.")
    ] = False,
    target: TargetOption = None,
    _: JsonOption = False,
) -> EraseReport | None:
    """Erase the matching rows of every load for good, and rebuild the marts without them.

    Without --yes it only shows what would go. The originals that have those rows are deleted too.
    Compare a hashed column as in email = hashed('ann@example.com').
    """
    del sys.argv[1:]  # dbt copies the command line into its log and its artifacts
    workspace = Workspace.here()
    if forget:
        _forget(workspace, source, where, yes)
        return None
    had_pages = _has_pages(workspace)
    report = erasing.erase(workspace, source, where, yes, target, Narrator())
    _show_erasure(source, report)
    if report.error:
        complain(report.error)
    elif not yes:
        say(_TO_GO_AHEAD)
    elif had_pages and not (_has_pages(workspace) or draw_if_installed(workspace)):
        return replace(report, exit_status=1)
    return report


@app.command()
def purge(
    file: Annotated[str, typer.Argument(help="A file's name, a zip's name or a load id.")],
    yes: YesOption = False,
    target: TargetOption = None,
) -> None:
    """Erase a file's rows and its original for good, and rebuild the marts without them."""
    workspace = Workspace.here()
    Target(workspace, target).check_publishes()
    ledger, narrator = open_ledger(workspace), Narrator()
    loads = choosing.chosen(ledger, file)
    _show_purge("Erasing" if yes else "This would erase", file, loads)
    if not yes:
        _show_what_stays(ledger, loads)
        say(_TO_GO_AHEAD)
        return
    had_pages = _has_pages(workspace)
    with workspace.build_lock(narrator.waiting):
        choosing.record(ledger, file)
        failure = erasing.finish(ledger, narrator, target, is_new=True)
    if failure:
        complain(failure)
        raise typer.Exit(1)
    say("Erased. The ledger keeps each file's name and hash, and the time.")
    has_twins = _show_what_stays(ledger, loads)
    if had_pages and not draw_if_installed(workspace):
        raise typer.Exit(1)
    raise typer.Exit(3 if has_twins else 0)


def _forget(workspace: Workspace, source: str, where: str, yes: bool) -> None:
    if where:
        raise UsageError("--forget is for all of a source's erasures, so it takes no --where.")
    if not forget_rows(open_ledger(workspace), source, is_trial=not yes):
        say(f"No erased row of {source} is kept out.")
    elif yes:
        say(f"Erased rows of {source} will be loaded if they come again.")
    else:
        say(f"This would let erased rows of {source} be loaded again. To go ahead, add --yes.")


def _has_pages(workspace: Workspace) -> bool:
    return any(workspace.published_path.parent.glob("dashboards/*.html"))


def _show_erasure(source: str, report: EraseReport) -> None:
    counted = [
        (report.rows, "matching row", ""),
        (report.versions, "other version", ", by key or as copies"),
        (report.items, "list item", ""),
        (report.outdated, "replaced row", " of others, which would count again in emptied periods"),
        (report.rejects, "rejected row", " that may hold them"),
    ]
    if report.originals or report.purged or report.rows:
        say(f"{'Erased' if report.is_done else 'This would erase'} from {source}:")
    else:
        say(f"No row of {source} matches.")
    for number, noun, remark in (each for each in counted if each[0]):
        say(f"  {count(number, noun)}{remark}")
    _show_loads(report.originals, "the original of {}, whose other rows stay")
    _show_loads(report.purged, "all of {}, which is {status} and may hold them")
    if report.doubtful:
        say("Look at these, which stay. `filemart purge ID` erases one:")
        _show_loads(report.doubtful, "{}: {reason}")
    if report.waiting:
        step = "Erase again once they load" if report.is_done else "--yes loads them first"
        say(f"Waiting files were not searched: {report.waiting:,}. {step}.")
    if report.originals or report.purged:
        say("An erasure does not reach:")
        for place in report.out_of_reach:
            say(f"  - {place}")


def _show_loads(loads: Sequence[Load], line: str) -> None:
    for load in loads[:SHOWN]:
        name, status = f"{load.path} (load {load.load_id})", load.status.replace("_", " ")
        say(f"  {line.format(name, status=status, reason=load.reason)}")
    if len(loads) > SHOWN:
        say(f"  ... and {len(loads) - SHOWN:,} more, which --json lists")


def _show_purge(verb: str, name: str, loads: Sequence[Entry]) -> None:
    if not loads:
        say(f"{name} is purged already. {verb} anything that is left of it.")
        return
    say(f"{verb} the rows and originals of these, and all that was built from them:")
    for load in loads:
        rows = f"{count(load.rows_loaded, 'row')}, {load.rows_rejected:,} rejected"
        say(f"  load {load.load_id}, {load.area}/{load.path} ({load.status}, {rows})")


def _show_what_stays(ledger: Ledger, loads: Sequence[Entry]) -> bool:
    """Returns whether the lake holds another load of the same content."""
    say("A purge does not reach:")
    for load in (twins := choosing.twins(ledger, loads)):
        say(f"  - load {load.load_id}, {load.area}/{load.path}, which has the same content")
    for place in choosing.out_of_reach(ledger):
        say(f"  - {place}")
    return bool(twins)
