"""A device's properties as a message, and a message as a line of the telemetry area's CSV."""

import base64
import json
import math
import re
import time
import uuid
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

from proton import Message, timestamp

from filemart.broker.amqp_numbers import as_float
from filemart.broker.device import LETTERS, Properties, known_name
from loaders.areas.telemetry import UNREADABLE
from loaders.formats import numbers

ALERT_TYPE = 99
MAX_MESSAGE_BYTES = 1 << 20
MAX_ID_LENGTH = 256

_END_OF_1970 = 365 * 24 * 3600
_MAX_LINE_BYTES = 3 << 20  # escapes can make a line several times as long as its message
_NEEDS_NO_QUOTES = re.compile(r"[\w:.+-]*", re.ASCII)


class Received(NamedTuple):
    line: bytes
    alert: list[str]  # what to tell people, if it is of the alert type


class _UnreadableError(Exception):
    pass


def encode(device_id: str, properties: Properties) -> bytes:
    message = Message(
        body=b"",
        inferred=True,
        id=uuid.uuid4().hex,
        creation_time=time.time(),
        durable=True,
        # RabbitMQ routes by the subject alone, and takes 255 bytes of it.
        subject=str(properties.get("type", "reading"))[:60],
        properties={"did": device_id, **properties},
    )
    return bytes(message.encode())


def is_id(text: str) -> bool:
    return bool(text.strip()) and len(text) <= MAX_ID_LENGTH and text.isprintable()


def decode(encoded: bytes) -> Received:
    """Whatever the bytes are, they give one line: an unreadable message's becomes a reject."""
    alert: list[str] = []
    try:
        if len(encoded) > MAX_MESSAGE_BYTES:
            raise _UnreadableError(f"it is over {MAX_MESSAGE_BYTES >> 20} MB")
        message = Message()
        message.decode(encoded)
        properties, taken_at = _properties(message), _taken_at(message)
        if _number(properties.get("type", message.subject)) == ALERT_TYPE:
            alert = [f"{name[:64]}: {str(value)[:200]}" for name, value in properties.items()]
            alert.append(f"time: {taken_at} UTC")
        return Received(_line(_plain(message.id), properties, taken_at), alert)
    except _UnreadableError as error:
        reason = str(error)
    except Exception:  # damage shows as errors of every kind, from Proton and from Python
        reason = "it cannot be decoded"
    note = {"reason": reason, "base64": base64.b64encode(encoded[:MAX_MESSAGE_BYTES]).decode()}
    line = f"{UNREADABLE},,,,,{_utc(time.time())},{_cell(json.dumps(note))}\n"
    return Received(line.encode(), alert)


def _line(message_id: object, properties: dict[str, Any], taken_at: str) -> bytes:
    cells = [_id("message id", message_id), _id("device id (did)", properties.pop("did", None))]
    cells += [_reading(name, properties.pop(name, None)) for name in LETTERS.values()]
    cells += [taken_at, _cell(json.dumps(properties, ensure_ascii=False)) if properties else ""]
    line = f"{','.join(cells)}\n".encode()
    if len(line) > _MAX_LINE_BYTES:
        raise _UnreadableError(f"it is over {_MAX_LINE_BYTES >> 20} MB as text")
    return line


def _properties(message: Any) -> dict[str, Any]:
    properties: dict[str, Any] = {}
    pairs = [(known_name(str(name)), value) for name, value in (message.properties or {}).items()]
    if (body := _plain(message.body)) not in (None, ""):
        pairs.append(("body", body))
    for name, value in pairs:
        while name in properties:  # such as both T and t
            name += "_"
        properties[name] = _plain(value)
    return properties


def _plain(value: Any) -> Any:
    """An AMQP value as one that JSON has."""
    match value := as_float(value):
        case None | bool() | str():
            return value
        case timestamp():
            with suppress(ValueError, OverflowError, OSError):
                return _utc(value / 1000)
            return int(value)
        case int():
            return int(value)
        case float() if math.isfinite(value):
            return float(value)
        case bytes() | memoryview():
            with suppress(UnicodeDecodeError):
                if (text := bytes(value).decode()).isprintable():
                    return text
            return base64.b64encode(value).decode()
        case dict():
            return {str(_plain(name)): _plain(each) for name, each in value.items()}
        case list():
            return list(map(_plain, value))
    return str(value)


def _id(what: str, value: object) -> str:
    if value is None:
        raise _UnreadableError(f"it has no {what}")
    if not is_id(str(value)):
        raise _UnreadableError(f"its {what} is not 1 to {MAX_ID_LENGTH} printable characters")
    return _cell(str(value))


def _reading(name: str, value: object) -> str:
    if value in (None, ""):
        return ""
    if (number := _number(value)) is None:
        raise _UnreadableError(f"{name} is {str(value)[:60]!r}, not a number")
    return repr(number).removesuffix(".0")


def _number(value: object) -> float | None:
    if isinstance(value, str):
        return numbers.number(value) if len(value) <= 100 else None
    return float(value) if isinstance(value, int | float) and not isinstance(value, bool) else None


def _taken_at(message: Any) -> str:
    """When the reading was taken, which is long before the broker got it after an outage."""
    stamp = (message.annotations or {}).get("x-opt-enqueued-time")
    times = (message.creation_time, stamp / 1000 if isinstance(stamp, int) else 0)
    # The broker's time stands in for a device's clock that is unset, or ahead of it.
    with suppress(ValueError, OverflowError, OSError):
        return _utc(min(each for each in times if each >= _END_OF_1970))
    return _utc(time.time())


def _utc(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(" ", "milliseconds")[:-6]


def _cell(text: str) -> str:
    """Quoted more often than CSV needs, so that no id makes its file look like XML or a reject."""
    return text if _NEEDS_NO_QUOTES.fullmatch(text) else '"' + text.replace('"', '""') + '"'
