"""A seed as people save or type it: any separator and encoding, a title, rows that stop early."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from loaders.doubts import Doubt
from loaders.errors import BadFileError
from loaders.formats import headers, text
from loaders.formats.tabular import dialect, header, rows
from loaders.records import InputFile, Reject

_DECIMAL_COMMA = re.compile(r"\s*[-+]?\d+,\d+([eE][-+]?\d+)?\s*")


class SeedRow(NamedTuple):
    line_number: int
    cells: dict[str, str]
    problem: str = ""


def read(file: InputFile, columns: Sequence[str]) -> tuple[list[str], list[SeedRow]]:
    """The header, with these columns spelt as they are here, and the rows below it."""
    keys = {headers.key(name): name for name in columns}

    def is_name(cell: str) -> bool:
        return headers.key(cell) in keys

    try:
        with text.open_text(file) as stream:
            content = stream.read()
    except Doubt as doubt:  # a seed has no settings
        raise BadFileError(f"{doubt.cause} Save it as CSV UTF-8.") from doubt
    if not content.strip():
        return list(columns), []
    head = dialect.head_of(content, names_in=lambda head: header.most_named(head, is_name)[1])
    found = header.below(head, header.most_named(head, is_name)[0])
    names = [keys.get(headers.key(name), name) for name in found.headers]
    if columns[0] not in names:
        raise BadFileError(f"it has no header with {columns[0]}. Put it back.")
    body = "".join(content.split("\n", found.skip)[found.skip :])
    lines = rows.split(body, head.dialect, found.skip + 1)
    return list(filter(None, names)), list(_rows(lines, names, head.dialect.delimiter))


def _rows(body: Iterator[rows.Row | Reject], names: list[str], delimiter: str) -> Iterator[SeedRow]:
    for row in body:
        if isinstance(row, Reject):
            cells, problem = row.raw_text.split(delimiter), row.reason
        else:
            cells, problem = row.cells, ""
        if delimiter == ";":
            cells = [c.replace(",", ".") if _DECIMAL_COMMA.fullmatch(c) else c for c in cells]
        named = dict(zip(names, cells, strict=False))
        if "".join([named.pop("", ""), *cells[len(names) :]]).strip() and not problem:
            problem = "it has too many cells; put quotes around a cell that holds a comma"
        yield SeedRow(row.line_number, named, problem)
