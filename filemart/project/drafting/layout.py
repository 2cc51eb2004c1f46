"""Where the records are in the samples: their sheet, their header, or their path in a document."""

import re
from collections import deque
from collections.abc import Collection
from dataclasses import replace

from filemart.project.drafting.choices import Choices
from filemart.project.drafting.record_paths import with_records
from filemart.project.drafting.samples import Samples, blamed_on
from loaders.errors import UsageError
from loaders.formats import headers, reader, tabular
from loaders.formats.detect import format_of
from loaders.formats.tabular import header
from loaders.formats.tabular.dialect import VALUE
from loaders.formats.tabular.footer import Footer
from loaders.records import InputFile, RawTable
from loaders.settings import SourceSpec
from loaders.settings.schema import settings_of, updated

_MAX_HEADER_ROWS = max(settings_of(SourceSpec)["header_rows"].choices)


def provisional(
    file: InputFile, spec: SourceSpec, known: RawTable | None = None, lists: Collection[str] = ()
) -> RawTable:
    """What to scan a sample as. Known columns serve only to find a header, and limit nothing."""
    columns = known.columns if known and spec.header and not format_of(file) else ()
    inner = tuple(RawTable("", (), spec=SourceSpec(list_path=each)) for each in lists)
    return RawTable("", columns, known.needs if known and columns else (), spec, inner)


def located(samples: Samples, spec: SourceSpec, choices: Choices) -> SourceSpec:
    """The spec, with whatever is needed to find the records."""
    for file in samples:
        with blamed_on(file):
            if not format_of(file):
                spec = _with_header(file, _with_sheet(file, spec, choices), choices)
    return with_records(samples, spec, choices)


def lists_in(samples: Samples, spec: SourceSpec) -> set[str]:
    """In XML, only an element that is repeated somewhere shows itself to be a list."""
    found = set[str]()
    for file in samples:
        if format_of(file) == "xml":
            with blamed_on(file):
                for chunk in reader.tables(file, provisional(file, spec))[0].scan():
                    found |= set(map(headers.key, chunk.parts)) - {""}
    return found


def with_footer(
    samples: Samples, spec: SourceSpec, choices: Choices, known: RawTable | None
) -> SourceSpec:
    """The spec, with the first line of any notes below the samples' tables."""
    for file in samples:
        with blamed_on(file):
            declared, line = provisional(file, spec, known), header_lines(choices)[0]
            for table in [] if format_of(file) else tabular.find(file, declared, line)[0]:
                footer = Footer(table.layout, spec.footer)
                deque(footer.cut_from(table.blocks()), maxlen=0)
                if footer.doubtful:
                    spec = _with_notes_settled(file, footer, spec, choices)
    return replace(spec, footer=False) if choices.footer == "keep" else spec


def _with_notes_settled(
    file: InputFile, footer: Footer, spec: SourceSpec, choices: Choices
) -> SourceSpec:
    number, _, text = footer.doubtful[0]
    question = (
        f"From line {number} on ({text[:60]!r}), {file.name} may have notes "
        "rather than records. Leave them out?"
    )
    if not choices.footer and not footer.is_sure:
        choices.footer = choices.ask(question, "--footer", ["skip", "keep"])
    starts = (*(spec.footer or ()), footer.pattern)
    return replace(spec, footer=False if choices.footer == "keep" else starts)


def _with_sheet(file: InputFile, spec: SourceSpec, choices: Choices) -> SourceSpec:
    sheets = {
        each.name: set(map(headers.key, each.layout.headers)) - {""}
        for each in tabular.find(file, provisional(file, spec))[0]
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
        if last - first in range(_MAX_HEADER_ROWS):
            return first, last
    raise UsageError(f"--header is yes, no, a line, or up to {_MAX_HEADER_ROWS}, as 1-2.")


def _with_header(file: InputFile, spec: SourceSpec, choices: Choices) -> SourceSpec:
    layouts = [each.layout for each in tabular.find(file, provisional(file, spec))[0]]
    found = next((each for each in layouts if header.unit_rows(each.sample)), layouts[0])
    names, first = ", ".join(found.headers[:8])[:100], found.skip
    if not choices.header and any(map(VALUE.fullmatch, found.headers)):
        question = f"Is {names} the header of {file.name}?"
        choices.header = choices.ask(question, "--header", ["yes", "no"])
    if not choices.header and (labels := header.unit_rows(found.sample)):
        row, last = labels[-1], labels[-1].line_number
        question = (
            f"Which lines of {file.name} are its header? Line {first} has {names}, and line "
            f"{last} has {', '.join(row.cells[:8])[:100]}."
        )
        both = [f"{first}-{last}"] * (last - first < _MAX_HEADER_ROWS)
        choices.header = choices.ask(question, "--header", [str(first), *both, str(last)])
    first, last = header_lines(choices)
    return updated(
        spec, {"header": choices.header != "no", "header_rows": last - first + 1}, "the source"
    )
