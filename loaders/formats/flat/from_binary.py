"""Binary records of one size, by a layout in the notation of Python's `struct`."""

import re
import struct
from collections.abc import Iterator
from functools import cache, partial
from typing import Any

from loaders.formats.delimited.layout import MAX_FIELDS
from loaders.formats.flat.record import Options, Record, Value, plain
from loaders.formats.numbers import single_as_meant
from loaders.records import InputFile, Reject

MAX_RECORD_BYTES = 1 << 20


@cache
def codes(layout: str) -> str:
    """The type code of each field. Raises ValueError for a layout that cannot be used."""
    # Without one, sizes and padding are those of whichever machine loads the file.
    if not layout.startswith(("<", ">", "!")):
        raise ValueError("it must start with the byte order, < (little-endian) or > (big-endian)")
    try:
        size = struct.calcsize(layout)
    except (struct.error, UnicodeError) as error:
        raise ValueError(f"it is not a struct layout ({error})") from error
    if not 0 < size <= MAX_RECORD_BYTES:
        raise ValueError(f"a record must have from 1 to {MAX_RECORD_BYTES:,} bytes")
    runs = re.findall(r"(\d*)([^\d\s])", layout[1:])
    found = "".join(code * (1 if code in "sp" else int(n or 1)) for n, code in runs if code != "x")
    if not 0 < len(found) <= MAX_FIELDS:
        raise ValueError(f"a record must have from 1 to {MAX_FIELDS:,} fields")
    return found


def records(file: InputFile, options: Options) -> Iterator[Record | Reject]:
    layout, kinds = struct.Struct(options.layout), codes(options.layout)
    names = options.field_names or [f"key{index}" for index in range(len(kinds))]
    with file.open() as stream:
        for number, chunk in enumerate(iter(partial(stream.read, layout.size), b""), 1):
            if len(chunk) < layout.size:
                reason = f"the last record is cut short: {len(chunk)} of {layout.size} bytes"
                yield Reject(number, reason, chunk.hex())
            else:
                values = map(_value, kinds, layout.unpack(chunk))
                yield Record(number, dict(zip(names, values, strict=True)), chunk.hex())


def _value(code: str, value: Any) -> Value:
    if code == "f":
        return plain(single_as_meant(value))
    return plain(value.partition(b"\0")[0] if code == "s" else value)
