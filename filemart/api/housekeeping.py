"""What each run clears away, in the lake and in the home."""

import shutil
import time

from filemart.build.last_build import LastBuild
from filemart.lake import upkeep
from filemart.lake.checking import checked, record_checksums
from filemart.lake.dropping import drop_replaced
from filemart.lake.ledger import Ledger
from filemart.lake.storage.local import UNFINISHED


def tidy(ledger: Ledger, check_every_part: bool = False) -> None:
    """Check, compact and checkpoint the lake, and sweep it daily. Call it under the build lock."""
    ledger.refresh()
    record_checksums(ledger)
    with ledger.workspace.scratch() as scratch:
        drop_replaced(
            ledger, min(LastBuild.recall(ledger.workspace).position, ledger.position), scratch
        )
        upkeep.compact(ledger, scratch)
    checked(ledger, check_every_part)
    ledger.checkpoint()
    for draft in ledger.workspace.published_path.parent.glob(f"{UNFINISHED}*"):
        shutil.rmtree(draft, ignore_errors=True)

    cutoff, swept = time.time() - upkeep.SWEEP_AFTER_SECONDS, ledger.workspace.work_dir() / "swept"
    if not swept.exists() or swept.stat().st_mtime < cutoff:
        upkeep.sweep(ledger)
        for folder in ledger.workspace.work_dir("scratch").iterdir():
            if folder.stat().st_mtime < cutoff:
                shutil.rmtree(folder, ignore_errors=True)
        swept.touch()
