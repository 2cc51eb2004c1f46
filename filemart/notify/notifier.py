"""The one way to a channel. What it does not take stays owed, and holds up no other channel."""

import time
from collections.abc import Callable, Sequence

from filemart.lake.storage import Storage
from filemart.notify import message
from filemart.notify.channels import Channel
from filemart.notify.memory import Memory, Told
from filemart.notify.news import Alert, compare, is_history
from loaders.errors import FilemartError

RETRY_SECONDS = 30.0
HISTORY_SECONDS = 24 * 3600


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

    def announce(self, alerts: Sequence[Alert], ledger_position: int) -> None:
        """Send each channel at most one message, with what is news to it."""
        for channel, memory in self._channels:
            told = memory.told()
            if told.ledger_position > ledger_position:
                continue  # it has been told of a later build, perhaps by another machine
            news, known = compare(alerts, told.alerts)
            history_at, now = told.history_at, time.time()
            # Old files may come in a thousand runs. Their alerts wait for a message that is due.
            if news and is_history(news, told.alerts, before=now - HISTORY_SECONDS):
                if now - history_at < HISTORY_SECONDS:
                    continue
                history_at = now
            if news and not self._send(channel, message.title(news), message.lines(news)):
                continue
            if known != told.alerts:
                memory.keep_told(Told(known, ledger_position, history_at))

    def report_build(self, is_failing: bool, stale_marts: Sequence[str]) -> None:
        """Tell each channel once that builds are failing, and once that they pass again."""
        for channel, memory in self._channels:
            is_news = is_failing != memory.knows_of_failure()
            if is_news and self._send(channel, *message.of_build(is_failing, stale_marts)):
                memory.keep_failure(is_failing)

    def raise_alarm(self, lines: Sequence[str]) -> None:
        """Return once each channel has a device's own alert, or it is kept durably for it."""
        for channel, memory in self._channels:
            if not self._send(channel, message.ALARM_TITLE, lines):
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
        """A channel that has just failed is not waited for again: the broker's locks run."""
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
