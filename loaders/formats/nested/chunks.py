"""What the readers of nested formats are asked for, and what they give."""

import json
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import date, time
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from loaders.records import InputFile, Reject

RECORDS_IN_A_CHUNK = 20_000
AROUND = "../"  # starts the name of a member that stands outside the records, and describes them


class Number(str):
    """A number of JSON as it is written, since a float would round it."""


@dataclass(frozen=True)
class Wanted:
    records: str = ""  # the dotted path to them in a JSON or XML document
    lists: Collection[str] = ()  # by `headers.key`: XML cannot show that a lone item is a list
    type_of: Callable[[str, str], pa.DataType | None] = lambda list_path, name: None


class Part(NamedTuple):
    """The records of a chunk, or the items of one of their lists."""

    columns: dict[str, pa.Array]  # text, unless the format has types
    line_numbers: pa.Array  # of each one's record
    parent_positions: pa.Array  # of the item that holds each, in a list within a list

    @property
    def positions(self) -> pa.Array:
        """Counted from 1 in each record."""
        first = pc.index_in(self.line_numbers, self.line_numbers)
        return pc.subtract(pa.arange(1, len(first) + 1), first).cast(pa.int32())


class Chunk(NamedTuple):
    parts: dict[str, Part]  # by the list's path; the records are under ""
    text_of: Callable[[int], str]  # a record, by its place in the chunk
    rejects: Sequence[Reject] = ()


def joined(*names: str) -> str:
    return ".".join(filter(None, names))


def shared(members: dict[str, Any], file: InputFile, prefix: str = AROUND) -> dict[str, Any]:
    """What records get of the members around them. A list is too much, and is noted as unread."""
    flat: dict[str, Any] = {}
    for key, value in members.items():
        if isinstance(value, dict):
            flat |= shared(value, file, f"{prefix}{key}.")
        elif not isinstance(value, list):
            flat[f"{prefix}{key}".removesuffix(".")] = value
        elif value:
            file.result.headers.setdefault(f"{prefix}{key}", False)
    return flat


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
    return as_json(value) if isinstance(value, bool | dict | list | tuple) else str(value)


def as_json(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{{', '.join(f'{as_json(k)}: {as_json(v)}' for k, v in value.items())}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(as_json, value))}]"
    if isinstance(value, Number):
        return value
    return json.dumps(value, ensure_ascii=False, default=as_text)
