"""Excel workbooks, as CSV text whose line numbers are the sheet's row numbers."""

import csv
import io
import re
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date, timedelta
from functools import reduce
from typing import IO, Any, NamedTuple
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from loaders.errors import BadFileError
from loaders.formats import times
from loaders.records import InputFile

# Calamine holds a sheet's whole rectangle in memory, empty cells too.
MAX_CELLS = 10_000_000
MAX_UNZIPPED_BYTES = 500_000_000

# calamine gives a formula with no saved value as an empty cell, so such cells are marked.
UNSAVED = "#UNSAVED!"
UNSAVED_REASON = "a formula has no saved value: open the workbook in a spreadsheet, and save it"

_XLSX, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_CELL = rb""" r=["']([A-Za-z]{1,9})(\d{1,12})["']([^<>/]{0,200})>"""
_FILLED_CELL = re.compile(_CELL)
_EMPTY_FORMULA = re.compile(
    _CELL + rb"\s*<(?:\w+:)?f\b[^<]*(?:</(?:\w+:)?f>\s*)?(<[\w:]+ ?/>|<[\w:]+></[\w:]+>)?\s*</"
    rb"(?:\w+:)?c>"
)
_LONGEST_CELL = 50_000  # bytes: a formula has up to 8,192 characters
_DECIMALS = re.compile(r"\d+\.(\d+)")
_DAMAGE = (
    *(CalamineError, BadZipFile, zlib.error, ElementTree.ParseError),
    *(EOFError, KeyError, OSError, RuntimeError, ValueError),
)

Cell = tuple[int, int]  # its row and its column, from 0


class Sheet(NamedTuple):
    name: str
    text: str
    merged: Sequence[int]  # the places of columns in which a merged number is on several rows
    texts: Sequence[int]  # those of columns whose text cells look like decimals, as versions do
    has_unsaved: bool


def is_workbook(file: InputFile) -> bool:
    return _signature(file) in (_XLSX, _XLS)


def sheets(file: InputFile, numbers_once: bool = False) -> Iterator[Sheet]:
    """Each sheet that is neither hidden nor empty. `numbers_once` is for `_fill_merged`."""
    try:
        unsaved = _inspect(file) if _signature(file) == _XLSX else {}
        with file.open() as stream, CalamineWorkbook.from_filelike(stream) as book:
            for each in book.sheets_metadata:
                if each.visible == SheetVisibleEnum.Visible:
                    sheet = book.get_sheet_by_name(each.name, load_merged_cells=True)
                    if rows := sheet.to_python(skip_empty_area=False, preserve_errors=True):
                        _mark_unsaved(rows, unsaved.get(each.name, ()))
                        columns = list(zip(*rows, strict=True))
                        _refuse_half_converted_dates(columns)
                        texts = [at for at, cells in enumerate(columns) if _is_text(cells)]
                        merged = _fill_merged(rows, sheet.merged_cell_ranges, numbers_once)
                        yield Sheet(each.name, _as_csv(rows), merged, texts, each.name in unsaved)
    except BaseException as error:
        # Rust's panics cannot be imported, and are no kind of Exception.
        if isinstance(error, _DAMAGE) or type(error).__name__ == "PanicException":
            raise BadFileError(
                f"it is not a readable workbook ({error}). Save it as CSV."
            ) from error
        raise


def _signature(file: InputFile) -> bytes:
    with file.open() as stream:
        return stream.read(4)


def _inspect(file: InputFile) -> dict[str, set[Cell]]:
    """Refuse a workbook that is too large. Gives each sheet's formulas that have no saved value."""
    with file.open() as stream, ZipFile(stream) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNZIPPED_BYTES:
            raise BadFileError(
                f"it unzips to over the limit of {MAX_UNZIPPED_BYTES:,} bytes for a workbook. "
                "Save it as CSV."
            )
        found = {}
        for path in (each for each in archive.namelist() if "worksheets/" in each.lower()):
            with archive.open(path) as sheet:
                if cells := _inspect_sheet(sheet):
                    found[_sheet_name(archive, path)] = cells
        return found


def _inspect_sheet(sheet: IO[bytes]) -> set[Cell]:
    """Its reach goes by its cells: a stated size may be missing, or count mere formatting."""
    column, row, chunk, unsaved = b"", 0, b"", set()
    while more := sheet.read(1 << 20):
        chunk = chunk[-_LONGEST_CELL:] + more
        cells = _FILLED_CELL.findall(chunk)
        column = max({column, *(cell[0] for cell in cells)}, key=_column_number)
        row = max([row, *map(int, {cell[1] for cell in cells})])
        if _column_number(column) * row > MAX_CELLS:
            raise BadFileError(
                f"a sheet reaches to cell {column.decode()}{row}, over the limit of "
                f"{MAX_CELLS:,} cells. Delete any stray cells, or save it as CSV."
            )
        if b"<f" in chunk or b":f" in chunk:
            for letters, digits, attributes, value in _EMPTY_FORMULA.findall(chunk):
                if not (value and b"str" in attributes):  # which is how ="" is saved
                    unsaved.add((int(digits) - 1, _column_number(letters) - 1))
    return unsaved


def _sheet_name(archive: ZipFile, path: str) -> str:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    ids = {each.get("Id") for each in links if f"/{path}".endswith(each.attrib["Target"])}
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    return next((each.attrib["name"] for each in sheets if ids & {*each.attrib.values()}), "")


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
    return len(scales) > 1 or (scales == {1} and not any(type(c) is float for c in column))


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: number * 26 + letter - ord("A") + 1, letters.upper(), 0)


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


def _fill_merged(
    rows: list[list[Any]], ranges: Sequence[Sequence[Sequence[int]]], numbers_once: bool
) -> list[int]:
    """A merged cell belongs to each of its rows. Rows with nothing else are one tall row.

    The first column names its rows. In any other, a number may be a sum over them.
    """
    if not ranges:
        return []
    is_own = [any(cell != "" for cell in row) for row in rows]
    first = next((at for at in range(len(rows[0])) if any(row[at] != "" for row in rows)), 0)
    merged = set()
    for (top, left), (bottom, _) in ranges:
        for at in range(top + 1, min(bottom + 1, len(rows))):
            if is_own[at] and left < len(rows[at]):
                if left > first and type(rows[top][left]) in (int, float):
                    if numbers_once:
                        break
                    merged.add(left)
                rows[at][left] = rows[top][left]
    return sorted(merged)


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
