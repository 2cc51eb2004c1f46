"""Quarantine a file that does not fit with the loaded ones in the way that its source declares.

Files are read side by side, so this happens as they are committed, in the ledger's order.
"""

from collections.abc import Sequence
from contextlib import ExitStack

from filemart.lake.entries import Entry, Part
from filemart.lake.ingest.guards.appending import AppendGuard
from filemart.lake.ingest.guards.base import Guard, Peers
from filemart.lake.ingest.guards.merging import MergeGuard
from filemart.lake.ingest.guards.replacing import ReplaceGuard
from filemart.lake.ingest.guards.units import UnitGuard
from filemart.lake.ledger import Ledger

_BY_MODE: dict[str, type[Guard]] = {
    "append": AppendGuard,
    "merge": MergeGuard,
    "replace": ReplaceGuard,
    "snapshot": ReplaceGuard,
}


class Guards(ExitStack):
    """Judges the arriving files of one commit, each of which is then a peer of those after it."""

    def __init__(
        self,
        ledger: Ledger,
        arriving: Sequence[Entry],
        reread: Sequence[Entry],
        parts: Sequence[Part],
    ) -> None:
        super().__init__()
        self._guards: dict[str, list[Guard]] = {}
        for area in {entry.area for entry in arriving}:
            table = ledger.workspace.sources[area].records
            new, old = ([e for e in some if e.area == area] for some in (arriving, reread))
            peers = Peers(ledger, area, table, new, old, parts, self)
            self._guards[area] = [UnitGuard(peers)]
            if table.mode:
                self._guards[area].append(_BY_MODE[table.mode](peers))

    def admit(self, entry: Entry) -> Entry:
        """The entry as it is to be recorded. Raises BadFileError to quarantine the file."""
        for guard in self._guards[entry.area]:
            entry = guard.check(entry)
        for guard in self._guards[entry.area]:
            guard.add(entry)
        return entry
