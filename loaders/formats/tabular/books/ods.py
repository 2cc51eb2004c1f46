"""What calamine does not tell of an .ods: its reach, merged cells and unsaved formulas."""

from collections.abc import Iterator
from zipfile import ZipFile

from lxml import etree

from loaders.formats import unread
from loaders.formats.tabular.books import Cell, Grid, check_reach, check_size

_TABLE, _OFFICE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office", "text")
)
_MANIFEST = "META-INF/manifest.xml"


def inspect(archive: ZipFile) -> Iterator[Grid]:
    """A few bytes may repeat a cell a million times, and calamine loads all sheets at once."""
    if _MANIFEST in archive.namelist() and b"encryption-data" in archive.read(_MANIFEST):
        raise unread.named()
    if not archive.read("mimetype").startswith(b"application/vnd.oasis.opendocument.spreadsheet"):
        raise unread.named("a document", "Ask its sender for the table as CSV.")
    merged, unsaved = list[tuple[Cell, Cell]](), list[Cell]()
    row = height = width = size = earlier = 0
    with archive.open("content.xml") as content:
        tags = (f"{_TABLE}table", f"{_TABLE}table-row")
        for _, element in etree.iterparse(content, tag=tags, resolve_entities=False):
            if element.tag == tags[0]:
                yield Grid(element.get(f"{_TABLE}name", ""), [], merged, unsaved)
                earlier += height * width
                merged, unsaved, row, height, width = [], [], 0, 0, 0
                continue
            rows, column = _count(element, "rows-repeated"), 0
            for cell in element.iterchildren(f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell"):
                columns = _count(cell, "columns-repeated")
                has_value = cell.get(f"{_OFFICE}value-type") or len(cell)
                if has_value or cell.get(f"{_TABLE}formula"):
                    height, width = row + rows, max(width, column + columns)
                    size += _length(cell) * rows * columns
                    unsaved += [] if has_value else [(row, column)]
                    if down := _count(cell, "rows-spanned") - 1:
                        merged.append(((row, column), (row + down, column)))
                column += columns
            check_reach(height + earlier // max(width, 1), width)
            check_size(size)
            row += rows
            element.clear()


def _count(element: etree._Element, name: str) -> int:
    return max(1, int(element.get(f"{_TABLE}number-{name}", 1)))


def _length(cell: etree._Element) -> int:
    spaces = (int(each.get(f"{_TEXT}c", 1)) for each in cell.iter(f"{_TEXT}s"))
    return (
        sum(map(len, cell.itertext())) + len(cell.get(f"{_OFFICE}string-value", "")) + sum(spaces)
    )
