"""What stands and needs a look, other than alerts: quarantined files, rejects and findings."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import timedelta
from enum import StrEnum
from functools import partial
from typing import NamedTuple

from filemart.build.marts import findings, reports
from filemart.lake.entries import POSITIVE, Status, now
from filemart.lake.ledger import Ledger
from filemart.notify.deliveries import notes_by_source
from filemart.results import Finding
from loaders.errors import FilemartError
from loaders.hashing import short_hash

# How long a late file's coming is still news to a channel that could not be reached.
_COMING_STANDS = timedelta(days=7)

# The ways in which the reason for a reject or a quarantined file quotes a cell.
_CELL = re.compile(
    r"""(?P<kept> fails\ the\ check\ .* | (?<=\ )`(?!footer:\ \[) [^`]* ` )
    | (?<=`footer:\ \[) .* (?=\]`)
    | (?<!\w) (?P<quote>['"]) (?: \\. | [^\\] )*? (?: (?P=quote)(?!\w) | $ )
    | (?<=\ is\ ) (?:in\ )? [-+]?\d[^\s]* (?=,\ )
    | (?: (?<=such\ as\ ) | (?<=tells\ whether\ ) ) [^`]*? (?=,\ |\ could\ |\ has\ |\.\ |\.?$)""",
    re.S | re.X,
)


class Kind(StrEnum):
    """The kinds of news, among which a channel can choose."""

    ALERTS = "alerts"
    BUILD = "build"
    FINDINGS = "findings"
    LATE = "late"
    QUARANTINED = "quarantined"
    REJECTS = "rejects"


class Notice(NamedTuple):
    """A channel's memory keeps only its key and topic, which are digests."""

    kind: Kind
    label: str  # what starts its line
    area: str
    load_id: int | None
    key: str  # by which a channel knows that it has been told
    topic: str  # what it shares with the notices that a backfill would bring along with it
    describe: Callable[[], str]  # called only for the few that a message has room for


def of_files(ledger: Ledger) -> Iterator[Notice]:
    """Those that the ledger alone tells, and so need no build."""
    names = ("load_id", "area", "file_key")
    quarantined = ledger.latest(*names, status=[Status.QUARANTINED])
    with_rejects = ledger.latest(*names, status=[Status.LOADED], rows_rejected=POSITIVE)
    for kind, label, loads, describe in (
        (Kind.QUARANTINED, "quarantined", quarantined, _quarantined),
        (Kind.REJECTS, "rejected", with_rejects, _rejected),
    ):
        for load in loads.sort_by("load_id").to_pylist():
            id, area = load["load_id"], load["area"]
            sha256 = load["file_key"].partition("/")[0]  # a rename changes the rest of the key
            key, topic = _digest(label, id, sha256), _digest(label, area)
            yield Notice(kind, label, area, id, key, topic, partial(describe, ledger, id))
    for area, notes in notes_by_source(ledger).items():
        for note in notes:
            if "came" in (facts := note.noted) and note.loaded_at > now() - _COMING_STANDS:
                id, key = int(facts["came"]), _digest("came", note.commit_id, area)
                describe_it = partial(_came, ledger, id, facts["came_at"], facts["due"])
                yield Notice(Kind.LATE, "came", area, id, key, _digest("came", area), describe_it)


def of_findings(ledger: Ledger) -> Iterator[Notice]:
    for each in findings.current(ledger):
        is_late = each.kind == findings.MISSED_DELIVERY
        kind, label = (Kind.LATE, "late") if is_late else (Kind.FINDINGS, "finding")
        key, topic = findings.digest(each), _digest(label, each.area, each.kind)
        yield Notice(kind, label, str(each.area), each.load_id, key, topic, partial(_found, each))


def without_cells(reason: str) -> str:
    """A message leaves the home, and no purge can reach it. A check or a setting stays."""
    return _CELL.sub(lambda found: found["kept"] or "...", reason)


def _quarantined(ledger: Ledger, load_id: int) -> str:
    [load] = ledger.loads(load_id=[load_id])
    return f"{load.area}/{load.path}: {without_cells(load.reason or '')}"


def _rejected(ledger: Ledger, load_id: int) -> str:
    [load] = ledger.loads(load_id=[load_id])
    sql = f"""select line_number, reason from fct_rejected_rows
        where load_id = {load_id} order by line_number limit 1"""
    first = ""
    with suppress(FilemartError):  # an analyst may have taken the reasons out of the mart
        for line, reason in reports.rows(ledger.workspace, "fct_rejected_rows", sql):
            first = f", the first on line {line}: {without_cells(reason or '').rstrip('.')}"
    return (
        f"{load.area}/{load.path}: {load.rows_rejected:,} of "
        f"{load.rows_loaded + load.rows_rejected:,} rows{first}. See fct_rejected_rows. To correct "
        f"the file, run `filemart withdraw {load_id}` and drop a fixed one."
    )


def _came(ledger: Ledger, load_id: int, came_at: str, due: str) -> str:
    [load] = ledger.loads(load_id=[load_id])
    return f"{load.area}/{load.path}: It came at {came_at}, and a file was due by {due}."


def _found(finding: Finding) -> str:
    """An analyst's findings say what the analyst chose. Only one of filemart's quotes a reject."""
    place = f"{finding.area}/{finding.path}" if finding.path else finding.area
    detail = without_cells(finding.detail) if finding.kind == "reload_failed" else finding.detail
    return " ".join(filter(None, [f"{place}:", detail, finding.advice]))


def _digest(*facts: object) -> str:
    return short_hash(repr(facts))
