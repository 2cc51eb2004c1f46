"""Check the lake against its ledger and, if asked, restore it from the archive.

Each repair is one atomic write or commit, so one that is interrupted can be run again.
"""

from contextlib import suppress

from filemart.lake.ledger import Ledger
from filemart.lake.opening import check_not_backwards, remember
from filemart.lake.parts import DamageError
from filemart.lake.storage import open_storage
from filemart.lake.verify.commits import check_commits
from filemart.lake.verify.originals import check_originals
from filemart.lake.verify.parts import check_parts
from filemart.lake.verify.verdict import Verdict
from filemart.notify.memory import memories
from filemart.progress import Progress
from filemart.workspace import Workspace
from loaders.errors import FilemartError


def verify(workspace: Workspace, progress: Progress, repair: bool = False) -> Verdict:
    """To repair, call it under the build lock."""
    workspace.check_project()
    storage, verdict = open_storage(workspace), Verdict(repair)
    check_commits(storage, verdict)
    with suppress(*([] if repair else [DamageError])):  # which the verdict has already
        ledger = Ledger(workspace, storage)
        _check_channels(ledger, verdict)
        _check_home(ledger, verdict)
        check_originals(ledger, verdict, progress)
        check_parts(ledger, verdict, progress)
    return verdict


def _check_channels(ledger: Ledger, verdict: Verdict) -> None:
    for name, memory in memories(ledger.storage).items():
        try:
            told = memory.told()
        except FilemartError as error:
            verdict.unmendable(str(error))
            continue
        ledger.refresh()
        fault = f"The channel {name} is muted: it knows of commits that the ledger has lost."
        if told.ledger_position > ledger.position and verdict.should_mend(fault):
            memory.keep_told(told._replace(ledger_position=ledger.position))


def _check_home(ledger: Ledger, verdict: Verdict) -> None:
    try:
        check_not_backwards(ledger)
    except DamageError as error:
        if not ledger.position:  # more likely a wrong address than a loss
            verdict.unmendable(str(error))
        elif verdict.should_mend(error.fault):
            remember(ledger)
            verdict.notes.append(
                "The archive has no copy of the lost commits. Load again the files that they held, "
                "and repeat their withdrawals and purges."
            )
