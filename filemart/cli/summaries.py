"""The short accounts that commands end with."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from filemart.build import Built
from filemart.cli.output import complain, count, progress_bar, say, short, table
from filemart.ingest.load import LoadResult, Progress
from filemart.lake.entries import Entry, Status
from filemart.marts import findings, reports, staleness
from filemart.marts.findings import Finding
from filemart.running import Listener, RunResult

SHOWN = 10


class Narrator(Listener):
    """Prints each step of a run."""

    @contextmanager
    def progress(self, step: str) -> Iterator[Progress]:
        with progress_bar(step) as progress:
            yield progress

    def loaded(self, result: LoadResult) -> None:
        show_load(result)

    def waiting(self) -> None:
        say("Waiting for another build to finish.")

    def overdue(self) -> None:
        say("A device has fallen overdue, so the alerts are built again.")

    def built(self, built: Built | None, seconds: float) -> None:
        if not built:
            say("The marts are up to date.")
            return
        models, tests = count(built.models, "model"), count(built.tests, "test")
        say(f"Built {models} and ran {tests} on {built.engine} in {seconds:.0f} s.")
        for warning in built.warnings:
            say(warning)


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


def show_run(result: RunResult) -> None:
    if result.failure:
        complain("\n".join([result.failure, *staleness.described()]))
    show_findings("New findings:", result.findings)
    if earlier := len(findings.standing()) - len(result.findings):
        say(f"Still open: {count(earlier, 'earlier finding')}. `filemart status` lists them.")
    show_alerts()
    for title, sent in Counter(result.notified.titles).items():
        say(f'Sent "{title}" to {count(sent, "channel")}.')
    for failure in dict.fromkeys(result.notified.failures):
        complain(f"Alerts not sent: {failure} The next run tries again.")


def show_alerts() -> None:
    show_report("Alerts firing:", reports.FIRING_ALERTS)
    show_report("Overdue devices:", reports.OVERDUE_DEVICES)


def show_findings(title: str, found: Sequence[Finding]) -> None:
    if found:
        say(f"\n{title}")
    for each in found[:SHOWN]:
        place = f"{each.area}/{each.path}" if each.path else each.area
        say(f"  {place}: {each.detail}\n    {each.advice}")
    _show_rest(len(found), "in fct_findings")


def _show_rest(total: int, what: str) -> None:
    if total > SHOWN:
        say(f"  ... and {total - SHOWN:,} more {what}.")
