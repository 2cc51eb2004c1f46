"""Messages as Event Hubs Capture, IoT Hub's routes, Event Grid and MQTT clients store them."""

import base64
import json
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from loaders.formats.structured.json import NATIVE

BODIES = ("Body", "body")
MAX_BODY_BYTES = 16 << 20

_KEYS = frozenset(["eventType", "topic", *BODIES])  # every envelope has one
_MARKS = ("EnqueuedTimeUtc", "SystemProperties", "systemProperties")
_COMPRESSED = (b"\x1f\x8b", b"\x78\x01", b"\x78\x9c", b"\x78\xda")  # gzip, and zlib's levels


def opened(event: Any) -> list[Any]:
    """The event once for each value in its body. Raises ValueError for a body that is damaged."""
    if not isinstance(event, dict) or _KEYS.isdisjoint(event):
        return [event]
    if "eventType" in event and isinstance(event.get("data"), dict):
        return [event | {"data": each} for each in opened(event["data"])]
    payload = event.get("payload") if "topic" in event else None
    if isinstance(payload, str) and payload.lstrip().startswith(("{", "[")):
        return [event | {"payload": each} for each in _values(payload)]
    name = next((name for name in BODIES if name in event), None)
    if name is None or not any(mark in event for mark in _MARKS):
        return [event]
    return [event | {name: each} for each in _values(event[name])]


def _documents(text: str) -> Iterator[Any]:
    """JSON values, one after another. Raises ValueError where there is none."""
    text, end = text.rstrip(), 0
    while end < len(text):
        while text[end].isspace():
            end += 1
        value, end = NATIVE.raw_decode(text, end)
        yield value


def _values(body: Any) -> list[Any]:
    # IoT Hub writes a body as base64 unless its sender says that it is JSON in UTF-8.
    if isinstance(body, str) and not body.isdigit():
        with suppress(ValueError):
            body = base64.b64decode(body, validate=True)
    if isinstance(body, bytes):
        body = _text(body)
    if not isinstance(body, str):
        return unbatched(body)
    if not body.lstrip().startswith(("{", "[")):
        return [body]
    try:
        return [item for value in _documents(body) for item in unbatched(value)]
    except (ValueError, RecursionError) as error:
        raise ValueError("its body is JSON that is cut short or malformed") from error


def unbatched(value: Any) -> list[Any]:
    """A list of objects is a batch of messages. Any other list is one message."""
    is_batch = isinstance(value, list) and value and isinstance(value[0], dict)
    return list(value) if is_batch else [value]


def _text(body: bytes) -> str:
    try:
        if body.startswith(_COMPRESSED):
            stream = zlib.decompressobj(zlib.MAX_WBITS | 32)
            body = stream.decompress(body, MAX_BODY_BYTES)
            if not stream.eof or stream.unused_data:
                raise ValueError(
                    f"its body is damaged, or unpacks to over {MAX_BODY_BYTES >> 20} MB"
                )
        text = body.decode(json.detect_encoding(body))
    except (zlib.error, UnicodeError):
        text = "\0"
    if not "".join(text.split()).isprintable() and not text.startswith(("{", "[")):
        raise ValueError("its body is binary")
    return text
