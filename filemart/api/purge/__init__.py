"""Erase a file's data for good.

The ledger's entry comes first. Every build then carries out the purges that its home and target
have not, so one that was interrupted, or made on another machine, is finished by the next run.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from filemart.api.purge import home
from filemart.build import purging as warehouse
from filemart.build.dbt_runner import Dbt
from filemart.build.last_build import LastBuild
from filemart.lake import purge as lake
from filemart.lake.ledger import Ledger
from filemart.lake.notes import Note
from filemart.notify import forget_what_has_gone
from filemart.workspace import Workspace

# Release 0.2.0 erased less, so the purges that it noted in purged.json are carried out again.
_DONE = "purges-done.json"


@contextmanager
def finishing_purges(ledger: Ledger, dbt: Dbt, publishes: bool = True) -> Iterator[None]:
    """Erase round a build, which makes the marts again. Call it under the build lock."""
    ledger.refresh()
    purge = ledger.commit_id_at(position := ledger.last_purge)
    done, target = Note(ledger.workspace, _DONE).read({}), f"target {dbt.target or ''}"

    def note(*steps: str) -> None:
        done.update(dict.fromkeys(steps, purge))
        Note(ledger.workspace, _DONE).write(done)

    if done.get(target, 0) != purge:
        warehouse.erase(ledger, dbt)  # first, since it looks for the rows that are to go
        if done.get("lake") != purge:
            lake.erase(ledger, position)
        home.erase_build_traces(ledger.workspace)
        note(target, "lake")
    yield
    built = LastBuild.recall(ledger.workspace) if publishes else LastBuild()
    if done.get(f"server of {target}", 0) != purge:  # last, since a server may be out of reach
        warehouse.erase_left_on_server(ledger, dbt, built)
        note(f"server of {target}")
    if not publishes:
        return
    if done.get("published", 0) != purge:
        home.erase_published(ledger.workspace, built.held)
        note("published")
    if done.get("notified", 0) != purge and "fct_alerts" not in built.held:
        forget_what_has_gone(ledger)
        note("notified")


def start_over(workspace: Workspace) -> None:
    """Have the next build carry out every purge again, as after a restore from a backup."""
    Note(workspace, _DONE).delete()
