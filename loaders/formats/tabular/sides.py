"""Tables that stand side by side, and the setting `columns`, which reads one of them."""

import csv
import io
from functools import reduce

from loaders.formats.tabular import rows
from loaders.formats.tabular.rows import Dialect, Row


def letters(number: int) -> str:
    """A spreadsheet's name for a column, counted from 1."""
    rest, last = divmod(number - 1, 26)
    return (letters(rest) if rest else "") + chr(ord("A") + last)


def only(text: str, dialect: Dialect, columns: str) -> tuple[bytes, int]:
    """The text with only these columns, and how many of its lines have nothing in them."""
    first, last = map(_number, columns.split(":"))
    lines, emptied = text.split("\n"), 0
    for row in (each for each in rows.split(text, dialect) if isinstance(each, Row)):
        own = row._replace(cells=row.cells[first - 1 : last or None])
        csv.writer(written := io.StringIO(), delimiter=dialect.delimiter).writerow(own.cells)
        at, count = row.line_number - 1, row.text.count("\n") + 1
        kept = written.getvalue().removesuffix("\r\n").split("\n") if own.filled else []
        lines[at : at + count] = kept + [""] * (count - len(kept))
        emptied += not kept
    return "\n".join(lines).encode(), emptied


def _number(name: str) -> int:
    return reduce(lambda number, letter: 26 * number + ord(letter) - ord("A") + 1, name, 0)
