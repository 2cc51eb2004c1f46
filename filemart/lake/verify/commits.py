"""Check each commit against its copy in the archive, and mend either from the other."""

from filemart.lake import checkpoints, commits
from filemart.lake.commits import CHECKPOINTS, COMMITS, COPIES, Commit, key_of
from filemart.lake.entries import ENTRY_SCHEMA, QUOTING
from filemart.lake.pages import search
from filemart.lake.parts import DamageError
from filemart.lake.storage import Storage
from filemart.lake.verify.verdict import Verdict
from loaders.errors import FilemartError


def check_commits(storage: Storage, verdict: Verdict) -> None:
    # The copies first: a loader at work makes the commit, and then its copy.
    last_copy = max(commits.listed(storage, COPIES), default=0)
    checkpoint = _check_checkpoints(storage, verdict)
    verdict.commits = max([last_copy, checkpoint, *commits.listed(storage, COMMITS)])
    for position in range(1, verdict.commits + 1):
        own, copy = _read_both(storage, position)
        sound = next((each for each in (own, copy) if isinstance(each, Commit)), None)
        if not sound and position > checkpoint:
            verdict.notes.append(
                f"Commit {position} has no sound copy, so what it recorded is lost. Load again the "
                "files that it held, and repeat any withdrawal or purge that it was."
            )
        sound = sound or _as_checkpointed(storage, checkpoint, position)
        if isinstance(own, str) and verdict.should_mend(own):
            _write(storage, key_of(position), sound)
        # Those after the last copy are made with the next commit.
        if isinstance(copy, str) and position <= last_copy and verdict.should_mend(copy):
            _write(storage, key_of(position, COPIES), sound)


def _check_checkpoints(storage: Storage, verdict: Verdict) -> int:
    """The position of the newest sound one. A damaged one is deleted: the commits remain."""
    sound = {0}
    for position, key in sorted(commits.listed(storage, CHECKPOINTS).items()):
        found = _read(storage, key)
        if isinstance(found, Commit) and found.follows not in sound:
            found = f"{storage.url(key)} follows a checkpoint that is lost."
        if isinstance(found, Commit):
            sound.add(position)
        elif verdict.should_mend(found):
            storage.remove(key)
    return max(sound)


def _read_both(storage: Storage, position: int) -> tuple[Commit | str, Commit | str]:
    own = _read(storage, key_of(position))
    try:
        copy = _read(storage, key_of(position, COPIES))
    except PermissionError:  # in the archive tier, which matters only once it is needed
        if isinstance(own, str):
            raise
        copy = own
    if isinstance(own, str) or isinstance(copy, str) or _facts(own) == _facts(copy):
        return own, copy
    # A commit of format 1 has no checksum, so only its copy shows that it is damaged.
    if not own.is_sealed and any(
        own.entries[c] == copy.entries[c] for c in ("commit_id", "read_id")
    ):
        return f"{storage.url(key_of(position))} is damaged.", copy
    raise FilemartError(
        f"{storage.url(COPIES)} is of another lake than {storage.url('lake')}. Restore the two "
        "from one backup or, to keep this lake, delete the former."
    )


def _read(storage: Storage, key: str) -> Commit | str:
    """A commit, or what is wrong with it."""
    try:
        return commits.read(storage, key)
    except FileNotFoundError:
        return f"{storage.url(key)} is missing."
    except DamageError as error:
        return error.fault


def _facts(commit: Commit) -> tuple[object, ...]:
    """Less what a purge may have blanked in one of the two."""
    return commit.entries.drop_columns(list(QUOTING)), commit.parts, commit.retired


def _as_checkpointed(storage: Storage, checkpoint: int, position: int) -> Commit:
    """What is known of a lost commit, which may be nothing. Its number must not stay free."""
    chain = checkpoints.chain(storage, checkpoint)
    pages = (page for each in chain for page in each.pages)
    entries = search(pages, ENTRY_SCHEMA.names, {"ledger_position": [position]})
    parts = [p for last in chain[-1:] for p in last.head.parts if p.ledger_position == position]
    return Commit(position, entries, parts, {})


def _write(storage: Storage, key: str, commit: Commit) -> None:
    storage.put(key, commits.encode(commit))
    storage.sync()
