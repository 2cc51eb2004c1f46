"""The times that a cron expression names. cronsim follows Debian's cron when the clocks change."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import islice
from typing import Any
from zoneinfo import ZoneInfo

_FORM = 'Give minute, hour, day, month and weekday, as in "0 7 * * 1-5".'
_ANY_DAY = datetime(2024, 1, 1)
_MOST_TIMES = 11_000  # over a week of minutes


def checked(given: Any) -> str:
    from cronsim import CronSimError  # which a project that expects nothing does without

    fields = str(given).split()
    if len(fields) != 5:
        raise ValueError(_FORM)
    try:
        if len([*islice(times(" ".join(fields), "", after=_ANY_DAY), 3)]) < 3:
            raise ValueError("No day fits that.")
    except CronSimError as error:
        raise ValueError(f"{error}. {_FORM}") from None
    return " ".join(fields)


def times(cron: str, zone: str, after: datetime) -> Iterator[datetime]:
    """Those later than a time of the ledger, which is in UTC. They come in the zone, or in UTC."""
    from cronsim import CronSim

    start = after.replace(tzinfo=UTC)
    # From the second pass through the hour that autumn repeats, it would go back to the first.
    found = CronSim(cron, start.astimezone(ZoneInfo(zone or "UTC")))
    return (each for each in found if each.timestamp() > start.timestamp())


@cache
def longest_silence(cron: str) -> timedelta:
    """The most that can pass between two punctual files: one just after a time, and the next at
    the second time after that. Four years have every kind of month."""
    end = _ANY_DAY.replace(year=_ANY_DAY.year + 4, tzinfo=UTC)
    due: list[datetime] = []
    for each in islice(times(cron, "", after=_ANY_DAY), _MOST_TIMES):
        due.append(each)
        if each > end and len(due) > 2:
            break
    return max((later - first for first, later in zip(due, due[2:], strict=False)))
