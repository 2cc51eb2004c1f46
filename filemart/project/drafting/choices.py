"""What the user says about a source, with the command or when asked."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from loaders.doubts import Doubt, Fix
from loaders.errors import UsageError
from loaders.settings import SourceSpec
from loaders.settings.schema import updated

Ask = Callable[[str, str, Sequence[str]], str]  # a question, the option that answers it, answers


def refuse_to_guess(question: str, option: str, answers: Sequence[str]) -> str:
    choices = " or ".join(f"`{option} {_typed(each)}`" for each in answers)
    raise UsageError(f"{question} Run this again with {choices}. Nothing was written.")


def refuse_to_choose(doubt: Doubt) -> Fix:
    raise UsageError(f"{doubt.in_options()} Nothing was written.")


def _typed(answer: str) -> str:
    return answer if answer.replace("-", "").isalnum() else f'"{answer}"'


@dataclass
class Choices:
    """Whatever is left out is found from the samples, or stays as it is declared."""

    settings: dict[str, Any] = field(default_factory=dict)  # of SourceSpec, by key
    column_settings: dict[str, dict[str, Any]] = field(default_factory=dict)  # by column, then key
    header: str = ""  # yes, no, or its lines, as 5 or 1-2
    footer: str = ""  # skip or keep
    brackets: str = ""  # negative or text
    optional: bool = False  # whether to accept the lack of a declared column
    from_path: dict[str, str] = field(default_factory=dict)  # a pattern for each column
    from_sql: dict[str, str] = field(default_factory=dict)  # an expression for each column
    renamed: dict[str, str] = field(default_factory=dict)  # the column that each header is
    ask: Ask = refuse_to_guess
    choose: Callable[[Doubt], Fix] = refuse_to_choose

    def with_fix(self, fix: Fix) -> "Choices":
        settings, by_column = dict(self.settings), dict(self.column_settings)
        for each in (fix, *fix.also):
            if not each.column:
                settings |= each.settings
            elif each.settings:
                by_column[each.column.name] = {
                    **by_column.get(each.column.name, {}),
                    **each.settings,
                }
        return replace(self, settings=settings, column_settings=by_column)

    @property
    def header_lines(self) -> tuple[int, int]:
        """The header's first and last line in the samples, or zeros if it is to be found."""
        if self.header in ("", "yes", "no"):
            return 0, 0
        if match := re.fullmatch(r"([1-9]\d*)(?:-(\d+))?", self.header):
            first, last = int(match[1]), int(match[2] or match[1])
            if first <= last:
                return first, last
        raise UsageError("--header is yes, no, a line, or several, as 1-2.")

    @property
    def given(self) -> SourceSpec:
        """The settings, checked. Those that were left out have their defaults."""
        return updated(SourceSpec(), self.settings, "the source")
