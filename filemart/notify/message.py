"""The words of messages. A title is counts alone: no user's text reaches a header."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from filemart.notify.alerts import RETRACTED, Alert
from filemart.notify.notices import Notice

ALARM_TITLE = "filemart: a device raised an alert"

_LONGEST_NAME, _LONGEST_LINE = 100, 1500
_ALERTS_SHOWN, _SHOWN_PER_TOPIC = 100, 10
_PAUSE = "More news like this in the next hour will wait, and come in one message."

# Most urgent first, since a channel may have room for only the first lines.
_WORDING = {
    "firing": "since {fired} UTC",
    "no_data": "fired {fired}, silent after {until} UTC",
    "recovered": "fired {fired}, ended {until} UTC",
    RETRACTED: "fired {fired} UTC, by readings or a rule that have since changed",
}
_NOUNS = {
    "late": ("late source", "late sources"),
    "quarantined": ("quarantined file", "quarantined files"),
    "rejected": ("file with rejected rows", "files with rejected rows"),
    "finding": ("finding", "findings"),
    "came": ("late file came", "late files came"),
}


class News(NamedTuple):
    failures: Sequence[str] | None  # empty if the build passes again, and None if it is no news
    alerts: Sequence[Alert]
    notices: Sequence[Notice]

    @property
    def is_empty(self) -> bool:
        return self.failures is None and not self.alerts and not self.notices


def title(news: News) -> str:
    statuses = Counter(alert.status for alert in news.alerts)
    labels = Counter(notice.label for notice in news.notices)
    alerts = [f"{statuses[status]:,} {status}" for status in _WORDING if statuses[status]]
    others = [f"{n:,} {_NOUNS[label][n > 1]}" for label in _NOUNS if (n := labels[label])]
    if news.failures is not None:
        others.insert(0, "the build is failing" if news.failures else "the build passes again")
    return f"filemart{' alerts' if alerts else ''}: " + "; ".join(
        ", ".join(each) for each in (alerts, others) if each
    )


def lines(news: News, will_pause: bool) -> list[str]:
    build = [] if news.failures is None else news.failures or ["Every mart is up to date."]
    pause = [_PAUSE] if will_pause else []
    return [*_of_alerts(news.alerts), *build, *_of_notices(news.notices), *pause]


def _of_alerts(alerts: Sequence[Alert]) -> Iterator[str]:
    newest_first = sorted(alerts, key=lambda alert: alert.fired_at, reverse=True)
    in_order = [each for status in _WORDING for each in newest_first if each.status == status]
    yield from map(_line, in_order[:_ALERTS_SHOWN])
    if rest := in_order[_ALERTS_SHOWN:]:
        yield f"... and {len(rest):,} more in fct_alerts."


def _of_notices(notices: Sequence[Notice]) -> Iterator[str]:
    """A few of each topic, so that one source's backfill hides nothing of another's."""
    topics = defaultdict(list)
    for notice in sorted(notices, key=lambda each: list(_NOUNS).index(each.label)):
        topics[notice.topic].append(notice)
    for alike in topics.values():
        for each in alike[:_SHOWN_PER_TOPIC]:
            yield _cut(f"{each.label}: {each.describe()}", _LONGEST_LINE)
        if rest := alike[_SHOWN_PER_TOPIC:]:
            label, area = rest[0].label, _cut(rest[0].area)
            mart = "fct_findings" if label == "finding" else "fct_file_loads"
            yield f"{label}: {area}: {len(rest):,} more like these are in {mart}."


def _line(alert: Alert) -> str:
    severity = f" ({_cut(alert.severity)})" if alert.severity else ""
    when = _WORDING[alert.status].format(fired=_time(alert.fired_at), until=_time(alert.held_until))
    return f"{alert.status}: {_cut(alert.rule_id)}{severity} on {_cut(alert.device_id)}, {when}"


def _cut(text: str, longest: int = _LONGEST_NAME) -> str:
    """A message that is too long for its channel would fail on every run."""
    return text if len(text) <= longest else f"{text[:longest]}..."


def _time(moment: datetime) -> str:
    return moment.isoformat(" ", "seconds")
