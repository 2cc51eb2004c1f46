"""Turn what a reader asked for into the values that a board's queries get."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from enum import Enum
from typing import Any, NamedTuple

from dbt_charts.core.compile.models.variable.authored import Variable

from filemart.dashboard.drawable import as_variable, unmarked

Query = Callable[[str, dict[str, Any]], list[dict[str, Any]]]

_CHOICES = ("select", "multiselect", "radio")
_KINDS = {"datepicker": "date", "slider": "number", "range": "number", "radio": "select"}
_FLAGS = {"true": True, "false": False, "1": True, "0": False}


class Origin(Enum):
    """Where a request's values came from. The value marks its address."""

    ADDRESS = ""
    FORM = "_form"
    TAB = "_tab"  # another page of the area


class Option(NamedTuple):
    value: Any
    text: str  # the value as an address has it
    label: str


@dataclass
class Filter:
    name: str
    variable: Variable
    options: list[Option] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)  # what its control holds
    follows: bool = False  # a required choice within earlier filters, as a lap is within an outing
    is_asked: bool = False  # by the reader, as against a default
    unmatched: str = ""
    mistake: str = ""

    @property
    def label(self) -> str:
        return self.variable.label or self.name.replace("_", " ").capitalize()

    @property
    def kind(self) -> str:
        return _KINDS.get(self.variable.input, self.variable.input)

    @property
    def labels(self) -> list[str]:
        by_text = {option.text: option.label for option in self.options}
        return [by_text.get(text, text) for text in self.texts]


def settle(
    variables: Mapping[str, Variable],
    asked: Mapping[str, list[str]],
    query: Query,
    origin: Origin = Origin.ADDRESS,
) -> tuple[list[Filter], dict[str, Any]]:
    """In the order written, so that a filter offers only what the earlier ones leave."""
    filters: list[Filter] = []
    values = dict.fromkeys(variables)
    for name, variable in variables.items():
        one = Filter(name, variable, is_asked=any(map(str.strip, asked.get(name, ()))))
        one.follows = bool(filters and variable.required)
        default = variable.default if isinstance(variable.default, list) else [variable.default]
        one.texts = asked.get(name, ["" if each is None else str(each) for each in default])
        try:
            if variable.input in _CHOICES:
                one.options = _options(variable, query, values)
                values[name] = _choose(one, origin)
            else:
                values[name] = _parse(one)
        except ValueError as error:
            one.mistake = f"{one.label} {error}."
        filters.append(one)
    return filters, values


def is_typed(one: Filter) -> bool:
    """Whether it has too many options for a list, and so is a box that suggests them."""
    return one.kind == "select" and len(one.options) > 500


def _options(variable: Variable, query: Query, values: dict[str, Any]) -> list[Option]:
    given = variable.options
    rows = [{"value": each} for each in (given and given.static) or ()]
    if name := variable.get_option_query():
        rows = query(name, values)
    options: dict[str, Option] = {}
    for row in rows:
        column = (given and given.column in row and given.column) or "value"
        value = row.get(column, next(iter(row.values())))
        if value is not None and (text := unmarked(value)).strip():
            label = row.get((given and given.label_column) or "label")
            options.setdefault(text, Option(value, text, unmarked(label or text)))
    return list(options.values())


def _choose(one: Filter, origin: Origin) -> object:
    # The form can only send what it offered, before another of its filters was changed.
    may_lapse = (origin is Origin.FORM and not is_typed(one)) or (
        origin is Origin.TAB and one.follows
    )
    chosen = []
    for text in filter(str.strip, one.texts):
        if option := _match(unmarked(text), one.options):
            chosen.append(option)
        elif one.is_asked and not may_lapse:
            one.unmatched = text
    if not chosen and one.variable.required and not one.unmatched:
        chosen, one.is_asked = one.options[:1], False
    one.texts = [option.text for option in chosen] + [one.unmatched] * bool(one.unmatched)
    one.is_asked &= bool(one.texts)
    values = [as_variable(option.value) for option in chosen]
    if one.kind == "multiselect":
        return values
    if len(values) > 1:
        raise ValueError("takes one value")
    return next(iter(values), None)


def _match(text: str, options: list[Option]) -> Option | None:
    for fold in (str, lambda each: "".join(each.casefold().split())):
        for spelling in ("text", "label"):
            for option in options:
                if fold(getattr(option, spelling)) == fold(text):
                    return option
    return None


def _parse(one: Filter) -> object:
    texts = [text.strip() for text in one.texts]
    if one.kind == "checkbox":
        # A form sends nothing for an empty box, so ours sends false before it.
        if (flag := _FLAGS.get(texts[-1].lower() or "false")) is None:
            raise ValueError(f"must be true or false, not “{texts[-1]}”")
        one.texts, one.is_asked = [str(flag).lower()], flag != bool(one.variable.default)
        return flag
    if not any(texts):
        return None
    if one.kind == "daterange":
        if len(texts) != 2:
            raise ValueError("takes a first and a last day, of which one may be empty")
        first, last = (_day(text) if text else None for text in texts)
        if first and last and first > last:
            raise ValueError(f"ends on {last}, before it starts on {first}")
        return [first, last]
    if len(texts) > 1:
        raise ValueError("takes one value")
    return {"date": _day, "number": _number}.get(one.kind, as_variable)(texts[0])


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ValueError(f"must be a day such as 2024-03-15, not “{text}”") from None


def _number(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"must be a number, not “{text}”")
    return int(number) if number.is_integer() else number
