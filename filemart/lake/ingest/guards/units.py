"""A column keeps the unit that its first file gave it, as in `Rain (mm)`."""

from functools import cached_property

from filemart.lake.entries import Entry
from filemart.lake.ingest.guards.base import Guard
from loaders.errors import BadFileError
from loaders.records import ReadResult


class UnitGuard(Guard):
    def check(self, entry: Entry) -> Entry:
        for name, unit in ReadResult.from_stored(entry.facts).units.items():
            usual, load_id = self._usual.get(name, (unit, 0))
            if unit != usual:
                raise BadFileError(
                    f"its unit of {name} is {unit}, where load {load_id} has {usual}. Convert the "
                    "file, or declare a column for it. If the units are one, list both headers in "
                    f"that column's `aliases` in {self.peers.source.path.name}, then run "
                    "`filemart reload --quarantined`."
                )
        return entry

    def add(self, entry: Entry) -> None:
        for name, unit in ReadResult.from_stored(entry.facts).units.items():
            self._usual.setdefault(name, (unit, entry.load_id))

    @cached_property
    def _usual(self) -> dict[str, tuple[str, int]]:
        """For each column, its unit and the first load that has it."""
        firsts = self.peers.loaded("facts").group_by("facts").aggregate([("load_id", "min")])
        return {
            name: (unit, row["load_id_min"])
            for row in firsts.sort_by([("load_id_min", "descending")]).to_pylist()
            for name, unit in ReadResult.from_stored(row["facts"]).units.items()
        }
