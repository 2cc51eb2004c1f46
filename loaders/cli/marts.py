"""Commands that read the published marts: query and export."""

import json
from pathlib import Path
from typing import Annotated

import typer

from loaders.cli.app import app
from loaders.cli.building import build_and_publish
from loaders.cli.output import count, say, table
from loaders.commands import reports
from loaders.commands.export import Format
from loaders.commands.export import export as export_marts
from loaders.commands.lake import open_ledger
from loaders.engines import Target


@app.command()
def query(
    sql: Annotated[str, typer.Argument(help="DuckDB SQL; `show tables` lists the marts.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON object a row.")] = False,
) -> None:
    """Print a result from the published marts."""
    answer = reports.query(sql)
    if as_json:
        for row in answer.rows:
            print(json.dumps(dict(zip(answer.columns, row, strict=True)), default=str))
    elif answer.columns:
        table(answer.columns, answer.rows)


@app.command()
def export(
    folder: Annotated[Path, typer.Argument(help="Where to write one file for each mart.")],
    file_format: Annotated[
        Format, typer.Option("--format", help="Parquet for Power BI, CSV for Excel, or JSON.")
    ] = Format.PARQUET,
    target: Annotated[
        Target | None, typer.Option(help="Bring the marts up to date on this engine first.")
    ] = None,
) -> None:
    """Write the published marts as files."""
    if target:
        build_and_publish(open_ledger(), target)
    say(f"Wrote {count(len(export_marts(folder, file_format)), 'mart')} to {folder}.")
