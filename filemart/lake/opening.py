"""Open this home's lake."""

from filemart.lake.ledger import Ledger
from filemart.lake.notes import Note
from filemart.lake.parts import REPAIR, DamageError
from filemart.lake.storage import open_storage
from filemart.workspace import Workspace

_SEEN = "has-lake"


def open_ledger(workspace: Workspace, for_plain_dbt: bool = False) -> Ledger:
    """Refuse a lake that has lost commits, or the next run would publish marts without rows."""
    if not for_plain_dbt:  # which is told its project, and publishes nothing
        workspace.check_project()
    ledger = Ledger(workspace, open_storage(workspace))
    check_not_backwards(ledger)
    return ledger


def check_not_backwards(ledger: Ledger) -> None:
    position, commit_id = _last_seen(ledger.workspace)
    ledger.refresh()  # another loader may have moved both on
    if position and not ledger.position:
        raise DamageError(
            f"{ledger.storage.url('lake')} is empty, but this home had a lake. Mount or restore "
            "it, or check FILEMART_STORAGE. To start with an empty one, "
            f"delete {Note(ledger.workspace, _SEEN).path}."
        )
    if ledger.position < position or (
        commit_id and not ledger.ever("commit_id", commit_id=[commit_id])
    ):
        raise DamageError(
            f"{ledger.storage.url('lake')} has gone backwards: it lacks commit {position}, which "
            f"this home has seen. {REPAIR}"
        )


def remember(ledger: Ledger) -> None:
    """Note the lake and the project that this home works with."""
    ledger.workspace.remember_project()
    if ledger.position:
        Note(ledger.workspace, _SEEN).write_text(f"{ledger.position} {ledger.last_commit_id}")


def _last_seen(workspace: Workspace) -> tuple[int, int]:
    if not (note := Note(workspace, _SEEN)).path.exists():
        return 0, 0
    numbers = note.text().split()
    if len(numbers) == 2 and all(map(str.isdecimal, numbers)):
        return int(numbers[0]), int(numbers[1])
    return 1, 0  # release 0.1.0 left it empty
