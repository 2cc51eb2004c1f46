"""Load files and take them out again, and report it."""

from collections.abc import Sequence
from pathlib import Path

from filemart.lake.ingest import amend
from filemart.lake.ingest.load import LoadResult, load_landing, load_paths
from filemart.lake.ledger import Ledger
from filemart.lake.opening import open_ledger
from filemart.progress import Progress, no_progress
from filemart.results import LeftFile, Load, LoadReport
from filemart.workspace import Workspace
from loaders.errors import UsageError


def load(
    workspace: Workspace,
    area: str | None,
    paths: Sequence[Path] | None,
    folder: str,
    progress: Progress = no_progress,
) -> LoadReport:
    """These paths, however few, or with None the landing zone."""
    ledger = open_ledger(workspace)
    if paths is None:
        return report_of(load_landing(ledger, progress, area), ledger)
    if not area:
        raise UsageError("Name the area that these files belong to.")
    return report_of(load_paths(ledger, progress, area, paths, folder), ledger)


def withdraw(workspace: Workspace, name: str) -> list[Load]:
    return list(map(Load.of, amend.withdraw(open_ledger(workspace), name)))


def report_of(result: LoadResult, ledger: Ledger) -> LoadReport:
    left = [LeftFile(each.url, each.reason, each.is_failure) for each in result.left]
    error = "\n".join(f"Left {each.url}: {each.reason}." for each in left if each.is_failure)
    loads = list(map(Load.of, result.entries))
    return LoadReport(result.exit_status, error or None, ledger.position, loads, left)
