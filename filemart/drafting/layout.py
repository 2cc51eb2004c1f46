"""Where the records are in the samples: their sheet, their header, or their path in a document."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from lxml import etree

from filemart.drafting.choices import Choices
from filemart.drafting.samples import Samples, blamed_on, tables_in
from loaders.errors import BadFileError, UsageError
from loaders.formats import headers, nested, xml
from loaders.formats.delimited import layout, not_rows
from loaders.formats.delimited.footer import Footer
from loaders.formats.nested import from_json
from loaders.formats.nested.chunks import Wanted
from loaders.records import InputFile, RawTable
from loaders.settings import SourceSpec
from loaders.settings.schema import updated

Steps = tuple[str, ...]

MAX_AROUND = 5  # a document with more members may be one order, and its list only the items

_ENVELOPE = re.compile(
    r"meta|metadata|links|pagination|paging|status|type|limit|offset|hasmore|perpage|"
    r"(page|next|prev|total|generated)\w*|(record|row|result)?count"
)


def is_envelope(name: str) -> bool:
    """What a service wraps its records in changes with each download, and says nothing of them."""
    return bool(_ENVELOPE.fullmatch(headers.key(name)))


def located(samples: Samples, spec: SourceSpec, choices: Choices) -> SourceSpec:
    """The rules, with whatever is needed to find the records."""
    paths: dict[str, None] = {}
    may_be_record = False
    for file in samples:
        with blamed_on(file):
            match nested.format_of(file):
                case "json" if "records" not in choices.settings:
                    for document in from_json.documents(file):
                        # One that has the key is a record itself.
                        if isinstance(document, dict) and not _has_key(document, choices.given.key):
                            paths |= dict.fromkeys(_lists(document, ""))
                            may_be_record |= sum(not is_envelope(n) for n in document) > MAX_AROUND
                case "xml" if "records" not in choices.settings:
                    paths[_repeated_element(file, choices.given.key)] = None
                case None:
                    spec = _with_header(file, _with_sheet(file, spec, choices), choices)
    likely = [each for each in paths if not is_envelope(each.partition(".")[0])] or list(paths)
    if len(likely) > 1 or (likely and may_be_record):
        question = "Which are the records? With a dot, each file is one, and each list has a mart."
        likely = [choices.ask(question, "--records", [*likely[:10], "."])]
    return replace(spec, records=likely[0]) if likely else spec


def lists_in(samples: Samples, spec: SourceSpec) -> set[str]:
    """In XML, only an element that is repeated somewhere shows itself to be a list."""
    found = set[str]()
    for file in samples:
        if nested.format_of(file) == "xml":
            with blamed_on(file):
                for chunk in nested.chunks(file, Wanted(spec.records)):
                    found |= set(map(headers.key, chunk.parts)) - {""}
    return found


def with_footer(
    samples: Samples, spec: SourceSpec, choices: Choices, known: RawTable | None
) -> SourceSpec:
    """The rules, with the first line of any notes below the samples' tables."""
    for file in samples:
        with blamed_on(file):
            line = header_lines(choices)[0]
            for table in [] if nested.format_of(file) else tables_in(file, spec, known, line):
                footer = Footer(table, spec.footer)
                deque(footer.blocks(), maxlen=0)
                if footer.doubtful:
                    spec = _with_notes_settled(footer, spec, choices)
    return replace(spec, footer=False) if choices.footer == "keep" else spec


def _with_notes_settled(footer: Footer, spec: SourceSpec, choices: Choices) -> SourceSpec:
    number, _, text = footer.doubtful[0]
    question = (
        f"From line {number} on ({text[:60]!r}), {footer.located.file.name} may have notes "
        "rather than records. Leave them out?"
    )
    if not choices.footer and not footer.is_sure:
        choices.footer = choices.ask(question, "--footer", ["skip", "keep"])
    starts = (*(spec.footer or ()), footer.pattern)
    return replace(spec, footer=False if choices.footer == "keep" else starts)


