"""Writes docs/settings.md: run `python -m loaders.settings.manual > docs/settings.md`."""

from collections.abc import Iterable

from loaders.settings import ARROW_TYPES, Column, SourceSpec
from loaders.settings.schema import Setting, in_yaml, settings_of

_INTRODUCTION = """\
<!-- Generated from loaders/settings by `python -m loaders.settings.manual > docs/settings.md`. -->
# Settings

A [source's](sources.md) settings stand in its sources file, under `config: {meta: ...}`.
`filemart add` writes most of them, and takes those with an option from the command line. Change how
files relate with `add`, since the models are written for it.

After an edit, the next run reads past files again. Each keeps its encoding, date order and decimal
mark until you run `filemart reload FILE`.

`meta` may also hold keys of your own. A run reports each once, in case it was meant as a
setting. One that looks like a misspelt setting is an error.
"""


def page() -> str:
    own = settings_of(SourceSpec).values()
    types = ", ".join(f"`{name}`" for name in ARROW_TYPES)
    sections = [
        "## Of a source",
        _table(each for each in own if each.level == "source"),
        "## Of a table",
        _table(each for each in own if each.level == "table"),
        "## Of a column",
        f"Its `data_type` is {types} or `decimal(p,s)`.\n"
        "If you change that, change the mart's contract too.",
        _table(settings_of(Column).values(), prefix="COLUMN="),
    ]
    return "\n\n".join([_INTRODUCTION.rstrip(), *sections]) + "\n"


def _table(settings: Iterable[Setting], prefix: str = "") -> str:
    rows = [["Setting", "Choices", "Default", "Option of `add`", "Meaning"], ["---"] * 5]
    for each in settings:
        option = f"{each.flag} {prefix}{each.option}".strip()
        choices = " ".join(f"`{in_yaml(choice)}`" for choice in each.choices)
        default = f"`{in_yaml(each.default)}`" if each.default or each.default is False else ""
        option = "" if each.option is None else f"`{option}`"
        rows.append([f"`{each.key}`", choices, default, option, each.help])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


if __name__ == "__main__":
    print(page(), end="")
