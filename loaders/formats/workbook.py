"""Excel workbooks, as CSV text whose line numbers are the sheet's row numbers."""

import csv
import io
from collections.abc import Iterator
from datetime import timedelta

from python_calamine import CalamineError, CalamineWorkbook

from loaders.errors import BadFileError
from loaders.records import InputFile


def is_workbook(file: InputFile) -> bool:
    with file.open() as stream:
        return stream.read(4) in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def sheets(file: InputFile) -> Iterator[tuple[str, str]]:
    """The name and the text of each sheet."""
    try:
        with file.open() as stream, CalamineWorkbook.from_filelike(stream) as book:
            for name in book.sheet_names:
                text = io.StringIO()
                rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
                csv.writer(text, lineterminator="\n").writerows(map(_spell, row) for row in rows)
                yield name, text.getvalue()
    except CalamineError as error:
        raise BadFileError(f"it is not a readable workbook ({error}). Save it as CSV.") from error


def _spell(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, timedelta):  # how 24:00 comes back
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return " ".join(str(cell).splitlines())
