"""A point in the lake's past, which people give as a ledger position or a time."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from typing import NamedTuple

from filemart.lake.commits import key_of
from filemart.lake.ledger import Ledger
from loaders.errors import UsageError

When = int | str | date | datetime

_FORMS = "a ledger position, a date such as 2024-06-01, or a time such as 2024-06-01T14:30+02:00"


@dataclass(frozen=True)
class Point:
    position: int
    time: datetime | None  # in UTC, of the last commit by then that recorded one

    def __str__(self) -> str:
        when = f" ({self.time:%Y-%m-%d %H:%M:%S} UTC)" if self.time else ""
        return f"position {self.position}{when}"


class _Commit(NamedTuple):
    position: int
    time: datetime | None


class Timeline:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._commits, last_load_id = ledger, list[_Commit](), 0
        fields = ("load_id", "loaded_at", "recorded_at")
        commits = ledger.select("ledger_position", *fields).group_by("ledger_position")
        found = commits.aggregate([(name, "max") for name in fields]).sort_by("ledger_position")
        for each in found.to_pylist():
            # Format 1 has only the time at which a load first arrived.
            arrived_at = each["loaded_at_max"] if each["load_id_max"] > last_load_id else None
            last_load_id = max(last_load_id, each["load_id_max"])
            at = each["recorded_at_max"] or arrived_at
            self._commits.append(_Commit(each["ledger_position"], at))

    def point(self, when: When) -> Point:
        text = when.isoformat() if isinstance(when, date) else str(when).strip()
        position = self._given(text) if text.isdecimal() else self._position_at(_moment(text))
        times = [each.time for each in self._commits if each.position <= position]
        return Point(position, times[-1] if times else None)

    def _given(self, digits: str) -> int:
        if len(digits) < 20 and int(digits) <= self._ledger.position:
            return int(digits)
        as_date = {4: f"{digits}-12-31", 8: f"{digits[:4]}-{digits[4:6]}-{digits[6:]}"}
        hint = f" For a date, write {as_date[len(digits)]}." if len(digits) in as_date else ""
        raise UsageError(
            f"There is no position {digits}: the ledger ends at {self._ledger.position}.{hint}"
        )

    def _position_at(self, moment: datetime) -> int:
        """Machines' clocks differ, so the ledger is cut before the first commit that is later."""
        later = next((each for each in self._commits if each.time and each.time > moment), None)
        end = later.position - 1 if later else self._ledger.position
        earlier = [each for each in self._commits if each.position <= end]
        doubtful = []
        while earlier and not earlier[-1].time and not self._was_written_by(earlier[-1], moment):
            doubtful.append(earlier.pop().position)
        if doubtful:
            raise UsageError(
                "Release 0.1.0 recorded no time for a withdrawal or a reload, so at that time the "
                f"ledger stood at some position from {min(doubtful) - 1} to {max(doubtful)}. "
                "Give one of those."
            )
        return end

    def _was_written_by(self, commit: _Commit, moment: datetime) -> bool:
        """Copying a file may make its time later, but never earlier."""
        file = self._ledger.storage.stat(key_of(commit.position))
        return bool(file and file.modified <= moment.replace(tzinfo=UTC).timestamp())


def _moment(text: str) -> datetime:
    """In UTC, like every time that filemart prints. A date alone means the end of that day."""
    try:
        if not re.search(r"[Tt :]", text):
            return datetime.combine(date.fromisoformat(text), time.max)
        moment = datetime.fromisoformat(text.upper().removesuffix(" UTC"))
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        raise UsageError(f"{text!r} is no point. Give {_FORMS}.") from None
