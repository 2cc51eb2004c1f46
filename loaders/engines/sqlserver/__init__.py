"""SQL Server and Azure SQL Database: build the marts there, or only serve them from there."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import duckdb
import pyarrow as pa

from loaders.database import connect, identifier
from loaders.engines import BUILD_STAMP, Mart, T
from loaders.engines.sqlserver import raw, serving, tables
from loaders.engines.sqlserver.connection import ROWS_PER_BATCH, Server
from loaders.engines.sqlserver.tables import Table
from loaders.lake.ledger import Ledger

_attached: list[Server] = []


@contextmanager
def attached(ledger: Ledger) -> Iterator[None]:
    with closing(Server()) as server:
        raw.copy_lake(server, ledger)
        _attached.append(server)
        try:
            yield
        finally:
            _attached.pop()


def retrying(build: Callable[[], T]) -> T:
    return _attached[-1].retrying(build)


def copy_marts(marts: Sequence[Mart], database: Path) -> None:
    """Also moves them from dbt's work schema to the one that BI tools read."""
    server = _attached[-1]
    with connect(database) as db:
        built = [(server.retrying(partial(_download, server, m, db)), m.relation) for m in marts]
    server.retrying(partial(serving.swap_in, server, built))


def publish(marts: Sequence[Mart], db: duckdb.DuckDBPyConnection) -> str:
    """Copy marts from a DuckDB file, and say where they went."""
    served = [serving.served_table(mart, _rows(db, mart.name, "limit 0").schema) for mart in marts]
    with closing(Server()) as server:

        def copy() -> None:
            for table in served:
                tables.exists(server, table)  # refuse before the upload, which may take long
            heaps = [tables.upload(server, table, _rows(db, table.name)) for table in served]
            serving.swap_in(server, list(zip(served, heaps, strict=True)))
            for heap in heaps:
                server.execute(f"drop table {heap}")

        server.retrying(copy)
        return f"{server}, schema {served[0].schema}"


def _rows(db: duckdb.DuckDBPyConnection, mart: str, clause: str = "") -> pa.RecordBatchReader:
    return db.sql(f"from {identifier(mart)} {clause}").to_arrow_reader(ROWS_PER_BATCH)


def _download(server: Server, mart: Mart, db: duckdb.DuckDBPyConnection) -> Table:
    columns = ", ".join(map(identifier, mart.columns)) or "*"
    with server.reader(f"select {columns} from {mart.relation}") as rows:
        kept = pa.schema(column for column in rows.schema if column.name != BUILD_STAMP)
        table = serving.served_table(mart, kept)
        db.execute(f"drop table if exists {identifier(mart.name)}")
        db.from_arrow(table.columns.empty_table()).create(identifier(mart.name))
        for batch in rows:
            checked = table.checked(batch.select(kept.names))
            db.from_arrow(pa.table(checked)).insert_into(identifier(mart.name))
    return table
