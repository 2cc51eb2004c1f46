"""Build the marts and, only if every test passed, swap in the published copy."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from loaders.commands.dbt_runner import Built, dbt_build
from loaders.commands.lake import remember
from loaders.commands.load import Progress
from loaders.commands.outdated import Memo
from loaders.database import published_path
from loaders.engines import Engine, Mart, Target, engine
from loaders.errors import FilemartError
from loaders.lake.ledger import Ledger
from loaders.storage.local import UNFINISHED, flush


def build(
    ledger: Ledger, target: Target, progress: Progress, full_refresh: bool = False
) -> Built | None:
    """Build what changed since the last build that passed. None means that nothing did."""
    memo = Memo(ledger, target)
    options = ["--full-refresh"] if full_refresh else memo.dbt_options()
    if options is None:
        return None
    chosen = engine(target)
    with chosen.attached(ledger):
        built = chosen.retrying(lambda: dbt_build(target, options, progress))
        _publish(chosen, built.marts)
    memo.write(built.of_every_load)
    remember(ledger)
    return built


def _publish(source: Engine, marts: Sequence[Mart]) -> None:
    """Readers keep the old file for as long as they hold it open, and so block nothing."""
    path = published_path()
    path.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=path.parent) as folder:
        draft = Path(folder, path.name)
        source.copy_marts(marts, draft)
        flush(draft)
        try:
            # A reader that wrote to the old file leaves a log that does not fit the new one.
            path.with_name(f"{path.name}.wal").unlink(missing_ok=True)
            os.replace(draft, path)
        except PermissionError as error:
            raise FilemartError(
                f"{path} cannot be replaced. On Windows, close the program that has it open."
            ) from error
    flush(path.parent)
