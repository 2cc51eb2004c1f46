"""`--json`: one document on standard output, made of the dataclass that a command returns."""

import json
import math
import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from datetime import date, time
from typing import Any, TextIO


@dataclass(frozen=True)
class Failure:
    """What a command comes to when it has no result."""

    exit_status: int
    error: str


def is_wanted(arguments: Sequence[str]) -> bool:
    """Told without parsing, since a wrong call gets a document too. `query` prints its rows."""
    options = set(arguments[: arguments.index("--")] if "--" in arguments else arguments)
    return "--json" in options and arguments[0] != "query" and not options & {"-h", "--help"}


def reserve_output() -> TextIO:
    """The real standard output. Whatever else is printed, by any process, goes to the errors'."""
    sys.stdout.flush()
    reserved = os.fdopen(os.dup(1), "w", encoding="ascii")
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return reserved


def exit_status(result: object) -> int:
    return result if isinstance(result, int) else int(getattr(result, "exit_status", 0))


def as_json(result: object) -> str:
    own = plain(result) if is_dataclass(result) else {}
    return json.dumps({"exit_status": exit_status(result), "error": None, **own})


def plain(value: Any) -> Any:
    """As JSON can hold it. What it has no type for is text, so a decimal keeps every digit."""
    if is_dataclass(value):
        return {each.name: plain(getattr(value, each.name)) for each in fields(value)}
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return plain(value._asdict())
    if isinstance(value, Mapping):
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    return value if isinstance(value, str | int | None) else str(value)
