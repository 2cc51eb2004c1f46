"""The short accounts that commands end with."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from filemart.cli.output import complain, count, progress_bar, say, short, table
from filemart.lake.entries import Status
from filemart.results import Finding, FiringAlert, Load, LoadReport, OverdueDevice

if TYPE_CHECKING:
    from filemart.build.building import Built

SHOWN = 10


class Narrator:
    """A listener that prints each step of a run."""

    progress = staticmethod(progress_bar)

    def __init__(self, marts: str = "The marts") -> None:
        self._marts = marts

    def loaded(self, report: LoadReport) -> None:
        show_load(report)

    def waiting(self) -> None:
        say("Waiting for another build to finish.")

    def overdue(self) -> None:
        say("A device has fallen overdue, so the alerts are built again.")

    def failed(self, why: str) -> None:
        complain(why)

    def built(self, built: "Built | None", seconds: float) -> None:
        if not built:
            say(f"{self._marts} are up to date.")
            return
        models, tests = count(built.models, "model"), count(built.tests, "test")
        say(f"Built {models} and ran {tests} on {built.engine} in {seconds:.0f} s.")
        for warning in built.warnings:
            say(warning)


def show_load(report: LoadReport) -> None:
    loads = report.loads
    files = Counter(load.status for load in loads)
    if loads:
        rows, rejected = sum(e.rows_loaded for e in loads), sum(e.rows_rejected for e in loads)
        others = [
            f"{files[each]:,} {each.replace('_', ' ')}" for each in list(Status)[1:] if files[each]
        ]
        say(
            f"Loaded {count(rows, 'row')} from {count(files[Status.LOADED], 'file')}"
            + (f", rejected {count(rejected, 'row')}" if rejected else "")
            + (f". Other files: {', '.join(others)}." if others else ".")
        )
        show_problems(loads, files[Status.QUARANTINED], len(_with_rejects(loads)))
        if unread := files[Status.NOT_READ]:
            say(f"  Did not read {count(unread, 'file')}: `filemart status --all` says why.")
    else:
        say("No new files.")
    for file in report.left[:SHOWN]:
        (complain if file.is_failure else say)(f"  Left {short(file.url)}: {file.reason}.")
    _show_rest(len(report.left), "left")


def show_problems(loads: Sequence[Load], quarantined: int, with_rejects: int) -> None:
    """Show the last few loads of each kind. The two numbers count all of that kind."""
    for load in [load for load in loads if load.status == Status.QUARANTINED][-SHOWN:]:
        say(f"  Quarantined {load.area}/{load.path}: {load.reason}")
    _show_rest(quarantined, "quarantined; `filemart status --all` lists them")
    for load in _with_rejects(loads)[-SHOWN:]:
        rows = count(load.rows_rejected, "row")
        say(f"  Rejected {rows} of {load.area}/{load.path}: see fct_rejected_rows.")
    _show_rest(with_rejects, "with rejected rows")


def show_alerts(firing: Sequence[FiringAlert], overdue: Sequence[OverdueDevice]) -> None:
    show_rows("Alerts firing:", ["rule", "device", "since (UTC)"], firing)
    show_rows("Overdue devices:", ["type", "device", "last file (UTC)"], overdue)


def show_rows(title: str, columns: Sequence[str], rows: Sequence[Iterable[object]]) -> None:
    if rows:
        say(f"\n{title}")
        table(columns, [list(map(_to_the_second, row)) for row in rows[:SHOWN]], indent="  ")
        _show_rest(len(rows), "rows")


def show_findings(title: str, found: Sequence[Finding]) -> None:
    if found:
        say(f"\n{title}")
    for each in found[:SHOWN]:
        place = f"{each.area}/{each.path}" if each.path else each.area
        say(f"  {place}: {each.detail}\n    {each.advice}")
    _show_rest(len(found), "in fct_findings")


def _with_rejects(loads: Sequence[Load]) -> list[Load]:
    return [load for load in loads if load.status == Status.LOADED and load.rows_rejected]


def _to_the_second(cell: object) -> object:
    return f"{cell:%Y-%m-%d %H:%M:%S}" if isinstance(cell, datetime) else cell


def _show_rest(total: int, what: str) -> None:
    if total > SHOWN:
        say(f"  ... and {total - SHOWN:,} more {what}.")
