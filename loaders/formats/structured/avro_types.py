"""Avro's logical types as Python values. Importing this gives fastavro the readers for them."""

import struct
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from functools import partial
from typing import Any

from fastavro.read import LOGICAL_READERS

from loaders.formats.numbers import single_as_meant
from loaders.formats.structured.values import SizedDecimal


@dataclass(frozen=True)
class Unreadable:
    """A value that Avro allows and Python has no form for, such as a time in the year 10000."""

    logical_type: str
    value: Any

    def __str__(self) -> str:
        return f"{self.logical_type} {str(self.value)[:60]}"


def _or_unreadable(name: str, read: Callable[..., Any], value: Any, *schemas: Any) -> Any:
    try:
        return read(value, *schemas)
    except (ArithmeticError, ValueError):
        return Unreadable(name.partition("-")[2], value)


def _decimal(data: bytes, kind: Any, _: Any) -> SizedDecimal:
    value = SizedDecimal(f"{int.from_bytes(data, signed=True)}e-{kind.get('scale', 0)}")
    value.precision = kind["precision"]
    return value


def _duration(data: bytes, *_: Any) -> timedelta | str:
    """A month has no one length, so a duration with months is spelt as in ISO 8601."""
    months, days, milliseconds = struct.unpack("<III", data)
    if months:
        return f"P{months}M{days}DT{milliseconds / 1000}S"
    return timedelta(days, milliseconds=milliseconds)


def _nanoseconds(zone: tzinfo | None, count: int, *_: Any) -> datetime:
    return datetime(1970, 1, 1, tzinfo=zone) + timedelta(microseconds=count // 1000)


LOGICAL_READERS.update(
    {
        "bytes-decimal": _decimal,
        "fixed-decimal": _decimal,
        "fixed-duration": _duration,
        "long-timestamp-nanos": partial(_nanoseconds, UTC),
        "long-local-timestamp-nanos": partial(_nanoseconds, None),
    }
)
# An error inside a record would lose the place in its block, and so the whole file.
LOGICAL_READERS.update({n: partial(_or_unreadable, n, r) for n, r in LOGICAL_READERS.items()})
# Once read, a float looks like a double, so it is told apart as a logical type.
LOGICAL_READERS["float-as-meant"] = lambda value, *_: single_as_meant(value)


def unreadable_in(value: Any) -> Unreadable | None:
    if isinstance(value, dict | list):
        members = value.values() if isinstance(value, dict) else value
        return next(filter(None, map(unreadable_in, members)), None)
    return value if isinstance(value, Unreadable) else None


def with_floats_marked(kind: Any) -> Any:
    match kind:
        case "float":
            return {"type": "float", "logicalType": "as-meant"}
        case list():
            return list(map(with_floats_marked, kind))
        case {"type": "float"} if "name" not in kind:  # as against a field of that type
            return with_floats_marked("float")
        case dict():
            inner = kind.keys() & {"type", "fields", "items", "values"}
            return kind | {key: with_floats_marked(kind[key]) for key in inner}
    return kind
