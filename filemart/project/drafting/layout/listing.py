"""The tables that the samples hold, and which of them is meant."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, takewhile

import pyarrow as pa

from filemart.project.drafting.choices import Choices
from filemart.project.drafting.layout import record_paths
from filemart.project.drafting.layout.view import provisional
from filemart.project.drafting.samples import Samples, blamed_on
from loaders.doubts import Doubt, Fix
from loaders.errors import BadFileError, UsageError
from loaders.formats import headers, reader, tabular, which
from loaders.formats.detect import format_of
from loaders.formats.tabular import rows, sections
from loaders.formats.tabular.dialect import has_values
from loaders.formats.tabular.locate import TextTable
from loaders.formats.tabular.rows import Row
from loaders.records import InputFile
from loaders.settings import SourceSpec

_MAX_LISTED = 30
_MINOR = 5  # notes are smaller than their table by at least this factor
_NOTES = re.compile(
    r"(?i)^index$|\b(notes?|contents?|cover|read.?me|about|info(rmation)?|meta.?dat\w+|legend"
    r"|definitions?|descriptions?|glossary|inhalt|hinweise|sommaire|notas)\b"
)
_MAX_PREAMBLE = 20  # rows of a name and a value


@dataclass(frozen=True)
class Place:
    """A table of a file. A step is empty where there is nothing to choose."""

    member: str = ""
    sheet: str = ""
    block: str = ""
    list_path: str = ""

    @property
    def steps(self) -> dict[str, str]:
        kinds = {"member": self.member, "sheet": self.sheet, "list": self.list_path}
        return {kind: name for kind, name in (kinds | {"block": self.block}).items() if name}

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.steps.values())

    def __str__(self) -> str:
        if self.sheet == which.ALL:
            return "every sheet"
        if self.list_path == ".":
            return "each file as one record, with a mart for each list"
        return ", ".join(f"the {kind} {name!r}" for kind, name in self.steps.items())


def with_table(samples: Samples, spec: SourceSpec, choices: Choices) -> SourceSpec:
    given, spec = spec.table, replace(spec, table=())
    places = _places(samples, spec, choices)
    numbered = {str(number): place for number, place in enumerate(places, 1)}
    if len(given) == 1 and given[0] in numbered:
        numbered = {given[0]: numbered[given[0]]}
    elif given:
        numbered = {n: place for n, place in numbered.items() if _has_names(place, given)}
        if not numbered or any("*" in each for each in given):
            if all(each.isdecimal() and len(each) < 3 for each in given):
                raise UsageError(f"--table is a number up to {len(places)}, or a table's name.")
            return replace(spec, table=given)
    # These settings find the lines by themselves. They may follow a `--table 2`, so they must
    # not change the numbering.
    if spec.only or spec.names or spec.widths or choices.header:
        around, *others = {replace(place, block="") for place in numbered.values()}
        if not others and _has_names(around, given):
            numbered = {"1": around}
    if len(numbered) > 1:
        listed = list(numbered.items())[:_MAX_LISTED]
        fixes = [Fix(_described(samples, spec, place), {"table": (n,)}) for n, place in listed]
        cause = f"The samples hold {len(numbered)} tables."
        answer = choices.choose(Doubt(cause, fixes, is_list=True)).settings
        choices.settings |= answer
        return replace(spec, table=numbered[answer["table"][0]].names)
    [place] = numbered.values()
    if place.list_path and not given:
        return replace(spec, records=place.list_path, table=replace(place, list_path="").names)
    return replace(spec, table=place.names)


def _has_names(place: Place, given: Sequence[str]) -> bool:
    """A list may be named by its last step."""
    own = [*place.names, place.list_path.rpartition(".")[2]]
    return all(any(which.matches(name, each) for each in own if each) for name in given)


def _places(samples: Samples, spec: SourceSpec, choices: Choices) -> list[Place]:
    found: list[tuple[str, list[Place]]] = []
    columns: dict[str, set[str]] = {}  # of the zips' members; none for one that holds no table
    for file in samples:
        member = file.name if len(file.beside) > 1 else ""
        try:
            with blamed_on(file):
                found.append((member, list(_within(file, spec, choices))))
                if member:
                    columns[member] = _columns(file, spec, found[-1][1])
        except (UsageError, Doubt):
            if not member:
                raise
            columns[member] = set()
    patterns = _member_patterns(columns)
    found = [
        (name, places) for name, places in found if not (name and patterns) or name in patterns
    ]
    places = [replace(p, member=patterns.get(name, "")) for name, own in found for p in own]
    # A sample that holds only one of the tables gives no reason to ask.
    named = {place.member for place in places if place != Place(place.member)}
    places = [p for p in places if p != Place(p.member) or p.member not in named]
    if any(place.list_path for place in places):
        paths = record_paths.likely([place.list_path for place in places])
        places = [place for place in places if place.list_path in ("", *paths)]
        places += [Place(list_path=".")] * (len(paths) > 1 and not patterns)
        places.sort(key=lambda place: place.list_path == ".")
    return list(dict.fromkeys(places)) or [Place()]


def _within(file: InputFile, spec: SourceSpec, choices: Choices) -> Iterator[Place]:
    if format_of(file):
        paths = [] if "records" in choices.settings else record_paths.of(file, choices.given.key)
        yield from [Place(list_path=each) for each in paths] or [Place()]
        return
    found = tabular.find(file, provisional(file, spec))[0]
    shapes = {frozenset(map(headers.key, each.layout.headers)) - {""} for each in found}
    has_copy = tabular.copy_among(found)
    names = [each.name for each in found]
    for table in _without_notes(found) if len(shapes) > 1 else found:
        sheet = _pattern([table.name], names) if len(shapes) > 1 or has_copy else ""
        yield from (Place(sheet=sheet, block=each) for each in _blocks(table))
    if has_copy and len(shapes) == 1:
        yield Place(sheet=which.ALL)


def _without_notes(sheets: Sequence[TextTable]) -> list[TextTable]:
    """A short sheet beside a long table of figures describes it, if named so or without figures."""

    def size(sheet: TextTable) -> int:
        return sum(len(row.filled) for row in sheet.layout.sample)

    def has_figures(sheet: TextTable) -> bool:
        return 2 * sum(map(has_values, sheet.layout.sample)) > len(sheet.layout.sample)

    main = max(sheets, key=size)
    return [
        each
        for each in sheets
        if not (has_figures(main) and _MINOR * size(each) <= size(main))
        or (has_figures(each) and not _NOTES.search(each.name))
    ]


def _blocks(table: TextTable) -> list[str]:
    """The names of those that could be meant, or one empty name if the reader needs none."""
    lines = rows.split(table.first.text, table.layout.dialect)
    found = [e for e in sections.of(row for row in lines if isinstance(row, Row)) if e.count]
    by_name: dict[str, list[sections.Section]] = {}
    for each in found:
        by_name.setdefault(sections.name_of(each, found), []).append(each)
    if len(by_name) < 2:
        return [""]
    counts = {name: sum(each.count for each in own) for name, own in by_name.items()}
    main = max(found, key=lambda each: each.count * len(each.headers))

    def is_summary(name: str) -> bool:
        own = by_name[name][0]
        is_pairs = len(own.headers) == 2 < len(main.headers) - 1 and own.start < main.start
        is_small = counts[name] == 1 < main.count or (is_pairs and own.count <= _MAX_PREAMBLE)
        is_notes = main.valued and not own.valued and _MINOR * counts[name] <= main.count
        return own is not main and bool(is_small or is_notes)

    meant = [name for name in by_name if not is_summary(name)]
    is_found = table.layout.first_line == main.header.line_number and not table.layout.rejects
    return [""] if len(meant) == 1 and is_found and main is found[-1] else meant


def _columns(file: InputFile, spec: SourceSpec, places: Sequence[Place]) -> set[str]:
    """A read-me has one column, or lines of no one shape."""
    table = reader.tables(file, provisional(file, replace(spec, table=places[0].names)))[0]
    chunk = next(table.scan(), None)
    if not chunk or len(chunk.rejects) > len(chunk.records.line_numbers):
        return set()
    is_prose = re.match(r"(?i)read.?me|licen[cs]e", file.name) or len(chunk.records.columns) < 2
    return set() if is_prose else set(map(headers.key, chunk.records.columns))


def _member_patterns(columns: dict[str, set[str]]) -> dict[str, str]:
    """What to call each member that holds a table. Nothing, if all hold the same one."""
    groups: list[list[str]] = []
    for name, own in ((name, own) for name, own in columns.items() if own):
        alike = (g for g in groups if 3 * len(own & columns[g[0]]) > 2 * len(own | columns[g[0]]))
        if group := next(alike, None):
            group.append(name)
        else:
            groups.append([name])
    if not groups or (len(groups) == 1 and all(columns.values())):
        return {}
    return {name: _pattern(group, list(columns)) or name for group in groups for name in group}


def _pattern(own: Sequence[str], names: Sequence[str]) -> str:
    """What matches these names and none of the others, whatever date later ones have."""
    general = [re.sub(r"\d[-_.\d]{2,}\d", "*", each) for each in own]
    start, end = _common_start(general), _common_start([each[::-1] for each in general])[::-1]
    common = f"{start}*{end}"
    for pattern in (general[0], common, own[0]) if len(set(general)) == 1 else (common,):
        matched = {name for name in names if which.matches(name, pattern)}
        if matched == set(own) and pattern != which.ALL and (pattern != common or len(own) > 1):
            return pattern
    return ""


def _common_start(names: Sequence[str]) -> str:
    shared = takewhile(lambda signs: len(set(signs)) == 1, zip(*names, strict=False))
    return "".join(signs[0] for signs in shared).rstrip("0123456789")


def _described(samples: Samples, spec: SourceSpec, place: Place) -> str:
    """With the number of its rows in all the samples, and the first of them."""
    count, first = 0, ""
    for file in replace(samples, table=place.names):
        declared = provisional(file, replace(spec, table=place.names))
        with suppress(BadFileError):  # another sample may have it
            for chunk in chain.from_iterable(t.scan() for t in reader.tables(file, declared)):
                count += len(chunk.records.line_numbers) + len(chunk.rejects)
                for row in () if first else pa.table(chunk.records.columns)[:1].to_pylist():
                    first = ", ".join(f"{k}={v}" for k, v in row.items() if v is not None)
    return f"{place}: {count:,} row{'s' * (count != 1)}, the first {first[:100]!r}"
