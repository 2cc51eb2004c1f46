"""Keep a long-lived lake quick: merge small parts, and sweep what nothing can need any more."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from filemart.lake import checkpoints
from filemart.lake.batching import batched
from filemart.lake.commits import CHECKPOINTS
from filemart.lake.entries import PLACES, Part
from filemart.lake.ledger import Change, Ledger
from filemart.lake.parts import PARTS, PartWriter, read_part
from filemart.lake.storage import Storage, Stored
from filemart.lake.storage.local import UNFINISHED

SMALL_PART_BYTES = 4 << 20
MERGED_PART_BYTES = 32 << 20
MERGE_FROM_PARTS = 20

SWEEP_AFTER_SECONDS = 24 * 3600
# A writer must commit well before the sweep could delete its parts as unused.
COMMIT_WITHIN_SECONDS = SWEEP_AFTER_SECONDS / 2


class Rewrite:
    """Puts new parts in the place of old ones. Create it before the old ones are read."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._position, self._started = ledger, ledger.position, time.time()

    def commit(self, change: Change, is_current: Callable[[], bool] = lambda: True) -> bool:
        """False if another machine rewrote them first, or may have deleted the new ones."""
        ledger = self._ledger
        ledger.storage.sync()

        def decide() -> Change:
            still_due = is_current() and all(key in ledger.parts for key in change.retired)
            in_time = time.time() - self._started < COMMIT_WITHIN_SECONDS
            is_whole = in_time and not ledger.was_purged_since(self._position)
            return change if still_due and is_whole else Change()

        return ledger.commit(decide) is change


def compact(ledger: Ledger, scratch: Path) -> None:
    """Merge small parts. Withdrawn rows are kept: they tell a build which groups to redo."""
    small = defaultdict(list)
    for part in ledger.parts.values():
        if part.size < SMALL_PART_BYTES:
            small[part.table].append(part)
    for parts in small.values():
        if len(parts) >= MERGE_FROM_PARTS:
            for group in batched(parts, lambda part: part.size, MERGED_PART_BYTES):
                if len(group) > 1:
                    _merge(ledger, group, scratch)


def sweep(ledger: Ledger) -> None:
    """Delete unused parts, old checkpoints and half-written files, once they are a day old."""
    storage, cutoff = ledger.storage, time.time() - SWEEP_AFTER_SECONDS
    parts = list(storage.list(PARTS))
    older = sorted(file for file in storage.list(CHECKPOINTS) if UNFINISHED not in file.key)[:-2]
    chain = checkpoints.chain(storage, checkpoints.newest(storage))
    followed = {checkpoints.key_of(each.head.position) for each in chain}
    outdated = [file for file in older if file.key not in followed]
    ledger.refresh()
    # With no commit at all, the ledger may be what was lost, and the parts all that is left.
    unused = [file for file in parts if ledger.position and file.key not in ledger.parts]
    for file in [*unused, *outdated, *unfinished(storage)]:
        if max(file.modified, ledger.retired.get(file.key, 0)) < cutoff:
            storage.remove(file.key)


def unfinished(storage: Storage) -> Iterator[Stored]:
    """Files that are being written, or were when their writer died."""
    for folder in ("lake", *PLACES):
        for file in storage.list(folder):
            if file.key.rpartition("/")[2].startswith(UNFINISHED):
                yield file


def _merge(ledger: Ledger, parts: list[Part], scratch: Path) -> None:
    rewrite = Rewrite(ledger)
    files = [read_part(ledger.storage, part) for part in parts]
    schemas = [pq.read_schema(content) for content in files]
    try:
        schema = pa.unify_schemas(schemas, promote_options="permissive")
    except pa.ArrowTypeError:
        return  # a column's declared type was changed; these parts are read as they are
    writer = PartWriter(parts[0].table, schema, scratch)
    for content in files:
        for batch in pq.ParquetFile(content).iter_batches(use_threads=False):
            writer.add(pa.Table.from_batches([batch]))
    merged = writer.store(ledger.storage)
    rewrite.commit(Change(parts=[merged], retired=[part.key for part in parts]))
