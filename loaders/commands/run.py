"""What `filemart run` does around its load and its build."""

import shutil
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout

from loaders.commands.dbt_runner import parse
from loaders.commands.load import LoadResult, Progress, load_landing
from loaders.database import published_path
from loaders.engines import Target
from loaders.intake.workers import BATCH_BYTES
from loaders.lake import upkeep
from loaders.lake.ledger import Ledger
from loaders.project import work_dir
from loaders.storage.local import UNFINISHED

_LOCK = "build.lock"


def load_before_build(ledger: Ledger, target: Target, progress: Progress) -> LoadResult:
    """Load the landing zone. dbt parses on one core for seconds, so a long load hides that."""
    with ThreadPoolExecutor(1) as meanwhile:

        def report(done: int, total: int) -> None:
            if not done and total > BATCH_BYTES:
                meanwhile.submit(_parse_ahead, target)  # if it fails, the build will say why
            progress(done, total)

        return load_landing(ledger, report)


def _parse_ahead(target: Target) -> None:
    with FileLock(work_dir() / _LOCK, blocking=False):
        parse(target)


@contextmanager
def build_lock(on_wait: Callable[[], None]) -> Iterator[None]:
    """One build at a time in a home. The system frees the lock of a killed process."""
    lock = FileLock(work_dir() / _LOCK)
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
