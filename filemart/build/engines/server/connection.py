"""A connection to a database server that holds filemart's lock and outlives a failover."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any

import pyarrow as pa

from filemart.build.engines.base import T
from loaders.errors import FilemartError

RETRY_DELAYS = (5, 10, 20, 40)  # seconds; a paused serverless database needs about 60 to wake
LOCK_WAIT_SECONDS = 600
ROWS_PER_BATCH = 100_000


class Connection(ABC):
    """Statements commit one by one, outside `transaction`. Only one writes to a database."""

    errors: tuple[type[Exception], ...]  # the driver's
    rollback = "rollback"

    @abstractmethod
    def __init__(self, target: Any = None, is_hosted: bool = False) -> None:
        """To dbt's target, or else to the server that filemart's variables name."""

    @abstractmethod
    def execute(self, sql: str, *parameters: object) -> list[tuple[Any, ...]]:
        """Each parameter stands as `?` in the SQL."""

    @abstractmethod
    def reader(self, sql: str, scratch: Path) -> AbstractContextManager[pa.RecordBatchReader]:
        """A query's rows, which may pass through a file in that folder."""

    @abstractmethod
    def bulk_copy(
        self, table: str, batches: Iterable[pa.RecordBatch], is_new: bool = False
    ) -> None:
        """Append rows, by column position. `is_new` says that this transaction made the table."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _connected(self) -> Any:
        """The driver's connection, once it has the lock."""

    @abstractmethod
    def _is_transient(self, error: Exception) -> bool: ...

    @abstractmethod
    def _explained(self, error: Exception) -> FilemartError: ...

    def retrying(self, step: Callable[[], T]) -> T:
        """Run a step that is safe to repeat, on a new connection after each transient error."""
        delays = iter(RETRY_DELAYS)
        caught: tuple[type[Exception], ...] = (*self.errors, FilemartError)
        while True:
            try:
                self._connected()  # dbt has connections of its own, but works under our lock
                return step()
            except caught as error:
                delay = next(delays, None)
                if delay is not None and self._is_transient(error):
                    self.close()
                    time.sleep(delay)
                elif isinstance(error, FilemartError):
                    raise  # with the lock still held: the areas that passed are yet to be served
                else:
                    self.close()
                    raise self._explained(error) from error

    def fault_of(self, query: str) -> str | None:
        """Why a query fails, unless the link is to blame. The connection keeps its lock."""
        try:
            self.execute(query)
        except self.errors as error:
            if self._is_transient(error):
                raise
            return str(self._explained(error))
        return None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.execute("begin transaction")
        try:
            yield
        except BaseException:
            with suppress(*self.errors):
                self.execute(self.rollback)
            raise
        self.execute("commit transaction")

    def _taken(self) -> FilemartError:
        return FilemartError(f"{self}: another filemart is writing to it. Try again later.")
