"""Print plain text. What came from users' files is shown, never obeyed by the terminal."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def say(text: str = "") -> None:
    print(_CONTROL.sub("?", text), flush=True)


def complain(text: str) -> None:
    print(_CONTROL.sub("?", text), file=sys.stderr, flush=True)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def short(path: Path | str) -> str:
    """A path as it would be typed from the current folder."""
    return str(
        Path(path).relative_to(Path.cwd()) if Path(path).is_relative_to(Path.cwd()) else path
    )


def table(
    columns: Sequence[str],
    rows: Sequence[Sequence[object]],
    indent: str = "",
    with_header: bool = True,
) -> None:
    cells = [["" if cell is None else str(cell).replace("\n", " ") for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(columns, *cells, strict=True)]
    numeric = [
        any(isinstance(row[index], int | float | Decimal) for row in rows)
        for index in range(len(columns))
    ]

    def line(row: Sequence[str]) -> str:
        layout = zip(row, widths, numeric, strict=True)
        padded = (
            cell.rjust(width) if right else cell.ljust(width) for cell, width, right in layout
        )
        return indent + "  ".join(padded).rstrip()

    header = [columns, ["-" * min(width, 40) for width in widths]] if with_header else []
    say("\n".join(map(line, [*header, *cells])))


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich import progress
    from rich.console import Console

    columns = (
        label,
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
