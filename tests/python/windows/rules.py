"""Windows' rules for files, imposed on a process on Linux. On Windows itself they hold anyway."""

import builtins
import errno
import io
import os
import re
import stat
import sys
from contextlib import suppress
from pathlib import Path

from harness import Home

MAX_PATH = 259
# Stands for Windows' prefix \\?\, and is harmless here.
UNLIMITED = "/././."

_BAD_NAME = re.compile(
    r'[<>:"\\|?*\x00-\x1f]|[^.]\.$| $|^(con|prn|aux|nul|(com|lpt)\d) *(\.|$)', re.I
)
_PROGRAM = f"""import sys
sys.path.append({str(Path(__file__).parents[1])!r})
from windows.rules import impose
impose(setattr)
del sys.path[-1]
from filemart.cli import main
main()"""


class AsOnWindows(Home):
    """A home whose commands meet the rules."""

    def _finish(self, arguments):
        is_command = arguments[:2] == ["-m", "filemart"]
        return super()._finish(["-c", _PROGRAM, *arguments[2:]] if is_command else arguments)


def impose(patch):
    """`patch` is setattr, or monkeypatch's. Only this process's own open files are seen."""
    if sys.platform != "linux":
        return
    for name, checks in {
        "unlink": [_closed, _writable],
        "remove": [_closed, _writable],
        "mkdir": [_named],
    }.items():
        patch(os, name, _checking(getattr(os, name), checks))
    for name in ("rename", "replace"):
        patch(os, name, _moving(getattr(os, name), may_replace=name == "replace"))
    for module in (builtins, io):
        patch(module, "open", _opening(module.open))
    patch(os, "symlink", _refusing(errno.EINVAL, "A required privilege is not held by the client"))
    from filemart.lake.storage import disk

    patch(disk, "unlimited", lambda folder: UNLIMITED + os.path.abspath(folder))


def without_hard_links(patch):
    """As on exFAT, and on some shares."""
    patch(os, "link", _refusing(errno.EPERM, "Operation not permitted"))


def with_drive(patch, drive):
    """Make a folder a drive of its own, to which no relative path leads."""
    relpath = os.path.relpath

    def within_a_drive(path, start="."):
        if len({Path(each).resolve().is_relative_to(drive) for each in (path, start)}) > 1:
            raise ValueError("path is on mount 'C:', start on mount 'D:'")
        return relpath(path, start)

    patch(os.path, "relpath", within_a_drive)


def _refusing(number, text):
    def refuse(*arguments, **options):
        raise OSError(number, text)

    return refuse


def _checking(function, checks):
    def checked(path, *arguments, dir_fd=None):
        whole = path if dir_fd is None else f"/proc/self/fd/{dir_fd}/{path}"
        for check in checks:
            check(whole)
        return function(path, *arguments, dir_fd=dir_fd)

    return checked


def _moving(function, may_replace):
    def move(old, new):
        for check, path in [(_closed, old), (_named, new), (_closed, new), (_writable, new)]:
            check(path)
        if not may_replace and os.path.lexists(new):
            raise FileExistsError(errno.EEXIST, "That file already exists", new)
        function(old, new)

    return move


def _opening(function):
    def opened(file, mode="r", buffering=-1, encoding=None, errors=None, newline=None, *a, **k):
        if not isinstance(file, int):
            _named(file)
        if "b" not in mode:
            encoding = "cp1252" if encoding in (None, "locale") else encoding
            newline = "\r\n" if newline is None and "r" not in mode else newline
        return function(file, mode, buffering, encoding, errors, newline, *a, **k)

    return opened


def _named(path):
    path = os.fsdecode(path)
    if not path.startswith(UNLIMITED) and len(os.path.abspath(path)) > MAX_PATH:
        raise FileNotFoundError(errno.ENOENT, "The filename or extension is too long", path)
    if _BAD_NAME.search(os.path.basename(path)):
        raise OSError(errno.EINVAL, "The filename syntax is incorrect", path)


def _closed(path):
    """A file is open under all of its names, and a folder while any file in it is."""
    if not os.path.exists(path) or os.path.islink(path):
        return
    for descriptor in Path("/proc/self/fd").iterdir():
        is_open = False
        with suppress(OSError):
            is_inside = os.readlink(descriptor).startswith(f"{os.path.realpath(path)}/")
            is_open = is_inside or descriptor.samefile(path)
        if is_open:
            raise _denied(32, "The file is being used by another process", path)


def _writable(path):
    if os.path.isfile(path) and not os.stat(path).st_mode & stat.S_IWRITE:
        raise _denied(5, "Access is denied", path)


def _denied(code, text, path):
    error = PermissionError(errno.EACCES, text, os.fspath(path))
    error.winerror = code
    return error
