"""`--json`: one document on standard output, made of the dataclass that a command returns."""

import json
import math
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from datetime import date, time
from typing import Any, TextIO

from loaders.errors import UsageError


@dataclass(frozen=True)
class Failure:
    """What a command comes to when it has no result."""

    exit_status: int
    error: str


def is_wanted(arguments: Sequence[str]) -> bool:
    """The arguments are not parsed, since a wrong call gets one too. `query` prints rows."""
    options = set(arguments[: arguments.index("--")] if "--" in arguments else arguments)
    return "--json" in options and arguments[0] != "query" and not options & {"-h", "--help"}


def reserve_output() -> TextIO:
    """The real standard output. Whatever else is printed, by any process, goes to stderr."""
    sys.stdout.flush()
    reserved = os.fdopen(os.dup(1), "w", encoding="ascii")
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return reserved


def exit_status(result: object) -> int:
    return result if isinstance(result, int) else int(getattr(result, "exit_status", 0))


def as_json(result: object) -> str:
    own = _plain(result, time_as=lambda at: at.isoformat()) if is_dataclass(result) else {}
    return json.dumps({"exit_status": exit_status(result), "error": None, **own})


def row_as_json(columns: Sequence[str], row: Sequence[object]) -> str:
    """A row of `query --json`, whose times are written as DuckDB writes them."""
    if len(cells := dict(zip(columns, row, strict=True))) < len(columns):
        twice = next(name for name in columns if columns.count(name) > 1)
        raise UsageError(f"Two columns are named {twice}, and JSON holds one. Rename one with AS.")
    return json.dumps(_plain(cells, time_as=str))


def _plain(value: Any, time_as: Callable[[date | time], str]) -> Any:
    """As JSON can hold it. What it has no type for is text, so a decimal keeps every digit."""
    if is_dataclass(value):
        value = {each.name: getattr(value, each.name) for each in fields(value)}
    elif isinstance(value, tuple) and hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {str(key): _plain(each, time_as) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each, time_as) for each in value]
    if isinstance(value, date | time):
        return time_as(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    return value if isinstance(value, str | int | None) else str(value)
