"""One class for each kind of dbt target. It shows the lake to dbt, and takes the marts back."""

from typing import Any

from filemart.build.engines.base import (
    LEDGER_TABLE,
    SERVERS,
    STALE_MARTS,
    ChangedRows,
    Engine,
    GroupQueries,
    Mart,
    Record,
)
from filemart.lake.ledger import Ledger
from loaders.errors import UsageError, needs_extra

__all__ = [
    "LEDGER_TABLE",
    "SERVERS",
    "STALE_MARTS",
    "ChangedRows",
    "Engine",
    "GroupQueries",
    "Mart",
    "Record",
    "engine_class",
    "open_engine",
]


def engine_class(kind: str) -> type[Engine]:
    """Imported only when asked for: each is slow to import, and most need an extra."""
    with needs_extra(kind):
        match kind:
            case "duckdb":
                from filemart.build.engines.duckdb import DuckDB

                return DuckDB
            case _ if kind in SERVERS:
                from filemart.build.engines.server import ServerEngine, server_class

                server_class(kind)  # names its extra, if that is missing
                return ServerEngine
            case "spark":
                from filemart.build.engines.spark import Spark

                return Spark
    raise UsageError(
        f"filemart builds on duckdb, postgres, sqlserver or spark, and this target is {kind}."
    )


def open_engine(ledger: Ledger, credentials: Any) -> Engine:
    """The engine of a dbt target, given that target's settings."""
    return engine_class(credentials.type)(ledger, credentials)
