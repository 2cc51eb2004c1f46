"""What stands below a table: the count of rows that SQL tools print, and people's notes."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from itertools import pairwise, takewhile
from typing import Literal

from loaders.errors import BadFileError
from loaders.formats.tabular import rows
from loaders.formats.tabular.dialect import has_values
from loaders.formats.tabular.header import Layout, is_value, is_word
from loaders.formats.tabular.rows import Block, Row
from loaders.formats.tabular.totals import names_a_total
from loaders.records import Reject
from loaders.settings.schema import yaml_list

MAX_LINES = 50

# Of SQL Server, PostgreSQL, Oracle, Db2 and MySQL.
_COUNT = re.compile(
    r"(?i)\((\d{1,15}) rows?\)|"
    r"\(?(\d{1,15}) (?:row|record)(?:s|\(s\))? (?:affected|selected|in set).*"
)
_LABEL = re.compile(r"([^\W\d][\w ]*:)( |$)")  # as in "Source: the census"
_START = re.compile(r"\D{4,40}\d+|.{40}\S*")  # what is likely to stay the same in later files
_DIGITS = re.compile(r"\d+")


@dataclass
class Footer:
    """Its fields are filled once `cut_from` has ended."""

    layout: Layout
    starts: Sequence[str] | Literal[False]  # patterns of the first line of notes
    emptied: Container[int] = ()  # the lines that a pattern took, which set nothing off
    stated_rows: int | None = None
    first_line: int = 0  # of what follows the table
    skipped: int = 0
    doubtful: list[Row] = field(default_factory=list)  # like notes, but not declared
    is_sure: bool = False  # whether those could hardly be records

    @property
    def pattern(self) -> str:
        """What declares the doubtful lines."""
        words = self._words(self.doubtful[0])
        if label := _LABEL.match(words):
            return f"{label[1]}*"
        start = match[0] if (match := _START.match(words)) else words
        # As wildcards, a rule of stars would match any record.
        own = re.sub(r"\*+", "[*]*", re.sub(r"[][{}]", "?", start))
        return own if start == words else f"{own.removesuffix('*')}*"

    def check_count(self, records: int) -> None:
        if (self.stated_rows or 0) > records:
            raise BadFileError(
                f"its last lines say that it has {self.stated_rows:,} rows, but it has "
                f"{records:,}. Export it again, or delete those lines."
            )

    def rejects(self, may_quote: bool) -> list[Reject]:
        """The lines that may be notes. They may also be records, with values that are ignored."""
        if not self.doubtful:
            return []
        starts = yaml_list([*(self.starts or ()), self.pattern if may_quote else "its start*"])
        reason = (
            f"it may be a note below the table. If so, give the table's meta `footer: {starts}`, "
            "and if not, `footer: false`"
        )
        return [Reject(row.line_number, reason, row.text) for row in self.doubtful]

    def cut_from(self, blocks: Iterator[Block]) -> Iterator[Block]:
        """The table's own lines."""
        last = next(blocks)
        for block in blocks:
            if block.line_ends < MAX_LINES and len(last.data) < 3 * rows.BLOCK_LENGTH:
                last = Block(
                    last.first_line, last.line_ends + block.line_ends, last.data + block.data
                )
            else:
                yield last
                last = block
        # Where there are no notes, only a count can follow, a few lines from the end.
        tail = last.last(9 if self.starts is False else MAX_LINES + rows.MAX_LINES_IN_A_ROW)
        lines = rows.split(tail.text, self.layout.dialect, tail.first_line)
        # Prose may open a quote and not close it.
        delimiter = self.layout.dialect.delimiter
        found = [e if isinstance(e, Row) else Row(e[0], e[2].split(delimiter), e[2]) for e in lines]
        first = self._first_of(found[-MAX_LINES:])
        self.first_line = first.line_number if first else 0
        if first and not self.doubtful:
            self.skipped = sum(row.line_number >= first.line_number for row in found)
        yield last.before(first.line_number) if first else last

    def _first_of(self, tail: list[Row]) -> Row | None:
        found = self.layout
        # The time that a query took may follow its count.
        for row in tail[-2 if tail and _has_label(tail[-1]) else -1 :]:
            is_whole = len(row.filled) == 1 or found.dialect.cuts
            if is_whole and (count := _COUNT.fullmatch(self._words(row))):
                self.stated_rows = int(count[1] or count[2])
                return row
        if self.starts is False or not tail:
            return None
        is_full = len(tail[-1].filled) >= len(found.headers) and has_values(tail[-1])
        if (is_full or len(found.headers) == 1) and not self._is_declared(tail[-1]):
            return None
        above = _Above(found.dialect.widths)
        for row in takewhile(lambda row: row.line_number < tail[0].line_number, found.sample):
            above.add(row)
        gaps = [False, *(self._follows_a_gap(*pair) for pair in pairwise(tail))]
        for at, row in enumerate(tail):
            rest, is_set_off = tail[at:], gaps[at] and not any(gaps[:at])
            if self._is_declared(row) and all(map(above.is_no_record, rest[1:])):
                self.doubtful = []
                return row
            if not self.doubtful and above.may_be_notes(rest, is_set_off):
                self.doubtful = rest
                is_marked = is_set_off or _has_label(row) or above.is_remark(row)
                is_marked = is_marked or above.is_sentence(row)
                self.is_sure = is_marked and not above.has_value(row)
            if not self.doubtful:
                above.add(row)
        return next(iter(self.doubtful), None)

    def _words(self, row: Row) -> str:
        """Fixed widths cut a note in the middle of its words."""
        return " ".join((row.text if self.layout.dialect.cuts else " ".join(row.cells)).split())

    def _follows_a_gap(self, before: Row, row: Row) -> bool:
        between = range(before.line_number + before.text.count("\n") + 1, row.line_number)
        return any(each not in self.emptied for each in between)

    def _is_declared(self, row: Row) -> bool:
        """Any number stands for any other, since notes hold dates and counts."""
        words = _DIGITS.sub("0", self._words(row))
        return any(fnmatchcase(words, _DIGITS.sub("0", each)) for each in self.starts or ())


