"""One module for each dbt target. It shows the lake to the engine, and takes the marts back."""

import importlib
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar, cast

from loaders.errors import needs_extra
from loaders.lake.ledger import Ledger

T = TypeVar("T")

LEDGER_TABLE = "lake_ledger"
BUILD_STAMP = "build_stamp"  # an incremental model's own bookkeeping, which is never published


class Target(StrEnum):
    DUCKDB = "duckdb"
    SQLSERVER = "sqlserver"
    SPARK = "spark"


class Mart(NamedTuple):
    name: str
    relation: str  # as the engine's SQL names it
    columns: dict[str, str]  # name and declared type; empty for a mart that declares none
    primary_key: tuple[str, ...]


class Engine(Protocol):
    def attached(self, ledger: Ledger) -> AbstractContextManager[None]:
        """While this is open, the schema `raw` holds every source as of the ledger's position."""

    def retrying(self, build: Callable[[], T]) -> T:
        """Run dbt, and again if the engine failed for a passing reason."""

    def copy_marts(self, marts: Sequence[Mart], database: Path) -> None:
        """After a build that passed, write the marts as the tables of a new DuckDB file."""


def engine(target: Target) -> Engine:
    with needs_extra(target):
        return cast(Engine, importlib.import_module(f"loaders.engines.{target}"))
