"""SQL Server and Azure SQL Database: build the marts there, or only serve them from there."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from filemart.build.engines.base import STALE_MARTS, Engine, Mart, Record, T
from filemart.build.engines.sqlserver import raw, records, rights, serving, tables
from filemart.build.engines.sqlserver.connection import ROWS_PER_BATCH, Server
from filemart.build.engines.sqlserver.serving import Change
from filemart.build.engines.sqlserver.settings import login_of, served_schema
from filemart.build.engines.sqlserver.tables import Table
from filemart.database import connect, identifier
from filemart.lake.ledger import Ledger


class SqlServer(Engine):
    def __init__(self, ledger: Ledger, credentials: Any) -> None:
        super().__init__(ledger, credentials)
        self._server = Server(login_of(credentials, is_hosted=ledger.workspace.is_hosted))

    @property
    def _lake(self) -> int:
        return serving.lake_id(self.ledger)

    @contextmanager
    def attached(self) -> Iterator[None]:
        with closing(self._server):
            self.retrying(partial(rights.check, self._server, builds=True))
            raw.copy_lake(self._server, self.ledger)
            yield

    def retrying(self, build: Callable[[], T]) -> T:
        return self._server.retrying(build)

    def records(self, relations: Mapping[str, str]) -> dict[str, Record]:
        return self.retrying(partial(records.of_nodes, self._server, relations))

    def keep_records(self, relations: Mapping[str, str], logic: Mapping[str, str]) -> None:
        commit_id = self.ledger.last_commit_id
        self.retrying(partial(records.keep, self._server, relations, logic, commit_id))

    def serves(self, mart: Mart) -> bool:
        return self.retrying(lambda: self._is_served(mart, self._last_build(mart)))

    def fault_of(self, view: Mart) -> str | None:
        """The checksum has the server work out every column, and sends none of them."""
        query = f"select checksum_agg(binary_checksum(*)) from {view.relation}"
        return self.retrying(partial(self._server.fault_of, query))

    def copy_marts(self, marts: Sequence[Mart], database: Path) -> None:
        """Also moves those that changed from dbt's work schema to the one that BI tools read."""
        server, notice = self._server, Mart(STALE_MARTS, STALE_MARTS, {}, ())
        with connect(database) as db:
            changes = [self.retrying(partial(self._move_of, mart, db)) for mart in marts]
            changes.append(self.retrying(partial(_upload_of, server, self._lake, notice, db)))
            self.retrying(partial(serving.swap_in, server, list(filter(None, changes))))

    def drop_former_marts(self, marts: Collection[str]) -> list[str]:
        return self.retrying(partial(serving.drop_former_marts, self._server, self._lake, marts))

    def erase(
        self, in_use: Collection[str], schemas: Collection[str], held: Collection[str]
    ) -> None:
        """Drop the tables of all models but those in use, and the served marts that are held."""
        with closing(self._server):
            self.retrying(
                partial(records.drop_tables_of_other_models, self._server, in_use, schemas)
            )
            self.retrying(partial(serving.drop_marts, self._server, held))

    def _move_of(self, mart: Mart, db: duckdb.DuckDBPyConnection) -> Change | None:
        table, build = _download(self._server, mart, db), self._last_build(mart)
        if build and self._is_served(mart, build):
            return None
        fill = partial(tables.insert, self._server, source=mart.relation)
        return Change(table, serving.version_of(self._lake, mart, build), fill)

    def _last_build(self, mart: Mart) -> str | None:
        return records.last_build(self._server, mart.relation)

    def _is_served(self, mart: Mart, build: str | None) -> bool:
        version = serving.version_of(self._lake, mart, build)
        return serving.is_served(self._server, mart.name, version)


def publish(
    lake: int, marts: Sequence[Mart], db: duckdb.DuckDBPyConnection, kept: Collection[str]
) -> tuple[str, list[str]]:
    """Copy those marts of a DuckDB file that the server does not have yet.

    Any other that this lake served is dropped, unless it is `kept`. Says where to, and what went.
    """
    with closing(Server()) as server:
        server.retrying(partial(rights.check, server, builds=False))
        changes = [server.retrying(partial(_upload_of, server, lake, mart, db)) for mart in marts]
        server.retrying(partial(serving.swap_in, server, list(filter(None, changes))))
        kept = {*kept, *(mart.name for mart in marts)}
        dropped = server.retrying(partial(serving.drop_former_marts, server, lake, kept))
        return f"{server}, schema {served_schema()}", dropped


def _upload_of(
    server: Server, lake: int, mart: Mart, db: duckdb.DuckDBPyConnection
) -> Change | None:
    rows = f"from {identifier(mart.name)} as filemart_row"
    table = serving.served_table(mart, db.sql(f"{rows} limit 0").to_arrow_table().schema)
    digest = db.sql(f"select sum(md5_number_lower(cast(filemart_row as varchar))) {rows}")
    version = serving.version_of(lake, mart, (table.definition, digest.fetchall()))

    def fill(draft: Table) -> None:
        tables.fill(server, draft, table, db.sql(rows).to_arrow_reader(ROWS_PER_BATCH))

    return None if serving.is_served(server, mart.name, version) else Change(table, version, fill)


def _download(server: Server, mart: Mart, db: duckdb.DuckDBPyConnection) -> Table:
    columns = ", ".join(map(identifier, mart.columns)) or "*"
    with server.reader(f"select {columns} from {mart.relation}") as rows:
        table = serving.served_table(mart, rows.schema)
        db.execute(f"drop table if exists {identifier(mart.name)}")
        db.from_arrow(table.columns.empty_table()).create(identifier(mart.name))
        for batch in rows:
            db.from_arrow(pa.table(table.checked(batch))).insert_into(identifier(mart.name))
    return table
