"""The one way to a channel. What it does not take stays owed, and holds up no other channel."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from filemart.lake.storage import Storage
from filemart.notify import message, pacing
from filemart.notify.alerts import Alert, compare, is_history
from filemart.notify.channels import Channel
from filemart.notify.memory import Memory, Told
from filemart.notify.message import News
from filemart.notify.notices import Kind, Notice
from loaders.errors import FilemartError

RETRY_SECONDS = 30.0


@dataclass(frozen=True)
class Standing:
    """How things stand. What a channel has not been told of this is news to it."""

    position: int  # of the ledger
    notices: Sequence[Notice]
    alerts: Sequence[Alert] | None  # None in a project that has none
    alerts_position: int  # of the ledger, when they were built
    failures: Sequence[str] | None = None  # what is stale; None while the build is under way
    is_whole: bool = False  # whether every mart is up to date, so that what is not here has gone

    def still_told(self, told: Mapping[str, int] | None) -> dict[str, int]:
        """What has gone is forgotten, and is news if it comes back."""
        keys = {each.key for each in self.notices}
        # Another machine may have told of a later ledger than this one.
        return {
            key: position
            for key, position in (told or {}).items()
            if key in keys or position > self.position or not self.is_whole
        }


class Notifier:
    def __init__(
        self,
        storage: Storage,
        channels: Sequence[Channel],
        on_failure: Callable[[str], None],
        on_sent: Callable[[str], None] = lambda title: None,
    ) -> None:
        self._on_failure, self._on_sent = on_failure, on_sent
        self._channels = [(channel, Memory(storage, channel.key)) for channel in channels]
        self._retry_at = {channel.key: 0.0 for channel in channels}

    @property
    def unsent(self) -> int:
        return sum(len(memory.unsent) for _, memory in self._channels)

    def announce(self, standing: Standing) -> None:
        """Send each channel at most one message, with what is news to it."""
        for channel, memory in self._channels:
            told = memory.told()
            news, known = _news(channel, memory, told, standing)
            if standing.failures is None and news.notices:
                continue  # the run's end has a message for it anyway, which the alerts join
            after = told._replace(notices=standing.still_told(told.notices), waits_until=0.0)
            if not news.is_empty:
                after, is_sent = self._deliver(channel, news, after, standing.position)
                known = known if is_sent or not news.alerts else told.alerts
                if is_sent and news.failures is not None:
                    memory.keep_failure(bool(news.failures))
            if known != told.alerts:
                after = after._replace(alerts=known, ledger_position=standing.alerts_position)
            if after != told:
                memory.keep_told(after)

    def _deliver(
        self, channel: Channel, news: News, told: Told, position: int
    ) -> tuple[Told, bool]:
        """Send it if any of it is due. Returns what to remember, and whether it has gone."""
        now, topics = time.time(), {each.topic for each in news.notices}
        is_old = bool(news.alerts) and is_history(news.alerts, told.alerts, now - pacing.DAY)
        history_due = told.history_at + pacing.DAY
        due = [pacing.due_at(told.sent, topic) for topic in topics]
        due += [history_due if is_old else 0.0] if news.alerts else []
        if news.failures is None and min(due) > now:
            return told._replace(waits_until=min(due)), False
        sent = pacing.after_sending(told.sent, topics, now)
        will_pause = any(pacing.due_at(sent, topic) > now for topic in topics)
        if not self._send(channel, message.title(news), message.lines(news, will_pause)):
            return told, False
        notices = {**(told.notices or {}), **{each.key: position for each in news.notices}}
        history_at = now if is_old and history_due <= now else told.history_at
        return told._replace(notices=notices, sent=sent, history_at=history_at), True

    def raise_alarm(self, lines: Sequence[str]) -> None:
        """Return once each channel has a device's own alert, or it is kept durably for it."""
        for channel, memory in self._channels:
            if Kind.ALERTS in channel.kinds and not self._send(channel, message.ALARM_TITLE, lines):
                memory.keep_unsent(lines)

    def catch_up(self) -> bool:
        """Try each channel's oldest unsent alarm, and say whether any has gone."""
        before = self.unsent
        for channel, memory in self._channels:
            if memory.unsent and self._is_due(channel):
                lines = memory.oldest_unsent()
                if lines is None or self._send(channel, message.ALARM_TITLE, lines):
                    memory.drop_oldest_unsent()
        return self.unsent < before

    def _is_due(self, channel: Channel) -> bool:
        """A channel that has just failed is skipped, or the broker's locks would expire."""
        return time.monotonic() >= self._retry_at[channel.key]

    def _send(self, channel: Channel, title: str, lines: Sequence[str]) -> bool:
        if not self._is_due(channel):
            return False
        try:
            channel.send(title, lines)
        except FilemartError as error:
            self._retry_at[channel.key] = time.monotonic() + RETRY_SECONDS
            self._on_failure(str(error))
            return False
        self._on_sent(title)
        return True


def _news(
    channel: Channel, memory: Memory, told: Told, standing: Standing
) -> tuple[News, list[Alert]]:
    """The news of the channel's kinds, and the alerts that it knows once it has been told."""
    alerts, known, failures = list[Alert](), told.alerts, None
    # It may have been told of a later build, perhaps by another machine.
    is_current = told.ledger_position <= standing.alerts_position
    if Kind.ALERTS in channel.kinds and standing.alerts is not None and is_current:
        alerts, known = compare(standing.alerts, told.alerts)
    if Kind.BUILD in channel.kinds and bool(standing.failures) != memory.knows_of_failure():
        failures = standing.failures
    heard = told.notices or {}
    notices = {e.key: e for e in standing.notices if e.kind in channel.kinds and e.key not in heard}
    return News(failures, alerts, list(notices.values())), known
