"""Device messages, as the broker's workers write them: CSV whose header is optional."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from loaders.errors import BadFileError
from loaders.formats import reader
from loaders.formats.tabular.rows import cells_of
from loaders.many_senders import from_many_senders
from loaders.records import InputFile, RawBatch, Reject
from loaders.sources import source

# The message id of a line that stands for a message which its worker could not read.
UNREADABLE = "!unreadable"


def read(file: InputFile) -> Iterator[RawBatch]:
    """Stage one file of messages. Each stands alone, so bad ones never cost a good one."""
    table = from_many_senders(
        source("telemetry", "messages"), header=False, optional_fields=1, rest="properties"
    )
    has_messages = False
    for batch in reader.read(file, table):
        has_messages = has_messages or _has_messages(batch)
        if batch.rejects and not has_messages:
            line, reason, _ = batch.rejects[0]
            raise BadFileError(
                f"it does not hold messages (line {line}: {reason}). A line is a message id, "
                "device id, temperature, light, sound and enqueued time."
            )
        yield replace(batch, rejects=list(map(_with_workers_reason, batch.rejects)))


def _has_messages(batch: RawBatch) -> bool:
    texts = [reject.raw_text for reject in batch.rejects]
    lone_bad_message = len(texts) == 1 and "," in texts[0]
    return batch.rows_loaded > 0 or lone_bad_message or any(map(_is_unreadable, texts))


def _is_unreadable(text: str) -> bool:
    return text.startswith(f"{UNREADABLE},")


def _with_workers_reason(reject: Reject) -> Reject:
    if _is_unreadable(reject.raw_text):
        with suppress(ValueError, LookupError, TypeError):
            note = json.loads(cells_of(reject.raw_text, ",")[-1])
            return reject._replace(reason=f"an unreadable message: {note['reason']}")
    return reject
