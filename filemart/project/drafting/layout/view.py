"""The samples' text and sheets, as the reader finds them under the settings so far."""

import re
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from filemart.project.drafting.choices import Choices
from filemart.project.drafting.samples import Samples, blamed_on
from loaders.doubts import Doubt, Fix
from loaders.formats import tabular
from loaders.formats.detect import format_of
from loaders.formats.tabular import rows
from loaders.formats.tabular.header import is_value
from loaders.formats.tabular.locate import TextTable
from loaders.formats.tabular.rows import Row
from loaders.formats.tabular.scanning import Scan
from loaders.records import InputFile, RawTable
from loaders.settings import SourceSpec
from loaders.settings.schema import names, updated

FIELD = '"[^"]*"|[^,]*'

_DATE = re.compile(r"\s*\d{1,4}[-/. ](\d\d?|\w{3})[-/. ]\d\d")


def provisional(
    file: InputFile, spec: SourceSpec, known: RawTable | None = None, lists: Collection[str] = ()
) -> RawTable:
    """What to scan a sample as. Known columns serve only to find a header, and limit nothing."""
    columns = known.columns if known and spec.header and not format_of(file) else ()
    inner = tuple(RawTable("", (), spec=SourceSpec(list_path=each)) for each in lists)
    # A control is checked once the columns that it names are declared.
    spec = replace(spec, skip=(*spec.skip, *spec.control), control=())
    return RawTable("", columns, known.needs if known and columns else (), spec, inner)


@dataclass
class View:
    samples: Samples
    choices: Choices
    known: RawTable | None = None
    # Opening a workbook is slow, so sheets are kept until the settings change.
    _kept: dict[tuple[int, SourceSpec, int], list[TextTable]] = field(default_factory=dict)

    def scans(self, spec: SourceSpec) -> Iterator[Scan]:
        """One for each table. It can be used until the next is asked for."""
        line = self.choices.header_lines[0]
        self._kept = {key: kept for key, kept in self._kept.items() if key[1:] == (spec, line)}
        for number, file in enumerate(self.samples):
            if format_of(file):
                continue
            with blamed_on(file):
                declared = provisional(file, spec, self.known)
                found = self._kept.get((number, spec, line))
                found = found or tabular.find(file, declared, line)[0]
            if found[0].sheet:
                self._kept[number, spec, line] = found
            yield from (Scan(file, each, declared) for each in found)

    @property
    def keeps_lines(self) -> bool:
        """Whether `--skip ''` has said that odd lines are records."""
        return "" in names(self.choices.settings.get("skip", ()))

    def skipping(self, spec: SourceSpec, patterns: Sequence[str]) -> SourceSpec:
        return replace(spec, skip=tuple(dict.fromkeys((*spec.skip, *patterns))))

    def asked(
        self, spec: SourceSpec, cause: str, patterns: Sequence[str], *others: Fix
    ) -> SourceSpec:
        """The spec with these lines skipped, or with another answer. By default that keeps them."""
        declared = self.known.spec.skip if self.known else ()
        given = names(self.choices.settings.get("skip", declared))
        fixes = [Fix("To leave such lines out", {"skip": (*given, *patterns)})] * bool(patterns)
        fixes += others or [Fix("If they are records", {"skip": (*given, "")})]
        return self.answered(spec, Doubt(cause, fixes))

    def answered(self, spec: SourceSpec, doubt: Doubt) -> SourceSpec:
        answer = self.choices.choose(doubt).settings
        self.choices.settings |= answer
        return self.skipping(updated(spec, answer, "the source"), spec.skip)


def last_rows(table: TextTable, count: int) -> list[Row]:
    """Whatever the settings make of them."""
    *before, last = deque(table.blocks(), maxlen=2)
    tails = (block.last(count + rows.MAX_LINES_IN_A_ROW) for block in (*before, last))
    lines = (each for t in tails for each in rows.split(t.text, table.layout.dialect, t.first_line))
    return [each for each in lines if isinstance(each, Row)][-count:]


def always_filled(some: Sequence[Row]) -> set[int]:
    return set.intersection(*(set(row.filled) for row in some))


def valued(row: Row) -> set[int]:
    return {at for at, cell in enumerate(row.cells) if is_value(cell)} | dated(row)


def dated(row: Row) -> set[int]:
    return {at for at, cell in enumerate(row.cells) if _DATE.match(cell)}


def literal(text: str, any_number: bool = False) -> str:
    """A pattern for this text. `re.escape` would make it hard to read."""
    pattern = re.sub(r"[][\\.^$*+?{}|()]", r"\\\g<0>", text)
    return re.sub(r"\d+", r"\\d+", pattern) if any_number else pattern


def quoted(row: Row) -> str:
    return f"line {row.line_number:,} ({row.text[:60]!r})"
