"""Workbooks of any kind, as CSV text whose line numbers are the sheet's row numbers."""

import csv
import io
import re
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date, timedelta
from typing import Any, NamedTuple
from zipfile import BadZipFile

from python_calamine import CalamineError, CellError, PasswordError

from loaders.errors import BadFileError
from loaders.formats import amounts, detect, numbers, times, unread
from loaders.formats.tabular.books import Cell, Grid, binary, markup
from loaders.records import InputFile

# calamine gives a formula with no saved value as an empty cell, so such cells are marked.
UNSAVED = "#UNSAVED!"
UNSAVED_REASON = "a formula has no saved value: open the workbook in a spreadsheet, and save it"

_DECIMALS = re.compile(r"\d+\.(\d+)")
_NO_FIGURE = ("NA", "NaN", "#N/A")
_DAMAGE = (
    *(CalamineError, BadZipFile, zlib.error, SyntaxError),  # the last is for XML
    *(EOFError, LookupError, OSError, RuntimeError, ValueError),
)
_MARKUPS = {"html": markup.html_tables, "spreadsheetml": markup.xml_sheets}


class Sheet(NamedTuple):
    name: str
    text: str
    merged: Sequence[int]  # the places of columns in which a merged number is on several rows
    texts: Sequence[int]  # those of columns whose text cells look like decimals, as versions do
    has_unsaved: bool
    delimiter: str = ""  # stands for one where numbers are text, so that 1.234 may have thousands


def is_workbook(file: InputFile) -> bool:
    """Raises BadFileError for what is neither that nor text, such as a PDF."""
    unread.refuse(file)
    with file.open() as stream:
        return stream.read(4) in (binary.ZIP, binary.OLE) or bool(detect.markup_of(file))


def sheets(file: InputFile, numbers_once: bool = False) -> Iterator[Sheet]:
    """Each sheet that is neither hidden nor empty. `numbers_once` is for `_fill_merged`."""
    try:
        for grid in _MARKUPS.get(detect.markup_of(file), binary.sheets)(file):
            if grid.rows:
                yield _sheet(grid, numbers_once)
    except PasswordError:
        raise unread.named() from None
    except BaseException as error:
        # Rust's panics cannot be imported, and are no kind of Exception.
        if isinstance(error, _DAMAGE) or type(error).__name__ == "PanicException":
            raise BadFileError(
                f"it is not a readable workbook ({error}). Save it as CSV."
            ) from error
        raise


def _sheet(grid: Grid, numbers_once: bool) -> Sheet:
    _mark_unsaved(grid.rows, grid.unsaved)
    columns = list(zip(*grid.rows, strict=True))
    _refuse_half_converted_dates(columns)
    texts = [at for at, cells in enumerate(columns) if grid.has_types and _is_text(cells)]
    merged = _fill_merged(grid, numbers_once)
    delimiter = "" if grid.has_types else "\t"
    return Sheet(grid.name, _as_csv(grid.rows), merged, texts, bool(grid.unsaved), delimiter)


def _mark_unsaved(rows: list[list[Any]], cells: Collection[Cell]) -> None:
    """They may lie beyond the last cell that has a value."""
    if cells:
        width = max(len(rows[0]), *(column + 1 for _, column in cells))
        rows += ([] for _ in range(len(rows), max(cells)[0] + 1))
        for row in rows:
            row += [""] * (width - len(row))
        for at, column in cells:
            rows[at][column] = UNSAVED


def _is_text(column: Collection[object]) -> bool:
    """As numbers, 1.10 and 1.1 would be one. Amounts saved as text all have as many decimals."""
    texts = {cell for cell in column if type(cell) is str}
    scales = {len(match[1]) for match in map(_DECIMALS.fullmatch, texts) if match}
    # Statistics software writes these where a figure is missing.
    has_figures = any(type(c) is float for c in column) or not texts.isdisjoint(_NO_FIGURE)
    return len(scales) > 1 or (scales == {1} and not has_figures)


def _refuse_half_converted_dates(columns: Iterable[Collection[object]]) -> None:
    """Excel in another country reads 2/1/2021 the wrong way round, and leaves 2/13/2021 as text."""
    for column in columns:
        dates = {cell for cell in column if isinstance(cell, date)}
        if any(each.day != each.month for each in dates) and max(d.day for d in dates) <= 12:
            texts = (cell for cell in column if isinstance(cell, str))
            if left := next(filter(times.needs_order, texts), None):
                raise BadFileError(
                    f"Excel left some dates as text, such as {left}, and may have swapped day and "
                    "month in the others. Drop the file that the workbook was made from."
                )


def _fill_merged(grid: Grid, numbers_once: bool) -> list[int]:
    """A merged cell belongs to each of its rows. Rows with nothing else are one tall row.

    The first column names its rows. In any other, a number may be a sum over them.
    """
    rows = grid.rows
    if not grid.merged:
        return []
    is_own = [any(cell != "" for cell in row) for row in rows]
    first = next((at for at in range(len(rows[0])) if any(row[at] != "" for row in rows)), 0)
    merged = set()
    for (top, left), (bottom, _) in grid.merged:
        for at in range(top + 1, min(bottom + 1, len(rows))):
            if is_own[at] and left < len(rows[at]):
                if left > first and _is_number(rows[top][left], grid):
                    if numbers_once:
                        break
                    merged.add(left)
                rows[at][left] = rows[top][left]
    return sorted(merged)


def _is_number(cell: object, grid: Grid) -> bool:
    if grid.has_types:
        return type(cell) in (int, float)
    return any(numbers.as_plain(amounts.digits(str(cell)), comma) for comma in (False, True))


def _as_csv(rows: Sequence[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_spell, row) for row in rows)
    return text.getvalue()


def _spell(cell: object) -> str:
    if type(cell) is str and cell.isprintable():  # most cells
        return cell
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, timedelta):  # how 24:00 comes back
        return times.duration_text(timedelta(seconds=round(cell.total_seconds(), 3)))
    return cell.value if isinstance(cell, CellError) else " ".join(str(cell).splitlines())
