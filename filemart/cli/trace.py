"""The `trace` command."""

from typing import Annotated

import typer

from filemart.cli.app import JsonOption, app
from filemart.cli.output import count, say, short, table
from filemart.past import trace as tracing
from filemart.past.trace import Trace, TracedRow
from filemart.past.trace.files import Line
from filemart.workspace import Workspace

_HEADING_WIDTH = 160


@app.command()
def trace(
    mart: Annotated[str, typer.Argument(help="A fact, such as fct_flights.")],
    where: Annotated[str, typer.Option(help="A DuckDB condition on its columns.")] = "true",
    rows: Annotated[int, typer.Option(help="The most rows to show.")] = tracing.ROWS,
    lines: Annotated[int, typer.Option(help="The most lines to show for each.")] = tracing.LINES,
    _: JsonOption = False,
) -> Trace:
    """Show the files and lines behind a fact's rows.

    It works today's models out from the lake in DuckDB, whichever engine built the marts, and
    needs no warehouse. Rows and lines beyond the limits, which go up to 10,000, are counted.
    A wrong mart or condition exits with 2.
    """
    workspace = Workspace.here()
    found = tracing.trace(workspace, mart, where, rows, lines)
    for row in found.rows:
        _show(row, found.key)
    if found.ask:
        say(f"{found.mart} names no files itself. Trace {' or '.join(found.ask)} instead.")
    elif found.rows_left_out:
        say(
            f"Showed {len(found.rows):,} of {count(found.matched, 'row')}, and left out "
            f"{found.rows_left_out:,}. Narrow --where, or raise --rows."
        )
    elif not found.matched:
        say(f"No row of {found.mart} matches.")
    for row in found.deleted:
        say("This key was deleted:")
        _show(row, found.key)
    for note in found.notes:
        say(note)
    return found


def _show(row: TracedRow, key: list[str]) -> None:
    say(_heading(row, key))
    if row.lines:
        cells = [[e.role, e.load_id, e.file, e.line_number, _remarks(e)] for e in row.lines]
        table(["role", "load", "file", "line", "note"], cells, indent="  ")
    else:
        say("  It names no file.")
    if row.lines_left_out:
        say(f"  Left out {count(row.lines_left_out, 'more line')}. Raise --lines.")
    for line in {each.load_id: each for each in row.lines}.values():
        member = f", member {line.member}" if line.member else ""
        kept = f"kept as {short(line.original)}{member}" if line.original else "no longer kept"
        say(f"  Load {line.load_id} is {kept}")
    say()


def _heading(row: TracedRow, key: list[str]) -> str:
    """The key, unless that is the line itself, and as many other values as fit."""
    names = [e for e in dict.fromkeys([*key, *row.values]) if e not in ("load_id", "line_number")]
    cells: list[str] = []
    for name in names:
        cell = f"{name}={row.values[name]}".replace("\n", " ")
        if name not in key and len(", ".join([*cells, cell])) > _HEADING_WIDTH:
            break
        if row.values[name] is not None:
            cells.append(cell)
    return ", ".join(cells)


def _remarks(line: Line) -> str:
    is_taken_out = line.status in ("withdrawn", "purged") and line.role != line.status
    remarks = [
        line.sheet and f"sheet {line.sheet}, row {line.sheet_row}",
        line.note,
        f"now {line.status}" if is_taken_out else None,
    ]
    return "; ".join(filter(None, remarks))
