"""List a tar's files. A compressed tar has been unpacked by then."""

import tarfile
import unicodedata
from itertools import islice
from pathlib import PureWindowsPath


def is_tar(head: bytes) -> bool:
    return head[257:265] in (b"ustar\x0000", b"ustar  \x00")


def entries(archive: tarfile.TarFile, most: int) -> list[tarfile.TarInfo]:
    """Up to one more than `most`. Raises TarError where tarfile would just list fewer files."""
    found = list(islice(archive, most + 1))
    if len(found) <= most:
        archive.fileobj.seek(archive.offset)
        if archive.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise tarfile.ReadError("no mark of its end")
        found = [each for each in found if not each.isdir()]
    return found


def path_of(entry: tarfile.TarInfo) -> PureWindowsPath:
    name = entry.name.encode(errors="surrogateescape").decode(errors="backslashreplace")
    return PureWindowsPath(unicodedata.normalize("NFC", name.replace("\\x", "%")))
