"""What a home keeps of the past. All of it can be deleted at any time that no command runs."""

import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from filemart.workspace import Workspace

CACHE_BYTES = 2 << 30


def folder(workspace: Workspace, name: str = "") -> Path:
    return workspace.work_dir(f"history/{name}")


@contextmanager
def lock(workspace: Workspace) -> Iterator[None]:
    """One scratch build at a time. Runs do not take it, unless they finish a purge."""
    with FileLock(workspace.work_dir() / "history.lock"):
        yield


def is_cached(path: Path) -> bool:
    """Asking marks it as used."""
    try:
        os.utime(path)
    except FileNotFoundError:
        return False
    return True


def trim_cache(workspace: Workspace, in_use: Collection[Path]) -> None:
    """Delete what was used longest ago, until the rest fits. Call it under the lock."""
    files = {path: path.stat() for path in folder(workspace, "cache").iterdir()}
    excess = sum(each.st_size for each in files.values()) - CACHE_BYTES
    for path in sorted(files.keys() - set(in_use), key=lambda path: files[path].st_mtime):
        if excess > 0:
            with suppress(PermissionError):  # on Windows, another command has it open
                path.unlink()
                excess -= files[path].st_size


def erase(workspace: Workspace) -> None:
    """Waits for a build that is under way, which may have begun before a purge."""
    with lock(workspace):
        shutil.rmtree(folder(workspace))
