"""Keep the values of the columns under `drop` and `hash` out of rows, rejects and messages."""

import hmac
import os
import re
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from loaders.records import RawBatch, RawTable, Reject, with_column

HASH_KEY = "FILEMART_HASH_KEY"
HASH_PATTERN = "[0-9a-f]{64}"
FAILED_CHECK = "fails the check "  # what follows is the source's SQL, and quotes no file
NO_KEY = (
    f"its source has `hash`, and {HASH_KEY} is not set. Set it to the key used so far or, the "
    "first time, to a long random text, and keep a copy"
)

# Messages quote a file in these ways. What stands in backticks is a setting or a command.
_QUOTED = re.compile(
    r"""(`[^`]*`)
    | (?<!\w) '(?:[^'\\]|\\.)*' (?!\w)
    | (?<!\w) "(?:[^"\\]|\\.)*" (?!\w)
    | [^\s`@]+ @ [^\s`,]+
    | (?<!line\ ) \b \d{5,} \b""",
    re.VERBOSE,
)


def hash_key() -> bytes:
    """Empty if it is not set."""
    return os.environ.get(HASH_KEY, "").encode(errors="surrogateescape")


def key_check() -> str:
    """What the ledger keeps, to tell whether the key has changed."""
    return hmac.digest(hash_key(), b"filemart: key check", "sha256").hex()[:16]


def hashed(values: pa.Array | pa.ChunkedArray) -> pa.Array:
    """The HMAC-SHA256 of each value as UTF-8 text, in hexadecimal. Null stays null."""
    texts, keyed = values.cast(pa.string()), hmac.new(hash_key(), digestmod="sha256")

    def digest(text: bytes) -> str:
        own = keyed.copy()  # which spares preparing the key for each
        own.update(text)
        return own.hexdigest()

    distinct = pc.unique(texts).drop_null()
    digests = pa.array(map(digest, distinct.cast(pa.binary()).to_pylist()), pa.string())
    return digests.take(pc.index_in(texts, distinct))


def concealed(batch: RawBatch, records: RawTable) -> RawBatch:
    """A batch of a source's records or items, as it may be stored."""
    if not records.is_private:
        return batch
    rows, spec = batch.rows, batch.table.spec
    rows = rows.drop_columns([name for name in spec.drop if name in rows.column_names])
    for name in (each for each in spec.hash if each in rows.column_names):
        rows = with_column(rows, name, hashed(rows[name]))
    # In a bad line any value may stand under any header, so none of it is kept.
    rejects = [Reject(line, without_values(reason), "") for line, reason, _ in batch.rejects]
    return replace(batch, rows=rows, rejects=rejects)


def without_values(message: str) -> str:
    """A message about a file, with `...` wherever it quoted that file."""
    own, check, rest = message.partition(FAILED_CHECK)
    return _QUOTED.sub(lambda found: found[1] or "...", own) + check + rest
