"""What the ledger records. ENTRY_SCHEMA is the lake's stored format."""

import base64
import json
import os
from collections.abc import Sequence
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, NamedTuple

import pyarrow as pa


class Status(StrEnum):
    LOADED = "loaded"
    DUPLICATE = "duplicate"
    QUARANTINED = "quarantined"
    NOT_READ = "not_read"
    WITHDRAWN = "withdrawn"
    PURGED = "purged"


# The statuses of entries that are no load, and so have load_id 0.
CLOCK = "clock"  # a run noted the time
DROPPED = "dropped"  # rows left the lake
ERASED = "erased"  # rows or columns of a source were erased
CONCEALED = "concealed"  # says which of a source's columns are dropped or hashed from now on
EXPIRED = "expired"  # an original was deleted for its age
RETIRED = "retired"  # a source was removed on purpose

AGAIN = "//again "  # in the file key of a file that came back, before its load_id

_ACCEPTED = "let in"  # among the facts of a file that `filemart accept` let in

ANY_NUMBER = range(2**63 - 1)  # to ask the ledger for the entries in which a field is not null
POSITIVE = ANY_NUMBER[1:]

PLACES = ("archive", "quarantine")  # of originals
# The fields that may quote a file, and that a purge blanks. Even its headers can be data.
QUOTING = ("reason", "facts", "column_names", "declared_columns", "settings")


class Entry(NamedTuple):
    """One thing that happened to a load. The sources YAML describes each field."""

    area: str
    folder: str
    file_name: str
    file_key: str
    original_path: str
    drop_id: str | None
    read_id: str
    loaded_at: datetime
    status: str
    reason: str | None = None
    rows_loaded: int = 0
    rows_rejected: int = 0
    rows_stored: int = 0
    column_names: str | None = ""
    load_id: int = 0  # 0 until the first commit gives it one
    ledger_position: int = 0
    commit_id: int = 0
    # Those of format 1 have none of these.
    recorded_at: datetime | None = None
    settings: str | None = None
    rows_read: int | None = None
    declared_columns: str | None = None
    facts: str | None = None
    dropped_up_to: int | None = None
    # Those of formats 1 and 2 have none.
    series_id: int | None = None
    rows_skipped: int | None = None
    rows_erased: int | None = None  # None unless its file held something that was erased

    @classmethod
    def marker(cls, status: str, area: str = "", **fields: Any) -> "Entry":
        """An entry that is no load."""
        return cls(area, "", "", "", "", None, "", now(), status)._replace(**fields)

    @property
    def path(self) -> str:
        """Its name below the area's folder."""
        return f"{self.folder}/{self.file_name}" if self.folder else self.file_name

    @property
    def delivered_as(self) -> str:
        """The name of the file that came: its own, or that of its zip."""
        return self.file_name.partition("/")[0]

    @property
    def member(self) -> str:
        """Its path inside its zip; empty for a file that is in none."""
        return self.file_name.partition("/")[2]

    @property
    def sha256(self) -> str:
        return self.file_key[:64]

    @property
    def first_key(self) -> str:
        """Its file key, were it the first with its content."""
        return self.file_key.partition(AGAIN)[0]

    @property
    def noted(self) -> dict[str, str]:
        """Its facts, decoded."""
        return dict(json.loads(self.facts or "{}"))

    @property
    def series(self) -> int:
        """What the versions of one appended file have in common."""
        return self.series_id or self.load_id

    @property
    def loses_original(self) -> bool:
        """Whether its file has purged or erased data. A quarantined one stays until settled."""
        is_erased_from = self.rows_erased is not None and self.status != Status.QUARANTINED
        return is_erased_from or self.status == Status.PURGED

    @property
    def is_accepted(self) -> bool:
        return _ACCEPTED in self.noted

    def accepted(self) -> "Entry":
        return self._replace(facts=json.dumps(self.noted | {_ACCEPTED: "yes"}))

    def continuing(self, before: "Entry") -> "Entry":
        """This reading as the same load as `before`, with its id, its time and its acceptance."""
        own = self.accepted() if before.is_accepted else self
        return own._replace(
            load_id=before.load_id, loaded_at=before.loaded_at, series_id=before.series_id
        )

    def set_aside(self, status: Status, reason: str) -> "Entry":
        return self._replace(
            status=status,
            reason=reason,
            rows_read=None,
            rows_skipped=None,
            rows_loaded=0,
            rows_rejected=0,
            rows_stored=0,
        )

    def purged(self) -> "Entry":
        blanks: dict[str, Any] = dict.fromkeys(QUOTING)
        return self._replace(status=Status.PURGED, **blanks)

    def as_duplicate_of(self, load_id: int) -> "Entry":
        return self.set_aside(Status.DUPLICATE, f"the same content as load {load_id}")


# The ledger's columns on disk, in the order of Entry's fields. Renaming a field changes none.
ENTRY_SCHEMA = pa.schema(
    {
        "area": pa.string(),
        "folder": pa.string(),
        "file_name": pa.string(),
        "file_key": pa.string(),
        "original_path": pa.string(),
        "drop_id": pa.string(),
        "read_id": pa.string(),
        "loaded_at": pa.timestamp("us"),
        "status": pa.string(),
        "reason": pa.string(),
        "rows_loaded": pa.int64(),
        "rows_rejected": pa.int64(),
        "rows_stored": pa.int64(),
        "column_names": pa.string(),
        "load_id": pa.int64(),
        "ledger_position": pa.int64(),
        "commit_id": pa.int64(),
        "recorded_at": pa.timestamp("us"),
        "settings": pa.string(),
        "rows_read": pa.int64(),
        "declared_columns": pa.string(),
        "facts": pa.string(),
        "dropped_up_to": pa.int64(),
        "series_id": pa.int64(),
        "rows_skipped": pa.int64(),
        "rows_erased": pa.int64(),
    }
)
NO_ENTRIES = ENTRY_SCHEMA.empty_table()


def entries_in(rows: pa.Table) -> list[Entry]:
    columns = rows.select(ENTRY_SCHEMA.names).to_pydict().values()
    return [Entry(*row) for row in zip(*columns, strict=True)]


def as_rows(entries: Sequence[Entry]) -> pa.Table:
    columns = [[entry[index] for entry in entries] for index in range(len(ENTRY_SCHEMA))]
    return pa.table(columns, schema=ENTRY_SCHEMA)


class Part(NamedTuple):
    table: str
    key: str
    size: int
    ledger_position: int = 0  # of the commit that added it: it holds no later load's rows
    sha256: str = ""


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def new_read_id() -> str:
    return base64.b32encode(os.urandom(10))[:12].decode().lower()
