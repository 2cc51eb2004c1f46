"""What a build needs of an engine."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple, TypedDict, TypeVar

from filemart.lake.ledger import Ledger

T = TypeVar("T")

LEDGER_TABLE = "lake_ledger"
RECORDS = "filemart_builds"  # in the schema raw; prepare_build.sql creates it
SERVERS = ("postgres", "sqlserver")  # the kinds of target that are database servers
STALE_MARTS = "fct_stale_marts"  # a table of the published file, which no model builds


class Mart(NamedTuple):
    name: str
    relation: str  # as the engine's SQL names it
    columns: dict[str, str]  # name and declared type; empty for a mart that declares none
    primary_key: tuple[str, ...]
    changed_rows: str | None = None  # if its earlier copy is kept, a filter for the rows to renew


class Record(NamedTuple):
    """What a node's table or view was built from. Its logic is empty while that is not known."""

    logic: str  # a digest of its code, and of that of all that it is built from
    commit_id: int | None  # the last of the ledger that it holds
    build_id: str | None  # of the call of dbt that last began to build it


class GroupQueries(TypedDict):
    """How an analyst's by_group model is updated in place."""

    digests: str  # gives each group, with a digest of the rows that it is made from
    rows: str  # the model, for the changed groups alone


class ChangedRows(NamedTuple):
    """The rows that a by_group model redoes."""

    column: str  # or the expression that makes a group
    groups: str  # the table in which the model lists its changed groups
    loads: str | None = None  # the table in which it lists their loads, if it has `loads_in`
    has_nulls: bool = False  # whether a group may be null, as only an analyst's may

    @property
    def condition(self) -> str:
        found = f"{self.column} in (select changed_group from {self.groups})"
        if self.loads:
            found += f" and load_id in (from {self.loads})"
        if self.has_nulls:
            has_null = f"exists (from {self.groups} where changed_group is null)"
            found += f" or ({self.column} is null and {has_null})"
        return f"({found})"


def beside(relation: str, suffix: str) -> str:
    """A work table of a model, whose quoted name is given."""
    return f"{relation[:-1]}{suffix}{relation[-1]}"


class Engine(ABC):
    can_preview = False
    can_compare_inputs = False

    def __init__(self, ledger: Ledger, credentials: Any) -> None:
        self.ledger = ledger
        self.credentials = credentials  # the target's settings, as dbt read them from the profile

    @abstractmethod
    def attached(self) -> AbstractContextManager[None]:
        """While this is open, the schema `raw` holds every source as of the ledger's position."""

    @abstractmethod
    def copy_marts(self, marts: Sequence[Mart], database: Path) -> None:
        """Add marts that passed their tests to a DuckDB file, as tables."""

    def retrying(self, build: Callable[[], T]) -> T:
        """Run dbt, and again if the engine failed for a passing reason."""
        return build()

    def notices(self) -> list[str]:
        """What it could not store as it was."""
        return []

    def files(self) -> list[Path]:
        """Files that change whenever the warehouse does. A server has none."""
        return []

    def records(self, relations: Mapping[str, str]) -> dict[str, Record]:
        """Those of these nodes, where their relation is still there."""
        return {}

    def keep_records(  # noqa: B027
        self, relations: Mapping[str, str], logic: Mapping[str, str]
    ) -> None:
        """Note that the nodes with this logic hold the ledger's last commit.

        A node that is not among the relations loses its record, as another may take its table.
        """

    def serves(self, mart: Mart) -> bool:
        """Whether the engine's own readers have this mart as it was last built."""
        return True

    def drop_former_marts(self, marts: Collection[str]) -> list[str]:
        """Take from the engine's own readers all marts but these, and say so of each."""
        return []

    def changed_rows(
        self, tables: Mapping[str, ChangedRows], views: Collection[str]
    ) -> dict[str, ChangedRows]:
        """The relations of which only the changed rows need be tested and published."""
        return {}

    def drop_groups(self, tables: Collection[ChangedRows]) -> None:  # noqa: B027
        """Once their rows are published."""

    def note_inputs(
        self, relation: str, sql: str, group: str, known: GroupQueries | None
    ) -> GroupQueries | None:
        """Keep the digests of a model that was just built, if it can be updated by them."""
        return None

    def preview(self, mart: Mart) -> list[dict[str, Any]]:
        """A small mart's rows before it is published, if the engine `can_preview`."""
        raise NotImplementedError

    @abstractmethod
    def fault_of(self, view: Mart) -> str | None:
        """Why a view's rows cannot be read, which creating it did not show."""
