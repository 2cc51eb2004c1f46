"""The settings of `loaders.settings` as options of a command."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from typing import Annotated, Any, Literal, get_origin

import typer

from loaders.settings import Column, SourceSpec
from loaders.settings.schema import Setting, settings_of


def option(help: str, metavar: str | None = None, *flags: str) -> Any:
    return typer.Option(*flags, help=help, metavar=metavar, show_default=False)


def with_settings_as_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command that takes `**options` an option for each setting that declares one."""
    added = {each.name: _annotation(each) for each in _with_options(SourceSpec)}
    for each in _with_options(Column):
        described = option(each.help.replace("`", ""), f"COLUMN={each.option}", each.flag)
        added[_per_column(each)] = Annotated[list[str] | None, described]
    name, files, *own, _ = inspect.signature(command).parameters.values()
    new = (files.replace(name=key, annotation=annotation) for key, annotation in added.items())
    command.__signature__ = inspect.Signature([name, files, *new, *own])  # type: ignore[attr-defined]
    command.__annotations__ |= added
    return command


def source_settings(options: Mapping[str, Any]) -> dict[str, Any]:
    """Those that were given, by key."""
    given = {}
    for each in _with_options(SourceSpec):
        if (value := options[each.name]) is not None:
            if isinstance(value, str) and get_origin(each.annotation) is tuple:
                value = list(filter(None, map(str.strip, value.split(","))))
            given[each.key] = value
    return given


def column_settings(options: Mapping[str, Any]) -> dict[str, dict[str, str]]:
    """Those that were given, by column and then by key."""
    given: dict[str, dict[str, str]] = {}
    for each in _with_options(Column):
        for column, value in pairs(options[_per_column(each)], each.flag, bool(each.choices)):
            given.setdefault(column, {})[each.key] = value
    return given


def pairs(
    given: list[str] | None, flag: str, may_be_empty: bool = False
) -> Iterator[tuple[str, str]]:
    for column, sign, value in (each.partition("=") for each in given or []):
        if not (column and (value or (sign and may_be_empty))):
            raise typer.BadParameter("give a column, then = and a value.", param_hint=flag)
        yield column, value


def _with_options(kind: type) -> list[Setting]:
    return [each for each in settings_of(kind).values() if each.option is not None]


def _per_column(setting: Setting) -> str:
    return f"{setting.name}_by_column"


def _annotation(setting: Setting) -> Any:
    """A list is typed with commas, or by repeating its option if its items may hold commas."""
    kind: Any = setting.annotation if setting.annotation in (int, bool) else str
    if setting.choices:
        kind = Literal[tuple(map(str, setting.choices))]
    elif setting.verbatim and get_origin(setting.annotation) is tuple:
        kind = list[str]
    flag = f"{setting.flag}/--no-{setting.flag[2:]}" if kind is bool else setting.flag
    described = option(setting.help.replace("`", ""), setting.option or None, flag)
    return Annotated[kind | None, described]
