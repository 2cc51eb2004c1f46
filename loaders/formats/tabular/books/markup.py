"""The HTML tables and the XML of Excel 2003 that programs export under the name .xls."""

import re
from collections.abc import Collection, Iterator
from datetime import datetime, time
from typing import Any

from lxml import etree

from loaders.errors import BadFileError
from loaders.formats import text
from loaders.formats.tabular.books import Cell, Grid, check_reach, check_size
from loaders.records import InputFile

_SS = "{urn:schemas-microsoft-com:office:spreadsheet}"
_BARE_AMPERSAND = re.compile(rb"(?s)(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#?\w+;)")
_DAY_ZERO = datetime(1899, 12, 31)


class _Cells:
    """A sheet's cells by their places, kept within the limit as they are added."""

    def __init__(self) -> None:
        self.values: dict[Cell, Any] = {}
        self.merged: list[tuple[Cell, Cell]] = []
        self.height = self.width = 0

    def add(self, row: int, column: int, value: Any, down: int, across: int) -> None:
        if min(row, column, down, across) < 0:
            raise ValueError("a cell lies outside its sheet")
        if value != "":
            self.height, self.width = max(self.height, row + 1), max(self.width, column + 1)
            check_reach(self.height, self.width)
            self.values[row, column] = value
        if down:
            self.merged.append(((row, column), (row + down, column + across)))

    def grid(self, name: str, unsaved: Collection[Cell] = (), has_types: bool = True) -> Grid:
        rows: list[list[Any]] = [[""] * self.width for _ in range(self.height)]
        for (row, column), value in self.values.items():
            rows[row][column] = value
        return Grid(name, rows, self.merged, unsaved, has_types)


def html_tables(file: InputFile) -> Iterator[Grid]:
    """Each table is a sheet. One that holds other tables only lays out the page."""
    content = _as_utf8(file)
    if len(re.findall(rb"(?i)<table\b", content)) > len(re.findall(rb"(?i)</table\b", content)):
        raise BadFileError("it is HTML that ends inside a table. Get the file again.")
    page = etree.fromstring(content, etree.HTMLParser(encoding="utf-8", huge_tree=True))
    etree.strip_elements(page, "script", "style", with_tail=False)
    for element in page.iter("br", "p", "div"):
        element.tail = f" {element.tail or ''}"
    tables = [each for each in page.iter("table") if each.find(".//table") is None]
    if not tables:
        raise BadFileError(
            "it is a web page with no table, such as a login or an error. Get the file again."
        )
    for number, table in enumerate(tables, 1):
        cells, taken_until = _Cells(), dict[int, int]()
        for row, line in enumerate(table.iter("tr")):
            column = 0
            for cell in line.iter("td", "th"):
                while taken_until.get(column, -1) >= row:
                    column += 1
                down, across = (_span(cell.get(each, "")) for each in ("rowspan", "colspan"))
                cells.add(row, column, " ".join(_text(cell).split()), down, across)
                if down:
                    taken_until |= dict.fromkeys(range(column, column + across + 1), row + down)
                column += across + 1
                check_reach(row + 1, column)
        yield cells.grid(f"table {number}", has_types=False)


def _span(written: str) -> int:
    """How many further rows or columns a cell covers."""
    digits = re.match(r"\s*0*([1-9]\d{0,3})", written)
    return int(digits[1]) - 1 if digits else 0


def xml_sheets(file: InputFile) -> Iterator[Grid]:
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True)
    # Exports that are put together from strings leave the & of a link or a name unescaped.
    content = _BARE_AMPERSAND.sub(lambda match: match[1] or b"&amp;", _as_utf8(file))
    book = etree.fromstring(content, parser)
    formats = book.iterfind(f"{_SS}Styles/{_SS}Style/{_SS}NumberFormat")
    durations = {
        style.get(f"{_SS}ID")
        for each in formats
        if "[h" in each.get(f"{_SS}Format", "").lower()
        for style in each.iterancestors(f"{_SS}Style")
    }
    for sheet in book.iterfind(f"{_SS}Worksheet"):
        if "Hidden" in sheet.findtext("{*}WorksheetOptions/{*}Visible", ""):
            continue
        cells, unsaved, row = _Cells(), [], -1
        for line in sheet.iterfind(f"{_SS}Table/{_SS}Row"):
            row, column = _number(line, "Index", row + 2) - 1, -1
            for cell in line.iterfind(f"{_SS}Cell"):
                column = _number(cell, "Index", column + 2) - 1
                down, across = _number(cell, "MergeDown"), _number(cell, "MergeAcross")
                if (data := cell.find(f"{_SS}Data")) is not None:
                    value = _value(data, cell.get(f"{_SS}StyleID") in durations)
                    cells.add(row, column, value, down, across)
                elif cell.get(f"{_SS}Formula"):
                    cells.add(row, column, "=", down, across)
                    unsaved.append((row, column))
                column += across
            row += _number(line, "Span")
        yield cells.grid(_attribute(sheet, "Name"), unsaved)


def _value(data: etree._Element, is_duration: bool) -> Any:
    written, kind = _text(data), _attribute(data, "Type")
    try:
        if kind == "Number":
            return float(written)
        if kind == "DateTime":
            moment = datetime.fromisoformat(written)
            if is_duration:
                return moment - _DAY_ZERO
            if moment.date() == _DAY_ZERO.date():
                return moment.time()
            return moment.date() if moment.time() == time.min else moment
    except ValueError:
        return written  # its row is rejected if its column is typed
    return written == "1" if kind == "Boolean" else written


def _attribute(element: etree._Element, name: str) -> str:
    return element.get(f"{_SS}{name}") or element.get(name, "")


def _number(element: etree._Element, name: str, default: int = 0) -> int:
    return int(_attribute(element, name) or default)


def _text(element: etree._Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def _as_utf8(file: InputFile) -> bytes:
    check_size(file.size)
    with text.open_text(file) as stream:
        return stream.read().lstrip("\ufeff \t\n").encode()
