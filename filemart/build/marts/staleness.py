"""Which marts are behind, because a build failed or left them out."""

from datetime import UTC, datetime

from filemart.build.marts import reports
from filemart.lake.notes import Note
from filemart.workspace import Workspace

_FAILING = "failing-since"
_BY_CAUSE = """
    select string_agg(mart, ', ' order by mart), stale_since, reason
    from fct_stale_marts group by stale_since, reason order by all"""


def note_failure(workspace: Workspace, is_failing: bool) -> None:
    """Note a build that published nothing at all, and so could not say so in the marts."""
    if not is_failing:
        Note(workspace, _FAILING).delete()
    elif not failing_since(workspace):
        Note(workspace, _FAILING).write_text(f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S}")


def described(workspace: Workspace) -> list[str]:
    lines = [
        f"Stale since {since} UTC: {marts}. {reason}"
        for marts, since, reason in reports.rows(workspace, "fct_stale_marts", _BY_CAUSE)
    ]
    if since := failing_since(workspace):
        lines.append(f"No build has finished since {since} UTC. `filemart run` says why.")
    return lines


def failing_since(workspace: Workspace) -> str | None:
    """The time, in UTC, since which no build has got as far as publishing."""
    return Note(workspace, _FAILING).text() or None
