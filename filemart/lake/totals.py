"""What the ledger adds up to, worked out without a Python object for each load."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime

import pyarrow.compute as pc

from filemart.lake.entries import POSITIVE, Entry, Status
from filemart.lake.ledger import Ledger


@dataclass
class Totals:
    """Of one area. The rows are those of the loads that count."""

    files: Counter[str] = field(default_factory=Counter)  # by status
    rows_loaded: int = 0
    rows_rejected: int = 0
    files_with_rejects: int = 0
    last_loaded_at: datetime | None = None


def totals(ledger: Ledger) -> defaultdict[str, Totals]:
    loads = ledger.latest("area", "status", "rows_loaded", "rows_rejected", "loaded_at")
    loads = loads.append_column("has_rejects", pc.greater(loads["rows_rejected"], 0))
    sums = [(name, "sum") for name in ("rows_loaded", "rows_rejected", "has_rejects")]
    groups = loads.group_by(["area", "status"]).aggregate(
        [([], "count_all"), ("loaded_at", "max"), *sums]
    )
    areas: defaultdict[str, Totals] = defaultdict(Totals)
    for group in groups.sort_by("loaded_at_max").to_pylist():
        area = areas[group["area"]]
        area.files[group["status"]] = group["count_all"]
        area.last_loaded_at = group["loaded_at_max"]
        if group["status"] == Status.LOADED:
            area.rows_loaded = group["rows_loaded_sum"]
            area.rows_rejected = group["rows_rejected_sum"]
            area.files_with_rejects = group["has_rejects_sum"]
    return areas


def last_problems(ledger: Ledger, most: int) -> list[Entry]:
    """The last few quarantined loads, and the last few that count and have rejected rows."""
    kinds = (
        ledger.latest("load_id", status=[Status.QUARANTINED]),
        ledger.latest("load_id", rows_rejected=POSITIVE, status=[Status.LOADED]),
    )
    last = (kind["load_id"].sort("descending")[:most].to_pylist() for kind in kinds)
    return ledger.loads(load_id={load_id for ids in last for load_id in ids})
