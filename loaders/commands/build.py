"""Build the marts and, only if every test passed, swap in the published copy."""

import json
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from loaders.commands.dbt_runner import Built, dbt_build
from loaders.commands.load import Progress
from loaders.database import published_path
from loaders.engines import Engine, Mart, Target, engine
from loaders.errors import FilemartError
from loaders.lake.ledger import Ledger
from loaders.project import fingerprint, work_dir
from loaders.storage.local import UNFINISHED, flush


def build(
    ledger: Ledger, target: Target, progress: Progress, full_refresh: bool = False
) -> Built | None:
    """Build what changed since the last build that passed. None means that nothing did."""
    memo = work_dir() / f"built-{target}.json"
    last = json.loads(memo.read_text()) if memo.exists() else {}
    now = {
        "project": fingerprint(),
        # An incremental model sees a change of its own SQL and seeds, but not of a macro.
        "macros": fingerprint(["macros", "dbt_project.yml"]),
        "position": ledger.position,
        "commit_id": ledger.last_commit_id,
    }
    options = []
    if full_refresh or last.get("macros", now["macros"]) != now["macros"]:
        options = ["--full-refresh"]
    # A server may have been changed, or be another one, since the last build.
    elif target != Target.SQLSERVER and _still_stands(last, now["project"], ledger):
        changed = ledger.ever(
            "area", ledger_position=range(last["position"] + 1, ledger.position + 1)
        )
        if not changed:
            return None
        options = _only(changed) if target == Target.DUCKDB else []

    chosen = engine(target)
    with chosen.attached(ledger):
        built = dbt_build(target, options, progress)
        _publish(chosen, built.marts)
    draft = memo.with_suffix(".draft")
    draft.write_text(json.dumps({**now, "files": _file_versions()}))
    draft.replace(memo)
    return built


def _still_stands(last: dict[str, Any], project: object, ledger: Ledger) -> bool:
    """Whether the last build was of this project and lake, and nothing has touched it since."""
    return (
        last.get("project") == project
        and last["files"] == _file_versions()
        and (not last["commit_id"] or bool(ledger.ever("commit_id", commit_id=[last["commit_id"]])))
    )


def _only(areas: set[str]) -> list[str]:
    # Unit tests read no data, so they have passed already for this SQL.
    selected = ["staging.lake", "source:lake.rejects+", "tag:ledger+"]
    selected += [f"source:{area}+" for area in sorted(areas)]
    return ["--select", *selected, "--exclude-resource-type", "unit_test"]


def _file_versions() -> list[int]:
    files = [published_path(), *sorted(work_dir().glob("*.duckdb*"))]
    return [file.stat().st_mtime_ns for file in files if file.exists()]


def _publish(source: Engine, marts: Sequence[Mart]) -> None:
    """Readers keep the old file for as long as they hold it open, and so block nothing."""
    path = published_path()
    path.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=path.parent) as folder:
        draft = Path(folder, path.name)
        source.copy_marts(marts, draft)
        flush(draft)
        try:
            os.replace(draft, path)
        except PermissionError as error:
            raise FilemartError(
                f"{path} cannot be replaced. On Windows, close the program that has it open."
            ) from error
    flush(path.parent)
