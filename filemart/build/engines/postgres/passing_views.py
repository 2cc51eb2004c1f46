"""Which views only pass on a table's rows, so that its changed groups are theirs too."""

from collections.abc import Collection, Mapping
from contextlib import suppress

import duckdb

from filemart.build.engines import changed_rows
from filemart.build.engines.base import ChangedRows
from filemart.build.engines.postgres.refilling import columns_of
from filemart.build.engines.server.dialect import Server
from filemart.database import identifier
from loaders.sql import sealed_database


def with_views(
    server: Server, tables: Mapping[str, ChangedRows], views: Collection[str]
) -> dict[str, ChangedRows]:
    """DuckDB's proof serves, on empty copies. A view that DuckDB cannot make is not proven."""
    [(database, *definitions)] = server.execute(
        f"select current_database(){', pg_get_viewdef(to_regclass(?))' * len(views)}", *views
    )
    with sealed_database() as db, suppress(duckdb.Error):
        db.execute(f"attach ':memory:' as {identifier(database)}; use {identifier(database)}")
        for schema in {each.rpartition(".")[0] for each in [*tables, *views]}:
            db.execute(f"create schema if not exists {schema}")
        for table in tables:
            columns = (f"{identifier(name)} integer" for name in columns_of(server, table))
            db.execute(f"create table {table} ({', '.join(columns)})")
        waiting, count = dict(zip(views, definitions, strict=True)), 0
        while len(waiting) != count:  # a view can be made only after those that it reads
            count = len(waiting)
            for view, definition in list(waiting.items()):
                with suppress(duckdb.Error):
                    db.execute(f"create view {view} as {definition}")
                    del waiting[view]
        return {**tables, **changed_rows.of_views(db, tables, set(views) - waiting.keys())}
    return dict(tables)
