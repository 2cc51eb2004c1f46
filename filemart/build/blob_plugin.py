"""A plugin for dbt-duckdb, which plain dbt needs only to read a lake on Blob Storage."""

import duckdb
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt_common.exceptions import DbtRuntimeError

from filemart.build.engines.duckdb import show_lake, storage_failure
from filemart.lake.checking import checked
from filemart.lake.opening import open_ledger
from filemart.lake.storage import open_storage
from filemart.workspace import Workspace
from loaders.errors import FilemartError


class Plugin(BasePlugin):  # type: ignore[misc]
    def configure_connection(self, conn: duckdb.DuckDBPyConnection) -> None:
        """dbt connects once, so a load in mid-build cannot split the build."""
        if conn.filesystem_is_registered("az"):  # filemart has this database open, with its lake
            return
        try:
            workspace = Workspace.here()
            if filesystem := open_storage(workspace).filesystem():
                conn.register_filesystem(filesystem)
                show_lake(conn, checked(open_ledger(workspace, for_plain_dbt=True)))
        except (FilemartError, OSError, duckdb.Error) as error:
            conn.close()  # or dbt's next try would trip over this one, and hide the cause
            raise DbtRuntimeError(storage_failure(error) or str(error)) from None  # no traceback
