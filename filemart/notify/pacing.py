"""When news may go. A backfill can come in a thousand runs, which must not send as many messages.

News that has to wait is never lost: it goes with the next message that is due.
"""

from collections.abc import Iterable, Mapping, Sequence

DAY = 24 * 3600
HOUR = 3600
AT_ONCE = 3  # messages on one topic in a day, after which they come an hour apart

Sent = Mapping[str, Sequence[float]]  # for each topic, the times of its last few messages


def due_at(sent: Sent, topic: str) -> float:
    times = sent.get(topic, ())
    return min(times[0] + DAY, times[-1] + HOUR) if len(times) >= AT_ONCE else 0.0


def after_sending(sent: Sent, topics: Iterable[str], now: float) -> Sent:
    recent = {topic: times for topic, times in sent.items() if times[-1] > now - DAY}
    return recent | {topic: [*recent.get(topic, ()), now][-AT_ONCE:] for topic in topics}
