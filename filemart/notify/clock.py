"""No model reads the clock. When something falls overdue, the time goes in the ledger as a fact."""

from datetime import UTC, datetime

from filemart.build.marts import reports
from filemart.lake.entries import CLOCK, Entry, now
from filemart.lake.ledger import Change, Ledger
from filemart.workspace import Workspace
from loaders.formats.times import EPOCH


def time_noted(ledger: Ledger, run_started: float) -> Entry:
    """An entry with the time of a run's look at the landing zone. Files may have come since."""
    # The run's own files were there when it looked, so their senders were not silent then.
    last_load = min(ledger.highest("loaded_at") or EPOCH, now())
    return Entry.marker(CLOCK, "alerts", loaded_at=max(as_time(run_started), last_load))


def note_overdue(ledger: Ledger, run_started: float) -> bool:
    """Note the time if that makes a device overdue, and say so. Call it after a build."""
    if next_overdue(ledger.workspace, after=_last_noted(ledger)) > run_started:
        return False
    entry = time_noted(ledger, run_started)
    ledger.commit(lambda: Change([entry] if _last_noted(ledger) < run_started else []))
    return True


def next_overdue(workspace: Workspace, after: float) -> float:
    """When a device next falls overdue if no file comes, in seconds since 1970. Never is inf."""
    sql = f"select min(overdue_at) from dim_device_rhythms where overdue_at > '{as_time(after)}'"
    [(moment,)] = reports.rows(workspace, "dim_device_rhythms", sql) or [(None,)]
    return as_seconds(moment) if moment else float("inf")


def as_seconds(moment: datetime) -> float:
    """Of a time of the ledger, which is in UTC."""
    return moment.replace(tzinfo=UTC).timestamp()


def as_time(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC).replace(tzinfo=None)


def _last_noted(ledger: Ledger) -> float:
    return as_seconds(ledger.highest("loaded_at", status=[CLOCK]) or EPOCH)
