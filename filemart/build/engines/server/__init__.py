"""The engine of every database server: copy the lake in, let dbt build, and serve the marts.

Each kind of server is a package beside this one, which implements `Server`.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from filemart.build.engines.base import STALE_MARTS, Engine, Mart, Record, T
from filemart.build.engines.server import raw, records, serving
from filemart.build.engines.server.dialect import Server
from filemart.build.engines.server.tables import Change, Table
from filemart.database import connect, identifier
from filemart.lake.ledger import Ledger
from loaders.errors import needs_extra


def server_class(kind: str) -> type[Server]:
    with needs_extra(kind):
        if kind == "postgres":
            from filemart.build.engines.postgres import Postgres

            return Postgres
        from filemart.build.engines.sqlserver import SqlServer

        return SqlServer


class ServerEngine(Engine):
    def __init__(self, ledger: Ledger, credentials: Any) -> None:
        super().__init__(ledger, credentials)
        self._server = server_class(credentials.type)(credentials, ledger.workspace.is_hosted)

    @property
    def _lake(self) -> int:
        return serving.lake_id(self.ledger)

    @contextmanager
    def attached(self) -> Iterator[None]:
        with closing(self._server), self._server.shared_with_dbt():
            self.retrying(partial(self._server.prepare, builds=True))
            raw.copy_lake(self._server, self.ledger)
            yield

    def retrying(self, build: Callable[[], T]) -> T:
        return self._server.retrying(build)

    def notices(self) -> list[str]:
        return list(self._server.notices)

    def records(self, relations: Mapping[str, str]) -> dict[str, Record]:
        return self.retrying(partial(records.of_nodes, self._server, relations))

    def keep_records(self, relations: Mapping[str, str], logic: Mapping[str, str]) -> None:
        commit_id = self.ledger.last_commit_id
        self.retrying(partial(records.keep, self._server, relations, logic, commit_id))

    def serves(self, mart: Mart) -> bool:
        return self.retrying(lambda: self._is_served(mart, self._last_build(mart)))

    def fault_of(self, view: Mart) -> str | None:
        query = self._server.checksum_of(view.relation)
        return self.retrying(partial(self._server.fault_of, query))

    def copy_marts(self, marts: Sequence[Mart], database: Path) -> None:
        """Also moves those that changed from dbt's work schema to the one that BI tools read."""
        server, notice = self._server, Mart(STALE_MARTS, STALE_MARTS, {}, ())
        with connect(database) as db:
            steps = [partial(self._move_of, mart, db, database.parent) for mart in marts]
            steps.append(partial(serving.upload_of, server, self._lake, notice, db))
            changes = [change for step in steps if (change := self.retrying(step))]
            self.retrying(partial(server.swap_in, changes))

    def drop_former_marts(self, marts: Collection[str]) -> list[str]:
        return self.retrying(partial(serving.drop_former_marts, self._server, self._lake, marts))

    def erase(
        self,
        in_use: Collection[str],
        schemas: Collection[str],
        held: Collection[str],
        snapshots: Collection[str],
    ) -> None:
        """Drop the tables of all models but those in use, and the served marts that are held."""
        server = self._server
        with closing(server):
            self.retrying(partial(records.drop_tables_of_other_models, server, in_use, schemas))
            self.retrying(partial(serving.drop_marts, server, held))
            self.retrying(partial(server.reclaim, snapshots))

    def _move_of(self, mart: Mart, db: duckdb.DuckDBPyConnection, scratch: Path) -> Change | None:
        rows = self._server.select_all(mart)
        table, build = self._download(mart, rows, db, scratch), self._last_build(mart)
        if build and self._is_served(mart, build):
            return None
        return Change(table, serving.version_of(self._lake, mart, build), rows)

    def _download(
        self, mart: Mart, query: str, db: duckdb.DuckDBPyConnection, scratch: Path
    ) -> Table:
        name = identifier(mart.name)
        with self._server.reader(query, scratch) as rows:
            # The server may have lowered or cut the names that the mart declares.
            names = list(mart.columns) or rows.schema.names
            columns = pa.schema(zip(names, rows.schema.types, strict=True))
            table = serving.served_table(self._server, mart, columns)
            db.execute(f"drop table if exists {name}")
            db.from_arrow(table.columns.empty_table()).create(name)
            for batch in rows:
                checked = self._server.checked(table, batch.rename_columns(names))
                db.from_arrow(pa.table(checked)).insert_into(name)
        return table

    def _last_build(self, mart: Mart) -> str | None:
        return records.last_build(self._server, mart.relation)

    def _is_served(self, mart: Mart, build: str | None) -> bool:
        version = serving.version_of(self._lake, mart, build)
        return serving.is_served(self._server, mart.name, version)
