"""Notice the deliveries that `expect` asks for and that have not come.

A run notes the time in the ledger, with the source as the entry's folder, when a source falls late
and when it no longer is. While it is late, the last such entry has the missed time as its reason,
of which int_audit__findings makes a finding.
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from filemart.lake.entries import CLOCK, Entry, Status, entries_in
from filemart.lake.ledger import Change, Ledger
from filemart.lake.notes import Note
from filemart.notify.clock import as_seconds, as_time, time_noted
from filemart.project.holidays import Holidays, read_holidays
from filemart.workspace import Workspace
from loaders.settings import schedule

_LAST_LOOK = "looked-at"  # in warehouse/: when the last run of this home started
_NEVER = float("inf")


@dataclass(frozen=True)
class _Schedule:
    source: str
    cron: str
    zone: str
    holidays: Holidays

    def next_after(self, seconds: float) -> float:
        if seconds == _NEVER:
            return _NEVER
        times = schedule.times(self.cron, self.zone, as_time(seconds))
        due = (
            each.timestamp() for each in times if not self.holidays.has(self.source, each.date())
        )
        return next(due, _NEVER)

    def may_have_waited(self, loaded_at: float, last_look: float) -> bool:
        """Whether a file counts for the time just past, at which no run looked for it.

        Otherwise a file that the 07:00 run loads at 07:00:01 would excuse the next day's.
        """
        nearer_than_the_next = 2 * loaded_at - self.next_after(loaded_at)
        return self.next_after(max(last_look, nearer_than_the_next)) <= loaded_at

    def in_words(self, seconds: float) -> str:
        return f"{datetime.fromtimestamp(seconds, ZoneInfo(self.zone or 'UTC')):%Y-%m-%d %H:%M %Z}"


def note_deliveries(ledger: Ledger, run_started: float) -> None:
    """Call it after loading and before building, under the build lock."""
    schedules, look = _schedules(ledger.workspace), Note(ledger.workspace, _LAST_LOOK)
    last_look = look.read(_NEVER)

    def decide() -> Change:
        notes = notes_by_source(ledger)
        new = [
            _note(ledger, each, notes[name], run_started, last_look)
            for name, each in schedules.items()
        ]
        for name, own in notes.items():
            if name not in schedules and own[-1].reason:  # nothing is expected of it any more
                new.append(time_noted(ledger, run_started)._replace(folder=name))
        return Change(list(filter(None, new)))

    if decide().entries:
        ledger.commit(decide)
    if schedules:
        look.write(run_started)


def next_delivery(workspace: Workspace, after: float) -> float:
    """The next time by which any source is due a file, in seconds since 1970. Never is inf."""
    return min((each.next_after(after) for each in _schedules(workspace).values()), default=_NEVER)


def notes_by_source(ledger: Ledger) -> defaultdict[str, list[Entry]]:
    """Oldest first."""
    notes: defaultdict[str, list[Entry]] = defaultdict(list)
    if sources := ledger.ever("folder", status=[CLOCK]) - {""}:
        rows = ledger.select(status=[CLOCK], folder=sources).sort_by("ledger_position")
        for note in entries_in(rows):
            notes[note.folder].append(note)
    return notes


def _note(
    ledger: Ledger, expected: _Schedule, notes: Sequence[Entry], started: float, last_look: float
) -> Entry | None:
    """The entry to add, if anything has changed."""
    before = notes[-1] if notes else None
    was_missed, facts = (before.reason, before.noted) if before else (None, {})
    load_id, loaded_at = _last_file(ledger, expected.source)
    last, new = str(loaded_at), {}
    if not load_id:  # its first file is expected from the run that first saw the setting
        due = expected.next_after(as_seconds(notes[0].loaded_at) if notes else started)
    else:
        due = expected.next_after(loaded_at)
        has_waited = any(each.noted.get("waited") == last for each in notes)
        if not has_waited and expected.may_have_waited(loaded_at, last_look):
            new["waited"] = last
        elif not has_waited:  # it counts for that time, so the one after is the first to miss
            due = expected.next_after(due)
    missed = expected.in_words(due) if due <= started else None
    if was_missed and loaded_at > float(facts["last_file_at"]):
        new |= {"came": str(load_id), "came_at": expected.in_words(loaded_at), "due": was_missed}
    if missed == was_missed and not new and (load_id or notes):
        return None
    noted = json.dumps({"last_file_at": last, **new})
    return time_noted(ledger, started)._replace(folder=expected.source, reason=missed, facts=noted)


def _last_file(ledger: Ledger, source: str) -> tuple[int, float]:
    """Its load and time, or zeros. A quarantined file or a duplicate is no delivery."""
    came = [Status.LOADED, Status.PURGED]
    loads = ledger.latest("load_id", "loaded_at", area=[source], status=came)
    for last in loads.sort_by([("loaded_at", "descending")])[:1].to_pylist():
        return last["load_id"], as_seconds(last["loaded_at"])
    return 0, 0.0


def _schedules(workspace: Workspace) -> dict[str, _Schedule]:
    holidays = read_holidays(workspace)
    return {
        name: _Schedule(name, source.spec.expect, source.records.spec.time_zone, holidays)
        for name, source in workspace.sources.items()
        if source.spec.expect
    }
