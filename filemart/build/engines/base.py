"""What a build needs of an engine."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple, TypedDict, TypeVar

from filemart.lake.ledger import Ledger

T = TypeVar("T")

LEDGER_TABLE = "lake_ledger"
RECORDS = "filemart_builds"  # in the schema raw; macros/filemart/builds/build_records.sql keeps it
STALE_MARTS = "fct_stale_marts"  # a table of the published file, which no model builds


class Mart(NamedTuple):
    name: str
    relation: str  # as the engine's SQL names it
    columns: dict[str, str]  # name and declared type; empty for a mart that declares none
    primary_key: tuple[str, ...]
    changed_rows: str | None = None  # if its earlier copy is kept, a filter for the rows to renew


class GroupQueries(TypedDict):
    """How an analyst's by_group model is updated in place."""

    digests: str  # gives each group, with a digest of the rows that it is made from
    rows: str  # the model, for the changed groups alone


def marking_current(ledger: Ledger) -> str:
    """SQL which records that every node that reads the lake holds this ledger's last commit."""
    return (
        f"update raw.{RECORDS} set commit_id = {ledger.last_commit_id}, ledger_position = "
        f"(select coalesce(max(ledger_position), 0) from raw.{LEDGER_TABLE}) "
        "where commit_id is not null"
    )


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

    def files(self) -> list[Path]:
        """Files that change whenever the warehouse does. A server has none."""
        return []

    def records(self, relations: Mapping[str, str]) -> dict[str, str]:
        """What these nodes were built from, for those whose relation can be left as it is."""
        return {}

    def serves(self, mart: Mart) -> bool:
        """Whether the engine's own readers have this mart as it was last built."""
        return True

    def drop_former_marts(self, marts: Collection[str]) -> list[str]:
        """Take from the engine's own readers all marts but these, and say so of each."""
        return []

    def check_only(self, filters: Mapping[str, str | None]) -> None:  # noqa: B027
        """From now on, tests may keep to these rows. A by_group model gives its own filter,
        to itself and to the views that only pass it on.
        """

    def changed_rows(self) -> dict[str, str]:
        """Those filters, by relation. They hold until `check_only` is called again."""
        return {}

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

    def mark_current(self) -> None:  # noqa: B027
        """After a build that passed, note that the nodes left alone are up to date too."""
