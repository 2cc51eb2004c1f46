"""What fields are usually called. seeds/devices.yml describes the roles."""

import re
from collections.abc import Container, Iterable
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from loaders.formats import headers

NUMBERING = re.compile(r"\[\d+\]")
# As in Time (UTC), time_utc and "Date Time, GMT-05:00".
_AFTER_A_TIME = re.compile(r"[(\[,].*|[ _]?(utc|gmt)([-+][\d:]+)?$", re.IGNORECASE | re.DOTALL)


class Role(StrEnum):
    DEVICE = "device id"
    SENDER = "sender"
    POSSIBLE_DEVICE = "possible device id"
    TIME = "time"
    DATE = "date"
    ARRIVAL = "arrival time"
    NAME = "name"
    KIND = "kind"
    PART = "part"
    VALUE = "value"
    UNIT = "unit"
    REMARK = "remark"
    BOOKKEEPING = "bookkeeping"
    HEADER = "header"


class Usual(NamedTuple):
    role: Role
    rank: int  # its row in the seed: the first is the best
    within: str  # what it is a member of: `gps.` for gps.timestamp


class UsualNames:
    """Rows of a name, its role, and the field that a record must also have for the row to apply."""

    def __init__(self, rows: Iterable[tuple[str, Role, str]] = ()) -> None:
        self._rows: dict[str, list[tuple[int, Role, str]]] = {}
        for rank, (name, role, beside) in enumerate(rows):
            key = _key(name) + "*" * name.endswith(".*")
            self._rows.setdefault(key, []).append((rank, role, headers.key(beside)))
        self._matches = lru_cache(maxsize=50_000)(self._all_matches)

    def of(self, name: str, record_keys: Container[str] = ()) -> Usual | None:
        for usual, beside in self._matches(name):
            if not beside or beside in record_keys:
                return usual
        return None

    def role(self, name: str) -> Role | None:
        usual = self.of(name)
        return usual.role if usual else None

    def _all_matches(self, name: str) -> list[tuple[Usual, str]]:
        found = list(self._ending(name))
        bare = self._ending(_AFTER_A_TIME.sub("", NUMBERING.sub("", name)))
        found += [each for each in bare if each[0].role in (Role.TIME, Role.DATE)]
        return sorted(found, key=lambda each: each[0].rank)

    def _ending(self, name: str) -> Iterable[tuple[Usual, str]]:
        """The rows for the name's last steps, and those for any member of its earlier steps."""
        steps = name.split(".")
        for start in range(len(steps)):
            within = "".join(f"{step}." for step in steps[:start])
            for end in range(start + 1, min(start + 3, len(steps)) + 1):
                key = _key(NUMBERING.sub("", "".join(steps[start:end]))) + "*" * (end < len(steps))
                for rank, role, beside in self._rows.get(key, ()):
                    yield Usual(role, rank, within), beside


def _key(name: str) -> str:
    return headers.key(name) or name.strip()
