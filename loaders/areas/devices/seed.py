"""What the loader reads of the seeds. A mistyped row stops its own type and no other."""

import csv
import io
import json
import re
from collections import defaultdict
from collections.abc import Sequence
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from loaders.areas.devices.names import Role, UsualNames
from loaders.areas.devices.spec import DeviceSpec, spec_of
from loaders.doubts import Doubt, Fix
from loaders.errors import BadFileError, SourceConfigError
from loaders.formats import seed, text
from loaders.formats.headers import key
from loaders.formats.seed import SeedRow
from loaders.project import bundled_project, loaders_project
from loaders.records import InputFile
from loaders.settings.schema import settings_of

TYPES = "seeds/device_types.csv"
NAMES = "seeds/device_fields.csv"
METRICS = "seeds/device_metrics.csv"

COLUMNS = tuple(settings_of(DeviceSpec))

_KNOWN = {
    TYPES: ("device_type", "note", *COLUMNS),
    NAMES: ("field", "role", "beside"),
    METRICS: ("device_type", "name_field"),
}
_AGAIN = "run `filemart reload --quarantined`"


class _Seed(NamedTuple):
    header: list[str]
    rows: list[SeedRow]  # with only their filled cells
    by_type: dict[str, list[SeedRow]]


def row_for(file: InputFile) -> dict[str, str]:
    """The row that this file was first read with, so that no edit changes it unasked."""
    versions = _version(TYPES), _version(NAMES)
    if "device_type" not in file.result.settings:
        _refuse_near_miss(file.folders[0], versions[0])
    return dict(json.loads(file.setting("device_type", _as_json(file.folders[0], *versions))))


@lru_cache(maxsize=4096)
def _as_json(device_type: str, *versions: object) -> str:
    return json.dumps(declared(device_type), sort_keys=True)


@lru_cache(maxsize=4096)
def _refuse_near_miss(device_type: str, version: tuple[Path, int, int]) -> None:
    """A misspelt row would not be applied. Names that differ in digits are no misspelling."""
    by_type, wanted = _read(*version).by_type, device_type.casefold()
    for name, [row, *_] in () if wanted in by_type else by_type.items():
        is_alike = sorted(name) == sorted(wanted) or get_close_matches(wanted, [name], cutoff=0.85)
        if (is_alike or key(name) == key(wanted)) and _digits(name) == _digits(wanted):
            raise BadFileError(
                f"its type has no row in {TYPES}, but line {row.line_number} is for {name}. "
                f"Correct the one that is misspelt. If they are two types, give {device_type} a "
                f"row too, with only its device_type filled. Then {_AGAIN}."
            )


def _digits(name: str) -> list[str]:
    return re.findall(r"\d+", name)


def declared(device_type: str) -> dict[str, str]:
    """The filled cells of the type's row. Raises BadFileError, naming it, if it is mistyped."""
    cells: dict[str, str] = {}
    for row in _rows_of(TYPES, device_type):
        earlier, cells = cells, {n: c for n, c in row.cells.items() if n in COLUMNS}
        try:
            if row.problem:
                raise SourceConfigError(f"{row.problem}.")
            if unknown := next((name for name in row.cells if name not in _KNOWN[TYPES]), None):
                raise SourceConfigError(f"there is no column {unknown!r}; put remarks under note.")
            if not earlier.items() <= cells.items():  # a pasted row may add to the one above it
                raise SourceConfigError("an earlier line declares the same type differently.")
            spec_of(cells, usual_names())
        except SourceConfigError as error:
            raise BadFileError(
                f"{TYPES}, line {row.line_number} ({device_type}): {error} "
                f"Correct the row, then {_AGAIN}."
            ) from error
    return cells


def names_its_values(device_type: str) -> bool:
    """Whether the models are told which field tells this type's records apart."""
    return any("name_field" in row.cells for row in _rows_of(METRICS, device_type))


