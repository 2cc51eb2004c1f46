"""Writes docs/commands.md: run `python -m filemart.cli.manual > docs/commands.md`."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import typer

from filemart.cli.app import app, register_commands
from loaders.settings import Column, SourceSpec
from loaders.settings.schema import settings_of

_INTRODUCTION = """\
<!-- Generated from filemart/cli by `python -m filemart.cli.manual > docs/commands.md`. -->
# Commands

Run them in the project's folder. Outside a dbt project, they use the one that is bundled with
filemart. `add` also has an option for most of a source's [settings](settings.md).

| Exit status | Meaning |
|---|---|
| 0 | All is well |
| 1 | The command failed |
| 2 | The call or a setting is wrong |
| 3 | It finished, but something needs a look: a rejected row, a quarantined file or a new finding |

| Command | Does |
|---|---|"""


def page() -> str:
    register_commands([])
    commands = typer.main.get_command(app).commands  # type: ignore[attr-defined]
    index = [f"| `{_usage(name, each)}` | {each.short_help} |" for name, each in commands.items()]
    users = defaultdict(list)  # an option that several commands share is listed once
    for name, command in commands.items():
        for option in _options(name, command):
            users[option].append(f"`{name}`")
    options = [f"| {', '.join(names)} | {option} |" for option, names in users.items()]
    heading = ["", "## Options", "", "| Command | Option | Meaning |", "|---|---|---|"]
    return "\n".join([_INTRODUCTION, *index, *heading, *options, ""])


def _usage(name: str, command: Any) -> str:
    words = ["filemart", name]
    for each in command.params:
        if each.param_type_name == "argument":
            word = each.name.upper() + "..." * (each.nargs < 0)
            words.append(word if each.required else f"[{word}]")
    return " ".join(words)


def _options(name: str, command: Any) -> Iterator[str]:
    """The cells for each option's spelling and meaning."""
    settings = [*settings_of(SourceSpec).values(), *settings_of(Column).values()]
    elsewhere = {each.flag for each in settings if name == "add" and each.option is not None}
    for each in command.params:
        if each.param_type_name == "option" and elsewhere.isdisjoint(each.opts):
            flag = "/".join([max(each.opts, key=len), *each.secondary_opts])
            choices = "|".join(getattr(each.type, "choices", ()))
            value = each.metavar or choices or ("N" if "int" in each.type.name else "VALUE")
            typed = flag if each.is_flag else f"{flag} {value}"
            default = f" Default: {each.default}." if each.default and not each.is_flag else ""
            yield "`" + typed.replace("|", r"\|") + f"` | {each.help}{default}"


if __name__ == "__main__":
    print(page(), end="")
