"""Which of a file's columns are the declared ones, and what to say of those that are missing."""

import shlex
from collections.abc import Callable, Collection, Sequence
from difflib import SequenceMatcher
from functools import lru_cache, partial

from loaders.doubts import Doubt, Fix
from loaders.errors import BadFileError
from loaders.formats.headers import find, key, key_without_unit, last_key, unit_of
from loaders.formats.table import AROUND
from loaders.records import InputFile, RawTable
from loaders.settings import Column, SourceSpec

# For each declared column that the file has: where it is, or where its year, month and day are.
Places = dict[str, tuple[int, ...]]

_SPELLINGS: list[Callable[[str], str]] = [str, str.casefold, key, key_without_unit]


def distinct(names: Sequence[str]) -> list[str]:
    """Headers by which each column can be declared, also one with no header or with another's."""
    found: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        name = name or f"column {number}"
        while name in found:
            name += f" {number}"
        found[name] = None
    return list(found)


def matched(names: Sequence[str], table: RawTable) -> Places:
    """A column takes its best alias, and a header goes to the column that spells it most closely.

    A header's unit is dropped only as a last resort, so that Rain (mm) and Rain (in) are two.
    """
    return _matched(tuple(names), table.columns)


@lru_cache(maxsize=256)
def _matched(written: tuple[str, ...], columns: tuple[Column, ...]) -> Places:
    names, claims = distinct(written), []
    for closeness, spelling in enumerate(_SPELLINGS):
        index: dict[tuple[bool, str], list[int]] = {}
        for at, name in enumerate(names):
            if spelling(name):
                index.setdefault((name.startswith(AROUND), spelling(name)), []).append(at)
        for column in (each for each in columns if not each.origin):
            for rank, name in enumerate((*column.aliases, column.name)):
                for at in index.get((name.startswith(AROUND), spelling(name)), ()):
                    claims.append(((spelling is key_without_unit, rank, closeness), column, at))
    places: Places = {}
    taken = set()
    for _, column, at in sorted(claims, key=lambda claim: claim[0]):
        if at not in taken and column.name not in places:
            places[column.name] = (at,)
            taken.add(at)
    for column in (each for each in columns if each.parts and each.name not in places):
        parts = [part for each in column.parts if (part := find(names, each)) is not None]
        if len(parts) == len(column.parts):
            places[column.name] = tuple(parts)
    return places


def required(names: Sequence[str], table: RawTable) -> Places:
    """The same. Raises BadFileError unless they are enough of the table's columns."""
    if not (found := matched(names, table)):
        expected = ", ".join(column.name for column in table.columns[:10] if not column.origin)
        made = {column.name for column in table.columns if column.origin}
        needs = [each.what for each in table.needs if made.isdisjoint(each.columns)]
        lack = f"no {needs[0]}, nor any" if needs else "it has none"
        raise BadFileError(
            f"{lack} of the expected columns ({expected}). Check its header and its folder."
        )
    present = {*found, *(column.name for column in table.columns if column.origin)}
    for need in table.needs:
        if present.isdisjoint(need.columns):
            advice = need.advice or f"It needs a column named {' or '.join(need.columns)}."
            others = spare(names, found)
            if others and (doubt := lacking(table, present, others)):
                raise Doubt(f"no {need.what}. {advice} {doubt.cause}", doubt.fixes)
            raise BadFileError(f"no {need.what}. {advice}")
    return found


def of_list(table: RawTable, path: str) -> RawTable | None:
    """The table of the list at this path, if it is declared. With no path, the table itself."""
    lists = (each for each in table.lists if key(each.spec.list_path) == key(path))
    return next(lists, None) if path else table


def spare(names: Sequence[str], found: Places) -> list[str]:
    """The headers that no declared column has."""
    used = {at for each in found.values() for at in each}
    return [name for at, name in enumerate(distinct(names)) if at not in used]


def wanted(names: Sequence[str], table: RawTable) -> dict[int, str]:
    """The columns to scan, by place: all but those whose header is undeclared and ignored."""
    undeclared = set(spare(names, matched(names, table))).intersection(names)
    names = distinct(names)
    # A row's month shows whether its date starts with the day.
    months = {find(names, column.parts[1]) for column in table.columns if column.parts[1:]}
    return {
        at: name
        for at, name in enumerate(names)
        if name not in undeclared or at in months or not is_ignored(name, table.spec)
    }


def reads_all(names: Sequence[str], table: RawTable) -> bool:
    return not spare(names, matched(names, table))


def lacking(table: RawTable, present: Collection[str], spare: Collection[str]) -> Doubt | None:
    """What a file with these columns lacks, if anything, and how to accept that."""
    missing = [each for each in table.columns if each.name not in present and not each.optional]
    if not missing:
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
    advice = "`filemart add NAME FILE --optional` does that for you."
    return Doubt(cause, fixes, advice if table.is_read_again else "")


def note_read(file: InputFile, table: RawTable, names: Sequence[str], found: Places) -> None:
    """Note the headers that were read. Raises Doubt for one in another unit."""
    for column in table.columns:
        for at in found.get(column.name, ()):
            file.result.headers[names[at]] = True
            _check_unit(file, column, names[at])


def is_ignored(name: str, spec: SourceSpec) -> bool:
    """To ignore a nested member is to ignore all within it."""
    is_outer, steps = name.startswith(AROUND), name.removeprefix(AROUND).split(".")
    within = {key(".".join(steps[: depth + 1])) or name for depth in range(len(steps))}
    ignored = (each for each in spec.ignore if each.startswith(AROUND) == is_outer)
    return "*" in spec.ignore or any((key(each) or each) in within for each in ignored)


def _check_unit(file: InputFile, column: Column, header: str) -> None:
    unit, declared = unit_of(header), set(map(unit_of, column.aliases)) - {""}
    is_named_so = key(unit) and key(header) in map(key, (column.name, *column.aliases))
    if not unit or unit in declared:
        return
    # The column rain_mm, headed Rain, says its unit too.
    ending = key(column.name).removeprefix(key_without_unit(header))
    if column.is_number and 0 < len(ending) < min(4, len(key(column.name))):
        declared.add(ending)
    if declared and not is_named_so:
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
