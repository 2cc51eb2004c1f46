"""The short accounts that commands end with."""

from collections import Counter
from collections.abc import Sequence

from loaders.cli.output import complain, count, say, short, table
from loaders.commands import reports
from loaders.commands.load import LoadResult
from loaders.lake.entries import Entry, Status

SHOWN = 10


def show_load(result: LoadResult) -> None:
    entries = result.entries
    files = Counter(entry.status for entry in entries)
    if entries:
        rows, rejected = sum(e.rows_loaded for e in entries), sum(e.rows_rejected for e in entries)
        others = [
            f"{files[each]:,} {each.replace('_', ' ')}" for each in list(Status)[1:] if files[each]
        ]
        say(
            f"Loaded {count(rows, 'row')} from {count(files[Status.LOADED], 'file')}"
            + (f", rejected {count(rejected, 'row')}" if rejected else "")
            + (f". Other files: {', '.join(others)}." if others else ".")
        )
        show_problems(entries)
        if unread := files[Status.NOT_READ]:
            say(f"  Did not read {count(unread, 'file')}: `filemart status --all` says why.")
    else:
        say("No new files.")
    for file in result.left[:SHOWN]:
        (complain if file.is_failure else say)(f"  Left {short(file.url)}: {file.reason}.")
    _show_rest(len(result.left), "left")


def show_problems(entries: Sequence[Entry]) -> None:
    quarantined = [entry for entry in entries if entry.status == Status.QUARANTINED]
    for entry in quarantined[-SHOWN:]:
        say(f"  Quarantined {entry.area}/{entry.path}: {entry.reason}")
    _show_rest(len(quarantined), "quarantined; `filemart status --all` lists them")
    damaged = [entry for entry in entries if entry.status == Status.LOADED and entry.rows_rejected]
    for entry in damaged[-SHOWN:]:
        rows = count(entry.rows_rejected, "row")
        say(f"  Rejected {rows} of {entry.area}/{entry.path}: see fct_rejected_rows.")
    _show_rest(len(damaged), "with rejected rows")


def show_report(title: str, sql: str) -> None:
    """Print a report if it has rows."""
    answer = reports.report(sql)
    if answer.rows:
        say(f"\n{title}")
        table(answer.columns, answer.rows[:SHOWN], indent="  ")
        _show_rest(len(answer.rows), "rows")


def show_findings() -> None:
    show_report("Flights not counted, because two files overlap:", reports.FLIGHT_OVERLAPS)
    show_report("Alerts firing:", reports.FIRING_ALERTS)


def _show_rest(total: int, what: str) -> None:
    if total > SHOWN:
        say(f"  ... and {total - SHOWN:,} more {what}.")
