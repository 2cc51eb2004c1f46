"""The settings `only`, `skip`, `keep`, `control` and `comment`: which lines are records.

A pattern is tried on a line as it is written, and on the same row as plain CSV. So one pattern
serves a file with commas, one with semicolons and a workbook.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress

from loaders.formats.tabular import rows
from loaders.formats.tabular.rows import Block, Dialect, Row
from loaders.records import Reject
from loaders.settings import SourceSpec

_REMEMBERED = 200  # more than a footer has
_NEEDS_QUOTES = re.compile('[,"\n]').search


@dataclass
class Sieve:
    """It takes lines out of a text, and keeps count of them."""

    spec: SourceSpec
    dialect: Dialect
    skipped: int = 0
    comments: list[str] = field(default_factory=list)  # those of the last block
    emptied: set[int] = field(default_factory=set)  # the numbers of the last lines that it took
    controls: list[re.Match[str]] = field(default_factory=list)

    def __post_init__(self) -> None:
        spec = self.spec
        self._only, self._skip, self._control = (
            list(map(re.compile, each)) for each in (spec.only, spec.skip, spec.control)
        )
        self.has_patterns = bool(spec.only or spec.skip or spec.control)
        words = [_needed_word(each) for each in (*spec.skip, *spec.control)] or ["(?!)"]
        self._may_match = re.compile("|".join(words), re.MULTILINE).search

    def takes(self, line: Row | Reject) -> bool:
        """Whether it is no record."""
        return self.has_patterns and self._takes(self._spellings(line))

    def keeps(self, row: Row) -> bool:
        """Whether it is declared to be a record, whatever it looks like."""
        return any(re.search(e, text) for e in self.spec.keep for text in self._spellings(row))

    def sifted(self, block: Block) -> Block:
        """With the lines that are no records emptied, so that the others keep their numbers."""
        comment, self.comments = self.dialect.comment, []
        has_comments = bool(comment) and comment.encode() in block.data
        if not (has_comments or self._only or (self.has_patterns and self._may_match(block.text))):
            return block
        lines = block.text.split("\n")
        found = self._rows(block, lines, has_comments)
        taken = [(line.line_number, line[2]) for line in found if self.takes(line)]
        self.skipped += len(taken) + len(self.comments)
        self.emptied.update(number for number, _ in taken[-_REMEMBERED:])
        for number, text in taken:
            at, count = number - block.first_line, text.count("\n") + 1
            lines[at : at + count] = [""] * count
        return block._replace(data="\n".join(lines).encode()) if taken else block

    def _rows(self, block: Block, lines: list[str], has_comments: bool) -> Iterator[Row | Reject]:
        """Splitting takes most of the time, so lines that are plainly records are passed over."""
        dialect, quote = self.dialect, self.dialect.quote
        has_long_rows = quote and not dialect.cuts and any(e.count(quote) % 2 for e in lines)
        if has_comments or has_long_rows or dialect.escape:
            yield from rows.split(block.text, dialect, block.first_line, self.comments)
            return
        unwanted: Sequence[int] = range(len(lines) if self._only else 0)
        for pattern in self._only:
            unwanted = [at for at in unwanted if not pattern.search(lines[at])]
        for at in sorted({*unwanted, *compress(range(len(lines)), map(self._may_match, lines))}):
            yield from rows.split(lines[at], dialect, block.first_line + at)

    def _spellings(self, line: Row | Reject) -> Sequence[str]:
        if isinstance(line, Reject):
            return (line[2],)
        return line.text, as_csv(line.cells)

    def _takes(self, spellings: Sequence[str]) -> bool:
        is_control, is_wanted = False, not self._only
        for pattern in self._control:
            for text in spellings:
                if match := pattern.search(text):
                    self.controls.append(match)
                    is_control = True
                    break
        for text in spellings:
            for pattern in self._skip:
                if pattern.search(text):
                    return True
            for pattern in self._only:
                is_wanted = is_wanted or bool(pattern.search(text))
        return is_control or not is_wanted


def _needed_word(pattern: str) -> str:
    """A simpler pattern that is found in both spellings of any line that this one matches."""
    plain = re.match(r"\^?,*(\w*?)(\w[?*{]|\W|$)", pattern)
    outside_groups = re.sub(r"\\.|\[[^]]*\]", "", pattern)
    while (shorter := re.sub(r"\([^()]*\)", "", outside_groups)) != outside_groups:
        outside_groups = shorter
    if not plain or "|" in outside_groups:
        return ""
    return f"^[ \"']*{plain[1]}" if re.match(r"\^\w", pattern) else plain[1]


def as_csv(cells: Sequence[str]) -> str:
    """With commas, with no padding, and with quotes only where they are needed."""
    cells = [cell.strip() for cell in cells]
    if not _NEEDS_QUOTES("".join(cells)):
        return ",".join(cells)
    return ",".join('"' + c.replace('"', '""') + '"' if _NEEDS_QUOTES(c) else c for c in cells)
