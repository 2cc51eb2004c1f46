"""A connection to PostgreSQL, and which of its errors will pass."""

import io
import os
import re
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import psycopg2
import pyarrow as pa
from psycopg2 import errorcodes

from filemart.build.engines.postgres import binary_rows, types
from filemart.build.engines.postgres.settings import login_of, target_of_variables
from filemart.build.engines.server.connection import LOCK_WAIT_SECONDS, Connection
from loaders.errors import FilemartError

# Whoever waits for a table's lock makes later readers wait too, so filemart gives way and retries.
READERS_WAIT_SECONDS = 2
_LOCK = int.from_bytes(b"filemart")
_BUFFER_BYTES = 1 << 20
_SESSION = """
    set client_encoding = 'UTF8'; set standard_conforming_strings = on; set datestyle = iso;
    set timezone = 'UTC'; set extra_float_digits = 3; set bytea_output = hex; set jit = off;
    set default_transaction_isolation = 'read committed'"""
# So that a link that has gone silent fails within two minutes.
_KEEPALIVES = {"keepalives_idle": 60, "keepalives_interval": 10, "keepalives_count": 6}

# A broken link, a shutdown or a restart, a deadlock, too many clients, and a reader's lock.
_TRANSIENT_STATES = ("08", "57P01", "57P02", "57P03", "57P05", "40", "53300", "55P03")
# The same, as dbt reports them: in words alone.
_TRANSIENT_TEXT = re.compile(
    r"terminating connection|server closed the connection|(connection|cursor) already closed"
    r"|connection to server .* failed|SSL (SYSCALL|connection has been closed)|deadlock detected"
    r"|could not (send|receive) data"
)
_WRONG_LOGIN = re.compile("authentication failed|no password|pg_hba|does not exist")


class PostgresConnection(Connection):
    errors = (psycopg2.Error,)

    def __init__(self, target: Any = None, is_hosted: bool = False) -> None:
        self._login = login_of(target or target_of_variables(), is_hosted)
        self._connection: Any = None
        self._has_answered = False

    def __str__(self) -> str:
        return self._login.place

    @contextmanager
    def shared_with_dbt(self) -> Iterator[None]:
        """libpq takes from these variables what a profile leaves out."""
        chosen = {name: self._login.options[name] for name in ("sslmode", "sslrootcert")}
        added = {f"PG{name.upper()}": value for name, value in chosen.items() if value}
        added = {name: value for name, value in added.items() if not os.environ.get(name)}
        os.environ.update(added)
        try:
            yield
        finally:
            for name in added:
                del os.environ[name]

    def execute(self, sql: str, *parameters: object) -> list[tuple[Any, ...]]:
        if parameters:
            sql = sql.replace("%", "%%").replace("?", "%s")
        with self._connected().cursor() as cursor:
            cursor.execute(sql, parameters or None)
            return cursor.fetchall() if cursor.description else []

    @contextmanager
    def reader(self, sql: str, scratch: Path) -> Iterator[pa.RecordBatchReader]:
        with self._connected().cursor() as cursor, TemporaryFile(dir=scratch) as file:
            cursor.execute(f"select * from ({sql}) as rows limit 0")
            columns = types.schema_of(self, sql, cursor.description)
            cursor.copy_expert(f"copy ({types.as_read(sql, columns)}) to stdout csv header", file)
            file.seek(0)
            try:
                yield types.from_csv(file, columns)
            except pa.ArrowInvalid as error:  # such as the date 'infinity', or a row over 16 MB
                relation = sql.partition(" from ")[2].split()[0]
                raise FilemartError(
                    f"{self}: the rows of {relation} cannot be published: "
                    f"{error}. Change that value in the model."
                ) from error

    def bulk_copy(
        self, table: str, batches: Iterable[pa.RecordBatch], is_new: bool = False
    ) -> None:
        """The next batch is read and encoded while the server takes in this one."""
        # Frozen pages are not written again when they are first read.
        copy = f"copy {table} from stdin (format binary, freeze {is_new})"
        encoded = map(binary_rows.encode, batches)
        with self._connected().cursor() as cursor, ThreadPoolExecutor(1) as thread:
            coming = thread.submit(next, encoded, None)
            while rows := coming.result():
                coming = thread.submit(next, encoded, None)
                cursor.copy_expert(copy, io.BytesIO(rows), _BUFFER_BYTES)

    def close(self) -> None:
        if self._connection is not None:
            with suppress(psycopg2.Error):
                self._connection.close()
            self._connection = None

    def _connected(self) -> Any:
        if self._connection is None:
            options: dict[str, Any] = {**self._login.options, **_KEEPALIVES}
            self._connection = psycopg2.connect(**options, application_name="filemart")
            self._connection.autocommit = self._has_answered = True
            if self._login.role:
                self.execute(f"set role {self._login.role}")  # as dbt words it
            self.execute(f"{_SESSION}; set lock_timeout = '{LOCK_WAIT_SECONDS}s'")
            try:
                self.execute(f"select pg_advisory_lock({_LOCK})")
            except psycopg2.errors.LockNotAvailable:
                self.close()
                raise self._taken() from None
            self.execute(f"set lock_timeout = '{READERS_WAIT_SECONDS}s'")
        return self._connection

    def _is_transient(self, error: Exception) -> bool:
        if not isinstance(error, psycopg2.Error):
            return bool(_TRANSIENT_TEXT.search(str(error)))
        if error.pgcode:
            return error.pgcode.startswith(_TRANSIENT_STATES)
        # No answer: a restart if the server has answered before, and otherwise a wrong setting.
        return self._has_answered and not _WRONG_LOGIN.search(str(error))

    def _explained(self, error: Exception) -> FilemartError:
        state, cause = getattr(error, "pgcode", None), str(error).partition("\n")[0]
        if state and isinstance(error, psycopg2.Error):
            cause = ": ".join(filter(None, [error.diag.message_primary, error.diag.message_detail]))
        cause = re.sub(r"^connection to server .*? failed: (FATAL: )?", "", cause)
        cause = "; ".join(cause.strip().rstrip(".").splitlines())
        return FilemartError(f"{self}: {cause}. {self._advice(error, state, cause)}".rstrip())

    def _advice(self, error: Exception, state: str | None, cause: str) -> str:
        if state == errorcodes.LOCK_NOT_AVAILABLE:
            return "Someone's open transaction holds a table that must be altered. Try again later."
        if self._is_transient(error):
            return "Nothing is lost: run the command again once the server is back."
        if not state and re.search("certificate|SSL", cause):
            return (
                "Name the file of the server's certificate authority in PGSSLROOTCERT or, for a "
                f"test server, set {self._login.name_of('sslmode')} to prefer."
            )
        if not state:
            where = "target" if self._login.is_hosted else "FILEMART_POSTGRES_ variables"
            return f"Check the {where}."
        if re.search(r"\bview .* depends on", cause):
            return "Change or drop that view, and run the command again."
        return ""