def _with_sheet(file: InputFile, spec: SourceSpec, choices: Choices) -> SourceSpec:
    sheets = {
        each.sheet: set(map(headers.key, each.layout.headers)) - {""}
        for each in tables_in(file, spec)
    }
    if all(names == next(iter(sheets.values())) for names in sheets.values()):
        return spec
    question = f"The sheets of {file.name} have different columns. Which holds the table?"
    return replace(spec, sheet=choices.ask(question, "--sheet", list(sheets)))


def header_lines(choices: Choices) -> tuple[int, int]:
    """The header's first and last line in the samples, or zeros if it is to be found."""
    if choices.header in ("", "yes", "no"):
        return 0, 0
    if match := re.fullmatch(r"([1-9]\d*)(?:-(\d+))?", choices.header):
        first, last = int(match[1]), int(match[2] or match[1])
        if last - first in range(layout.MAX_HEADER_ROWS):
            return first, last
    raise UsageError(f"--header is yes, no, a line, or up to {layout.MAX_HEADER_ROWS}, as 1-2.")


def _with_header(file: InputFile, spec: SourceSpec, choices: Choices) -> SourceSpec:
    layouts = [each.layout for each in tables_in(file, spec)]
    found = next((each for each in layouts if not_rows.labels(each.sample)), layouts[0])
    names, first = ", ".join(found.headers[:8])[:100], found.skip
    if not choices.header and any(map(layout.VALUE.fullmatch, found.headers)):
        question = f"Is {names} the header of {file.name}?"
        choices.header = choices.ask(question, "--header", ["yes", "no"])
    if not choices.header and (labels := not_rows.labels(found.sample)):
        row, last = labels[-1], labels[-1].line_number
        question = (
            f"Which lines of {file.name} are its header? Line {first} has {names}, and line "
            f"{last} has {', '.join(row.cells[:8])[:100]}."
        )
        both = [f"{first}-{last}"] * (last - first < layout.MAX_HEADER_ROWS)
        choices.header = choices.ask(question, "--header", [str(first), *both, str(last)])
    first, last = header_lines(choices)
    return updated(
        spec, {"header": choices.header != "no", "header_rows": last - first + 1}, "the source"
    )


def _lists(members: dict[str, Any], prefix: str) -> Iterator[str]:
    """The paths of lists of objects, and of many objects alike under names such as dates."""
    shapes = [frozenset(each) if isinstance(each, dict) else None for each in members.values()]
    if len(shapes) > MAX_AROUND and None not in shapes and 2 * len(set(shapes)) <= len(shapes):
        yield prefix + "*"
        return
    for name, value in members.items():
        if isinstance(value, dict):
            yield from _lists(value, f"{prefix}{name.replace('.', '_')}.")
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            yield prefix + name.replace(".", "_")


def _has_key(names: Any, key: tuple[str, ...]) -> bool:
    return bool(key) and set(map(headers.key, key)) <= set(map(headers.key, names))


def _repeated_element(file: InputFile, key: tuple[str, ...]) -> str:
    """The outermost element with members that has the key, or else that repeats."""
    parser = etree.XMLPullParser(["start"], resolve_entities=False)
    root = xml.root(file)  # which refuses what is unsafe
    if file.suffix == ".xls":
        raise BadFileError(f"it is <{xml.name(root)}> markup. Save it from Excel as .xlsx or CSV.")
    with file.open() as stream, suppress(etree.XMLSyntaxError):  # reading it will say where
        parser.feed(stream.read(xml.MAX_RECORD_BYTES))
    counts, members = Counter[Steps](), defaultdict[Steps, set[str]](set)
    for _, element in parser.read_events():
        path = tuple(xml.name(each).replace(".", "_") for each in xml.ancestry(element))
        counts[path] += 1
        members[path] |= set(element.keys())
        members[path[:-1]].add(path[-1])

    def preference(path: Steps) -> tuple[bool, bool, bool, int, int]:
        # A lone <order> in <orders> would repeat in another file.
        repeats = counts[path] > 1 or "".join(path[-2:-1]).lower() == f"{path[-1].lower()}s"
        has_key = _has_key(members[path], key)
        return has_key, repeats, len(members[path]) > 1, -len(path), counts[path]

    return ".".join(max((each for each in counts if members[each]), key=preference, default=()))
