"""Tell which of the files that stay in place have changed since they were last read.

A drop's id is `<place>@<version>`, and the ledger takes each id once. A file that goes back to an
earlier version, as when it is restored, is a new drop, so its id ends in `#<count>`.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from filemart.lake.ingest.arrivals import Arrival
from filemart.lake.ledger import Ledger


def unrecorded(ledger: Ledger, found: Sequence[Arrival]) -> Iterator[Arrival]:
    """All but those that stay in place and are as they were when they were last read."""
    history = _history(ledger, {each.area for each in found if each.drop and not each.in_landing})
    for arrival in found:
        if arrival.in_landing or not (drop := arrival.drop_id):
            yield arrival
            continue
        earlier = history.get(drop.rpartition("@")[0], [])
        if drop not in earlier:
            yield arrival
        elif arrival.is_named or drop not in (earlier[-1], earlier[-1].rpartition("#")[0]):
            yield arrival._replace(drop=f"{drop}#{len(earlier)}")


def _history(ledger: Ledger, areas: set[str]) -> dict[str, list[str]]:
    """The drops at each place, oldest first."""
    history = defaultdict(list)
    if areas:
        entries = ledger.select("drop_id", "ledger_position", area=areas).sort_by("ledger_position")
        for drop in entries["drop_id"].drop_null().unique().to_pylist():
            history[drop.rpartition("@")[0]].append(drop)
    return history
