"""Stage files in the lake."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from filemart.lake.entries import Entry, Status
from filemart.lake.ingest import arrivals, concealing, discarding, landing, workers
from filemart.lake.ingest.arrivals import Arrival, Left
from filemart.lake.ingest.drops import unrecorded
from filemart.lake.ingest.inbox import in_inboxes, named_in_inboxes
from filemart.lake.ingest.reading import Reader
from filemart.lake.ingest.recording import judge, record
from filemart.lake.ingest.revisiting import came_back, can_be_read_again, redeclared, unjudged
from filemart.lake.ingest.workers import Meanwhile
from filemart.lake.ledger import Ledger
from filemart.lake.opening import remember
from filemart.progress import Progress
from filemart.workspace import DEV_FOLDER
from loaders.errors import UsageError


@dataclass
class LoadResult:
    entries: list[Entry] = field(default_factory=list)
    left: list[Left] = field(default_factory=list)
    kept_settings: dict[int, list[str]] = field(default_factory=dict)  # unlike today's, by load

    @property
    def exit_status(self) -> int:
        if any(file.is_failure for file in self.left):
            return 1
        set_aside = (e.status == Status.QUARANTINED or e.rows_rejected for e in self.entries)
        return 3 if any(set_aside) or any(file.needs_a_look for file in self.left) else 0


def load_landing(
    ledger: Ledger, progress: Progress, only: str | None = None, meanwhile: Meanwhile = None
) -> LoadResult:
    if only:
        ledger.workspace.area(only)
    for name in ledger.workspace.area_names:
        ledger.storage.prepare(f"landing/{name}")
    areas = [only] if only else ledger.workspace.area_names
    quarantined = judge(ledger, unjudged(ledger, areas))
    found = [
        *_outdated(ledger, areas),
        *arrivals.in_landing(ledger.workspace, ledger.storage, ledger.workspace.area_names),
        *in_inboxes(ledger, areas),
    ]
    found = [each for each in found if isinstance(each, Left) or each.area in areas]
    result = take_in(ledger, found, progress, meanwhile)
    result.left += landing.release(ledger)
    result.entries[:0] = quarantined
    return _finished(ledger, result, areas, progress)


def load_paths(
    ledger: Ledger, progress: Progress, area_name: str, paths: Sequence[Path], folder: str = ""
) -> LoadResult:
    ledger.workspace.area(area_name)
    folders = tuple(filter(None, folder.split("/")))
    if ".." in folders:
        raise UsageError("--folder names a folder below the area's, so it cannot hold '..'.")
    asked = {} if folders else named_in_inboxes(ledger, area_name, paths)
    others = arrivals.at_paths(
        ledger.workspace, area_name, [each for each in paths if each not in asked], folders
    )
    quarantined = judge(ledger, unjudged(ledger, [area_name]))
    result = take_in(ledger, [*asked.values(), *others], progress)
    result.entries[:0] = quarantined
    return _finished(ledger, result, [area_name], progress)


def _outdated(ledger: Ledger, areas: Sequence[str]) -> Iterator[Arrival | Left]:
    """The originals to read again after an edit. Loads that have none are carried over."""
    for area in areas:
        if concealing.is_due(ledger, area) and (stopped := concealing.settle(ledger, [area])):
            yield Left(f"the files of {area}", stopped[area], is_failure=True)
            continue
        loads = {load: can_be_read_again(ledger, load) for load in redeclared(ledger, [area])}
        if bare := [e for e, can in loads.items() if not can and e.status == Status.LOADED]:
            from filemart.lake.ingest.restating import restate  # which imports the whole reader

            restate(ledger, bare)
        yield from arrivals.kept(ledger, [load for load, can in loads.items() if can])


def _finished(
    ledger: Ledger, result: LoadResult, areas: Sequence[str], progress: Progress
) -> LoadResult:
    # Only once all files are recorded is it known which arrived last.
    again = take_in(ledger, arrivals.kept(ledger, came_back(ledger, areas)), progress)
    entries = {each.load_id: each for each in [*result.entries, *again.entries]}
    left = list(dict.fromkeys(result.left + again.left))
    for load in discarding.expire(ledger, areas):
        left.append(Left(f"{load.area}/{load.path} out", str(load.reason), needs_a_look=True))
    return replace(result, entries=list(entries.values()), left=left)


def take_in(
    ledger: Ledger,
    found: Iterable[Arrival | Left],
    progress: Progress,
    meanwhile: Meanwhile = None,
    is_new_key: bool = False,
) -> LoadResult:
    result, waiting = LoadResult(), []
    for each in found:
        if isinstance(each, Left):
            result.left.append(each)
        else:
            waiting.append(each)
    waiting = list(unrecorded(ledger, waiting))
    ledger.workspace.work_dir(DEV_FOLDER)  # for plain dbt, which cannot create it
    stopped = {} if is_new_key else concealing.settle(ledger, {each.area for each in waiting})
    for area, reason in stopped.items():
        result.left.append(Left(f"the files of {area}", reason, is_failure=True))
    if not (waiting := [each for each in waiting if each.area not in stopped]):
        discarding.discard_new(ledger)
        return result
    arrivals.let_settle(waiting)
    done, total = 0, sum(arrival.file.size for arrival in waiting)
    progress(done, total)
    for batch, reading in workers.read_all(Reader.of(ledger, waiting), waiting, meanwhile):
        result.entries += record(ledger, reading)
        result.left += reading.left
        result.kept_settings |= reading.kept_settings
        unread = {file.url for file in reading.left}
        landed = [each for each in batch if each.in_landing and each.url not in unread]
        result.left += landing.clear(ledger.storage, landed)
        ledger.checkpoint()
        done += sum(arrival.file.size for arrival in batch)
        progress(done, total)
    _clear_quarantine(ledger, result.entries)
    discarding.discard_new(ledger)
    result.left += map(_came_again, (e for e in result.entries if e.rows_erased is not None))
    remember(ledger)
    return result


def _came_again(load: Entry) -> Left:
    fate = "was deleted" if load.loses_original else "is deleted once it is settled"
    reason = f"they have come again, so the file {fate}. Ask its sender to erase them too"
    # A copy of a loaded file adds nothing either way.
    is_news = load.status != Status.DUPLICATE
    return Left(f"erased rows of {load.area}/{load.path} out", reason, needs_a_look=is_news)


def _clear_quarantine(ledger: Ledger, entries: Sequence[Entry]) -> None:
    """Drop the quarantine's copy of an original that now reads, and so is in the archive."""
    originals = {entry.original_path for entry in entries}
    read_now = ledger.ever("original_path", original_path=originals, status=[Status.QUARANTINED])
    still_bad = ledger.loads(original_path=read_now, status=[Status.QUARANTINED])
    for path in read_now - {load.original_path for load in still_bad}:
        if ledger.storage.stat(f"archive/{path}"):
            ledger.storage.remove(f"quarantine/{path}")
