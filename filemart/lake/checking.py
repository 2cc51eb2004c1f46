"""Keep damaged parts out of builds, without reading the whole lake for each."""

import time

from filemart.lake.ledger import Change, Ledger
from filemart.lake.notes import Note
from filemart.lake.parts import PARTS, checksum, damaged

# A disk can spoil a file and leave its times alone, so parts are also read again in turn.
RECHECK_AFTER_SECONDS = 24 * 3600
RECHECK_BYTES = 256 << 20


def checked(ledger: Ledger, everything: bool = False) -> Ledger:
    """Raises DamageError unless each part is there, and matched its checksum as it now stands."""
    storage, now = ledger.storage, time.time()
    versions = {file.key: file.version for file in storage.list(PARTS)}
    note = Note(ledger.workspace, "checked-parts.json")
    before = note.read({})
    times = {
        key: at
        for key, (version, at) in before.items()
        if key in ledger.parts and version == versions.get(key) and not everything
    }
    room = RECHECK_BYTES
    for key in sorted(times, key=times.__getitem__):
        if times[key] < now - RECHECK_AFTER_SECONDS and room > 0:
            room -= ledger.parts[key].size
            del times[key]
    for key in sorted(ledger.parts.keys() - times.keys()):
        if key not in versions:
            raise damaged(storage, key, "missing")
        checksum(storage, ledger.parts[key])
        times[key] = now
    after = {key: [versions[key], at] for key, at in times.items()}
    if after != before:
        note.write(after)
    return ledger


def record_checksums(ledger: Ledger) -> None:
    """Give one to each part of format 1. It is one commit, so it happens whole or not at all."""
    bare = [part for part in ledger.parts.values() if not part.sha256]
    summed = [part._replace(sha256=checksum(ledger.storage, part)) for part in bare]

    def decide() -> Change:
        due = {key for key, part in ledger.parts.items() if not part.sha256}
        return Change(parts=[part for part in summed if part.key in due])

    ledger.commit(decide)
