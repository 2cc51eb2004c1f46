"""Many commits in one file, so that opening the ledger need not read each.

A checkpoint holds the entries since the last full one, which it follows. So writing one costs the
same however long the ledger is.
"""

from collections.abc import Iterable

from filemart.lake import commits
from filemart.lake.commits import CHECKPOINTS, Opened
from filemart.lake.parts import damaged
from filemart.lake.storage import Storage

FULL_ENTRIES = 50_000


def key_of(position: int) -> str:
    return f"{CHECKPOINTS}/{position:012}.parquet"


def newest(storage: Storage) -> int:
    return max(commits.listed(storage, CHECKPOINTS), default=0)


def chain(storage: Storage, position: int, at_hand: Iterable[Opened] = ()) -> list[Opened]:
    """The checkpoint at this position, after all that it follows."""
    found, known = [], {each.head.position: each for each in at_hand}
    while position:
        found.append(known.get(position) or _open(storage, position))
        position = found[-1].head.follows
    return found[::-1]


def to_follow(storage: Storage, position: int) -> int:
    """What the checkpoint after this one follows."""
    if not position:
        return 0
    last = _open(storage, position)
    is_full = last.head.is_sealed and last.file.metadata.num_rows >= FULL_ENTRIES
    return position if is_full else last.head.follows


def _open(storage: Storage, position: int) -> Opened:
    try:
        return commits.open_checked(storage, key_of(position))
    except FileNotFoundError:
        raise damaged(storage, key_of(position), "missing") from None
