"""Writes docs/settings.md: run `python -m loaders.settings.manual > docs/settings.md`."""

from collections.abc import Iterable

from loaders.settings import ARROW_TYPES, Column, SourceSpec
from loaders.settings.schema import Setting, in_yaml, settings_of

_INTRODUCTION = """\
<!-- Generated from loaders/settings by `python -m loaders.settings.manual > docs/settings.md`. -->
# Settings

A [source's](sources.md) settings stand in its sources file, under `config: {meta: ...}`. You may
edit them there, and the next run [reads past files again](operating.md#reading-files-again). Change
the mode and the key only with `filemart add`, which also rewrites the mart's tests for them.

`meta` may hold keys of your own too, unless they look like a misspelt setting.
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
    rows = [["Setting", "Option of `add`", "Meaning"], ["---"] * 3]
    for each in settings:
        option = f"{each.flag} {prefix}{each.option}".strip()
        meaning = each.help
        if any(f"`{choice}`" not in meaning for choice in each.choices):
            meaning += f" One of {', '.join(f'`{in_yaml(c)}`' for c in each.choices)}."
        if each.default or each.default is False:
            meaning += f" By default `{in_yaml(each.default)}`."
        option = "" if each.option is None else f"`{option}`"
        rows.append([f"`{each.key}`", option.replace("|", r"\|"), meaning])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


if __name__ == "__main__":
    print(page(), end="")
