"""Find a type's row in seeds/device_types.csv. A mistyped row stops its own type and no other."""

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from loaders.areas.devices.settings import COLUMNS, Settings, settings
from loaders.errors import BadFileError
from loaders.formats import seed
from loaders.project import project_dir
from loaders.records import InputFile

SEED = "seeds/device_types.csv"

_KNOWN = ("device_type", "note", *COLUMNS)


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
    # Keyed by the file's version, so that an edit is seen.
    return _by_type(path, stat.st_mtime_ns, stat.st_size).get(device_type.casefold(), [])


@lru_cache(maxsize=1)
def _path(working_folder: str) -> Path:
    return project_dir() / SEED


@lru_cache(maxsize=1)
def _by_type(path: Path, *version: int) -> dict[str, list[_Row]]:
    found = defaultdict(list)
    for row in _read(path):
        found[row.cells.pop("device_type", "").strip('"').casefold()].append(row)
    return found


def _read(path: Path) -> Iterator[_Row]:
    try:
        _, rows = seed.read(InputFile(path.name, path.read_bytes()), _KNOWN)
    except BadFileError as error:
        raise BadFileError(f"{SEED}: {error} Then run `filemart reload --quarantined`.") from error
    for line_number, cells, problem in rows:
        filled = {name: cell.strip() for name, cell in cells.items() if cell.strip()}
        if unknown := next((name for name in filled if name not in _KNOWN), None):
            problem = problem or f"there is no column {unknown!r}; put remarks under note"
        filled.pop("note", None)
        yield _Row(line_number, filled, problem)
