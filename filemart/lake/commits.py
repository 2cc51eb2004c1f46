"""The ledger's files: where they are kept, and how one is written and read back."""

import hashlib
import io
import json
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from filemart.lake.entries import ENTRY_SCHEMA, NO_ENTRIES, Part
from filemart.lake.pages import PAGE_ENTRIES, Page, StoredPage
from filemart.lake.parts import conform, damaged
from filemart.lake.storage import Storage
from loaders.errors import FilemartError

FORMAT_VERSION = 3
COMMITS = "lake/ledger"
CHECKPOINTS = "lake/checkpoints"
# With these, the archive alone says what each original is, and can restore the whole lake.
COPIES = "archive/_ledger"

# A file holds its own SHA-256, taken while this stood in its place.
_BLANK_SEAL = "?" * 64


class Commit(NamedTuple):
    """One commit or, in a checkpoint, all that come after the position that it follows."""

    position: int
    entries: pa.Table
    parts: list[Part]
    retired: dict[str, float]
    is_sealed: bool = True  # those of format 1 have no checksum
    follows: int = 0


class Opened(NamedTuple):
    """A commit that has been checked, with its entries still in their file."""

    head: Commit
    file: pq.ParquetFile
    pages: list[Page]


def folder_of(position: int, root: str = COMMITS) -> str:
    """A thousand commits to a folder, so that listing the newest stays quick."""
    return f"{root}/{position // 1000:09}"


def key_of(position: int, root: str = COMMITS) -> str:
    return f"{folder_of(position, root)}/{position:012}.parquet"


def listed(storage: Storage, root: str) -> dict[int, str]:
    """The keys of the ledger's files below a folder, by position."""
    names = {
        file.key.rpartition("/")[2].removesuffix(".parquet"): file for file in storage.list(root)
    }
    return {int(name): file.key for name, file in names.items() if name.isdecimal()}


def encode(commit: Commit) -> bytes:
    facts = {
        "format_version": FORMAT_VERSION,
        "position": commit.position,
        "parts": commit.parts,
        "retired": commit.retired,
        "follows": commit.follows,
        "sha256": _BLANK_SEAL,
    }
    stream = io.BytesIO()
    with pq.ParquetWriter(stream, ENTRY_SCHEMA, compression="zstd", store_schema=False) as writer:
        writer.write_table(commit.entries, PAGE_ENTRIES)
        writer.add_key_value_metadata({"filemart": json.dumps(facts)})
    content = stream.getvalue()
    return (
        hashlib.sha256(content).hexdigest().encode().join(content.rsplit(_BLANK_SEAL.encode(), 1))
    )


def read(storage: Storage, key: str) -> Commit:
    """Raises DamageError if it is not as it was written."""
    head, file, pages = open_checked(storage, key)
    if not head.is_sealed:
        return head._replace(entries=pages[0])
    entries = file.read(use_threads=False).replace_schema_metadata()
    is_complete = entries.num_columns == len(ENTRY_SCHEMA)
    return head._replace(entries=entries if is_complete else conform(entries, ENTRY_SCHEMA))


def open_checked(storage: Storage, key: str) -> Opened:
    """Raises DamageError if it is not as it was written."""
    with storage.open(key) as stream:
        content = stream.read()
    try:
        file = pq.ParquetFile(pa.BufferReader(content))
        facts = json.loads(file.metadata.metadata[b"filemart"])
        seal, version = facts.get("sha256", ""), facts["format_version"]
        if seal and not _is_sealed_by(content, seal):
            raise damaged(storage, key, "damaged")
        if version > FORMAT_VERSION:
            raise FilemartError(
                f"{storage.url('lake')} has format {version}, and this filemart reads up to "
                f"{FORMAT_VERSION}. Upgrade filemart."
            )
        if (version != 1 and not seal) or not key.endswith(f"{facts['position']:012}.parquet"):
            raise damaged(storage, key, "damaged")
        parts = [Part(*part) for part in facts["parts"]]
        head = Commit(
            facts["position"],
            NO_ENTRIES,
            parts,
            facts["retired"],
            bool(seal),
            facts.get("follows", 0),
        )
        if seal:
            return Opened(head, file, [StoredPage(file, n) for n in range(file.num_row_groups)])
        # With no checksum, only decoding it shows damage.
        return Opened(head, file, [conform(file.read(use_threads=False), ENTRY_SCHEMA)])
    except (pa.ArrowException, OSError, LookupError, TypeError, ValueError) as error:
        raise damaged(storage, key, "damaged") from error


def _is_sealed_by(content: bytes, seal: str) -> bool:
    start, view = content.rfind(seal.encode()), memoryview(content)
    total = hashlib.sha256(view[:start])
    total.update(_BLANK_SEAL.encode() + view[start + len(seal) :])
    return total.hexdigest() == seal
