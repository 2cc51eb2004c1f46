"""The Python values that the decoders give, and their spelling as text."""

import json
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any

from loaders.formats.times import duration_text

# A record with its line, or with its number in a format that has no lines.
Numbered = tuple[int, Any]


class Number(str):
    """A number of JSON as it is written, since a float would round it."""

    __slots__ = ()


class Prefixed(str):
    """The name of an XML attribute that is in a namespace, such as xlink:href."""

    __slots__ = ()


class SizedDecimal(Decimal):
    """A decimal that knows the precision of the Avro field that it came from."""

    __slots__ = ("precision",)
    precision: int


def as_text(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return value.hex()
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta):
        return duration_text(value)
    return as_json(value) if isinstance(value, bool | dict | list | tuple) else str(value)


def as_json(value: Any) -> str:
    """A key that is a tuple is a path of names."""
    if isinstance(value, dict):
        names = (dotted(key) if isinstance(key, tuple) else key for key in value)
        pairs = zip(map(as_json, names), map(as_json, value.values()), strict=True)
        return f"{{{', '.join(map(': '.join, pairs))}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(as_json, value))}]"
    if isinstance(value, Number):
        return value
    return json.dumps(value, ensure_ascii=False, default=as_text)


def dotted(steps: tuple[str, ...]) -> str:
    """The name of a nested member, such as buyer.zip or ../shop."""
    return ".".join(filter(None, steps)).replace("../.", "../")
