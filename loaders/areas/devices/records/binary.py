"""Binary records of one size, by a layout in the notation of Python's `struct`."""

import struct
from collections.abc import Iterator
from functools import partial
from typing import Any

from loaders.areas.devices.cells import codes
from loaders.areas.devices.records.record import Record, plain
from loaders.areas.devices.spec import DeviceSpec
from loaders.areas.devices.values import Value
from loaders.formats.numbers import single_as_meant
from loaders.records import InputFile, Reject


def records(file: InputFile, spec: DeviceSpec) -> Iterator[Record | Reject]:
    layout, kinds = struct.Struct(spec.layout), codes(spec.layout)
    names = spec.field_names or [f"key{index}" for index in range(len(kinds))]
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
