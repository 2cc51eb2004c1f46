"""Commit rewritten parts as an erasure, which the next build then finishes as it would a purge."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa

from filemart.lake.entries import DROPPED, ERASED, Entry, Part, Status, new_read_id
from filemart.lake.ledger import Change, Ledger
from filemart.lake.parts import PartWriter, open_part
from filemart.lake.replaced import REPLACED
from filemart.lake.storage import Storage
from filemart.lake.upkeep import Rewrite
from loaders.records import RawTable

Edit = Callable[[pa.Table, int], pa.Table]  # of some rows of a part, and the number of the first


class Erasure:
    """One commit, so it happens whole or never. Create it before the source's rows are read."""

    def __init__(self, ledger: Ledger, area: str) -> None:
        ledger.refresh()
        self._ledger, self._area, self._position = ledger, area, ledger.position
        self._rewrite = Rewrite(ledger)
        self.read_id = new_read_id()  # of the rows that it stores itself

    def commit(self, change: Change, rows: int = 0, screened: Callable[[str], str] = str) -> bool:
        """False if the source has changed meanwhile, so that the work must be done again.

        An erasure blanks the reasons of earlier entries, since they may quote a cell. So each
        standing load that has a reason is recorded again, with the reason `screened`.
        """
        ledger, changed = self._ledger, {each.load_id: each for each in change.entries}
        standing = ledger.loads(area=[self._area], status=[Status.QUARANTINED, Status.LOADED])
        loads = {each.load_id: each for each in standing if each.reason} | changed
        entries = [
            each._replace(reason=each.reason and screened(each.reason))
            for _, each in sorted(loads.items())
        ]
        entries.append(Entry.marker(ERASED, self._area, read_id=self.read_id, rows_erased=rows))
        # Engines that copy the lake start again at a drop, even before the erasure is finished.
        entries.append(Entry.marker(DROPPED, reason=ERASED, dropped_up_to=0))
        return self._rewrite.commit(Change(entries, change.parts, change.retired), self._is_current)

    def _is_current(self) -> bool:
        since = self._ledger.positions_after(self._position)
        return self._area not in self._ledger.ever("area", ledger_position=since)


def parts_of(ledger: Ledger, table: RawTable | str) -> list[Part]:
    """Also those that only the past reads."""
    name = table if isinstance(table, str) else table.name
    return [part for part in ledger.parts.values() if part.table.removeprefix(REPLACED) == name]


def rewritten(storage: Storage, edits: Sequence[tuple[Part, Edit]], scratch: Path) -> Change:
    """New parts in the place of these, each with its edit made."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as threads:
        parts = list(threads.map(lambda each: _edited(storage, each[0], each[1], scratch), edits))
    return Change(parts=list(filter(None, parts)), retired=[part.key for part, _ in edits])


def _edited(storage: Storage, part: Part, edit: Edit, scratch: Path) -> Part | None:
    writer, first = None, 0
    with open_part(storage, part) as file:
        for batch in file.iter_batches(use_threads=False):
            if (rows := edit(pa.table(batch), first)).num_rows:
                writer = writer or PartWriter(part.table, rows.schema, scratch)
                writer.add(rows)
            first += batch.num_rows
    return writer.store(storage) if writer else None
