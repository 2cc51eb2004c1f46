"""The samples' text and sheets, as the reader finds them under the settings so far."""

import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from filemart.project.drafting.choices import Choices
from filemart.project.drafting.samples import Samples, blamed_on
from loaders.doubts import Doubt, Fix
from loaders.formats import tabular
from loaders.formats.detect import format_of
from loaders.formats.tabular import rows
from loaders.formats.tabular.dialect import HEAD_ROWS
from loaders.formats.tabular.footer import Footer
from loaders.formats.tabular.header import is_value
from loaders.formats.tabular.locate import TextTable
from loaders.formats.tabular.rows import Block, Row
from loaders.formats.tabular.scanning import Scan
from loaders.formats.tabular.sieve import as_csv
from loaders.records import InputFile, RawTable
from loaders.settings import SourceSpec
from loaders.settings.schema import names, updated

FIELD = '"[^"]*"|[^,]*'

DATE = re.compile(r"\s*\d{1,4}[-/. ](\d\d?|\w{3})[-/. ]\d\d")


def provisional(
    file: InputFile, spec: SourceSpec, known: RawTable | None = None, lists: Collection[str] = ()
) -> RawTable:
    """What to scan a sample as. Known columns serve only to find a header, and limit nothing."""
    columns = known.columns if known and spec.header and not format_of(file) else ()
    inner = tuple(RawTable("", (), spec=SourceSpec(list_path=each)) for each in lists)
    # A control is checked once the columns that it names are declared.
    spec = replace(spec, skip=(*spec.skip, *spec.control), control=())
    return RawTable("", columns, known.needs if known and columns else (), spec, inner)


class SampleScan(Scan):
    """Several steps look at a sample's end, and a long one is read through only once for them."""

    def __init__(
        self, file: InputFile, table: TextTable, declared: RawTable, end: list[Block]
    ) -> None:
        super().__init__(file, table, declared)
        self._end = end

    def first_rows(self) -> list[Row]:
        """Whatever the settings make of them."""
        lines = islice(rows.split(self.table.first.text, self.layout.dialect), HEAD_ROWS)
        return [each for each in lines if isinstance(each, Row)]

    def last_rows(self, count: int) -> list[Row]:
        """Whatever the settings make of them."""
        tails = (block.last(count + rows.MAX_LINES_IN_A_ROW) for block in self._last_blocks())
        lines = (e for t in tails for e in rows.split(t.text, self.layout.dialect, t.first_line))
        return [each for each in lines if isinstance(each, Row)][-count:]

    def open_rows(self, last: int) -> list[Row]:
        """The sample's rows and the last ones, if they have a record's width and are open."""
        seen = {row.line_number: row for row in (*self.layout.sample, *self.last_rows(last))}
        widths = self.layout.dialect.widths
        return [row for row in seen.values() if len(row.cells) in widths and self.is_open(row)]

    def notes(self) -> Footer:
        footer = Footer(self.layout, self.spec.footer, self.sieve.emptied)
        deque(footer.cut_from(map(self.sieve.sifted, self._last_blocks())), maxlen=0)
        return footer

    def is_open(self, row: Row) -> bool:
        """Whether no pattern says yet what it is."""
        return not (self.sieve.takes(row) or self.sieve.keeps(row))

    def _last_blocks(self) -> list[Block]:
        found = self._end or list(deque(self.table.blocks(), maxlen=2))
        if found[0].first_line > self.layout.skip + 1:  # the first block depends on the header
            self._end[:] = found
        return found


@dataclass
class View:
    samples: Samples
    choices: Choices
    known: RawTable | None = None
    # Opening a workbook is slow, so sheets are kept until the settings change.
    _kept: dict[tuple[int, SourceSpec, int], list[TextTable]] = field(default_factory=dict)
    _ends: dict[tuple[int, str, str], list[Block]] = field(default_factory=dict)

    def scans(self, spec: SourceSpec) -> Iterator[SampleScan]:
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
            for each in found:
                end = self._ends.setdefault((number, each.name, spec.columns), [])
                yield SampleScan(file, each, declared, end)

    @property
    def keeps_lines(self) -> bool:
        """Whether `--skip ''` has declined the patterns for lines of an odd form."""
        return "" in names(self.choices.settings.get("skip", ()))

    def skipping(self, spec: SourceSpec, patterns: Sequence[str]) -> SourceSpec:
        new = (each for each in patterns if each not in spec.keep)
        return replace(spec, skip=tuple(dict.fromkeys((*spec.skip, *new))))

    def asked(
        self, spec: SourceSpec, cause: str, patterns: Sequence[str], *others: Fix
    ) -> SourceSpec:
        """The spec with these lines skipped, or with another answer. By default that keeps them."""
        if patterns and set(patterns) <= set(spec.keep):
            return spec
        declared = self.known.spec.skip if self.known else ()
        given = names(self.choices.settings.get("skip", declared))
        fixes = [Fix("To leave such lines out", {"skip": (*given, *patterns)})] * bool(patterns)
        fixes += others or [keeping(spec, patterns)]
        return self.answered(spec, Doubt(cause, fixes))

    def answered(self, spec: SourceSpec, doubt: Doubt) -> SourceSpec:
        answer = self.choices.choose(doubt).settings
        self.choices.settings |= answer
        return self.skipping(updated(spec, answer, "the source"), spec.skip)


def keeping(spec: SourceSpec, patterns: Iterable[str], when: str = "If they are records") -> Fix:
    return Fix(when, {"keep": tuple(dict.fromkeys((*spec.keep, *patterns)))})


def in_column(at: int, texts: Iterable[str], any_number: bool = False) -> str:
    """A pattern for the rows that have one of these texts at this place."""
    own = list(dict.fromkeys(literal(as_csv([each]), any_number) for each in texts))
    before = f"(({FIELD}),){{{at}}}" if at > 1 else f"({FIELD})," * at
    return f"^{before}{own[0] if len(own) == 1 else '(' + '|'.join(own) + ')'}(,|$)"


def always_filled(some: Sequence[Row]) -> set[int]:
    return set.intersection(*(set(row.filled) for row in some))


def valued(row: Row) -> set[int]:
    return {at for at, cell in enumerate(row.cells) if is_value(cell)} | dated(row)


def dated(row: Row) -> set[int]:
    return {at for at, cell in enumerate(row.cells) if DATE.match(cell)}


def literal(text: str, any_number: bool = False) -> str:
    """A pattern for this text. `re.escape` would make it hard to read."""
    pattern = re.sub(r"[][\\.^$*+?{}|()]", r"\\\g<0>", text)
    return re.sub(r"\d+", r"\\d+", pattern) if any_number else pattern


def quoted(row: Row) -> str:
    return f"line {row.line_number:,} ({row.text[:60]!r})"
