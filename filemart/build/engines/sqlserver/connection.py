"""A connection to SQL Server, and which of its errors and Azure SQL's will pass."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import pyarrow as pa

from filemart.build.engines.server.connection import LOCK_WAIT_SECONDS, ROWS_PER_BATCH, Connection
from filemart.build.engines.sqlserver.settings import login_of, target_of_variables
from loaders.errors import FilemartError, needs_extra

with needs_extra("sqlserver"):
    import mssql_python

# A deadlock, then Azure SQL's failovers, throttling and resuming databases.
TRANSIENT_ERRORS = {1205, 4221, 10928, 10929, 40197, 40501, 40613, 49918, 49919, 49920}
# A link that broke, or a timeout.
TRANSIENT_STATES = {"08S01", "08007", "40001", "40003", "HYT01"}
# No answer: a failover if the server has answered before, and otherwise a wrong setting.
UNREACHED_STATES = {"08001", "HYT00"}
# The same, as dbt and bulk copy's own driver report them: in words alone.
TRANSIENT_TEXT = re.compile(
    r"deadlock victim|is not currently available|currently (too )?busy|limit for the .* is \d+"
    r"|error processing your request|cannot process (create or update )?request"
    r"|communication link failure|connection (reset|closed|aborted|has been closed)|broken pipe",
    re.IGNORECASE,
)


class BulkCopyError(Exception):
    """Bulk copy's own driver failed."""


class SqlServerConnection(Connection):
    errors = (mssql_python.Error, BulkCopyError)
    rollback = "if @@trancount > 0 rollback transaction"

    def __init__(self, target: Any = None, is_hosted: bool = False) -> None:
        self._login = login_of(target or target_of_variables(), is_hosted)
        self._connection: mssql_python.Connection | None = None
        self._has_answered = False

    def __str__(self) -> str:
        return self._login.place

    def execute(self, sql: str, *parameters: object) -> list[tuple[Any, ...]]:
        with self._connected().cursor() as cursor:
            cursor.execute(sql, *parameters)
            rows = [tuple(row) for row in cursor.fetchall()] if cursor.description else []
            while cursor.nextset():  # an error in a later statement surfaces only here
                pass
            return rows

    @contextmanager
    def reader(self, sql: str, scratch: Path) -> Iterator[pa.RecordBatchReader]:
        with self._connected().cursor() as cursor:
            cursor.execute(sql)
            yield cursor.arrow_reader(ROWS_PER_BATCH)

    def bulk_copy(
        self, table: str, batches: Iterable[pa.RecordBatch], is_new: bool = False
    ) -> None:
        """The copy has its own connection: it is in no transaction, and survives a rollback."""
        with self._connected().cursor() as cursor:
            for batch in batches:
                try:
                    cursor.bulkcopy_arrow(table, batch, timeout=0, table_lock=True, keep_nulls=True)
                except (KeyboardInterrupt, SystemExit, mssql_python.Error):
                    raise
                except BaseException as error:  # the driver is in Rust, whose panic is no Exception
                    raise BulkCopyError(f"bulk copy into {table} failed: {error}") from error

    def close(self) -> None:
        if self._connection is not None:
            # A closed connection lives on in the driver's pool, and so would its lock.
            with suppress(mssql_python.Error):
                self.execute("exec sp_releaseapplock 'filemart', 'Session'")
            with suppress(mssql_python.Error):
                self._connection.close()
            self._connection = None

    def _connected(self) -> mssql_python.Connection:
        if self._connection is None:
            self._connection = mssql_python.connect(
                self._login.connection_string, autocommit=True, timeout=30
            )
            self._has_answered = True
            # In a deadlock with a report, it is filemart that gives way and tries again.
            self.execute("set nocount on; set xact_abort on; set deadlock_priority low")
            [(granted,)] = self.execute(
                "declare @granted int; "
                "exec @granted = sp_getapplock 'filemart', 'Exclusive', 'Session', "
                f"{LOCK_WAIT_SECONDS * 1000}; select @granted"
            )
            if granted < 0:
                self.close()
                raise self._taken()
        return self._connection

    def _is_transient(self, error: Exception) -> bool:
        if not isinstance(error, mssql_python.Error):
            return bool(TRANSIENT_TEXT.search(str(error)))
        return (
            error.native_error in TRANSIENT_ERRORS
            or error.sqlstate in TRANSIENT_STATES
            or (self._has_answered and error.sqlstate in UNREACHED_STATES)
        )

    def _explained(self, error: Exception) -> FilemartError:
        cause = re.sub(
            r"\[(Microsoft|SQL Server)\]", "", getattr(error, "ddbc_error", "") or str(error)
        )
        if "certificate" in cause.lower():
            advice = (
                " Install the server's certificate authority on this machine or, for a test "
                f"server, set {self._login.name_of('trust_cert')} to true."
            )
        elif getattr(error, "sqlstate", None) in (*UNREACHED_STATES, "08004", "28000"):
            is_hosted = self._login.is_hosted
            advice = f" Check the {'target' if is_hosted else 'FILEMART_SQLSERVER_ variables'}."
        else:
            advice = ""
        return FilemartError(f"{self}: {cause.rstrip('. ')}.{advice}")
