"""Steps on files that Windows, exFAT or a share would refuse if they were taken plainly."""

import ntpath
import os
import re
import stat
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

PATIENCE_SECONDS = 3.0

_IN_USE = (5, 32)  # Windows' codes for "access is denied" and "used by another process"
_JUNCTION = 0xA0000003
_LOCK = ".filemart-lock"
# Windows refuses these signs, drops a last dot or space, and takes these names for devices.
_NOT_PORTABLE = re.compile(
    r'[<>:"\\|?*\x00-\x1f]|[. ]\Z|\A(?=(con|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\.|\Z))', re.IGNORECASE
)


def replace(draft: str | Path, path: str | Path) -> None:
    _patiently(lambda: os.replace(draft, path), path)


def rename(path: str, new: str) -> None:
    _patiently(lambda: os.rename(path, new), path)


def delete(path: str) -> None:
    _patiently(lambda: os.unlink(path), path)


def add_if_free(draft: str, path: str) -> bool:
    """Give the draft this name, unless it is taken. Of racing callers, one gets True."""
    try:
        os.link(draft, path)
    except FileExistsError:
        return False
    except OSError:  # The file system has no hard links, so writers take turns.
        with FileLock(os.path.join(os.path.dirname(path), _LOCK)):
            if os.path.lexists(path):
                return False
            rename(draft, path)
    return True


def is_link(entry: os.DirEntry[str]) -> bool:
    """A symbolic link, or a junction, which is how people link folders on Windows."""
    if entry.is_symlink():
        return True
    with suppress(FileNotFoundError, AttributeError):  # It has just gone, or this is not Windows.
        return entry.is_dir() and entry.stat(follow_symlinks=False).st_reparse_tag == _JUNCTION  # type: ignore[attr-defined,unused-ignore]
    return False


def portable(name: str) -> str:
    return _NOT_PORTABLE.sub("_", name)


def unlimited(folder: str) -> str:
    """The spelling of a folder under which Windows allows paths of over 260 characters."""
    return extended(os.path.abspath(folder)) if sys.platform == "win32" else folder


def extended(path: str) -> str:
    if path.startswith(("\\\\?\\", "\\\\.\\")):
        return path
    is_share = ntpath.splitdrive(path)[0].startswith("\\\\")
    return f"\\\\?\\UNC{path[1:]}" if is_share else f"\\\\?\\{path}"


def _patiently(step: Callable[[], None], path: str | Path) -> None:
    """Windows refuses while the file is read-only, or open, as in a virus scanner for a moment."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return step()
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _IN_USE or time.monotonic() > deadline:
                raise
            with suppress(OSError):
                if not (mode := os.stat(path).st_mode) & stat.S_IWRITE:
                    os.chmod(path, mode | stat.S_IWRITE)
            time.sleep(0.05)