def usual_names() -> UsualNames:
    path, *version = _version(NAMES)
    return _usual_names(path, *version) if version[0] else _usual_names(bundled_project() / NAMES)


def offer(device_type: str, fixes: Sequence[Fix]) -> str:
    """The rows to choose from, each on a line of its own and in the seed's own columns."""
    path, *version = _version(TYPES)
    header = _read(path, *version).header
    missing = [n for n in COLUMNS if n not in header and any(n in f.settings for f in fixes)]
    old = _rows_of(TYPES, device_type)
    notes = {"note": old[-1].cells.get("note", "")} if old else {}
    delimiter = _delimiter(path) if version[0] else ","
    lines = [
        (f"Add {delimiter}{delimiter.join(missing)} to the header of {TYPES}. " if missing else "")
        + f"Put {'one of these rows' if fixes[1:] else 'this row'} in {TYPES}"
        + (f" in place of line {old[-1].line_number}." if old else ".")
    ]
    for when, cells, *_ in fixes:
        row, cells = io.StringIO(), {"device_type": device_type, **notes, **cells}
        writer = csv.writer(row, delimiter=delimiter, lineterminator="")
        writer.writerow(cells.get(name, "") for name in [*header, *missing])
        lines += [f"    {when}:", f"      {row.getvalue()}"]
    if not any("time_zone" in fix.settings for fix in fixes):
        lines.append("    Times with no offset are UTC, unless you also fill its time_zone.")
    return "\n".join([*lines, f"    Then {_AGAIN}."])


def explain(doubt: Doubt) -> str:
    """With each fix as cells of the seed, for a file that has no type to try them on."""
    cells = (" and ".join(f"the {k} {v}" for k, v in fix.settings.items()) for fix in doubt.fixes)
    said = (
        f"{fix.when}, give its type {c} in {TYPES}."
        for fix, c in zip(doubt.fixes, cells, strict=True)
    )
    return " ".join([doubt.cause, *said])


def _delimiter(path: Path) -> str:
    with text.open_text(InputFile(path.name, path)) as stream:
        header = max(stream, key=lambda line: sum(map(line.count, COLUMNS)), default="")
    return max(",;\t", key=header.count)


@lru_cache(maxsize=1)
def _usual_names(path: Path, *version: int) -> UsualNames:
    rows = []
    for line, cells, problem in _read(path, *version).rows:
        role = cells.get("role", "").lower()
        if problem or role not in list(Role):
            problem = problem or f"role is {role!r}: use {', '.join(Role)}"
            raise BadFileError(f"{NAMES}, line {line}: {problem}. Correct it, then {_AGAIN}.")
        rows.append((cells.get("field", ""), Role(role), cells.get("beside", "")))
    return UsualNames(rows)


def _rows_of(name: str, device_type: str) -> list[SeedRow]:
    return _read(*_version(name)).by_type.get(device_type.casefold(), [])


def _version(name: str) -> tuple[Path, int, int]:
    """What `_read` is keyed by, so that an edit is seen."""
    path = _path(loaders_project(), name)
    try:
        stat = path.stat()
    except FileNotFoundError:
        return path, 0, 0
    return path, stat.st_mtime_ns, stat.st_size


_path = lru_cache(maxsize=6)(Path.joinpath)  # Each of thousands of files asks for the same ones.


@lru_cache(maxsize=6)
def _read(path: Path, *version: int) -> _Seed:
    name = f"seeds/{path.name}"
    try:
        content = path.read_bytes() if path.exists() else b""
        header, rows = seed.read(InputFile(path.name, content), _KNOWN[name])
    except BadFileError as error:
        raise BadFileError(f"{name}: {error} Then {_AGAIN}.") from error
    found = _Seed(header, [], defaultdict(list))
    for row in rows:
        row = row._replace(cells={n: cell.strip() for n, cell in row.cells.items() if cell.strip()})
        found.rows.append(row)
        found.by_type[row.cells.get("device_type", "").strip('"').casefold()].append(row)
    return found
