"""Tell each channel what it is owed: a run's news in one message, and devices' alarms."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from filemart.build.attempts import OnAlerts
from filemart.build.last_build import LastBuild
from filemart.build.marts import reports, staleness
from filemart.lake.entries import Status
from filemart.lake.ledger import Ledger
from filemart.notify import notices
from filemart.notify.alerts import Alert, compare, without
from filemart.notify.channels import has_channels, open_channels
from filemart.notify.clock import next_overdue
from filemart.notify.deliveries import next_delivery
from filemart.notify.memory import Memory, memories
from filemart.notify.notices import Notice
from filemart.notify.notifier import Notifier, Standing
from filemart.workspace import Workspace
from loaders.errors import FilemartError

_SEE_RUN = "`filemart run` says why."
_MUTED = "generated"  # what no channel is told, remembered like a channel


@dataclass
class Notified:
    titles: list[str] = field(default_factory=list)  # of the messages that were delivered
    failures: list[str] = field(default_factory=list)


class Announcer:
    """Sends what one run has to send. Make it before loading, and use it under the build lock."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._notified = ledger, Notified()
        self._backlog = _Backlog(ledger) if _is_first_run_after_upgrade(ledger) else None

    @property
    def on_alerts(self) -> OnAlerts | None:
        """For a build to call. None if nobody is waiting for them."""
        return self._early if has_channels() else None

    def finish(self, is_failing: bool = False, is_whole: bool = True) -> Notified:
        """Call it even if nothing was built, since a channel may have missed the last run."""
        ledger, workspace = self._ledger, self._ledger.workspace
        if self._backlog:
            _mute(ledger, list(filter(self._backlog.has, _notices(ledger))))
        if has_channels():
            failures = (staleness.described(workspace) or [_SEE_RUN]) if is_failing else []
            self._announce(
                Standing(
                    ledger.position,
                    _notices(ledger),
                    published_alerts(workspace),
                    self._published_position(is_failing),
                    failures,
                    is_whole and not is_failing,
                )
            )
            while self._notifier.catch_up():
                pass
        return self._notified

    def _early(self, rows: list[dict[str, Any]]) -> None:
        # What goes wrong here must not stop the build. It does so again in `finish`.
        with suppress(FilemartError, OSError, KeyError):
            alerts = [Alert._make(row[name] for name in Alert._fields) for row in rows]
            position = self._ledger.position
            self._announce(Standing(position, [*notices.of_files(self._ledger)], alerts, position))

    def _announce(self, standing: Standing) -> None:
        memory = Memory(self._ledger.storage, _MUTED)
        muted = memory.told()
        keys = standing.still_told(muted.notices)
        if muted.notices and keys != muted.notices:
            memory.keep_told(muted._replace(notices=keys))
        alerts = standing.alerts and without(standing.alerts, muted.alerts)
        others = [each for each in standing.notices if each.key not in keys]
        self._notifier.announce(replace(standing, alerts=alerts, notices=others))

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


class _Backlog:
    """What stood before an upgrade from a release that sent only alerts, and so is no news.

    Findings are known by their load or topic, since the upgrade may change their words.
    """

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._last_load_id = ledger, ledger.last_load_id
        self._files = {each.key for each in notices.of_files(ledger)}
        self._topics = {each.topic for each in notices.of_findings(ledger)}

    def has(self, notice: Notice) -> bool:
        if notice.kind != notices.Kind.FINDINGS:
            return notice.key in self._files
        if notice.load_id is None:
            return notice.topic in self._topics or self._ledger.last_load_id == self._last_load_id
        return notice.load_id <= self._last_load_id


def next_news(ledger: Ledger, after: float) -> float:
    """When a run may next have news although no file came, in seconds since 1970. Never is inf."""
    channels = memories(ledger.storage).values() if has_channels() else ()
    waiting = [at for each in channels if (at := each.told().waits_until) > after]
    workspace = ledger.workspace
    return min(next_overdue(workspace, after), next_delivery(workspace, after), *waiting)


def never_send_published(ledger: Ledger) -> None:
    """Mark all that stands as generated, so that no later run in this home sends it."""
    _mute(ledger, _notices(ledger), published_alerts(ledger.workspace))


def forget_what_has_gone(ledger: Ledger) -> None:
    """After a purge, a channel's memory keeps only what still stands, as it now stands."""
    alerts = published_alerts(ledger.workspace) or []
    keys = {each.key for each in _notices(ledger)}
    for memory in memories(ledger.storage).values():
        told = memory.told()
        known = sorted(set(alerts) - set(compare(alerts, told.alerts)[0]))
        kept = told.notices and {key: at for key, at in told.notices.items() if key in keys}
        memory.keep_told(told._replace(alerts=known, notices=kept))


def published_alerts(workspace: Workspace) -> list[Alert] | None:
    """None in a project with no alerts, which is not the same as all of them having gone."""
    found = reports.report(
        workspace, "fct_alerts", f"select {', '.join(Alert._fields)} from fct_alerts"
    )
    return list(map(Alert._make, found.rows)) if found else None


def _notices(ledger: Ledger) -> list[Notice]:
    return [*notices.of_files(ledger), *notices.of_findings(ledger)]


def _mute(ledger: Ledger, standing: list[Notice], alerts: list[Alert] | None = None) -> None:
    if standing or alerts:
        memory = Memory(ledger.storage, _MUTED)
        told, keys = memory.told(), {each.key: ledger.position for each in standing}
        memory.keep_told(told._replace(alerts=alerts or told.alerts, notices=keys))


def _is_first_run_after_upgrade(ledger: Ledger) -> bool:
    """Whether an earlier release loaded files, and nothing shows that this one has run."""
    if LastBuild.recall(ledger.workspace).warnings is not None:
        return False
    if None not in ledger.ever("rows_skipped", status=[Status.LOADED]):  # new in format 3
        return False
    with suppress(FilemartError):  # a damaged memory is named when there is news for it
        return all(each.told().notices is None for each in memories(ledger.storage).values())
    return False
