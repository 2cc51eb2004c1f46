"""Check each part and each load's rows, and read again the loads that have lost some."""

from collections import Counter
from collections.abc import Sequence

from filemart.lake.dropping import drop_rows
from filemart.lake.entries import Entry, Status
from filemart.lake.ingest import arrivals
from filemart.lake.ingest.load import take_in
from filemart.lake.ledger import Ledger
from filemart.lake.parts import DamageError, rows_by_read
from filemart.lake.tombstones import TOMBSTONES
from filemart.lake.verify.verdict import Verdict
from filemart.progress import Progress


def check_parts(ledger: Ledger, verdict: Verdict, progress: Progress) -> None:
    rows, damaged = Counter[str](), {}
    verdict.parts = len(ledger.parts)
    for done, part in enumerate(ledger.parts.values()):
        progress(done, verdict.parts)
        try:
            rows.update(rows_by_read(ledger.storage, part))
        except DamageError as error:
            damaged[part.key] = error.fault
    short = [
        load
        for load in ledger.loads(status=[Status.LOADED])
        if rows[load.read_id] != load.rows_stored + load.rows_rejected
    ]
    unrestored = _restore(ledger, short, verdict, progress) if verdict.is_repair else set()
    for load in short:
        fault = f"Load {load.load_id}, {load.area}/{load.path}, has rows that are lost or damaged."
        if load.load_id in unrestored:
            advice = (
                f"To go on without it, run `filemart withdraw {load.load_id}`, then repair again."
            )
            verdict.unmendable(f"{fault} {advice}")
        else:
            verdict.should_mend(fault)
    # A damaged part stays until its loads are whole, so that no build goes on without their rows.
    if any(ledger.parts[key].table == TOMBSTONES for key in damaged):
        verdict.notes.append("Erased rows may no longer be known if they come again.")
    for fault in damaged.values():
        (verdict.unmendable if unrestored else verdict.should_mend)(fault)
    if verdict.is_repair and (short or damaged) and not unrestored:
        with ledger.workspace.scratch() as scratch:
            drop_rows(ledger, ledger.position, "lost", scratch, lost=damaged)


def _restore(
    ledger: Ledger, loads: Sequence[Entry], verdict: Verdict, progress: Progress
) -> set[int]:
    """Read them again with the settings that they had. Returns those that could not be."""
    known = [load for load in loads if load.area in ledger.workspace.area_names]
    for name in {load.area for load in loads} - set(ledger.workspace.area_names):
        verdict.unmendable(f"This project has no area {name} to read its files with.")
    for file in take_in(ledger, arrivals.kept(ledger, known), progress).left:
        verdict.unmendable(f"Left {file.url}: {file.reason}.")
    unchanged = ledger.loads(status=[Status.LOADED], read_id=[load.read_id for load in loads])
    return {load.load_id for load in unchanged}
