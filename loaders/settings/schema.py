"""Settings as the fields of a frozen dataclass: declare them, check their values, write them.

pydantic would do the checking, but importing it adds 0.13 s to every command and every worker.
"""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any, Literal, TypeVar, get_args, get_origin

from loaders.errors import SourceConfigError

Spec = TypeVar("Spec")


@dataclass(frozen=True)
class Setting:
    default: Any
    help: str
    option: str | None = None  # what follows its option of `add`; "" if it has choices or nothing
    key: str = ""  # in YAML, if that cannot be the field's name
    level: str = "table"  # "source" for one that is written under the source, for all its tables
    within: range | None = None
    parse: Callable[[Any], Any] | None = None  # raises ValueError, with advice, for a bad value
    verbatim: bool = False  # whether every sign in it counts, as in SQL or a pattern
    secret: bool = False  # whether a bad value must stay out of the error
    rereads: bool = True  # whether past files are read again after it changes
    name: str = ""
    annotation: Any = None

    @property
    def flag(self) -> str:
        return f"--{self.key.replace('_', '-')}"

    @property
    def choices(self) -> tuple[Any, ...]:
        is_literal = get_origin(self.annotation) is Literal
        return tuple(each for each in get_args(self.annotation) if is_literal and each != "")

    def checked(self, value: Any, owner: str) -> Any:
        """The value as its field holds it. Raises SourceConfigError if the field cannot."""
        if value is None or (value == self.default and type(value) is type(self.default)):
            return self.default
        try:
            return (self.parse or self._by_annotation)(value)
        except ValueError as error:
            shown = "refused" if self.secret else value
            raise SourceConfigError(f"the {self.key} of {owner} is {shown}. {error}") from None

    def _by_annotation(self, value: Any) -> Any:
        if self.choices:
            spelt = {str(each): each for each in self.choices}
            if str(value) not in spelt:
                raise ValueError(f"The choices are {', '.join(spelt)}.")
            return spelt[str(value)]
        if self.annotation is bool and not isinstance(value, bool):
            raise ValueError("The choices are true, false.")
        if self.within and isinstance(value, str) and value.isdecimal():
            value = int(value)  # as the options of columns give it
        if self.within and (type(value) is not int or value not in self.within):
            raise ValueError(f"Give a number from {self.within[0]} to {self.within[-1]}.")
        return names(value) if get_origin(self.annotation) is tuple else self.annotation(value)


def setting(default: Any, help: str, option: str | None = None, **more: Any) -> Any:
    """A dataclass field that is a setting. `Setting` describes the arguments."""
    return field(default=default, metadata={"setting": Setting(default, help, option, **more)})


def settings_of(kind: type) -> dict[str, Setting]:
    """By their keys, in the order of their fields."""
    return _settings_of(kind)


@cache
def _settings_of(kind: type) -> dict[str, Setting]:
    found = {}
    for each in fields(kind):
        if declared := each.metadata.get("setting"):
            key = declared.key or each.name
            found[key] = replace(declared, key=key, name=each.name, annotation=each.type)
    return found


def updated(spec: Spec, given: Mapping[str, Any], owner: str) -> Spec:
    """The spec with these values, which are given by key, as in YAML."""
    known = settings_of(type(spec))
    values = {known[key].name: known[key].checked(value, owner) for key, value in given.items()}
    return replace(spec, **values)  # type: ignore[type-var]


def changed(spec: Any, level: str | None = None) -> dict[str, Any]:
    """The settings that are not at their defaults, by key."""
    return {
        key: value
        for key, each in settings_of(type(spec)).items()
        if (value := getattr(spec, each.name)) != each.default and level in (None, each.level)
    }


def names(given: Any) -> tuple[str, ...]:
    """A list of names, or one with no brackets round it. YAML reads the header 2024 as a number."""
    return tuple(map(str, given if isinstance(given, list | tuple) else [given]))


def yaml_pairs(kind: type, values: Mapping[str, Any]) -> list[str]:
    """Each setting as `key: value`."""
    known, pairs = settings_of(kind), []
    for key, value in values.items():
        if key in known and known[key].verbatim:
            is_lone = isinstance(value, tuple) and len(value) == 1
            pairs.append(f"{key}: {json.dumps(value[0] if is_lone else value, ensure_ascii=False)}")
        else:
            pairs.append(f"{key}: {in_yaml(value)}")
    return pairs


def yaml_list(values: Iterable[Any]) -> str:
    return f"[{', '.join(map(in_yaml, values))}]"


def in_yaml(value: Any) -> str:
    """A value on one line. Braces are dropped from text, since dbt would run them as Jinja."""
    if isinstance(value, int):
        return str(value).lower()
    if hasattr(value, "_asdict"):
        return f"{{{', '.join(f'{k}: {in_yaml(v)}' for k, v in value._asdict().items() if v)}}}"
    if isinstance(value, list | tuple):
        return yaml_list(value)
    is_plain = re.fullmatch(r"[^\W\d][\w./-]*( [\w./-]+)*", value)
    if is_plain and not re.fullmatch("(?i)y|n|yes|no|true|false|on|off|null", value):
        return str(value)
    return json.dumps(re.sub(r"[{}\x7f-\x9f]", "", value), ensure_ascii=False)
