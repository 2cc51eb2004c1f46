"""The settings `only`, `skip`, `control` and `comment`: which lines are no records.

A pattern is tried on a line as it is written, and on the same row as plain CSV. So one pattern
serves a file with commas, one with semicolons and a workbook.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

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

    def takes(self, line: Row | Reject) -> bool:
        """Whether it is no record."""
        return self.has_patterns and self._takes(self._spellings(line))

    def sifted(self, block: Block) -> Block:
        """With the lines that are no records emptied, so that the others keep their numbers."""
        comment, self.comments = self.dialect.comment, []
        if not (self.has_patterns or (comment and comment.encode() in block.data)):
            return block
        lines = block.text.split("\n")
        taken = [(n, each[0]) for n, each in self._rows(block, lines) if self._takes(each)]
        self.skipped += len(taken) + len(self.comments)
        self.emptied.update(number for number, _ in taken[-_REMEMBERED:])
        for number, text in taken:
            at, count = number - block.first_line, text.count("\n") + 1
            lines[at : at + count] = [""] * count
        return block._replace(data="\n".join(lines).encode()) if taken else block

    def _rows(self, block: Block, lines: list[str]) -> Iterator[tuple[int, Sequence[str]]]:
        """Most blocks need no splitting into cells, which would take most of the time."""
        dialect = self.dialect
        is_plain = dialect.delimiter == "," or b"," not in block.data
        signs = (dialect.quote, dialect.escape, dialect.comment)
        if dialect.cuts or not is_plain or any(s and s.encode() in block.data for s in signs):
            for line in rows.split(block.text, dialect, block.first_line, self.comments):
                yield line.line_number, self._spellings(line)
            return
        blank = rows.BLANK + dialect.delimiter
        for number, text in enumerate(lines, block.first_line):
            if text.strip(blank):
                plain = text.replace(dialect.delimiter, ",")
                yield number, (text,) if plain == text else (text, plain)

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


def as_csv(cells: Sequence[str]) -> str:
    """With commas, and with quotes only where they are needed."""
    if not _NEEDS_QUOTES("".join(cells)):
        return ",".join(cells)
    return ",".join('"' + c.replace('"', '""') + '"' if _NEEDS_QUOTES(c) else c for c in cells)