@dataclass
class _Above:
    """What the rows so far have in common."""

    widths: Sequence[int]
    filled: set[int] | None = None  # the places that all of them fill
    valued: set[int] = field(default_factory=set)  # where any has a number or a time
    worded: set[int] = field(default_factory=set)  # where any has something else
    most_words: int = 0  # in one cell
    most_filled: int = 0  # in one row

    def add(self, row: Row) -> None:
        if len(row.cells) in self.widths:
            cells = row.filled
            self.filled = set(cells) if self.filled is None else self.filled & cells.keys()
            self.most_filled = max(self.most_filled, len(cells))
            self.valued |= {at for at, cell in cells.items() if is_value(cell)}
            self.worded |= {at for at, cell in cells.items() if is_word(cell)}
            self.most_words = max(self.most_words, *(len(c.split()) for c in cells.values()), 0)

    def lacks(self, row: Row) -> set[int]:
        """Nothing, if it is fuller than any of them: it is they that are unusual then."""
        cells = row.filled
        is_fuller = len(row.cells) in self.widths and len(cells) > self.most_filled
        unwritten = range(len(row.cells), min(self.widths)) if self.filled else ()
        return set() if is_fuller else {*(self.filled or ()), *unwritten} - cells.keys()

    def is_no_record(self, row: Row) -> bool:
        return bool(self.lacks(row)) or self._is_prose(row) or self.filled is None

    def may_be_notes(self, rest: Sequence[Row], is_set_off: bool) -> bool:
        first, *others = rest
        return self._may_be_note(first, is_set_off) and all(
            self._may_be_note(row, is_set_off) or (is_set_off and self._is_prose(row))
            for row in others
        )

    def _is_prose(self, row: Row) -> bool:
        return bool(self.valued) and not has_values(row)

    def has_value(self, row: Row) -> bool:
        return any(is_value(cell) for at, cell in row.filled.items() if at in self.valued)

    def is_remark(self, row: Row) -> bool:
        """It has only words, and only where every record has a number or a time."""
        cells = row.filled
        return cells.keys() <= self.valued - self.worded and all(map(is_word, cells.values()))

    def is_sentence(self, row: Row) -> bool:
        """It has one cell, with far more words than any of a record, or with a footnote's star."""
        text, *others = row.filled.values() or [""]
        is_long = len(text.split()) > max(5, self.most_words + 2)
        return not others and bool(self.valued) and (is_long or text.startswith(("*", "†")))

    def _may_be_note(self, row: Row, is_set_off: bool) -> bool:
        """It is a remark, or it lacks what every record has and differs in one more way."""
        cells, lacks = row.filled, self.lacks(row)
        if not lacks:
            return self.is_remark(row)
        if self.has_value(row) and names_a_total(row.cells):
            return False
        if is_set_off or _has_label(row):
            return True
        is_wordy = any(
            len(cell.split()) > self.most_words or (at in self.valued and is_word(cell))
            for at, cell in cells.items()
        )
        is_short = len(row.cells) not in self.widths
        return not self.has_value(row) and (len(lacks) > 1 or is_wordy or is_short)


def _has_label(row: Row) -> bool:
    return any(map(_LABEL.match, [row.text, *list(row.filled.values())[:1]]))
