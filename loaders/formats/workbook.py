"""Excel workbooks, as CSV text whose line numbers are the sheet's row numbers."""

import csv
import io
import re
import zlib
from collections.abc import Iterator
from datetime import timedelta
from functools import reduce
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook

from loaders.errors import BadFileError
from loaders.records import InputFile

# Calamine holds a sheet's whole rectangle in memory, empty cells too.
MAX_CELLS = 10_000_000
MAX_UNZIPPED_BYTES = 500_000_000

_XLSX, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_LAST_CELL = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})(\d+)"')
_DAMAGE = (CalamineError, BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def is_workbook(file: InputFile) -> bool:
    return _signature(file) in (_XLSX, _XLS)


def sheets(file: InputFile) -> Iterator[tuple[str, str]]:
    """The name and the text of each sheet."""
    try:
        if _signature(file) == _XLSX:
            _check_size(file)
        with file.open() as stream, CalamineWorkbook.from_filelike(stream) as book:
            for name in book.sheet_names:
                text = io.StringIO()
                rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
                csv.writer(text, lineterminator="\n").writerows(map(_spell, row) for row in rows)
                yield name, text.getvalue()
    except _DAMAGE as error:
        raise BadFileError(f"it is not a readable workbook ({error}). Save it as CSV.") from error


def _signature(file: InputFile) -> bytes:
    with file.open() as stream:
        return stream.read(4)


def _check_size(file: InputFile) -> None:
    with file.open() as stream, ZipFile(stream) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNZIPPED_BYTES:
            raise BadFileError(
                f"it unzips to over the limit of {MAX_UNZIPPED_BYTES:,} bytes for a workbook. "
                "Save it as CSV."
            )
        for member in archive.infolist():
            with archive.open(member) as part:
                last = _LAST_CELL.search(part.read(4096))
            if last and _column_number(last[1]) * int(last[2]) > MAX_CELLS:
                raise BadFileError(
                    f"a sheet reaches to cell {(last[1] + last[2]).decode()}, over the limit of "
                    f"{MAX_CELLS:,} cells. Delete any stray cells, or save it as CSV."
                )


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: number * 26 + letter - ord("A") + 1, letters, 0)


def _spell(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, timedelta):  # how 24:00 comes back
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return " ".join(str(cell).splitlines())
