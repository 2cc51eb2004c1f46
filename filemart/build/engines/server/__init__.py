"""The engine of every database server: copy the lake in, let dbt build, and serve the marts.

Each kind of server is a package beside this one, which implements `Server`.
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import duckdb

from filemart.build.engines.base import STALE_MARTS, ChangedRows, Engine, Mart, Record, T
from filemart.build.engines.server import downloading, raw, records, serving
from filemart.build.engines.server.dialect import Server
from filemart.build.engines.server.tables import MartChange
from filemart.database import connect
from filemart.lake.ledger import Ledger
from loaders.errors import needs_extra

_COLUMN = re.compile(r'[a-z_0-9]{1,63}|"[a-z_0-9]{1,63}"')


def server_class(kind: str) -> type[Server]:
    with needs_extra(kind):
        if kind == "postgres":
            from filemart.build.engines.postgres import Postgres

            distribution("dbt-postgres")  # found, but not yet imported
            return Postgres
        from filemart.build.engines.sqlserver import SqlServer

        return SqlServer


class ServerEngine(Engine):
    def __init__(self, ledger: Ledger, credentials: Any) -> None:
        super().__init__(ledger, credentials)
        self._server = server_class(credentials.type)(credentials, ledger.workspace.is_hosted)
        self._changed: dict[str, ChangedRows] = {}
        self._builds_before: dict[str, str | None] = {}  # of those relations

    @property
    def _lake(self) -> int:
        return serving.lake_id(self.ledger)

    @contextmanager
    def attached(self) -> Iterator[None]:
        self._server.check_sources(self.ledger.workspace.raw_tables.values())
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

    def changed_rows(
        self, tables: Mapping[str, ChangedRows], views: Collection[str]
    ) -> dict[str, ChangedRows]:
        """Where a group is a plain column, since the server and the published file both read it."""
        plain = {name: rows for name, rows in tables.items() if _COLUMN.fullmatch(rows.column)}
        self._changed = self.retrying(partial(self._server.changed_rows, plain, views))
        for relation in self._changed:
            build = self.retrying(partial(records.last_build, self._server, relation))
            self._builds_before[relation] = build
        return self._changed

    def drop_groups(self, tables: Collection[ChangedRows]) -> None:
        for each in tables:
            self.retrying(partial(self._server.execute, f"drop table if exists {each.groups}"))

    def fault_of(self, view: Mart) -> str | None:
        query = f"{self._server.checksum_of(view.relation)} where {view.changed_rows or '1 = 1'}"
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
        """Drop filemart's tables but those in use, and the served marts that are held."""
        server = self._server
        with closing(server):
            self.retrying(partial(records.drop_tables_of_other_models, server, in_use, schemas))
            self.retrying(partial(raw.drop_former_tables, server, self.ledger))
            self.retrying(server.drop_unfinished_copies)
            self.retrying(partial(serving.drop_marts, server, held))
            self.retrying(partial(server.reclaim, snapshots))

    def _move_of(
        self, mart: Mart, db: duckdb.DuckDBPyConnection, scratch: Path
    ) -> MartChange | None:
        changed = self._changed[mart.relation] if mart.changed_rows else None
        table = downloading.download(self._server, mart, changed, db, scratch)
        build = self._last_build(mart)
        if build and self._is_served(mart, build):
            return None
        # Readers may have another build than the last, as after `publish`.
        is_next = changed and self._is_served(mart, self._builds_before[mart.relation])
        return MartChange(
            table,
            serving.version_of(self._lake, mart, build),
            self._server.select_all(mart),
            mart.changed_rows if is_next else None,
        )

    def _last_build(self, mart: Mart) -> str | None:
        return records.last_build(self._server, mart.relation)

    def _is_served(self, mart: Mart, build: str | None) -> bool:
        version = serving.version_of(self._lake, mart, build)
        return serving.is_served(self._server, mart.name, version)
