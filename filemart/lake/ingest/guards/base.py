"""What every guard works with."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from filemart.lake.entries import Entry, Part, Status, as_rows
from filemart.lake.ledger import Ledger
from filemart.workspace import Workspace
from loaders.errors import BadFileError
from loaders.records import RawTable
from loaders.sources import Source

if TYPE_CHECKING:
    import duckdb

ACCEPT = "To let this one file in as it is, run `filemart accept"


@dataclass
class Peers:
    """The loaded files of one source, and those that are arriving."""

    ledger: Ledger
    area: str
    table: RawTable
    arriving: Sequence[Entry]
    reread: Sequence[Entry]  # loaded files that were read again, and are committed with those
    new_parts: Sequence[Part]
    _open: ExitStack

    @property
    def workspace(self) -> Workspace:
        return self.ledger.workspace

    @property
    def source(self) -> Source:
        return self.workspace.sources[self.area]

    def loaded(self, *columns: str) -> pa.Table:
        """The load_id and these columns of the loaded files, less those that are judged again."""
        names = ["load_id", *columns]
        loads = self.ledger.latest(*names, area=[self.area], status=[Status.LOADED])
        ids = pa.array([each.load_id for each in (*self.arriving, *self.reread)], pa.int64())
        others = loads.filter(pc.invert(pc.is_in(loads["load_id"], ids)))
        return pa.concat_tables([others, as_rows(self.reread).select(names)])

    def entries(self, load_ids: pa.ChunkedArray) -> list[Entry]:
        reread = {each.load_id: each for each in self.reread}
        loads = self.ledger.loads(load_id=load_ids.to_pylist())
        return [reread.get(load.load_id, load) for load in loads]

    @cached_property
    def db(self) -> "duckdb.DuckDBPyConnection":
        """A database with the views `stored`, of all their rows, and `arriving`.

        DuckDB is imported here, since most loads never need it.
        """
        from filemart.lake.rows import open_rows, select_rows

        storage, parts = self.ledger.storage, [*self.ledger.parts.values(), *self.new_parts]
        db = self._open.enter_context(open_rows(self.workspace, self.table, storage, parts))
        # Files that were just read have no rows in the lake's parts, which may be thousands.
        own = select_rows(self.table, storage, self.new_parts or parts)
        return db.execute(f"create view arriving as from ({own}) where {reads(self.arriving)}")

    def compared(self, column_lists: Iterable[str | None]) -> list[str]:
        """The columns that make two rows equal, of those in all of these `column_names`."""
        names = {column.name for column in self.table.compared_columns}
        for listed in column_lists:
            names &= set((listed or "").split(","))
        return sorted(names)


class Guard(ABC):
    def __init__(self, peers: Peers) -> None:
        self.peers, self.spec = peers, peers.table.spec

    @abstractmethod
    def check(self, entry: Entry) -> Entry:
        """The entry as it is to be recorded. Raises BadFileError to quarantine the file."""

    @abstractmethod
    def add(self, entry: Entry) -> None:
        """Take in a file that passed every guard."""


def suspicion(entry: Entry, cause: str) -> BadFileError:
    """The error for a file that may well be right, which only a person can tell."""
    return BadFileError(f"{cause} {ACCEPT} {entry.load_id}`.")


def named(load: Entry) -> str:
    return f"{load.path} (load {load.load_id})"


def reads(entries: Iterable[Entry]) -> str:
    """SQL for the rows of these reads. DuckDB skips the other row groups only for constants."""
    return f"read_id in ({', '.join(repr(entry.read_id) for entry in entries)})"
