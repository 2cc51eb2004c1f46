"""Find the files of each source's inboxes. They are read in place, and never moved or deleted."""

import glob
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow.compute as pc

from filemart.lake.entries import Status
from filemart.lake.ingest.arrivals import Arrival, Left, in_order
from filemart.lake.ledger import Ledger
from filemart.lake.storage import LocalStorage
from filemart.lake.storage.listing import Listing, in_folder
from filemart.lake.storage.remote import Remote
from filemart.workspace import FOLDERS, Workspace
from loaders.errors import FilemartError
from loaders.formats.clutter import is_clutter

_FIRST_WILD_STEP = re.compile(r"(?:^|/)(?=[^/]*[*?\[])")
_BEFORE_A_DRIVE = re.compile(r"^(//\?)?/(?=[A-Za-z]:/)")  # as in file:///C:/ and \\?\C:\
_NOTHING_THERE = (
    "nothing is there, and no file ever came from there. Check its spelling. If it is right, "
    "create the folder, or wait for its first file"
)


def in_inboxes(ledger: Ledger, areas: Sequence[str]) -> Iterator[Arrival | Left]:
    """One that cannot be reached fails the run, but holds up no other files."""
    for area in areas:
        for address in ledger.workspace.sources[area].inboxes:
            try:
                yield from _in_inbox(ledger, area, address)
            except (OSError, FilemartError) as error:
                reason = f"the inbox of {area} cannot be read: {_cause(error)}"
                yield Left(address, reason, is_failure=True)


def named_in_inboxes(ledger: Ledger, area: str, paths: Sequence[Path]) -> dict[Path, Arrival]:
    """Those of these paths and URLs that ask for a file back from an inbox, after a purge."""
    if not ledger.ever("load_id", status=[Status.PURGED]):
        return {}
    # A URL comes here as a path, so each file's URL is made into one too.
    given = {path.parent.resolve() / path.name: path for path in paths}
    return {
        given[path]: each._replace(is_named=True)
        for each in in_inboxes(ledger, [area])
        if isinstance(each, Arrival) and (path := Path(each.url).absolute()) in given
    }


def _in_inbox(ledger: Ledger, area: str, address: str) -> Iterator[Arrival | Left]:
    """Keys start at the last folder before any wildcard, so those below it are a file's folders."""
    path = address.removeprefix("file://")
    origin, listing = (
        _on_server(area, path) if "://" in path else _in_folder(ledger.workspace, path)
    )
    if listing.may_be_mistyped and not _ever_gave_a_file(ledger, area, origin.url("")):
        yield Left(address, _NOTHING_THERE, needs_a_look=True)
    for key, error in sorted(listing.unreadable.items()):
        is_dangling = isinstance(error, FileNotFoundError)
        reason = _cause(error) if is_dangling else f"it cannot be read: {_cause(error)}"
        yield Left(origin.url(key), reason, is_failure=not is_dangling, needs_a_look=True)
    for file in in_order(listing.files):
        if isinstance(origin, Remote):
            steps, version = origin.steps(file.key), file.version
        else:  # its version holds the inode, which a remount or a restore would change
            steps, version = file.key.split("/"), str(file.modified)
        if not is_clutter(steps):
            drop = f"{area}:{origin.url(file.key)}@{file.size}-{version}"
            yield Arrival(area, tuple(steps[:-1]), steps[-1], origin, file, drop=drop)


def _on_server(area: str, address: str) -> tuple[Remote, Listing]:
    query = ""
    if address.lower().startswith(("http://", "https://")) and "?" in address:
        query = address[address.index("?") :]
    scheme, _, rest = address.removesuffix(query).partition("://")
    host, slash, path = rest.partition("/")
    folder, *pattern = _FIRST_WILD_STEP.split(slash + path, maxsplit=1)
    place = f"{scheme}://{host}{folder}"
    if not pattern and (query or (path and not path.endswith("/"))):
        name = "".join(re.findall(r"[^/]+/?$", path))
        parent = Remote(area, place.removesuffix(name).rstrip("/"), query)
        if query or parent.is_file(name):
            return parent, parent.only(name)
    remote = Remote(area, place.rstrip("/"), query)
    return remote, remote.matching("".join(pattern))


def folder_and_pattern(address: str) -> tuple[str, str]:
    """A backslash is a slash on every system, so that a project from Windows runs elsewhere."""
    path = _BEFORE_A_DRIVE.sub("", address.replace("\\", "/"))
    pattern = "".join(_FIRST_WILD_STEP.split(path, maxsplit=1)[1:])
    # The folder keeps its last slash, since `C:` alone is the current folder of that drive.
    return path.removesuffix(pattern), pattern


def _in_folder(workspace: Workspace, address: str) -> tuple[LocalStorage, Listing]:
    place, pattern = folder_and_pattern(address)
    folder = (workspace.dbt_root / Path(place).expanduser()).resolve()
    if not pattern and folder.is_file():
        folder, pattern = folder.parent, glob.escape(folder.name)
    storage = LocalStorage(folder)
    listing = in_folder(storage, pattern)
    own = [workspace.home / name for name in FOLDERS]
    keys = ["", *(file.key for file in listing.files)]
    if any((folder / key).is_relative_to(each) for key in keys for each in own):
        raise FilemartError("it takes in filemart's own folders. Name another")
    return storage, listing


def _ever_gave_a_file(ledger: Ledger, area: str, folder: str) -> bool:
    drops = ledger.select("drop_id", area=[area])["drop_id"]
    # The address may be that of one file, which is gone.
    starts = f"{area}:{folder}", f"{area}:{folder.rstrip('/')}@"
    return any(pc.any(pc.starts_with(drops, start)).as_py() for start in starts)


def _cause(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error)
