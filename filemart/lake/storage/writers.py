"""Ask the system whether anyone has a file open for writing. Often it cannot tell."""

import os
import re
import signal
import sys
from pathlib import Path

# A lease on any other file system may know nothing of writers on other machines.
_LOCAL_FILE_SYSTEMS = {"btrfs", "ext2", "ext3", "ext4", "f2fs", "overlay", "tmpfs", "xfs", "zfs"}

_is_local_by_device: dict[int, bool] = {}


def has_writer(path: str) -> bool | None:
    """None if it is unknown, as for another user's file, on a share, or on macOS."""
    if sys.platform == "win32":
        return _on_windows(path)
    if sys.platform != "linux":
        return None
    import fcntl

    try:
        with open(path, "rb", buffering=0) as file:
            if not _is_local(file.fileno()):
                return None
            # A writer that comes while we hold the lease signals us, by default fatally.
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
            # Linux refuses a read lease while anyone has the file open for writing.
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except BlockingIOError:
        return True
    except OSError:
        return None
    # An NFS server does not hold a file open between the writes of an NFSv3 client.
    return None if os.path.exists("/proc/fs/nfsd/exports") else False


if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateFileW.restype = wintypes.HANDLE
    _READ_DATA, _SHARE_READ_AND_DELETE, _OPEN_EXISTING = 1, 5, 3
    _SHARING_VIOLATION, _FIXED_DRIVE = 32, 3

    def _on_windows(path: str) -> bool | None:
        """Windows refuses to open a file without sharing it for writing while it has a writer."""
        options = _READ_DATA, _SHARE_READ_AND_DELETE, None, _OPEN_EXISTING, 0, None
        handle = wintypes.HANDLE(_kernel.CreateFileW(path, *options))
        if handle.value == wintypes.HANDLE(-1).value:
            return True if ctypes.get_last_error() == _SHARING_VIOLATION else None
        _kernel.CloseHandle(handle)
        try:
            # A share's server may have writers of its own. The landing zone may link to one.
            drive = os.path.splitdrive(os.path.realpath(path))[0].removeprefix("\\\\?\\")
        except OSError:
            return None
        return False if _kernel.GetDriveTypeW(f"{drive}\\") == _FIXED_DRIVE else None


def _is_local(descriptor: int) -> bool:
    device = os.fstat(descriptor).st_dev
    if device not in _is_local_by_device:
        mount = re.findall(r"mnt_id:\s*(\d+)", Path(f"/proc/self/fdinfo/{descriptor}").read_text())
        mounts = Path("/proc/self/mountinfo").read_text(errors="replace")
        kinds = dict(re.findall(r"^(\d+) .*? - (\S+)", mounts, re.MULTILINE))
        _is_local_by_device[device] = any(kinds.get(each) in _LOCAL_FILE_SYSTEMS for each in mount)
    return _is_local_by_device[device]
