"""The command that shows a device file's records."""

import io
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from filemart.cli.app import app
from filemart.cli.output import complain
from filemart.cli.paths import at_home
from filemart.cli.summaries import SHOWN
from loaders.errors import UsageError


class Shape(StrEnum):
    JSONL = "jsonl"
    JSON = "json"  # another name for it
    CSV = "csv"


@app.command()
def convert(
    file: Annotated[Path, typer.Argument(help="A device file, a zip of them, or - for stdin.")],
    to: Annotated[Shape, typer.Option(help="JSON Lines, or a table.")] = Shape.JSONL,
    device_type: Annotated[
        str | None, typer.Option("--type", help="Parse as this row of device_types.csv says.")
    ] = None,
    record_path: Annotated[str, typer.Option(help="Where the records are, as Samples/*.")] = "",
    pattern: Annotated[str, typer.Option(help="A log's regular expression.")] = "",
    layout: Annotated[str, typer.Option(help="A binary record's struct layout, as <Ihf.")] = "",
    delimiter: Annotated[str, typer.Option(help="A table's delimiter.")] = "",
    header: Annotated[bool | None, typer.Option(help="Whether a table has a header.")] = None,
) -> None:
    """Print any device file's records as JSON Lines, or as CSV.

    A file in the landing zone takes its folder's type. Bad records are named on standard error,
    with exit status 3. In CSV, text that a spreadsheet would run as a formula gets an apostrophe.
    """
    from filemart.api.convert import Conversion, spec_for

    file, is_stdin = at_home(file), str(file) == "-"
    if not is_stdin and (file.is_dir() or not file.exists()):
        raise UsageError(f"{file}: no such file.")
    cells = {"record_path": record_path, "pattern": pattern, "layout": layout}
    cells |= {"delimiter": delimiter, "has_header": "" if header is None else str(header)}
    problems = 0

    def on_problem(message: str) -> None:
        nonlocal problems
        problems += 1
        if problems <= SHOWN:
            complain(f"Left out {message}")

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    conversion = Conversion(file.name, spec_for(file, device_type, cells), on_problem)
    with sys.stdin.buffer if is_stdin else file.open("rb") as source:
        conversion.write(source, sys.stdout, as_table=to == Shape.CSV)
    if problems > SHOWN:
        complain(f"... and {problems - SHOWN:,} more.")
    raise typer.Exit(3 if problems else 0)
