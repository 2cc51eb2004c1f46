"""Find a type's row in seeds/device_types.csv. A mistyped row stops its own type and no other."""

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from loaders.areas.devices.settings import COLUMNS, Settings, settings
from loaders.errors import BadFileError
from loaders.formats import headers, layout, rows, text
from loaders.project import project_dir
from loaders.records import InputFile, Reject

SEED = "seeds/device_types.csv"

_NAMES = {headers.key(name): name for name in ("device_type", "note", *COLUMNS)}


@dataclass
class _Row:
    line_number: int
    cells: dict[str, str]
    problem: str = ""
    checked: Settings | None = field(default=None, compare=False)


def declared(device_type: str) -> dict[str, str]:
    """The filled cells of the type's row, once they are known to be sound."""
    settings_of(device_type)
    return next((row.cells for row in _rows_of(device_type)), {})


def settings_of(device_type: str) -> Settings:
    """Raises BadFileError, naming the row, if it is mistyped. A type needs no row."""
    if not (found := _rows_of(device_type)):
        return Settings()
    row = found[0]
    try:
        if row.problem:
            raise ValueError(row.problem)
        if other := next((each for each in found[1:] if each.cells != row.cells), None):
            raise ValueError(f"line {other.line_number} declares the same type differently")
        row.checked = row.checked or settings(row.cells)
    except ValueError as error:
        raise BadFileError(
            f"{SEED}, line {row.line_number} ({device_type}): {error}. "
            "Correct the row, then run `filemart reload --quarantined`."
        ) from error
    return row.checked


def _rows_of(device_type: str) -> list[_Row]:
    path = _path(os.getcwd())
    try:
        stat = os.stat(path)
    except FileNotFoundError:
        return []
    # Keyed by the file's version, so that `run --watch` sees an edit.
    return _by_type(path, stat.st_mtime_ns, stat.st_size).get(device_type.casefold(), [])


@lru_cache(maxsize=1)
def _path(working_folder: str) -> Path:
    return project_dir() / SEED


@lru_cache(maxsize=1)
def _by_type(path: Path, *version: int) -> dict[str, list[_Row]]:
    found = defaultdict(list)
    for row in _read(path):
        found[row.cells.pop("device_type", "").casefold()].append(row)
    return found


def _read(path: Path) -> Iterator[_Row]:
    """Not by the table reader: a row may stop at its last filled cell, and a bad one has a type."""
    with text.open_text(InputFile(path.name, path.read_bytes())) as stream:
        lines = stream.read().split("\n")
    start = next((at for at, line in enumerate(lines) if _is_header(line)), None)
    if start is None:
        if any(map(str.strip, lines)):
            raise BadFileError(f"{SEED} has no header with device_type. Put it back, then reload.")
        return
    delimiter = max(layout.DELIMITERS, key=lines[start].count)
    header = [name.strip() for name in rows.cells_of(lines[start], delimiter)]
    for row in rows.split("\n".join(lines[start + 1 :]), rows.Dialect(delimiter), start + 2):
        if isinstance(row, Reject):
            yield _row(row.line_number, header, row.raw_text.split(delimiter), row.reason)
        else:
            yield _row(row.line_number, header, row.cells, "")


def _is_header(line: str) -> bool:
    cells = (cell for mark in layout.DELIMITERS for cell in line.split(mark))
    return "devicetype" in map(headers.key, cells)


def _row(line_number: int, header: list[str], cells: list[str], problem: str) -> _Row:
    if "".join(cells[len(header) :]).strip():
        problem = problem or "it has too many cells; put quotes around a cell that holds a comma"
    filled = {}
    for name, cell in zip(header, map(str.strip, cells), strict=False):
        if cell and (column := _NAMES.get(headers.key(name))):
            filled[column] = cell.strip('"') if column == "device_type" else cell
        elif cell:
            problem = problem or f"there is no column {name!r}; put remarks under note"
    filled.pop("note", None)
    return _Row(line_number, filled, problem)
