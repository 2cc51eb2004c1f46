"""Take out of the ledger's entries what they quote of files that were purged or erased from."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from filemart.lake.entries import QUOTING, Status
from loaders.records import with_column

TO_DECIDE = ("load_id", "ledger_position", "status")  # the fields that `Blanking` goes by

_WITH_CELLS = pa.array([Status.QUARANTINED.value, Status.LOADED.value])  # in their reasons
_NO_TEXT = pa.scalar(None, pa.string())


class Blanking(NamedTuple):
    purged: Collection[int]  # loads whose entries quote nothing
    # The position of the last erasure in each load's source. Entries before it quote no cell.
    erased_at: Mapping[int, int]

    def applied(self, entries: pa.Table) -> pa.Table:
        is_purged = pc.is_in(entries["load_id"], pa.array(list(self.purged), pa.int64()))
        which = pc.index_in(entries["load_id"], pa.array(list(self.erased_at), pa.int64()))
        erased_at = pa.array(list(self.erased_at.values()), pa.int64()).take(which)
        is_before = pc.fill_null(pc.less(entries["ledger_position"], erased_at), False)
        for name in set(QUOTING).intersection(entries.column_names):
            texts = pc.if_else(is_purged, _NO_TEXT, entries[name])
            if name == "reason":
                may_quote = pc.and_(is_before, pc.is_in(entries["status"], _WITH_CELLS))
                texts = pc.if_else(may_quote, _NO_TEXT, texts)
            entries = with_column(entries, name, texts)
        return entries
