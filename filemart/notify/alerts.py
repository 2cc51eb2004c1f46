"""Which alerts are news. A late file can move an alert's start and so its id, which is why an
alert is known by its period instead: one that overlaps an alert already told is that alert."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

RETRACTED = "retracted"  # told as firing, and since gone from the marts


class Alert(NamedTuple):
    rule_id: str
    device_id: str
    met_since: datetime
    held_until: datetime
    fired_at: datetime
    status: str
    severity: str | None


def compare(alerts: Iterable[Alert], told: Iterable[Alert]) -> tuple[list[Alert], list[Alert]]:
    """The news, and all that a channel knows once it has been told them."""
    earlier, matched = _Periods(told), set()
    news, known = [], sorted(alerts)
    for alert in known:
        # If one was split, its second part is new. If two were joined, the later one counts.
        same = [each for each in earlier.overlapping(alert) if each not in matched]
        matched.update(same)
        if not same or same[-1].status != alert.status:
            news.append(alert)
    # What has gone is remembered, in case its file or its rule comes back.
    for gone in earlier.alerts - matched:
        if gone.status == "firing":
            gone = gone._replace(status=RETRACTED)
            news.append(gone)
        known.append(gone)
    return news, sorted(known)


def is_history(news: Sequence[Alert], told: Iterable[Alert], before: float) -> bool:
    """Whether all of it ended before that time, and none of it ends an alert told as firing."""
    firing = (alert for alert in told if alert.status == "firing")
    return len(without(news, firing)) == len(news) and all(
        alert.status != "firing" and alert.held_until.replace(tzinfo=UTC).timestamp() < before
        for alert in news
    )


def without(alerts: Iterable[Alert], unwanted: Iterable[Alert]) -> list[Alert]:
    periods = _Periods(unwanted)
    return [alert for alert in alerts if not periods.overlapping(alert)]


class _Periods:
    """Alerts of one rule and device never overlap, so they can be searched in order."""

    def __init__(self, alerts: Iterable[Alert]) -> None:
        self.alerts = set(alerts)
        self._in_order: dict[tuple[str, str], list[Alert]] = defaultdict(list)
        for alert in sorted(self.alerts):
            self._in_order[alert.rule_id, alert.device_id].append(alert)

    def overlapping(self, alert: Alert) -> list[Alert]:
        others = self._in_order[alert.rule_id, alert.device_id]
        first = bisect_left(others, alert.met_since, key=lambda other: other.held_until)
        last = bisect_right(others, alert.held_until, key=lambda other: other.met_since)
        return others[first:last]
