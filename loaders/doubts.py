"""A file that could be read in more than one way, and the settings that would settle it."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from loaders.errors import BadFileError
from loaders.settings import Column, SourceSpec
from loaders.settings.schema import changed, settings_of, yaml_pairs


class Fix(NamedTuple):
    """A change to the settings of a table, or of one of its columns."""

    when: str  # the case in which it is right, as in "If the day comes first"
    settings: Mapping[str, Any]  # by key
    column: Column | None = None
    also: Sequence["Fix"] = ()  # changes to other columns, which only `add` offers
    is_evident: bool = False  # whether `add` takes it with no question

    def as_yaml(self) -> str:
        """A column is shown with all of its settings, so that they can be pasted over the old."""
        if self.column and "data_type" in self.settings:
            return f"{self.column.name} `data_type: {self.settings['data_type']}`"
        if self.column:
            pairs = yaml_pairs(Column, {**changed(self.column), **self.settings})
            return f"{self.column.name} `config: {{meta: {{{', '.join(pairs)}}}}}`"
        known = settings_of(SourceSpec)
        level = next((known[key].level for key in self.settings if key in known), "table")
        pairs = yaml_pairs(SourceSpec, self.settings)
        return f"the {level}'s meta {' and '.join(f'`{each}`' for each in pairs)}"

    def as_options(self) -> str | None:
        """The same for `filemart add`, if that has an option for each setting."""
        options = [
            _as_option(key, value, fix.column)
            for fix in (self, *self.also)
            for key, value in fix.settings.items()
        ]
        return f"`{' '.join(options)}`" if all(options) else None


def _as_option(key: str, value: Any, column: Column | None) -> str:
    """Empty if `add` has no option for it. An option is repeated if its values may hold commas."""
    if column and key == "data_type":
        return shlex.join(["--data-type", f"{column.name}={value}"])
    known = settings_of(Column if column else SourceSpec).get(key)
    if not known or known.option is None:
        return ""
    if isinstance(value, bool):
        return known.flag if value else f"--no-{known.flag[2:]}"
    texts = list(map(str, value)) if isinstance(value, tuple | list) else [str(value)]
    prefix = f"{column.name}=" if column else ""
    texts = texts if known.verbatim else [",".join(texts)]
    return " ".join(shlex.join([known.flag, prefix + each]) for each in texts)


class Doubt(BadFileError):  # noqa: N818
    """Holds a file until a setting says how to read it. Whoever reports it words the fixes."""

    def __init__(
        self, cause: str, fixes: Sequence[Fix], advice: str = "", is_list: bool = False
    ) -> None:
        super().__init__(cause, fixes)
        self.cause, self.fixes = cause, fixes
        self.advice = advice  # what to do if none of the fixes is right
        self.is_list = is_list  # whether each fix names a thing, and has a line of its own

    def __str__(self) -> str:
        return self.in_yaml()

    def in_yaml(self, file_name: str = "", command: str = "") -> str:
        """With the sources file to edit and the command to run afterwards, if they are known."""
        said = [f"{fix.when}, give {fix.as_yaml()}" for fix in self.fixes]
        if said and file_name:
            said[0] += f" in {file_name}, then run `{command}`"
        return " ".join([self.cause, *(f"{each}." for each in said), self.advice]).rstrip()

    def in_options(self) -> str:
        if self.is_list:
            listed = "".join(f"  {fix.as_options()}  {fix.when}\n" for fix in self.fixes)
            return f"{self.cause}\n{listed}Run this again with the option of the one you mean."
        said = (
            f"{fix.when}, run this again with {options}."
            if (options := fix.as_options())
            else f"{fix.when}, give {fix.as_yaml()}."
            for fix in self.fixes
        )
        return " ".join([self.cause, *said])
