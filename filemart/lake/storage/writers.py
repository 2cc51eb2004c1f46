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
    """None if it is unknown, as for another user's file, on a share, or outside Linux."""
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


def _is_local(descriptor: int) -> bool:
    device = os.fstat(descriptor).st_dev
    if device not in _is_local_by_device:
        mount = re.findall(r"mnt_id:\s*(\d+)", Path(f"/proc/self/fdinfo/{descriptor}").read_text())
        mounts = Path("/proc/self/mountinfo").read_text(errors="replace")
        kinds = dict(re.findall(r"^(\d+) .*? - (\S+)", mounts, re.MULTILINE))
        _is_local_by_device[device] = any(kinds.get(each) in _LOCAL_FILE_SYSTEMS for each in mount)
    return _is_local_by_device[device]
