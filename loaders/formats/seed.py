"""A seed as people save or type it: any separator and encoding, a title, rows that stop early."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from loaders.doubts import Doubt
from loaders.errors import BadFileError
from loaders.formats import headers, text
from loaders.formats.delimited import layout, rows
from loaders.records import InputFile, Reject

_DECIMAL_COMMA = re.compile(r"\s*[-+]?\d+,\d+([eE][-+]?\d+)?\s*")


class SeedRow(NamedTuple):
    line_number: int
    cells: dict[str, str]
    problem: str = ""


def read(file: InputFile, columns: Sequence[str]) -> tuple[list[str], list[SeedRow]]:
    """The header, with these columns spelt as they are here, and the rows below it."""
    try:
        with text.open_text(file) as stream:
            lines = stream.read().split("\n")
    except Doubt as doubt:  # a seed has no settings
        raise BadFileError(doubt.cause) from doubt
    if not any(map(str.strip, lines)):
        return list(columns), []
    spelt = {headers.key(name): name for name in columns}

    def names(at: int, delimiter: str) -> list[str]:
        cells = rows.cells_of(lines[at], delimiter)
        return [spelt.get(headers.key(cell), cell.strip()) for cell in cells]

    top = range(min(len(lines), layout.HEAD_ROWS))
    places = [(at, delimiter) for at in top for delimiter in reversed(layout.DELIMITERS)]
    at, delimiter = max(places, key=lambda place: len(set(columns) & set(names(*place))))
    header = names(at, delimiter)
    if columns[0] not in header:
        raise BadFileError(f"it has no header with {columns[0]}. Put it back.")
    body = rows.split("\n".join(lines[at + 1 :]), rows.Dialect(delimiter), at + 2)
    return list(filter(None, header)), list(_rows(body, header, delimiter))


def _rows(
    body: Iterator[rows.Row | Reject], header: list[str], delimiter: str
) -> Iterator[SeedRow]:
    for row in body:
        if isinstance(row, Reject):
            cells, problem = row.raw_text.split(delimiter), row.reason
        else:
            cells, problem = row.cells, ""
        if delimiter == ";":
            cells = [c.replace(",", ".") if _DECIMAL_COMMA.fullmatch(c) else c for c in cells]
        named = dict(zip(header, cells, strict=False))
        if "".join([named.pop("", ""), *cells[len(header) :]]).strip() and not problem:
            problem = "it has too many cells; put quotes around a cell that holds a comma"
        yield SeedRow(row.line_number, named, problem)
