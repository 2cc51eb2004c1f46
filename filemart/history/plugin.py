"""Lets dbt's connection read a lake on Blob Storage, without showing it the present."""

import duckdb
from dbt.adapters.duckdb.plugins import BasePlugin

from filemart.storage import open_storage


class Plugin(BasePlugin):  # type: ignore[misc]
    def configure_connection(self, conn: duckdb.DuckDBPyConnection) -> None:
        if filesystem := open_storage().filesystem():
            conn.register_filesystem(filesystem)
