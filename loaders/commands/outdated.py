"""Work out what a build can leave alone, from a memo of the last one that passed."""

import json
from pathlib import PurePosixPath
from typing import Any

from loaders.database import published_path
from loaders.engines import Target
from loaders.lake.ledger import Ledger
from loaders.project import digests, work_dir


class Memo:
    def __init__(self, ledger: Ledger, target: Target) -> None:
        self._ledger, self._target = ledger, target
        self._path = work_dir() / f"built-{target}.json"
        self._last: dict[str, Any] = (
            json.loads(self._path.read_text()) if self._path.exists() else {}
        )
        self._project = digests()

    def dbt_options(self) -> list[str] | None:
        """The options of a `dbt build` that brings the marts up to date. None if they are."""
        before = self._last.get("project", self._project)
        edited = [
            PurePosixPath(name)
            for name in sorted({*before, *self._project})
            if before.get(name) != self._project.get(name)
        ]
        # An incremental model redoes its rows by itself, but cannot change its columns' types.
        refresh = ["--full-refresh"] if any(path.suffix == ".sql" for path in edited) else []
        if not self._still_stands():
            return refresh
        since = range(self._last["position"] + 1, self._ledger.position + 1)
        areas = sorted(self._ledger.ever("area", ledger_position=since))
        if not areas and not edited:
            return None
        if self._target != Target.DUCKDB or not all(map(self._is_one_node, edited)):
            return refresh
        selected = [*(f"source:{area}+" for area in areas), *(f"{path.stem}+" for path in edited)]
        # Unit tests read no data, so they have passed already for SQL that has not changed.
        rest = refresh or ["--exclude-resource-type", "unit_test"]
        return ["--select", "source:lake.rejects+", *self._last["of_every_load"], *selected, *rest]

    def write(self, of_every_load: list[str]) -> None:
        memo = {
            "project": self._project,
            "position": self._ledger.position,
            "commit_id": self._ledger.last_commit_id,
            "of_every_load": of_every_load,
            "files": _file_versions(),
        }
        draft = self._path.with_suffix(".draft")
        draft.write_text(json.dumps(memo))
        draft.replace(self._path)

    def _still_stands(self) -> bool:
        """Whether the last build was of this lake, and nothing has touched its result since."""
        # A server may have been changed, or be another one.
        if self._target == Target.SQLSERVER or self._last.get("files") != _file_versions():
            return False
        commit = self._last["commit_id"]
        return not commit or bool(self._ledger.ever("commit_id", commit_id=[commit]))

    def _is_one_node(self, path: PurePosixPath) -> bool:
        kind = (path.parts[0], path.suffix)
        return str(path) in self._project and kind in (("models", ".sql"), ("seeds", ".csv"))


def _file_versions() -> list[int]:
    files = [published_path(), *sorted(work_dir().glob("*.duckdb*"))]
    return [file.stat().st_mtime_ns for file in files if file.exists()]
