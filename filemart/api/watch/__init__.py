"""Repeat a run whenever its inputs change, or something falls due."""

import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from filemart.api.watch.runner import Runner
from filemart.lake.ingest.arrivals import Arrival, Left, in_landing
from filemart.lake.ingest.inbox import in_inboxes
from filemart.lake.ledger import Ledger
from filemart.lake.storage import LocalStorage, Storage, Stored, open_storage
from filemart.notify import next_news
from filemart.project.files import digest
from filemart.workspace import Workspace
from loaders.errors import FilemartError
from loaders.sources import sources

RETRY_SECONDS = 60.0
GLANCE_SECONDS = 0.1

_FAILED = f"That run failed. The next is on a change, or in {RETRY_SECONDS:.0f} s."


def watch(
    workspace: Workspace, run: Callable[[], int], interval: float, say: Callable[[str], None]
) -> None:
    """Call `run`, in a process of its own, until a signal comes. It returns an exit status."""
    stop, ledger = stop_on_signal(), Ledger(workspace, open_storage(workspace))
    runner, code = Runner(run), _code(workspace)
    seen: object = None
    failed = False
    retry_at = due_at = float("inf")
    try:
        while not stop.is_set():
            landing = None
            try:
                landing = _glance(ledger.storage)
                if (code_now := _code(workspace)) != code or runner.is_worn:
                    runner.close()
                    # A run warms the new process. But one that killed the last must wait its turn.
                    seen = seen if failed and code_now == code else None
                    runner, code = Runner(run), code_now
                    sources.cache_clear()  # an area or an inbox may have been added
                inputs, now = _inputs(ledger), time.time()
                if inputs != seen or time.monotonic() >= retry_at or now >= due_at:
                    failed = runner.run() not in (0, 3)
                    # What a run itself changed is seen by one more, which finds nothing to build.
                    seen = inputs
                    retry_at = time.monotonic() + RETRY_SECONDS if failed else float("inf")
                    # One that was due before the run is that run's to note, or its retry's.
                    due_at = next_news(ledger, after=now)
                    if failed:
                        say(_FAILED)
                seconds = min(interval, due_at - time.time())
            except (OSError, FilemartError) as error:
                say(f"Cannot look for new files: {error}")
                seconds, landing = interval, None
            _wait(stop, seconds, ledger.storage, landing)
    finally:
        runner.close()


def stop_on_signal() -> threading.Event:
    """Set by Ctrl-C or SIGTERM, so that a long-running command can finish its step first."""
    stop = threading.Event()
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda *_: stop.set())
    return stop


def _inputs(ledger: Ledger) -> object:
    ledger.refresh()
    found = [
        *in_landing(ledger.workspace, ledger.storage, ledger.workspace.area_names),
        *in_inboxes(ledger, ledger.workspace.area_names),
    ]
    return set(map(_state, found)), ledger.last_commit_id


def _code(workspace: Workspace) -> object:
    """The project, and the loaders that an analyst keeps beside it."""
    loaders = [*workspace.project.glob("*.py"), *workspace.project.glob("*/*.py")]
    return digest(workspace), {(path, path.stat().st_mtime_ns) for path in loaders}


def _glance(storage: Storage) -> set[Stored] | None:
    """A landing folder's files, which cost little to list. Blob Storage charges for each look."""
    return set(storage.list("landing", set())) if isinstance(storage, LocalStorage) else None


def _wait(
    stop: threading.Event, seconds: float, storage: Storage, landing: set[Stored] | None
) -> None:
    """Until the next look, or until a file lands."""
    until = time.monotonic() + seconds
    while (left := until - time.monotonic()) > 0 and not stop.wait(min(left, GLANCE_SECONDS)):
        with suppress(OSError):  # the next look says why
            if landing is not None and (_glance(storage) or set()) - landing:
                return


def _state(found: Arrival | Left) -> object:
    if isinstance(found, Left):
        return found
    # Closing a file does not change it, yet makes it ready.
    return found.url, found.file, found.storage.is_being_written(found.file.key)
