"""The settings of a shipped table whose files come from many senders, each with some columns."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from loaders.formats.times import USUAL_LAST_YEAR
from loaders.records import RawTable
from loaders.settings.schema import changed, updated

_SETTINGS = {
    "totals": "keep",
    "footer": False,
    "merged": "each",
    "coerce": True,
    "time_zone": "UTC",
    "last_year": USUAL_LAST_YEAR,
    "environment": True,
}


@lru_cache(maxsize=8)
def from_many_senders(table: RawTable, **settings: Any) -> RawTable:
    """Those in its sources file come first. Every column is optional, and prefers its own name."""
    own = {key: value for key, value in changed(table.spec).items() if key != "needs"}
    spec = updated(table.spec, {**_SETTINGS, **settings, **own}, table.name)
    columns = (replace(c, optional=True, aliases=(c.name, *c.aliases)) for c in table.columns)
    return replace(table, columns=tuple(columns), spec=spec)
