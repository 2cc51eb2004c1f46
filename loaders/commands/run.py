"""The steps of `filemart run` that follow the load."""

import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout

from loaders.database import published_path
from loaders.lake import upkeep
from loaders.lake.ledger import Ledger
from loaders.project import work_dir
from loaders.storage.local import UNFINISHED


@contextmanager
def build_lock(on_wait: Callable[[], None]) -> Iterator[None]:
    """One build at a time in a home. The system frees the lock of a killed process."""
    lock = FileLock(work_dir() / "build.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        on_wait()
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def tidy(ledger: Ledger) -> None:
    """Compact and checkpoint the lake, and once a day sweep it. Call it under the build lock."""
    ledger.refresh()
    with TemporaryDirectory(dir=work_dir("scratch")) as scratch:
        upkeep.compact(ledger, Path(scratch))
    ledger.checkpoint()
    for draft in published_path().parent.glob(f"{UNFINISHED}*"):
        shutil.rmtree(draft, ignore_errors=True)

    cutoff, swept = time.time() - upkeep.SWEEP_AFTER_SECONDS, work_dir() / "swept"
    if not swept.exists() or swept.stat().st_mtime < cutoff:
        upkeep.sweep(ledger)
        for folder in work_dir("scratch").iterdir():
            if folder.stat().st_mtime < cutoff:
                shutil.rmtree(folder, ignore_errors=True)
        swept.touch()
