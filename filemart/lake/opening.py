"""Open this home's lake."""

from pathlib import Path

from filemart.lake.ledger import Ledger
from filemart.lake.parts import REPAIR, DamageError
from filemart.lake.storage import LocalStorage, open_storage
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
            f"delete {_path(ledger.workspace)}."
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
        seen = f"{ledger.position} {ledger.last_commit_id}"
        LocalStorage(ledger.workspace.work_dir()).put(_SEEN, seen.encode())


def _last_seen(workspace: Workspace) -> tuple[int, int]:
    if not _path(workspace).exists():
        return 0, 0
    numbers = _path(workspace).read_bytes().split()
    if len(numbers) == 2 and all(map(bytes.isdigit, numbers)):
        return int(numbers[0]), int(numbers[1])
    return 1, 0  # release 0.1.0 left it empty


def _path(workspace: Workspace) -> Path:
    return workspace.home / "warehouse" / _SEEN
