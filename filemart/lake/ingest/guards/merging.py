"""In `merge`, quarantine a file whose rows would win or lose for the wrong reason."""

from functools import cached_property

from filemart.lake.entries import Entry
from filemart.lake.ingest.guards.base import Guard, suspicion
from filemart.lake.ingest.guards.replacing import in_the_future
from loaders.errors import BadFileError
from loaders.modes import UNEVEN_TEXT
from loaders.records import Placement


class MergeGuard(Guard):
    def check(self, entry: Entry) -> Entry:
        placement = Placement.from_stored(entry.facts)
        if placement.text_length and self._lengths - {placement.text_length}:
            raise BadFileError(
                f"its {self.spec.latest_by} has {placement.text_length} characters, where earlier "
                f"files have {min(self._lengths)}. {UNEVEN_TEXT}"
            )
        dates = [each.name for each in self.peers.table.columns if each.origin == "file_date"]
        goes_by_date = self.spec.latest_by in ("", *dates)
        if goes_by_date and not entry.is_accepted and (cause := in_the_future(entry)):
            raise suspicion(entry, cause)
        return entry

    def add(self, entry: Entry) -> None:
        if length := Placement.from_stored(entry.facts).text_length:
            self._lengths.add(length)

    @cached_property
    def _lengths(self) -> set[int]:
        facts = self.peers.loaded("facts")["facts"].unique().to_pylist()
        return {Placement.from_stored(each).text_length for each in facts} - {0}
