"""Tell each channel what it is owed: news of the alerts and of the build, and devices' alarms."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from filemart.build.attempts import OnAlerts
from filemart.build.last_build import LastBuild
from filemart.build.marts import reports, staleness
from filemart.lake.ledger import Ledger
from filemart.notify.channels import has_channels, open_channels
from filemart.notify.memory import Memory, Told
from filemart.notify.news import Alert, without
from filemart.notify.notifier import Notifier
from filemart.workspace import Workspace
from loaders.errors import FilemartError

_GENERATED = "generated"  # remembered like a channel


@dataclass
class Notified:
    titles: list[str] = field(default_factory=list)  # of the messages that were delivered
    failures: list[str] = field(default_factory=list)


class Announcer:
    """Sends what one run has to send. Use it under the build lock."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._notified = ledger, Notified()

    @property
    def on_alerts(self) -> OnAlerts | None:
        """For a build to call. None if nobody is waiting for them."""
        return self._early if has_channels() else None

    def finish(self, is_failing: bool = False) -> Notified:
        """Call it even if nothing was built, since a channel may have missed the last run."""
        if has_channels():
            if (alerts := published_alerts(self._ledger.workspace)) is not None:
                self._announce(alerts, self._published_position(is_failing))
            self._notifier.report_build(
                is_failing, staleness.described(self._ledger.workspace) if is_failing else []
            )
            while self._notifier.catch_up():
                pass
        return self._notified

    def _early(self, rows: list[dict[str, Any]]) -> None:
        # What goes wrong here must not stop the build. It does so again in `finish`.
        with suppress(FilemartError, OSError, KeyError):
            alerts = [Alert._make(row[name] for name in Alert._fields) for row in rows]
            self._announce(alerts, self._ledger.position)

    def _announce(self, alerts: list[Alert], position: int) -> None:
        generated = Memory(self._ledger.storage, _GENERATED).told()
        self._notifier.announce(without(alerts, generated.alerts), position)

    def _published_position(self, is_failing: bool) -> int:
        """A channel that was told of alerts which were then not published must not go back."""
        last = LastBuild.recall(self._ledger.workspace)
        if held := last.held.get("fct_alerts"):
            return held["position"]
        return last.position if is_failing else self._ledger.position

    @cached_property
    def _notifier(self) -> Notifier:
        failed, sent = self._notified.failures.append, self._notified.titles.append
        return Notifier(self._ledger.storage, open_channels(), failed, sent)


def never_send_published(ledger: Ledger) -> None:
    """Mark the published alerts as generated, so that no later run in this home sends them."""
    if alerts := published_alerts(ledger.workspace):
        Memory(ledger.storage, _GENERATED).keep_told(Told(alerts, ledger.position))


def published_alerts(workspace: Workspace) -> list[Alert] | None:
    """None in a project with no alerts, which is not the same as all of them having gone."""
    found = reports.report(
        workspace, "fct_alerts", f"select {', '.join(Alert._fields)} from fct_alerts"
    )
    return list(map(Alert._make, found.rows)) if found else None
