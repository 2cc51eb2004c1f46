"""Marts that a test makes up, for the tests of publishing."""

import duckdb

from filemart.build.engines import Mart
from filemart.build.engines.server import server_class, serving


def publish(database, lake=1, kept=(), key=("id",), **selects):
    """Marts whose code has at most 4 characters. Returns what filemart would say."""
    with duckdb.connect() as db:
        for name, select in selects.items():
            db.execute(f"create table {name} as {select}")
        marts = [Mart(name, name, {"code": "varchar(4)"}, key) for name in selects]
        return serving.publish(server_class(database.kind)(), lake, marts, db, kept)
