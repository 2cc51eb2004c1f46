"""Hold a file to the columns that a user's source declares, and any file to their units."""

import re
import shlex
from collections.abc import Collection, Sequence
from difflib import SequenceMatcher
from functools import partial

from loaders.doubts import Doubt, Fix
from loaders.errors import BadFileError
from loaders.formats import headers
from loaders.formats.headers import Places, key, key_without_unit, last_key
from loaders.formats.table import AROUND
from loaders.records import InputFile, RawTable
from loaders.settings import Column, SourceSpec

_UNIT = re.compile(r"[(\[\uff08]([^)\]\uff09]*)")


def distinct(names: Sequence[str]) -> list[str]:
    """Headers by which each column can be declared, also one with no header or with another's."""
    found: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        found[f"{name} {number}" if name in found else name or f"column {number}"] = None
    return list(found)


def matched(names: Sequence[str], table: RawTable) -> Places:
    """Headers that are spelt as declared go first, so that Rain (mm) and Rain (in) are two."""
    if table.is_shipped:
        return headers.matched(names, table)
    found: Places = {}
    names = distinct(names)
    for spelling in str, str.casefold, key, key_without_unit:
        taken = set(found.values())
        free = {
            (name.startswith(AROUND), spelling(name)): at
            for at, name in reversed(list(enumerate(names)))
            if spelling(name) and (at,) not in taken
        }
        for column in table.columns:
            declared = ((n.startswith(AROUND), spelling(n)) for n in (*column.aliases, column.name))
            at = next((free[name] for name in declared if name in free), None)
            if at is not None and not column.origin:
                found.setdefault(column.name, (at,))
    of_parts = {name: at for name, at in headers.matched(names, table).items() if len(at) > 1}
    return of_parts | found


def places(names: Sequence[str], table: RawTable) -> Places:
    """Find the table's columns. Raises BadFileError if one that it needs is missing."""
    found = matched(names, table)
    try:
        headers.require(found, table)
    except BadFileError as error:
        spare = unmatched(names, found)
        if found and spare and (doubt := lacking(table, found, spare)):
            raise Doubt(f"{error} {doubt.cause}", doubt.fixes) from None
        raise
    return found


def unmatched(names: Sequence[str], found: Places) -> list[str]:
    used = {at for each in found.values() for at in each}
    return [name for at, name in enumerate(distinct(names)) if at not in used]


def lacking(table: RawTable, present: Collection[str], spare: Collection[str]) -> Doubt | None:
    """What a file with these columns lacks, if anything, and how to accept that."""
    missing = [each for each in table.columns if each.name not in present and not each.optional]
    if not missing or table.is_shipped:
        return None
    causes, fixes, unexplained = [], [], []
    others = list(spare)
    heirs = {name: max(missing, key=partial(_likeness, name)) for name in spare}
    for column in missing[:5]:
        header = column.aliases[0] if column.aliases else column.name
        its_own = [name for name in spare if heirs[name] is column and _is_near(name, column)]
        if likely := _likely_name(column, its_own, is_only=len(missing) == len(spare) == 1):
            causes.append(f"{header} is missing, and {likely} may be its new name")
            fixes.append(Fix("If it was renamed", {"aliases": (*column.aliases, likely)}, column))
            others.remove(likely)
        else:
            causes.append(f"{header} is missing")
            unexplained.append(column)
        fixes.append(Fix("If files may lack it", {"optional": True}, column))
    cause = "; ".join(causes) + (f"; and {len(missing) - 5} more." if len(missing) > 5 else ".")
    if others := [name for name in others if unexplained and _is_near(name, unexplained[0])]:
        header = shlex.quote(f"{unexplained[0].name}={others[0][:100]}")
        cause += (
            f" The file also has {', '.join(others[:10])[:300]}. If one is its new name, say "
            f"so, as in `filemart add NAME FILE --same {header}`."
        )
    return Doubt(cause, fixes)


def note(file: InputFile, table: RawTable, names: Sequence[str], found: Places) -> None:
    """Note the headers that were read. Raises BadFileError for one in another unit."""
    names = distinct(names)
    for column in table.columns:
        for at in found.get(column.name, ()):
            file.result.headers[names[at]] = True
            _check_unit(file, table, column, names[at])


def is_ignored(name: str, spec: SourceSpec) -> bool:
    """To ignore a nested member is to ignore all within it."""
    is_outer, steps = name.startswith(AROUND), name.removeprefix(AROUND).split(".")
    within = {key(".".join(steps[: depth + 1])) or name for depth in range(len(steps))}
    ignored = (each for each in spec.ignore if each.startswith(AROUND) == is_outer)
    return "*" in spec.ignore or any((key(each) or each) in within for each in ignored)


def unit_of(header: str) -> str:
    match = _UNIT.search(header)
    return re.sub(r"[\s°]", "", match[1]).casefold() if match else ""


def _check_unit(file: InputFile, table: RawTable, column: Column, header: str) -> None:
    unit, declared = unit_of(header), set(map(unit_of, column.aliases)) - {""}
    is_named_so = (
        not table.is_shipped
        and key(unit)
        and key(header) in map(key, (column.name, *column.aliases))
    )
    if not unit or unit in declared or is_named_so or (table.is_shipped and not column.is_number):
        return
    # The column rain_mm, headed Rain, says its unit too.
    ending = key(column.name).removeprefix(key_without_unit(header))
    if (
        not table.is_shipped
        and column.is_number
        and 0 < len(ending) < min(4, len(key(column.name)))
    ):
        declared.add(ending)
    if declared:
        raise Doubt(
            f"{header} has another unit than {column.name}, which is in {min(declared)}. Convert "
            "the file, or declare a column for it.",
            [Fix("If the units are one", {"aliases": (*column.aliases, header)}, column)],
        )
    file.result.units[column.name] = unit


def _is_near(header: str, column: Column) -> bool:
    """A member may be renamed, or moved in or out. But a supplier's name is no customer's."""
    own, *declared = (
        set(map(key, name.removeprefix(AROUND).split(".")[:-1]))
        for name in (header, *(column.aliases or [column.name]))
    )
    return any(own <= each or each <= own for each in declared)


def _likely_name(column: Column, spare: Collection[str], is_only: bool) -> str | None:
    best = max(spare, key=lambda header: _likeness(header, column), default=None)
    return best if best and (is_only or _likeness(best, column) >= 0.5) else None


def _likeness(header: str, column: Column) -> float:
    """Members of one object share the start of their names, which says nothing."""
    names = column.aliases if "." in "".join(column.aliases) else (column.name, *column.aliases)
    has_its_unit = unit_of(header) in set(map(unit_of, column.aliases)) - {""}
    ratios = (SequenceMatcher(None, last_key(name), last_key(header)).ratio() for name in names)
    return max(ratios) + has_its_unit / 2
