"""How far the sheets of an .xlsb reach, which calamine tells only once it has made room."""

from zipfile import ZipFile

from loaders.formats.tabular.books import Grid, check_reach

# Types of record. The first four bytes of each give its row, or its column.
_ROW, _FILLED_CELLS = 0, frozenset([*range(2, 12), 62])


def inspect(archive: ZipFile) -> list[Grid]:
    for path in archive.namelist():
        if "worksheets/" in path.lower() and path.endswith(".bin") and "binaryIndex" not in path:
            _check(archive.read(path))
    return []


def _check(sheet: bytes) -> None:
    at = row = rows = columns = 0
    while at < len(sheet):
        kind, at = _number(sheet, at)
        size, at = _number(sheet, at)
        if kind == _ROW:
            row = int.from_bytes(sheet[at : at + 4], "little") + 1
        elif kind in _FILLED_CELLS:
            column = int.from_bytes(sheet[at : at + 4], "little") + 1
            rows, columns = max(rows, row), max(columns, column)
        at += size
    check_reach(rows, columns)


def _number(data: bytes, at: int) -> tuple[int, int]:
    """One that has seven bits in each byte, and the place after it."""
    number = 0
    for shift in (0, 7, 14, 21):
        number, at = number | (data[at] & 127) << shift, at + 1
        if data[at - 1] < 128:
            break
    return number, at
