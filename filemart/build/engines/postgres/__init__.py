"""PostgreSQL, for the server engine."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import psycopg2
import pyarrow as pa
import pyarrow.compute as pc

from filemart.build.engines.base import ChangedRows, Mart
from filemart.build.engines.postgres import passing_views, refilling, rights, settings, types
from filemart.build.engines.postgres.connection import PostgresConnection
from filemart.build.engines.server.dialect import Server
from filemart.build.engines.server.tables import DRAFT, Batches, MartChange, ServerTable
from filemart.database import identifier, literal
from loaders.hashing import short_hash

# A constraint that always holds, whose comment is the version. The table's own is for its users.
MARK = "made_by_filemart"
FUNCTIONS = "filemart_sql"
NUL_SIGN = "␀"


class Postgres(PostgresConnection, Server):
    all_tables = """select cast(pg_class.oid as bigint), nspname, relname
        from pg_class inner join pg_namespace on pg_namespace.oid = relnamespace
        where relkind = 'r'"""

    @property
    def served_schema(self) -> str:
        return settings.served_schema()

    def prepare(self, builds: bool) -> None:
        rights.check(self, [*(("raw", FUNCTIONS) if builds else ()), self.served_schema], builds)
        if not builds:
            return
        functions = Path(__file__).with_name("functions.sql").read_text("utf-8")
        digest = short_hash(functions)
        made = "select obj_description(to_regprocedure(?), 'pg_proc')"
        marked = f"{FUNCTIONS}.put_in_place(regclass, name)"
        if self.execute(made, marked) != [(digest,)]:
            self._create_schema(FUNCTIONS)
            self.execute(f"{functions}; comment on function {marked} is '{digest}'")

    def literal(self, text: str) -> str:
        return literal(text)

    def id_of(self, name: str) -> str:
        return f"cast(to_regclass({name}) as bigint)"

    def select_all(self, mart: Mart) -> str:
        """dbt's names are lowered, unless the contract has them quoted."""
        built = refilling.columns_of(self, mart.relation)
        names = (name if types.cut(name) in built else name.lower() for name in mart.columns)
        return f"select {', '.join(map(identifier, names)) or '*'} from {mart.relation}"

    def checksum_of(self, rows: str) -> str:
        return f"select max(pg_column_size(filemart_row.*)) from {rows} as filemart_row"

    def changed_rows(
        self, tables: Mapping[str, ChangedRows], views: Collection[str]
    ) -> dict[str, ChangedRows]:
        return passing_views.with_views(self, tables, views)

    def definition(self, table: ServerTable) -> str:
        """Readers get the collation that they are used to, and models the exact one."""
        exact = f" collate {types.COLLATION}" if table.schema == "raw" else ""
        lines = [
            f"{identifier(name)} {kind}{exact if kind.startswith(('text', 'character')) else ''}"
            for name, kind in types.column_types(table).items()
        ]
        if table.primary_key:
            lines.append(f"primary key ({', '.join(map(identifier, table.primary_key))})")
        return f"({', '.join(lines)})"

    def checked(self, table: ServerTable, rows: pa.RecordBatch) -> pa.RecordBatch:
        """One character that no text there can hold must not stop every source."""
        rows = rows.cast(table.columns, safe=False)
        types.check_lengths(table, rows)
        for index, (column, values) in enumerate(zip(rows.schema, rows.columns, strict=True)):
            if types.has_nul(values):
                rows = rows.set_column(index, column, pc.replace_substring(values, "\0", NUL_SIGN))
                notice = (
                    f"{table.schema}.{table.name}.{column.name} has the character NUL, which "
                    f"PostgreSQL cannot store. It is U+{ord(NUL_SIGN):X} there, the sign for NUL."
                )
                self.notices = sorted({*self.notices, notice})
        return rows

    def create(self, table: ServerTable) -> None:
        self._create_schema(table.schema)
        self.execute(
            f"create table {table} {self.definition(table)}; "
            f"alter table {table} add constraint {MARK} check (true)"
        )

    def is_marked(self, table: ServerTable) -> bool:
        query = "select 1 from pg_constraint where conrelid = to_regclass(?) and conname = ?"
        return bool(self.execute(query, str(table), MARK))

    def versions(self) -> dict[int, str]:
        query = """
            select cast(conrelid as bigint), coalesce(obj_description(oid, 'pg_constraint'), '')
            from pg_constraint where connamespace = to_regnamespace(?) and conname = ?"""
        return dict(self.execute(query, identifier(self.served_schema), MARK))

    @contextmanager
    def adding(self, table: ServerTable, rows: Batches, anew: bool) -> Iterator[None]:
        copy = replace(table, name=DRAFT) if anew else table
        with self.transaction():
            if anew:
                self.create(copy)
            size = self._size(copy)
            self.fill(copy, table, rows, is_new=anew)
            if anew:
                self.execute(f"select {FUNCTIONS}.put_in_place(?, ?)", str(copy), table.name)
            # A build follows at once, and cannot wait for autovacuum to count the rows.
            if anew or self._size(table) > 1.1 * size:
                refilling.renew_statistics(self, table)
            yield

    def swap_in(self, changes: Sequence[MartChange]) -> None:
        """In one transaction. A table that must be altered comes last, as its readers then wait."""

        def blocks_readers(change: MartChange) -> bool:
            return self.exists(change.table) and bool(refilling.alterations(self, change.table))

        with self.transaction():
            self.execute("set local enable_nestloop = off")  # as in adapters/postgres.sql
            for change in sorted(changes, key=blocks_readers):
                if not self.exists(change.table):
                    self.create(replace(change.table, primary_key=()))
                refilling.refill(self, change)
                self._set_version(change.table, change.version)

    def drop(self, table: ServerTable) -> bool:
        try:
            return super().drop(table)
        except psycopg2.errors.DependentObjectsStillExist:
            with self.transaction():
                self.execute(f"truncate {table}")
                refilling.renew_statistics(self, table)
                if self.is_marked(table):
                    self._set_version(table, "")
            return False

    def reclaim(self, others: Collection[str] = ()) -> None:
        """Each is written anew, and its readers wait meanwhile."""
        served = self.versions()
        tables = [ServerTable(*name) for id, *name in self.execute(self.all_tables) if id in served]
        for table in filter(self.object_id, [*map(str, tables), *others]):
            self.execute(f"vacuum (full, analyze) {table}")

    def _set_version(self, table: ServerTable, version: str) -> None:
        self.execute(f"comment on constraint {MARK} on {table} is {literal(version)}")

    def _size(self, table: ServerTable) -> int:
        return int(self.execute("select pg_relation_size(?)", str(table))[0][0])

    def _create_schema(self, name: str) -> None:
        """`if not exists` needs the right to create one, even where it exists."""
        if self.execute("select to_regnamespace(?)", identifier(name)) == [(None,)]:
            self.execute(f"create schema {identifier(name)}")
