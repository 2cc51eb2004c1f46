"""Take rows that can never count again out of the lake.

A by_group model finds its changed groups in such rows. So the commit that drops them says up to
which position it did, and no model resumes from before that: see build/in_place.py.
"""

from collections.abc import Collection
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from filemart.lake.entries import DROPPED, Entry, Part, Status
from filemart.lake.ledger import Change, Ledger
from filemart.lake.parts import PartWriter, open_part, rows_by_read
from filemart.lake.replaced import REPLACED, worth_keeping
from filemart.lake.storage import Storage
from filemart.lake.tombstones import TOMBSTONES
from filemart.lake.upkeep import Rewrite


def drop_replaced(ledger: Ledger, built_up_to: int, scratch: Path) -> None:
    """Drop what reloads replaced, once a build has taken that in and so need not start anew."""
    done = max(ledger.ever("dropped_up_to", status=[DROPPED]), default=0)
    reads = ledger.select("load_id", "ledger_position", status=[Status.LOADED])
    if pc.count_distinct(reads["load_id"]).as_py() == reads.num_rows:
        return
    loads = reads.group_by("load_id").aggregate(
        [("ledger_position", "min"), ("ledger_position", "max")]
    )
    first, last = pc.field("ledger_position_min"), pc.field("ledger_position_max")
    due = loads.filter((first < last) & (last > done) & (last <= built_up_to))
    if due.num_rows:
        since, up_to = pc.min(due["ledger_position_min"]), pc.max(due["ledger_position_max"])
        drop_rows(ledger, up_to.as_py(), "replaced", scratch, since.as_py())


def drop_rows(
    ledger: Ledger,
    up_to: int,
    why: str,
    scratch: Path,
    since: int = 0,
    lost: Collection[str] = (),
) -> None:
    """Leave each load that last changed by `up_to` only its last read, and a purged one none.

    Rows that earlier points still need are moved aside, into parts that no engine reads.
    Parts from before the position `since` are left unread, and the `lost` ones are given up.
    """
    mark = Entry.marker(DROPPED, reason=why, dropped_up_to=up_to)
    while True:
        rewrite, reads_in = Rewrite(ledger), {}
        for part in ledger.parts.values():
            if part.ledger_position >= since and part.key not in lost and part.table != TOMBSTONES:
                reads_in[part] = set(rows_by_read(ledger.storage, part))
        wanted = _wanted_reads(ledger, up_to)
        current = {p: reads for p, reads in reads_in.items() if not p.table.startswith(REPLACED)}
        aside = worth_keeping(ledger, set().union(*current.values()) - wanted, current)
        purged = ledger.ever("read_id", load_id=ledger.ever("load_id", status=[Status.PURGED]))

        retired, rewritten = [key for key in lost if key in ledger.parts], []
        for part, reads in reads_in.items():
            kept = reads & wanted if part in current else reads - purged
            if kept != reads:
                retired.append(part.key)
                for table, some in ((part.table, kept), (REPLACED + part.table, reads & aside)):
                    if some:
                        rewritten.append(_copy(ledger.storage, part, some, table, scratch))
        if rewrite.commit(Change([mark], rewritten, retired)):
            return


def _wanted_reads(ledger: Ledger, up_to: int) -> set[str]:
    loads = ledger.latest("load_id", "read_id", "status", "ledger_position")
    kept = loads.filter(pc.field("status").isin([Status.LOADED.value, Status.WITHDRAWN.value]))
    changed_later = loads.filter(pc.field("ledger_position") > up_to)["load_id"].to_pylist()
    return {*kept["read_id"].to_pylist(), *ledger.ever("read_id", load_id=changed_later)}


def _copy(storage: Storage, part: Part, reads: set[str], table: str, scratch: Path) -> Part:
    """A new part of a table, with the rows of these reads."""
    chosen = pa.array(reads)
    with open_part(storage, part) as file:
        writer = PartWriter(table, file.schema_arrow, scratch)
        for batch in file.iter_batches(use_threads=False):
            writer.add(pa.table(batch.filter(pc.is_in(batch["read_id"], chosen))))
    return writer.store(storage)
