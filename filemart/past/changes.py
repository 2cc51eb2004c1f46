"""What changed in the marts between two points, or in the last run that changed them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from filemart.build.engines import STALE_MARTS
from filemart.database import chosen_marts, identifier, scratch_database
from filemart.lake.entries import CLOCK, Status, entries_in
from filemart.lake.ledger import Ledger
from filemart.past.as_of import attach, refusals
from filemart.past.comparing import compare
from filemart.past.past import Past
from filemart.past.points import Point, When
from filemart.past.results import Diff, FileChange, MartDiff
from filemart.past.runs import RUNS_NOTED, Run, all_runs
from filemart.progress import ProgressBar, no_bar
from filemart.workspace import Workspace
from loaders.errors import UsageError


def diff(
    workspace: Workspace,
    start: When | None = None,
    end: When | None = None,
    marts: Collection[str] = (),
    examples: int = 3,
    progress: ProgressBar = no_bar,
) -> Diff:
    """With no start, the last run by `end` that changed these marts, or any."""
    if examples < 0:
        raise UsageError("The number of examples cannot be negative.")
    past = Past(workspace, progress)
    last = past.point(past.ledger.position if end is None else end)
    first = None if start is None else past.point(start)
    comparison = Comparison(past, chosen_marts(past.marts, marts), examples)
    if first:
        found = comparison.of_points(first.position, last.position)
    elif end is None:
        found = comparison.of_last_run()
    else:
        before = [run.position for run in all_runs(past.ledger) if _has_news(past, run, last)]
        found = comparison.of_points(max(before, default=0), last.position)
    found.notes = past.notes
    return found


@dataclass
class Comparison:
    past: Past
    chosen: list[str]  # none means all
    examples: int

    def of_last_run(self) -> Diff:
        past, runs = self.past, all_runs(self.past.ledger)
        if _has_news(past, runs[-1], past.point(past.ledger.position)):
            past.note("Later changes to the files wait for `filemart run`.")
        for before, after in reversed(list(pairwise(runs))):
            is_edit = bool(before.code and before.code != after.code)
            old, new = before.published(past.ledger), after.published(past.ledger)
            if old and new:
                found = self._of_published(before, after, old, new, is_edit)
            else:
                found = self.of_points(before.position, after.position)
            found.project_edited = is_edit
            is_unknown = is_edit and not (old and new)
            if is_unknown:
                past.note(
                    "The marts from before the edit are no longer kept, so this shows only what "
                    "the files changed."
                )
            is_purge = any(each.new_status == Status.PURGED for each in found.files)
            if is_unknown or is_purge or found.failures or any(found.marts.values()):
                if not after.ended_at:
                    past.note("Release 0.1.0 noted no runs, so this is one commit of the ledger.")
                elif not before.ended_at and len(runs) > RUNS_NOTED:
                    past.note(f"Only {RUNS_NOTED} runs are noted, so this spans all before them.")
                return found
            if found.files or is_edit:
                past.note("Later runs changed no row" + " of these marts" * bool(self.chosen) + ".")
        return self.of_points(runs[-1].position, runs[-1].position)

    def of_points(self, start: int, end: int) -> Diff:
        """Compare two positions, with today's models at both."""
        past, found, due = self.past, self._begin(start, end), []
        touched = {each.area for each in found.files}
        for name in self.chosen or past.marts:
            info = past.marts[name]
            if past.is_same(name, start, end):
                found.marts[name] = MartDiff(key=info.identity or info.key)
            elif not self.chosen and (reason := past.why_not(name)):
                found.not_compared[name] = reason
            elif not self.chosen and info.is_audit and not touched.issuperset(info.reads):
                found.not_compared[name] = "it needs areas that did not change; --mart builds them"
            else:
                due.append(name)
        old = past.files_at(start, due)
        new = past.files_at(end, old.files)
        found.failures = [*refusals(old.failed, found.start), *refusals(new.failed, found.end)]
        found.not_compared |= dict.fromkeys([*old.failed, *new.failed], "it could not be built")
        self.compare(found, {name: old.files[name] for name in new.files}, new.files)
        return found

    def _of_published(self, before: Run, after: Run, old: Path, new: Path, is_edit: bool) -> Diff:
        """Compare what two runs published. A mart that was held back gains earlier files too."""
        caught_up = [at for name, at in before.held.items() if name not in after.held]
        found = self._begin(min([before.position, *caught_up]), after.position)
        olds, news = (
            dict.fromkeys(marts_in(self.past.workspace, file), file) for file in (old, new)
        )
        is_plain = not is_edit and before.is_whole and after.is_whole
        for name in sorted(olds.keys() | news.keys()):
            info, is_wanted = self.past.marts.get(name), name in self.chosen or not self.chosen
            is_same = (
                is_plain
                and info
                and not (info.reads_outside or info.snapshots)
                and self.past.is_same(name, before.position, after.position)
            )
            if is_same and info and is_wanted:
                found.marts[name] = MartDiff(key=info.identity or info.key)
            if is_same or not is_wanted:
                olds.pop(name, None)
                news.pop(name, None)
        if after.held:
            self.past.note(f"That run left these as they were: {', '.join(after.held)}.")
        self.compare(found, olds, news)
        return found

    def _begin(self, start: int, end: int) -> Diff:
        point = self.past.timeline.point
        return Diff(point(start), point(end), _file_changes(self.past.ledger, start, end))

    def compare(self, found: Diff, olds: Mapping[str, Path], news: Mapping[str, Path]) -> None:
        """A mart that only one side has is empty on the other."""
        found.marts_added = sorted(news.keys() - olds.keys())
        found.marts_removed = sorted(olds.keys() - news.keys())
        with scratch_database(self.past.workspace) as db:
            [(limit,)] = db.sql("select current_setting('memory_limit')").fetchall()
            size, unit = limit.split()
            # DuckDB uses all the memory that it may, and dbt has not given back its own.
            db.execute(f"set memory_limit = '{float(size) * 0.6:.2f} {unit}'")
            db.execute("set preserve_insertion_order = false")
            for name in {**olds, **news}:
                old, new = (
                    f"{attach(db, side[name])}.{identifier(name)}"
                    if name in side
                    else f"(from {attach(db, other[name])}.{identifier(name)} limit 0)"
                    for side, other in ((olds, news), (news, olds))
                )
                info = self.past.marts.get(name)
                key, identity = (info.key, info.identity) if info else ([], [])
                mart = compare(db, old, new, key, self.examples, identity)
                areas = info.changes_with if info else None
                mart.load_ids = [
                    each.load_id
                    for each in (found.files if mart else [])
                    if areas is None
                    or (each.area in areas and Status.LOADED in (each.old_status, each.new_status))
                ]
                found.marts[name] = mart
        audit = {name for name, info in self.past.marts.items() if info.is_audit}
        found.marts = dict(sorted(found.marts.items(), key=lambda e: (e[0] in audit, e[0])))


def _has_news(past: Past, run: Run, point: Point) -> bool:
    """Whether files changed after a run, by this point."""
    since = range(run.position + 1, point.position + 1)
    return bool(past.ledger.ever("status", ledger_position=since, status=[*Status, CLOCK]))


def _file_changes(ledger: Ledger, start: int, end: int) -> list[FileChange]:
    between = range(min(start, end) + 1, max(start, end) + 1)
    ids = ledger.load_ids(ledger_position=between)
    rows = ledger.select(load_id=ids).sort_by("ledger_position")
    entries = entries_in(rows)
    old, new = (
        {each.load_id: each.status for each in entries if each.ledger_position <= position}
        for position in (start, end)
    )
    loads = {each.load_id: each for each in entries}
    return [
        FileChange(id, loads[id].area, loads[id].path, old.get(id), new.get(id))
        for id in sorted(ids)
    ]


def marts_in(workspace: Workspace, file: Path) -> set[str]:
    with scratch_database(workspace) as db:
        names = db.sql(f"show tables from {attach(db, file)}").fetchall()
    return {name for (name,) in names} - {STALE_MARTS}
