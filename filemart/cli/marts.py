"""Commands that read the marts, as published or as of an earlier point: query, export and diff."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import duckdb
import typer

from filemart.build.marts import reports
from filemart.build.marts.export import Format
from filemart.build.marts.export import export as export_marts
from filemart.cli.app import JsonOption, app
from filemart.cli.document import row_as_json
from filemart.cli.output import complain, count, progress_bar, say, table
from filemart.cli.paths import at_home
from filemart.database import chosen_marts, open_published, table_names
from filemart.workspace import Workspace
from loaders.errors import FilemartError, UsageError

# What builds is imported where it is used, so that a plain query starts quickly.

AsOfOption = Annotated[
    str | None,
    typer.Option(
        metavar="POINT",
        help="As the files stood at a ledger position, or at an ISO time (UTC unless it says).",
    ),
]
MartsOption = Annotated[
    list[str] | None,
    typer.Option("--mart", metavar="NAME", help="Only this mart; repeat for more."),
]


@app.command()
def query(
    sql: Annotated[str, typer.Argument(help="DuckDB SQL; `show tables` lists the marts.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON object a row.")] = False,
    as_of: AsOfOption = None,
) -> None:
    """Print a result from the published marts."""
    workspace = Workspace.here()
    with open_published(workspace) if as_of is None else _open_as_of(workspace, as_of, sql) as db:
        for number, page in enumerate(reports.pages(workspace, sql, db)):
            if as_json:
                for row in page.rows:
                    print(row_as_json(page.columns, row))
            else:
                table(page.columns, page.rows, with_header=not number)


@app.command()
def export(
    folder: Annotated[Path, typer.Argument(help="Where to write one file for each mart.")],
    file_format: Annotated[
        Format, typer.Option("--format", help="Parquet for Power BI, CSV for Excel, or JSON.")
    ] = Format.PARQUET,
    marts: MartsOption = None,
    as_of: AsOfOption = None,
    target: Annotated[
        str | None, typer.Option(help="Bring the marts up to date on this target first.")
    ] = None,
) -> None:
    """Write the published marts as files."""
    workspace, folder = Workspace.here(), at_home(folder)
    if as_of is not None:
        if target:
            raise UsageError("--as-of always builds on DuckDB, so leave out --target.")
        _export_as_of(workspace, as_of, marts or [], folder, file_format)
        return
    if target:
        _bring_up_to_date(workspace, target)
    with open_published(workspace) as db:
        published = table_names(db)
        export_marts(db, chosen := chosen_marts(published, marts or published), folder, file_format)
    say(f"Wrote {count(len(chosen), 'mart')} to {folder}.")


@app.command()
def diff(
    start: Annotated[
        str | None,
        typer.Option("--from", metavar="POINT", help="A ledger position or an ISO time."),
    ] = None,
    end: Annotated[
        str | None, typer.Option("--to", metavar="POINT", help="By default, the ledger's end.")
    ] = None,
    target: Annotated[
        str | None,
        typer.Option(help="Build your edits as this target, and show what they would change."),
    ] = None,
    marts: MartsOption = None,
    examples: Annotated[
        int, typer.Option(min=0, help="How many added, removed and changed rows to show of each.")
    ] = 3,
    _: JsonOption = False,
) -> object:
    """Show what changed in the marts: by default, in the last run that changed them.

    The exit status is 0 whatever changed, and 1 if a mart could not be built. Floats that differ
    by less than 1e-11 of their value, or of 1 if that is more, count as equal. With --from or --to,
    marts that read several areas, such as fct_findings, may be left out unless --mart names them.
    """
    from filemart import past
    from filemart.cli.differences import show_as_markdown, show_diff

    workspace = Workspace.here()
    if target is None:
        found = past.diff(workspace, start, end, marts or [], examples, progress_bar)
        show_diff(found)
    elif start is None and end is None:
        found = past.diff_of_branch(workspace, target, marts or [], examples, progress_bar)
        show_as_markdown(found)
    else:
        raise UsageError(
            "--target compares with the published marts, so leave out --from and --to."
        )
    return found


@contextmanager
def _open_as_of(workspace: Workspace, point: str, sql: str) -> Iterator[duckdb.DuckDBPyConnection]:
    from filemart.past import open_as_of

    with open_as_of(workspace, point, sql, progress_bar) as past:
        for note in past.notes:
            complain(note)
        yield past.db


def _export_as_of(
    workspace: Workspace, point: str, marts: Sequence[str], folder: Path, file_format: Format
) -> None:
    from filemart.past import open_marts_as_of

    with open_marts_as_of(workspace, point, marts, progress_bar) as past:
        export_marts(past.db, past.marts, folder, file_format)
    say(f"Wrote {count(len(past.marts), 'mart')} to {folder}, as of {past.point}.")
    for note in past.notes:
        say(note)
    if past.failures:
        raise FilemartError("\n".join(past.failures))


def _bring_up_to_date(workspace: Workspace, target: str) -> None:
    from filemart.api.running import bring_up_to_date
    from filemart.build.dbt_runner import Dbt
    from filemart.cli.summaries import Narrator
    from filemart.lake.opening import open_ledger

    narrator = Narrator()
    with workspace.build_lock(narrator.waiting):
        if failure := bring_up_to_date(open_ledger(workspace), narrator, Dbt(workspace, target)):
            raise FilemartError(failure)
