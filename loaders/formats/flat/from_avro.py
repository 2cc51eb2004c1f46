"""Avro. In a file of Event Hubs Capture, a body of JSON is unpacked and any other stays text."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from loaders.formats import avro
from loaders.formats.flat import trees
from loaders.formats.flat.record import Options, Record
from loaders.records import InputFile, Reject


def records(file: InputFile, options: Options) -> Iterator[Record | Reject]:
    return trees.records(enumerate(map(_unpacked, avro.records(file)), 1), options)


def _unpacked(event: Any) -> Any:
    if isinstance(event, dict) and "EnqueuedTimeUtc" in event:
        with suppress(ValueError, TypeError, RecursionError):
            if isinstance(body := json.loads(event.get("Body") or ""), dict | list):
                return {**event, "Body": body}
    return event
