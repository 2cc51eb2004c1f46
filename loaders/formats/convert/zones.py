"""Times that have no offset, as the instants that they are in a table's `time_zone`."""

from datetime import datetime, timedelta
from functools import partial
from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.compute as pc

from loaders.doubts import Doubt, Fix
from loaders.formats.numbers import each
from loaders.records import FileFinding

# What follows a time of day, in any spelling that loaders.formats.times reads.
_OFFSET = r"(?i)(:|\dT)\d.*([-+]\d|Z|UTC|GMT)|/Date|\d\["
_SPAN = pa.duration("us")


class Zone:
    """With no zone declared, times are kept as they are written, if none has an offset."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._examples: dict[str, dict[bool, str]] = {}  # by column, and by having an offset
        self._repeated: list[str] = []
        self._repeats = 0

    def applied(self, column: str, times: pa.Array, texts: pa.Array) -> pa.Array:
        """`times` are `texts` as read, with their offsets applied. A skipped time becomes null."""
        if self.name == "UTC":
            return times
        has_offset = pc.match_substring_regex(texts, _OFFSET)
        if not self.name:
            self._refuse_mixed(column, texts, pc.if_else(times.is_valid(), has_offset, None))
            return times
        return pc.if_else(has_offset, times, self.in_utc(pc.if_else(has_offset, None, times)))

    def in_utc(self, local: pa.Array) -> pa.Array:
        if self.name in ("", "UTC"):
            return local
        zone = ZoneInfo(self.name)
        offsets = each(pc.floor_temporal(local, unit="day"), partial(_all_day, zone), _SPAN)
        on_change = pc.if_else(offsets.is_null(), local, None)
        first, second = (each(on_change, partial(_offset, zone, fold), _SPAN) for fold in (0, 1))
        repeated = local.filter(pc.greater(first, second))
        self._repeated += map(str, repeated[:1].to_pylist())
        self._repeats += len(repeated)
        exact = pc.if_else(pc.less(first, second), None, first)
        return pc.subtract(local, pc.coalesce(offsets, exact))

    def findings(self) -> list[FileFinding]:
        if not self._repeats:
            return []
        detail = (
            f"{self._repeats:,} of its times, such as {self._repeated[0]}, are in the hour that "
            f"comes twice in {self.name}. Each is stored as the first of the two."
        )
        advice = "If any is from the second, give it its offset and drop the file again."
        return [FileFinding("repeated_hour", detail, advice)]

    def _refuse_mixed(self, column: str, texts: pa.Array, has_offset: pa.Array) -> None:
        seen = self._examples.setdefault(column, {})
        for kind in pc.unique(has_offset).drop_null().to_pylist():
            seen.setdefault(kind, texts[pc.index(has_offset, kind).as_py()].as_py())
        if len(seen) > 1:
            when = "If those without are in UTC (or name their zone, such as Europe/Berlin)"
            raise Doubt(
                f"{column} has times with an offset, such as {seen[True][:40]}, and without, "
                f"such as {seen[False][:40]}.",
                [Fix(when, {"time_zone": "UTC"})],
            )


def _offset(zone: ZoneInfo, fold: int, local: datetime) -> timedelta | None:
    return zone.utcoffset(local.replace(fold=fold))


def _all_day(zone: ZoneInfo, day: datetime) -> timedelta | None:
    """The offset of a day on which the clocks do not change."""
    first, last = _offset(zone, 0, day), _offset(zone, 1, day.replace(hour=23, minute=59))
    return first if first == last else None
