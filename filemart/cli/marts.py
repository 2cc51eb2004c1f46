"""Commands that read the published marts: query and export."""

import json
from pathlib import Path
from typing import Annotated

import typer

from filemart.build.dbt_runner import Dbt
from filemart.cli.app import app
from filemart.cli.output import count, say, table
from filemart.cli.summaries import Narrator
from filemart.home import build_lock
from filemart.lake.opening import open_ledger
from filemart.marts import reports
from filemart.marts.export import Format
from filemart.marts.export import export as export_marts
from filemart.running import bring_up_to_date
from loaders.errors import FilemartError


@app.command()
def query(
    sql: Annotated[str, typer.Argument(help="DuckDB SQL; `show tables` lists the marts.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON object a row.")] = False,
) -> None:
    """Print a result from the published marts."""
    for number, page in enumerate(reports.pages(sql)):
        if as_json:
            for row in page.rows:
                print(json.dumps(dict(zip(page.columns, row, strict=True)), default=str))
        else:
            table(page.columns, page.rows, with_header=not number)


@app.command()
def export(
    folder: Annotated[Path, typer.Argument(help="Where to write one file for each mart.")],
    file_format: Annotated[
        Format, typer.Option("--format", help="Parquet for Power BI, CSV for Excel, or JSON.")
    ] = Format.PARQUET,
    target: Annotated[
        str | None, typer.Option(help="Bring the marts up to date on this engine first.")
    ] = None,
) -> None:
    """Write the published marts as files."""
    if target:
        narrator = Narrator()
        with build_lock(narrator.waiting):
            if failure := bring_up_to_date(open_ledger(), narrator, Dbt(target)):
                raise FilemartError(failure)
    say(f"Wrote {count(len(export_marts(folder, file_format)), 'mart')} to {folder}.")
