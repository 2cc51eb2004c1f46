"""The findings, and which of them no run has reported yet."""

from collections.abc import Collection, Iterator

from filemart.build.last_build import LastBuild
from filemart.build.marts import reports
from filemart.lake.ledger import Ledger
from filemart.lake.notes import Note
from filemart.project.holidays import read_holidays
from filemart.results import Finding
from filemart.workspace import Workspace
from loaders.hashing import short_hash

MISSED_DELIVERY = "missed_delivery"
UNKNOWN_SETTING = "unknown_setting"

_STANDING = "select area, kind, load_id, detail, advice from fct_findings order by finding_number"


def standing(ledger: Ledger) -> list[Finding]:
    found = reports.rows(ledger.workspace, "fct_findings", _STANDING)
    loads = ledger.loads(load_id={row[2] for row in found} - {None})
    paths = {load.load_id: load.path for load in loads}
    in_the_mart = [
        Finding(area, kind, load_id, paths.get(load_id, ""), detail, advice)
        for area, kind, load_id, detail, advice in found
    ]
    return [*in_the_mart, *_outside_the_mart(ledger.workspace)]


def current(ledger: Ledger) -> list[Finding]:
    """All that a run reports, if it has not done so before."""
    return [*standing(ledger), *_unknown_settings(ledger.workspace)]


def count(workspace: Workspace) -> int:
    return len([*reports.rows(workspace, "fct_findings", _STANDING), *_outside_the_mart(workspace)])


def take_new(ledger: Ledger, left_out: Collection[str] = ()) -> list[Finding]:
    """Each comes once, or again if it went away and came back. Call it under the build lock.

    Those of areas that were `left_out` wait: they may come of new files meeting old tables.
    """
    note = Note(ledger.workspace, "findings-reported")
    reported = set(note.text().split())
    found = {digest(each): each for each in current(ledger)}
    new = {key: e for key, e in found.items() if key not in reported and e.area not in left_out}
    if (kept := (reported if left_out else reported & found.keys()) | new.keys()) != reported:
        note.write_text("\n".join(sorted(kept)))
    return list(new.values())


def _outside_the_mart(workspace: Workspace) -> Iterator[Finding]:
    """No model can know how a test ended, nor how the holidays were read."""
    for area, detail, advice in (LastBuild.recall(workspace).warnings or {}).values():
        yield Finding(area, "test_warning", None, "", detail, advice)
    for mistake in read_holidays(workspace).mistakes:
        yield Finding("holidays", "bad_holiday", None, "", mistake, "Until then it is no holiday.")


def _unknown_settings(workspace: Workspace) -> Iterator[Finding]:
    """They may be the user's own keys, so they are told once and stand in no mart."""
    for area, source in workspace.sources.items():
        for owner, key in source.unknown_settings():
            detail = (
                f"`{key}`, in the meta of {owner}, is no setting of filemart's, and does nothing."
            )
            advice = "docs/settings.md lists the settings. If the key is your own, leave it."
            yield Finding(area, UNKNOWN_SETTING, None, "", detail, advice)


def digest(finding: Finding) -> str:
    """Its text is not kept, because it may quote data that must be erasable."""
    return short_hash(repr(finding[:5]))
