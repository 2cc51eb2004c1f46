"""The marts in the schema that BI tools read."""

import re
from collections.abc import Collection, Sequence
from contextlib import closing
from functools import partial

import duckdb
import pyarrow as pa

from filemart.build.engines.base import Mart
from filemart.build.engines.server.connection import ROWS_PER_BATCH
from filemart.build.engines.server.dialect import Server
from filemart.build.engines.server.tables import MartChange, ServerTable, storable
from filemart.database import identifier
from filemart.lake.ledger import Ledger
from loaders.hashing import short_hash


def lake_id(ledger: Ledger) -> int:
    """That of its first commit. Several lakes may publish to one schema."""
    return ledger.commit_id_at(1)


def version_of(lake: int, mart: Mart, rows: object) -> str:
    """Differs whenever the mart's table would, given something that does so with its rows."""
    digest = short_hash(repr((mart.columns, mart.primary_key, rows)), 32)
    return f"{lake} {digest} {mart.name}"


def served_table(server: Server, mart: Mart, columns: pa.Schema) -> ServerTable:
    """A mart's table: the types that its rows have, with the lengths and key that it declares."""
    lengths = {
        name: int(declared[1])
        for name, kind in mart.columns.items()
        if (declared := re.fullmatch(r"varchar\((\d+)\)", kind.lower()))
    }
    key = mart.primary_key if set(mart.primary_key) <= set(columns.names) else ()
    return ServerTable(server.served_schema, mart.name, storable(columns), lengths, key)


def is_served(server: Server, name: str, version: str) -> bool:
    """Whether readers have that version of a mart. Someone else's table of its name is an error."""
    table = ServerTable(server.served_schema, name)
    return server.exists(table) and server.versions().get(server.object_id(table) or 0) == version


def publish(
    server: Server,
    lake: int,
    marts: Sequence[Mart],
    db: duckdb.DuckDBPyConnection,
    kept: Collection[str],
    after_purge: bool = False,
) -> list[str]:
    """Copy those marts of a DuckDB file that the server does not have yet.

    Any other that this lake served is dropped, unless it is `kept`. Says what went.
    """
    with closing(server):
        server.retrying(partial(server.prepare, builds=False))
        changes = [server.retrying(partial(upload_of, server, lake, mart, db)) for mart in marts]
        server.retrying(partial(server.swap_in, list(filter(None, changes))))
        kept = {*kept, *(mart.name for mart in marts)}
        dropped = server.retrying(partial(drop_former_marts, server, lake, kept))
        if after_purge:
            server.retrying(server.reclaim)
        return [*dropped, *server.notices]


def upload_of(
    server: Server, lake: int, mart: Mart, db: duckdb.DuckDBPyConnection
) -> MartChange | None:
    rows = f"from {identifier(mart.name)} as filemart_row"
    table = served_table(server, mart, db.sql(f"{rows} limit 0").to_arrow_table().schema)
    digest = db.sql(f"select sum(md5_number_lower(cast(filemart_row as varchar))) {rows}")
    version = version_of(lake, mart, (server.definition(table), digest.fetchall()))
    if is_served(server, mart.name, version):
        return None
    return MartChange(table, version, lambda: db.sql(rows).to_arrow_reader(ROWS_PER_BATCH))


def drop_former_marts(server: Server, lake: int, marts: Collection[str]) -> list[str]:
    """Drop what this lake once served and is not among these marts, and say so of each.

    A table that someone has renamed or copied is theirs, though it may carry the version.
    """
    # By ids, since only the server knows whether case matters in a name.
    schema, said = server.served_schema, []
    kept = {server.object_id(ServerTable(schema, name)) for name in marts}
    for table_id, version in server.versions().items():
        if version.startswith(f"{lake} ") and table_id not in kept:
            table = ServerTable(schema, version.split(" ", 2)[2])
            if server.object_id(table) != table_id:
                continue
            if server.drop(table):
                said.append(f"Dropped {schema}.{table.name}, which is no longer published.")
            else:
                said.append(
                    f"Emptied {schema}.{table.name}, which is no longer published. "
                    "Drop it together with the views that read it."
                )
    return sorted(said)


def drop_marts(server: Server, names: Collection[str]) -> None:
    for name in names:
        if server.exists(table := ServerTable(server.served_schema, name)):
            server.drop(table)
