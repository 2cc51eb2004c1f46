"""What calamine does not tell of an .xlsx: how far it reaches, and its unsaved formulas."""

import re
import string
from collections.abc import Iterator
from functools import reduce
from typing import IO
from xml.etree import ElementTree
from zipfile import ZipFile

from loaders.formats.tabular.books import Cell, Grid, check_reach

_CELL = rb""" r=["']([A-Za-z]{1,9})(\d{1,12})["']([^<>/]{0,200})>"""
_FILLED_CELL = re.compile(rb""" r=["']([A-Za-z]{1,9}\d{1,12})["'][^<>/]{0,200}>""")
_EMPTY_FORMULA = re.compile(
    _CELL + rb"\s*<(?:\w+:)?f\b[^<]*(?:</(?:\w+:)?f>\s*)?(<[\w:]+ ?/>|<[\w:]+></[\w:]+>)?\s*</"
    rb"(?:\w+:)?c>"
)
_DIGITS, _LETTERS = string.digits.encode(), string.ascii_letters.encode()
_LONGEST_CELL = 50_000  # bytes: a formula has up to 8,192 characters


def inspect(archive: ZipFile) -> Iterator[Grid]:
    for path in (each for each in archive.namelist() if "worksheets/" in each.lower()):
        with archive.open(path) as sheet:
            if cells := _inspect_sheet(sheet):
                yield Grid(_sheet_name(archive, path), [], unsaved=cells)


def _inspect_sheet(sheet: IO[bytes]) -> set[Cell]:
    """Its reach goes by its cells: a stated size may be missing, or count mere formatting."""
    column, row, chunk, unsaved = b"", 0, b"", set()
    while more := sheet.read(1 << 20):
        chunk = chunk[-_LONGEST_CELL:] + more
        cells = b" ".join(_FILLED_CELL.findall(chunk))
        column = max({column, *cells.translate(None, _DIGITS).split()}, key=_column_number)
        row = max([row, *map(int, set(cells.translate(None, _LETTERS).split()))])
        check_reach(row, _column_number(column))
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


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: number * 26 + letter - ord("A") + 1, letters.upper(), 0)
