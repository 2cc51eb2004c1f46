"""SQL Server and Azure SQL Database, for the server engine."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

import pyarrow as pa

from filemart.build.engines.server.dialect import Server
from filemart.build.engines.server.tables import DRAFT, Batches, MartChange, ServerTable
from filemart.build.engines.sqlserver import rights, settings, tables, types
from filemart.build.engines.sqlserver.connection import SqlServerConnection
from filemart.build.engines.sqlserver.tables import MARK, VERSION, text_literal
from filemart.project import sqlserver_limits
from loaders.errors import FilemartError
from loaders.records import RawTable


class SqlServer(SqlServerConnection, Server):
    all_tables = (
        "select object_id as table_id, schema_name(schema_id) as table_schema, name from sys.tables"
    )

    @property
    def served_schema(self) -> str:
        return settings.served_schema()

    def prepare(self, builds: bool) -> None:
        rights.check(self, builds)

    def check_sources(self, sources: Collection[RawTable]) -> None:
        if cause := sqlserver_limits.too_large(sources):
            raise FilemartError(f"{cause} Nothing was copied to the server.")

    def literal(self, text: str) -> str:
        return f"{text_literal(text)} collate {types.COLLATION}"

    def id_of(self, name: str) -> str:
        return f"object_id({name})"

    def checksum_of(self, rows: str) -> str:
        return f"select checksum_agg(binary_checksum(*)) from {rows}"

    def definition(self, table: ServerTable) -> str:
        return types.definition(table)

    def checked(self, table: ServerTable, rows: pa.RecordBatch) -> pa.RecordBatch:
        return types.checked(table, rows)

    def create(self, table: ServerTable) -> None:
        """Commits at once: a table that is not yet committed blocks everyone's list of tables."""
        tables.create_schema(self, table.schema)
        with self.transaction():  # so that a crash leaves no table without its mark
            self.execute(f"create table {table} {self.definition(table)}")
            tables.add_property(self, table, MARK, "Made by filemart, which may replace it.")

    def is_marked(self, table: ServerTable) -> bool:
        return tables.has_property(self, table, MARK)

    def versions(self) -> dict[int, str]:
        found = tables.with_property(self, self.served_schema, VERSION)
        return {table_id: version for table_id, _, version in found}

    @contextmanager
    def adding(self, table: ServerTable, rows: Batches, anew: bool) -> Iterator[None]:
        """Bulk copy cannot join a transaction, but a rename or an insert of its rows can."""
        copy = self._new_draft(table) if anew else self._new_heap(table)
        self.fill(copy, table, rows)
        with self.transaction():
            if anew:
                self._put_in_place(copy, table)
            else:
                self._insert(table, f"select {table.column_list} from {copy}")
                self.drop(copy)
            yield

    def drop_unfinished_copies(self) -> None:
        for _, schema, name in self.execute(self.all_tables):
            if schema == tables.INCOMING_SCHEMA or (schema == "raw" and name.endswith(DRAFT)):
                self.drop(ServerTable(schema, name))

    def swap_in(self, changes: Sequence[MartChange]) -> None:
        """Fill a draft of each table, then rename them all at once. Readers wait only for that."""
        self._drop_drafts()  # of a run that was killed
        try:
            drafts = [self._filled_draft(change) for change in changes]
            with self.transaction():
                for change, draft in zip(changes, drafts, strict=True):
                    permissions = tables.permissions(self, change.table, change.table)
                    self._put_in_place(draft, change.table)
                    for statement in permissions:
                        self.execute(statement)
        except BaseException:
            with suppress(Exception):  # the link may be what failed
                self._drop_drafts()
            raise

    def _filled_draft(self, change: MartChange) -> ServerTable:
        draft = self._new_draft(change.table)
        tables.add_property(self, draft, VERSION, change.version)
        # Who may read the whole schema but this mart must not read its draft.
        for statement in tables.permissions(self, change.table, draft):
            if statement.startswith("deny"):
                self.execute(statement)
        if isinstance(change.rows, str):
            self._insert(draft, change.rows)
        else:
            self.fill(draft, change.table, change.rows())
        return draft

    def _new_draft(self, table: ServerTable) -> ServerTable:
        """An empty table beside this one, to be filled and then put in its place."""
        draft = replace(table, name=table.name + DRAFT)
        if self.exists(draft):
            self.drop(draft)
        self.create(draft)
        return draft

    def _new_heap(self, table: ServerTable) -> ServerTable:
        """An empty table that nobody reads, for rows that are to be added to this one."""
        heap = replace(table, schema=tables.INCOMING_SCHEMA, primary_key=())
        tables.create_schema(self, heap.schema)
        self.execute(f"drop table if exists {heap}")
        self.execute(f"create table {heap} {self.definition(heap)}")
        return heap

    def _put_in_place(self, draft: ServerTable, table: ServerTable) -> None:
        if self.exists(table):
            self.drop(table)
        old, new = text_literal(str(draft)), text_literal(table.name)
        self.execute(f"exec sp_rename {old}, {new}, 'OBJECT'")

    def _insert(self, table: ServerTable, query: str) -> None:
        self.execute(f"insert into {table} with (tablock) ({table.column_list}) {query}")

    def _drop_drafts(self) -> None:
        for _, name, _ in tables.with_property(self, self.served_schema, MARK):
            if name.endswith(DRAFT):
                self.drop(ServerTable(self.served_schema, name))
