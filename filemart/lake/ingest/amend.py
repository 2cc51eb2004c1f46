"""Change what earlier loads count for: take them out, or read them again."""

from collections.abc import Sequence
from unicodedata import normalize

import pyarrow as pa
import pyarrow.compute as pc

from filemart.lake.entries import Entry, Status
from filemart.lake.ingest import arrivals, concealing
from filemart.lake.ingest.guards.base import ACCEPT
from filemart.lake.ingest.load import LoadResult, take_in
from filemart.lake.ingest.revisiting import can_be_read_again
from filemart.lake.ingest.settings import TODAYS
from filemart.lake.ledger import Change, Ledger
from filemart.lake.opening import remember
from filemart.progress import Progress
from loaders import privacy
from loaders.errors import UsageError

_STANDING = (Status.LOADED, Status.QUARANTINED, Status.NOT_READ)


def withdraw(ledger: Ledger, name: str) -> Sequence[Entry]:
    """Take out one load, or all the members of one zip."""

    def decide() -> Change:
        loads = _standing(name, named(ledger, name))
        # A quarantined file adds no rows, but one with a loaded file's name is still a candidate.
        if len(loads) > 1 and not is_one_zip(loads, name):
            raise ambiguous(name, loads, "Withdraw")
        return Change([_withdrawn(load) for load in loads])

    entries = ledger.commit(decide).entries
    remember(ledger)
    return entries


def reload(
    ledger: Ledger,
    progress: Progress,
    names: Sequence[str] = (),
    only_area: str | None = None,
    only_quarantined: bool = False,
) -> LoadResult:
    """Read kept originals again. Each load keeps its place in the order of arrival.

    It keeps its settings too, unless it is named or was not loaded.
    """
    if only_area:
        ledger.workspace.area(only_area)
    areas = [only_area] if only_area else ledger.workspace.area_names
    statuses = [Status.QUARANTINED] if only_quarantined else None
    if names:
        chosen = {
            load.load_id
            for name in names
            for load in _standing(name, named(ledger, name, or_folder=True))
        }
        found = ledger.loads(area=areas, load_id=chosen, status=statuses or [*Status])
        loads = [load._replace(settings=TODAYS) for load in found]
    else:
        loads = ledger.loads(area=areas, status=statuses or _STANDING)
    return take_in(ledger, arrivals.kept(ledger, loads), progress)


def change_key(ledger: Ledger, progress: Progress) -> LoadResult:
    """Read every source that has `hash` again, under today's key."""
    areas = concealing.hashed_areas(ledger)
    if not (areas and privacy.hash_key()):
        raise UsageError(f"--new-key needs a source with `hash`, and {privacy.HASH_KEY}.")
    loads = ledger.loads(area=areas, status=[Status.LOADED])
    if lost := [load for load in loads if not can_be_read_again(ledger, load)]:
        raise UsageError(
            f"{len(lost):,} of the loaded files, such as {lost[0].area}/{lost[0].path} (load "
            f"{lost[0].load_id}), have no original to hash again. Withdraw them, or keep the key."
        )
    concealing.note_key(ledger, is_done=False)
    result = take_in(ledger, arrivals.kept(ledger, loads), progress, is_new_key=True)
    if not ledger.loads(read_id=[load.read_id for load in loads], status=[Status.LOADED]):
        concealing.note_key(ledger, is_done=True)
    return result


def accept(ledger: Ledger, progress: Progress, name: str) -> LoadResult:
    """Let in one file, or the members of one zip, that a guard quarantined on suspicion."""

    def decide() -> Change:
        found = named(ledger, name)
        if not (loads := [load for load in found if load.status == Status.QUARANTINED]):
            raise UsageError(f"{name} is not quarantined: it is {found[-1].status}.")
        if len(loads) > 1 and not is_one_zip(loads, name):
            raise ambiguous(name, loads, "Accept")
        if not (suspects := [load for load in loads if ACCEPT in (load.reason or "")]):
            raise UsageError(f"{name} cannot be accepted as it is, since {loads[0].reason}")
        return Change([load.accepted() for load in suspects])

    return take_in(ledger, arrivals.kept(ledger, ledger.commit(decide).entries), progress)


def named(ledger: Ledger, name: str, or_folder: bool = False) -> list[Entry]:
    """The loads with this id or file name, or in a zip or, failing that, a folder of this name."""
    name = _spelt(name)
    loads = ledger.loads(load_id=_candidates(ledger, name))
    found = [load for load in loads if name in _names(load) or _inside(load, name)]
    if not found and or_folder:
        folder = f"/{name.strip('/')}/"
        found = [e for e in loads if folder in _spelt(f"/landing/{e.area}/{e.path}")]
    if not found:
        raise UsageError(f"No load is called {name}. `filemart status --all` lists them.")
    return found


def _candidates(ledger: Ledger, name: str) -> list[int]:
    """The loads that might go by a name, so that only those of a million become objects."""
    loads = ledger.latest("load_id", "area", "folder", "file_name")
    paths = pc.binary_join_element_wise("landing", *loads.columns[1:], "/")
    last_step = name.strip("/").rpartition("/")[2]
    # Only a name in ASCII has one spelling.
    might = pc.or_(pc.match_substring(paths, last_step), pc.invert(pc.string_is_ascii(paths)))
    might = pc.or_(might, pc.equal(loads["load_id"].cast(pa.string()), name))
    return list(loads["load_id"].filter(might).to_pylist())


def is_one_zip(loads: Sequence[Entry], name: str) -> bool:
    deliveries = {(load.area, load.folder, load.original_path) for load in loads}
    return len(deliveries) == 1 and all(_inside(load, name) for load in loads)


def ambiguous(name: str, loads: Sequence[Entry], verb: str) -> UsageError:
    choices = "".join(
        f"\n  {load.load_id}  {load.area}/{load.path}  {load.status}  "
        f"{load.rows_loaded:,} rows  {load.loaded_at:%Y-%m-%d %H:%M:%S} UTC"
        for load in loads
    )
    return UsageError(f"{name} is ambiguous. {verb} one of these by its load id:{choices}")


def _standing(name: str, found: Sequence[Entry]) -> list[Entry]:
    """A duplicate added nothing, so naming one is taken for a mistake, unless by its id."""
    if standing := [
        load
        for load in found
        if load.status in _STANDING
        or (load.status == Status.DUPLICATE and name == str(load.load_id))
    ]:
        return standing
    last = found[-1]
    if last.status == Status.DUPLICATE:
        raise UsageError(f"{name} added nothing: it has {last.reason}. Name that load instead.")
    raise UsageError(f"{name} is {last.status} already. Drop it again to load it anew.")


def _names(load: Entry) -> set[str]:
    parts = _spelt(f"landing/{load.area}/{load.path}").split("/")
    return {str(load.load_id), *("/".join(parts[start:]) for start in range(len(parts)))}


def _inside(load: Entry, name: str) -> bool:
    """Whether the load is a member of a zip of this name."""
    names = _names(load._replace(file_name=load.delivered_as)) - {str(load.load_id)}
    return bool(load.member) and _spelt(name) in names


def _spelt(path: str) -> str:
    """One spelling for the accents that macOS writes and the backslashes that Windows does."""
    return normalize("NFC", path).replace("\\", "/")


def _withdrawn(load: Entry) -> Entry:
    return load._replace(status=Status.WITHDRAWN, reason="taken out with `filemart withdraw`")
