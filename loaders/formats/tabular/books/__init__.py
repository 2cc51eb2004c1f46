"""The decoders of workbooks. Each gives the cells of a file's visible sheets."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from loaders.errors import BadFileError
from loaders.formats.tabular.sides import letters

# A sheet's whole rectangle is held in memory, empty cells too.
MAX_CELLS = 10_000_000
MAX_BYTES = 500_000_000

Cell = tuple[int, int]  # its row and its column, from 0


class Grid(NamedTuple):
    name: str
    rows: list[list[Any]]  # all of one length; an empty cell is ""
    merged: Sequence[tuple[Cell, Cell]] = ()  # the first and last cell of each range
    unsaved: Collection[Cell] = ()  # formulas that have no saved value
    has_types: bool = True  # whether numbers are stored as numbers


def check_reach(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise BadFileError(
            f"a sheet reaches to cell {letters(columns)}{rows}, over the limit of "
            f"{MAX_CELLS:,} cells. Delete any stray cells, or save it as CSV."
        )


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise BadFileError(
            f"it unzips to over the limit of {MAX_BYTES:,} bytes for a workbook. Save it as CSV."
        )
