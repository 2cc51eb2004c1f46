"""Copy a mart that dbt built on a server into the published file."""

from pathlib import Path

import duckdb
import pyarrow as pa

from filemart.build.engines.base import ChangedRows, Mart
from filemart.build.engines.server.dialect import Server
from filemart.build.engines.server.serving import served_table
from filemart.build.engines.server.tables import ServerTable
from filemart.database import identifier


def download(
    server: Server,
    mart: Mart,
    changed: ChangedRows | None,
    db: duckdb.DuckDBPyConnection,
    scratch: Path,
) -> ServerTable:
    """All its rows, or only those that `changed` if the file has the rest. Returns its table."""
    name = identifier(mart.name)
    query = server.select_all(mart) + (f" where {changed.condition}" if changed else "")
    with server.reader(query, scratch) as rows:
        # The server may have lowered or cut the names that the mart declares.
        names = list(mart.columns) or rows.schema.names
        table = served_table(server, mart, pa.schema(zip(names, rows.schema.types, strict=True)))
        empty = db.from_arrow(table.columns.empty_table())
        if not changed:
            db.execute(f"drop table if exists {name}")
            empty.create(name)
        elif empty.types == db.table(name).types:
            _delete(server, name, changed, db, scratch)
        else:  # a decimal that declares no scale has another in these rows
            return download(server, mart, None, db, scratch)
        for batch in rows:
            checked = server.checked(table, batch.rename_columns(names))
            db.from_arrow(pa.table(checked)).insert_into(name)
    return table


def _delete(
    server: Server, name: str, changed: ChangedRows, db: duckdb.DuckDBPyConnection, scratch: Path
) -> None:
    with server.reader(f"select changed_group from {changed.groups}", scratch) as groups:
        db.register("filemart_groups", groups.read_all())
    db.execute(f"delete from {name} where {changed._replace(groups='filemart_groups').condition}")
    db.unregister("filemart_groups")
