"""What the Python API returns and `--json` prints. Times are in UTC."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from loaders.errors import FilemartError


class Load(NamedTuple):
    """One file, or one member of a zip."""

    load_id: int
    area: str
    path: str  # below the area's folder
    status: str
    reason: str | None
    rows_loaded: int
    rows_rejected: int
    loaded_at: datetime

    @classmethod
    def of(cls, entry: Any) -> "Load":
        """The public part of an entry of the ledger."""
        return cls._make(in_utc(getattr(entry, name)) for name in cls._fields)


class LeftFile(NamedTuple):
    """A file that stays where it is."""

    url: str
    reason: str
    is_failure: bool


class Finding(NamedTuple):
    area: str
    kind: str
    load_id: int | None
    path: str  # of its file, below the area's folder; empty if it has none
    detail: str
    advice: str


class StaleMart(NamedTuple):
    """A mart that keeps an earlier version, or is not published yet."""

    mart: str
    area: str
    since: datetime
    reason: str


class FiringAlert(NamedTuple):
    rule_id: str
    device_id: str
    fired_at: datetime


class OverdueDevice(NamedTuple):
    device_type: str
    device_id: str
    last_loaded_at: datetime


class AreaTotals(NamedTuple):
    files: dict[str, int]  # by status
    rows_loaded: int
    rows_rejected: int
    files_with_rejects: int
    last_loaded_at: datetime | None


@dataclass(frozen=True)
class LoadReport:
    exit_status: int
    error: str | None
    ledger_position: int
    loads: list[Load]
    left: list[LeftFile]

    @property
    def needs_a_look(self) -> bool:
        return self.exit_status != 0


@dataclass(frozen=True)
class RunReport(LoadReport):
    target: str
    is_development: bool  # if so, it published nothing and sent no alerts
    published: Path | None  # the marts' file, if the target is one that publishes
    models: list[str]  # those that this run built
    findings: list[Finding]  # those that no earlier run reported
    stale: list[StaleMart]
    alerts_sent: list[str]  # a title for each message and channel
    artifacts: Path  # the folder of manifest.json and run_results.json


@dataclass(frozen=True)
class StatusReport:
    ledger_position: int
    areas: dict[str, AreaTotals]
    waiting: int  # files in the landing zone
    loads: list[Load]  # every one if asked; else the latest with rejected rows or in quarantine
    stale: list[StaleMart]
    failing_since: datetime | None  # set while no build gets as far as publishing
    findings: list[Finding]
    firing: list[FiringAlert]
    overdue: list[OverdueDevice]


@dataclass(frozen=True)
class EraseReport:
    """What was erased or, unless `is_done`, what would be. It holds no row's values."""

    exit_status: int
    error: str | None
    is_done: bool
    rows: int  # those that meet the condition, in all loads
    versions: int  # other rows of their keys, and copies of them
    items: int  # of their lists
    outdated: int  # replaced rows of others, which would otherwise count again
    rejects: int
    originals: list[Load]  # their other rows stay, and their originals are deleted
    purged: list[Load]  # files that do not count, and are deleted whole
    doubtful: list[Load]  # files that stay, and need a look; each `reason` says why
    waiting: int  # files in the landing zone, which were not searched
    out_of_reach: list[str]


@dataclass(frozen=True)
class Answer:
    columns: list[str]
    rows: list[tuple[Any, ...]]
    notes: list[str] = field(default_factory=list)  # what to know of an answer as of the past


class IncompleteError(FilemartError):
    """A part of a run or a load failed. The report says what was done all the same."""

    def __init__(self, report: LoadReport) -> None:
        super().__init__(report)  # as its argument, so that it can be pickled
        self.report = report

    def __str__(self) -> str:
        return str(self.report.error)


def in_utc(value: Any) -> Any:
    """The ledger and the marts keep UTC without saying so. Anything but a time is left as it is."""
    return value.replace(tzinfo=UTC) if isinstance(value, datetime) else value
