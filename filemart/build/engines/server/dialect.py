"""What the server engine needs of each kind of server, beyond a connection."""

from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext

import pyarrow as pa

from filemart.build.engines.base import ChangedRows, Mart
from filemart.build.engines.server.connection import Connection
from filemart.build.engines.server.tables import Batches, MartChange, ServerTable
from filemart.database import identifier
from loaders.errors import FilemartError
from loaders.records import RawTable


class Server(Connection):
    all_tables: str  # a query that gives each table's id, schema and name
    notices: Sequence[str] = ()  # what it could not store as it was

    @property
    @abstractmethod
    def served_schema(self) -> str:
        """The one that readers are given."""

    @abstractmethod
    def prepare(self, builds: bool) -> None:
        """Name every right that the user lacks, and make what filemart's SQL relies on."""

    def check_sources(self, sources: Collection[RawTable]) -> None:
        """Refuse one that the server could take in, but whose models it could not build."""

    def shared_with_dbt(self) -> AbstractContextManager[None]:
        """While this is open, dbt reaches the server as this connection does."""
        return nullcontext()

    @abstractmethod
    def literal(self, text: str) -> str: ...

    @abstractmethod
    def id_of(self, name: str) -> str:
        """SQL for the id of a relation, or null, given SQL for its name."""

    def select_all(self, mart: Mart) -> str:
        """A query for a mart that dbt built here, with the columns that it declares."""
        return f"select {', '.join(map(identifier, mart.columns)) or '*'} from {mart.relation}"

    @abstractmethod
    def checksum_of(self, rows: str) -> str:
        """A query that has the server work out every column, and send none."""

    def changed_rows(
        self, tables: Mapping[str, ChangedRows], views: Collection[str]
    ) -> dict[str, ChangedRows]:
        """As the engine's. Only a server whose `swap_in` heeds `MartChange.changed` gives any."""
        return {}

    @abstractmethod
    def definition(self, table: ServerTable) -> str:
        """Its columns and key, as `create table` takes them."""

    @abstractmethod
    def checked(self, table: ServerTable, rows: pa.RecordBatch) -> pa.RecordBatch:
        """Refuse what the table cannot hold. Bulk copy would too, but without saying where."""

    @abstractmethod
    def create(self, table: ServerTable) -> None:
        """With filemart's mark, which a table that someone drops and makes anew has lost."""

    @abstractmethod
    def is_marked(self, table: ServerTable) -> bool: ...

    @abstractmethod
    def versions(self) -> dict[int, str]:
        """The version of each served table, by its id."""

    @abstractmethod
    def adding(self, table: ServerTable, rows: Batches, anew: bool) -> AbstractContextManager[None]:
        """A transaction in which a table gains these rows or, `anew`, is replaced by them."""

    @abstractmethod
    def swap_in(self, changes: Sequence[MartChange]) -> None:
        """Give readers all of these or none, and keep their grants."""

    def drop(self, table: ServerTable) -> bool:
        """False if the table was only emptied, since a view needs it."""
        self.execute(f"drop table {table}")
        return True

    def drop_unfinished_copies(self) -> None:
        """What `adding` left when it died, unless all of it was in one transaction."""

    def reclaim(self, others: Collection[str] = ()) -> None:
        """Leave no deleted row in the files of the served tables, or of these others."""

    def object_id(self, table: ServerTable | str) -> int | None:
        [(found,)] = self.execute(f"select {self.id_of('?')}", str(table))
        return int(found) if found else None

    def exists(self, table: ServerTable) -> bool:
        """Whether filemart's table is there. Anything else of that name is an error."""
        is_there = self.object_id(table) is not None
        if is_there and not self.is_marked(table):
            raise FilemartError(
                f"{self}: {table.schema}.{table.name} was not made by filemart, so nothing was "
                "replaced. Rename or drop it, or choose another schema or database."
            )
        return is_there

    def fill(
        self, copy: ServerTable | str, table: ServerTable, rows: Batches, is_new: bool = False
    ) -> None:
        """Bulk-copy rows that are meant for a table into it, or into a copy of it."""
        batches = (self.checked(table, each) for each in rows if each.num_rows)
        self.bulk_copy(str(copy), batches, is_new)
