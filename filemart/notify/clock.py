"""No model reads the clock. When a device falls overdue, the time goes in the ledger as a fact."""

from datetime import UTC, datetime

from filemart.build.marts import reports
from filemart.lake.entries import CLOCK, Entry, now
from filemart.lake.ledger import Change, Ledger
from filemart.workspace import Workspace
from loaders.formats.times import EPOCH


def note_overdue(ledger: Ledger, run_started: float) -> bool:
    """Note the time if that makes a device overdue, and say so. Call it after a build.

    The time is that of the run's look at the landing zone: files may have come since, unseen.
    """
    if next_overdue(ledger.workspace, after=_last_noted(ledger)) > run_started:
        return False
    # The run's own files were there when it looked, so their devices were not silent then.
    last_load = min(ledger.highest("loaded_at") or EPOCH, now())
    noted_at = max(_utc(run_started), last_load)
    entry = Entry("alerts", "", "", "", "", None, "", noted_at, CLOCK)
    ledger.commit(lambda: Change([entry] if _last_noted(ledger) < run_started else []))
    return True


def next_overdue(workspace: Workspace, after: float) -> float:
    """When a device next falls overdue if no file comes, in seconds since 1970. Never is inf."""
    sql = f"select min(overdue_at) from dim_device_rhythms where overdue_at > '{_utc(after)}'"
    [(moment,)] = reports.rows(workspace, "dim_device_rhythms", sql) or [(None,)]
    return _seconds(moment) if moment else float("inf")


def _last_noted(ledger: Ledger) -> float:
    return _seconds(ledger.highest("loaded_at", status=[CLOCK]) or EPOCH)


def _seconds(moment: datetime) -> float:
    return moment.replace(tzinfo=UTC).timestamp()


def _utc(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC).replace(tzinfo=None)
