"""Change several of a project's files: all of them or none, on a full disk and after a kill.

A change lists its files in a plan, and writes a hidden draft beside each. Renaming the plan then
commits it, and each draft is renamed over its file. If the process dies, the next command discards
the drafts of a plan that was not committed, and renames those of one that was.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from filemart.lake.storage import disk
from filemart.lake.storage.local import flush
from filemart.project.files import relative
from loaders.errors import FilemartError
from loaders.project import PACKAGE

Changes = Mapping[Path, bytes | None]  # each file's new content, or None to remove it

_PLANNED, _COMMITTED, _LOCK = (f".filemart/change.{end}" for end in ("planned", "json", "lock"))


class _Step(NamedTuple):
    path: str  # from the project, which may be moved before the change is finished
    old_sha256: str | None
    is_removal: bool


def apply(project: Path, changes: Changes) -> None:
    """Make the changes, which may also be to files of the project that hosts this one."""
    project = project.resolve()
    # A file that is a link is changed where it leads.
    files = {path if new is None else path.resolve(): new for path, new in changes.items()}
    (project / _LOCK).parent.mkdir(parents=True, exist_ok=True)
    with FileLock(project / _LOCK):
        _finish(project)
        steps = [
            _Step(relative(path, project), _sha256(path), new is None)
            for path, new in files.items()
        ]
        try:
            _write(project / _PLANNED, json.dumps(steps).encode(), like=project / _PLANNED)
            for path, new in files.items():
                if new is not None:
                    _write(_draft_of(path), new, like=path)
            _flush_folders(project, steps)
            disk.replace(project / _PLANNED, project / _COMMITTED)
            flush((project / _COMMITTED).parent)
        finally:
            _finish(project)


def finish_interrupted(folder: Path) -> None:
    """Complete or discard the change of a command that died, in a project or its package."""
    for project in (folder.resolve(), folder.resolve() / PACKAGE):
        if (project / _PLANNED).exists() or (project / _COMMITTED).exists():
            with FileLock(project / _LOCK):
                _finish(project)


def _finish(project: Path) -> None:
    if (project / _PLANNED).exists():
        with suppress(ValueError):  # A plan that was cut short has no drafts yet.
            for step in _read(project / _PLANNED):
                if not step.is_removal:
                    _remove(_draft_of(project / step.path))
        (project / _PLANNED).unlink()
    if (project / _COMMITTED).exists():
        steps = _read(project / _COMMITTED)
        kept = [copy for step in steps if (copy := _carry_out(project, step))]
        _flush_folders(project, steps)
        (project / _COMMITTED).unlink()
        if kept:
            raise FilemartError(
                "A command that was interrupted has now finished changing the project. Carry over "
                f"the edits that you made meanwhile, which are kept in {', '.join(kept)}."
            )


def _carry_out(project: Path, step: _Step) -> str | None:
    """Returns where the file was kept, if someone has edited it since the plan was made."""
    path, kept = project / step.path, None
    if not (step.is_removal or _draft_of(path).exists()):
        return None
    if _sha256(path) not in (step.old_sha256, None):
        kept = str(path.replace(path.with_name(f"{path.name}.yours")))
    if step.is_removal:
        _remove(path)
    else:
        disk.replace(_draft_of(path), path)
    return kept


def _read(plan: Path) -> list[_Step]:
    return [_Step(*step) for step in json.loads(plan.read_bytes())]


def _write(path: Path, content: bytes, like: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        if like.exists():  # A profile may be readable by its owner alone.
            shutil.copymode(like, path)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _remove(path: Path) -> None:
    """Remove a file, and the folders that this leaves empty."""
    with suppress(FileNotFoundError, NotADirectoryError):
        path.unlink()
    with suppress(OSError):
        os.removedirs(path.parent)


def _flush_folders(project: Path, steps: list[_Step]) -> None:
    for folder in filter(Path.is_dir, {(project / step.path).parent for step in steps}):
        flush(folder)


def _draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.draft")


def _sha256(path: Path) -> str | None:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.exists() else None
