"""Open a zip and its members."""

import lzma
import os
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import PureWindowsPath
from typing import IO, Any

from loaders.formats.containers import deflate64
from loaders.formats.containers.keys import ZIP_PASSWORD, LockedError, secret

UTF8_FLAG = 0x800
ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError)

_AES = 99  # the method that WinZip and 7-Zip state for it
_DIRECTORY_ENTRY = b"PK\x01\x02"


def is_zip(head: bytes) -> bool:
    return head.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_document(archive: zipfile.ZipFile) -> bool:
    """A workbook is one file, though it is stored as a zip."""
    names = set(archive.namelist())
    has_content = not names.isdisjoint(("content.xml", "encrypted-package"))
    return "[Content_Types].xml" in names or ("mimetype" in names and has_content)


def opened(stream: IO[bytes]) -> zipfile.ZipFile | None:
    """None if it is damaged, also in the two ways in which zipfile would just list fewer files."""
    try:
        archive = zipfile.ZipFile(stream)
    except (*ERRORS, NotImplementedError):
        return None
    entries = archive.infolist()
    # A wrong length makes one entry of the directory swallow the next.
    if any(_DIRECTORY_ENTRY in each.comment + each.extra for each in entries):
        return None
    # In a cut zip, the directory that is found may be that of a zip stored inside it.
    return None if min((each.header_offset for each in entries), default=0) else archive


def path_of(entry: zipfile.ZipInfo) -> PureWindowsPath:
    is_flagged = entry.flag_bits & UTF8_FLAG
    name = (
        unicodedata.normalize("NFC", entry.filename)
        if is_flagged
        else normalized_path(entry.filename)
    )
    return PureWindowsPath(name)  # which splits at both kinds of slash


def normalized_path(path: str) -> str:
    """A Mac zips UTF-8 names with no flag to say so, and spells an accent as two characters."""
    names = path.split("/")
    for at, name in enumerate(names):
        with suppress(UnicodeError):
            names[at] = name.encode("cp437").decode()
    return unicodedata.normalize("NFC", "/".join(names))


def is_encrypted(entry: zipfile.ZipInfo) -> bool:
    return bool(entry.flag_bits & 1)


def password(area: str) -> bytes:
    return os.fsencode(secret(ZIP_PASSWORD, area))


@contextmanager
def open_member(
    archive: zipfile.ZipFile, entry: zipfile.ZipInfo, area: str = ""
) -> Iterator[IO[bytes]]:
    if not is_encrypted(entry):
        is_deflate64 = entry.compress_type == deflate64.METHOD
        with deflate64.open_member(archive, entry) if is_deflate64 else archive.open(entry) as own:
            yield own
        return
    if not password(area):
        raise LockedError("it is encrypted.", ZIP_PASSWORD, area, "the zip's password")
    import pyzipper

    try:
        opener, member = archive, entry
        if entry.compress_type == _AES:
            opener, members = _with_aes(archive)
            member = members[entry.header_offset]
        with opener.open(member, pwd=password(area)) as stream:
            yield stream
    except NotImplementedError:
        raise
    # The older cipher lets one wrong password in 256 through, and its bytes then make no sense.
    except (RuntimeError, zipfile.BadZipFile, pyzipper.BadZipFile, zlib.error):
        cause = "the password does not open it, or it is damaged."
        raise LockedError(cause, ZIP_PASSWORD, area, "the zip's password") from None


@lru_cache(maxsize=4)
def _with_aes(archive: zipfile.ZipFile) -> tuple[Any, dict[int, Any]]:
    """The same zip in pyzipper, and its members by their offsets."""
    import pyzipper

    twin = pyzipper.AESZipFile(archive.fp)
    return twin, {each.header_offset: each for each in twin.infolist()}
