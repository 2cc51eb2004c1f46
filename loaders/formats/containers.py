"""Take files out of zips and gzips, within limits. No member's name is ever used as a path."""

import errno
import hashlib
import lzma
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from gzip import GzipFile
from pathlib import Path, PureWindowsPath
from typing import IO, cast

from loaders.errors import BadFileError, NotReadError
from loaders.formats import deflate64
from loaders.formats.ahead import ahead
from loaders.formats.clutter import is_tools_own
from loaders.records import InputFile

MAX_FILE_BYTES = 16 << 30
MAX_EXPANSION = 300
ALWAYS_UNPACKED_BYTES = 256 << 20
MAX_MEMBERS = 100_000
MAX_NESTING = 3
UTF8_FLAG = 0x800

_IN_MEMORY_BYTES = 4 << 20
_DIRECTORY_ENTRY = b"PK\x01\x02"
DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError)


@dataclass(frozen=True)
class Member:
    path: str  # inside the zip; empty for a file that is no zip
    file: InputFile
    sha256: str
    problem: BadFileError | NotReadError | None = None


@contextmanager
def snapshot(stream: IO[bytes], scratch: Path, limit: int) -> Iterator[tuple[bytes | Path, str]]:
    """A private copy of a stream and its SHA-256, so that what is hashed is what is read."""
    chunk = stream.read(_IN_MEMORY_BYTES)
    digest = hashlib.sha256(chunk)
    if len(chunk) < _IN_MEMORY_BYTES:
        yield chunk, digest.hexdigest()
        return

    def more() -> Iterator[bytes]:
        while piece := stream.read(1 << 20):
            digest.update(piece)
            yield piece

    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        path = Path(folder, "content")
        with path.open("wb") as copy:
            copy.write(chunk)
            for chunk in ahead(more()):
                copy.write(chunk)
                if copy.tell() > limit:
                    raise _too_large()
        yield path, digest.hexdigest()


def members(file: InputFile, sha256: str, scratch: Path) -> Iterator[Member]:
    """The files that one delivery holds. Each is readable until the next is asked for."""
    room = max(ALWAYS_UNPACKED_BYTES, file.size * MAX_EXPANSION)
    return _Unpacker(scratch, room).walk(Member("", file, sha256), depth=0)


@dataclass
class _Unpacker:
    scratch: Path
    room: int  # shared by all members at all depths
    count: int = 0

    def walk(self, outer: Member, depth: int) -> Iterator[Member]:
        with outer.file.open() as stream:
            magic = stream.read(4)
            stream.seek(0)
            is_zip = magic in (b"PK\x03\x04", b"PK\x05\x06")
            if not is_zip and not magic.startswith(b"\x1f\x8b\x08"):
                yield outer
            elif depth >= MAX_NESTING:
                yield _refused(outer, f"packed more than {MAX_NESTING} deep. Unpack it first.")
            elif is_zip:
                yield from self._walk_zip(outer, stream, depth)
            else:
                yield from self._extract(
                    outer, lambda: cast(IO[bytes], GzipFile(fileobj=stream)), depth
                )

    def _walk_zip(self, outer: Member, stream: IO[bytes], depth: int) -> Iterator[Member]:
        if not (archive := _open_zip(stream)):
            yield _refused(outer, "the zip is cut short or damaged. Get the file again.")
            return
        entries = [
            entry
            for entry in archive.infolist()
            if entry.file_size or not entry.filename.endswith(("/", "\\"))
        ]
        self.count += len(entries)
        if "[Content_Types].xml" in archive.namelist():
            yield outer  # a workbook is one file, though it is stored as a zip
        elif not entries:
            yield _refused(outer, "the zip is empty.")
        elif self.count > MAX_MEMBERS:
            yield _refused(outer, f"the zip holds over {MAX_MEMBERS:,} files. Split it.")
        else:
            for entry in sorted(entries, key=lambda entry: (entry.date_time, entry.filename)):
                yield from self._walk_entry(outer, archive, entry, depth)

    def _walk_entry(
        self, outer: Member, archive: zipfile.ZipFile, entry: zipfile.ZipInfo, depth: int
    ) -> Iterator[Member]:
        path = path_of(entry)
        folders, zips = (
            outer.file.folders + path.parts[:-1],
            (*outer.file.packed_in, outer.file.name),
        )
        file = InputFile(path.name, b"", folders, packed_in=zips)
        inside = f"{outer.path}/{path.as_posix()}" if outer.path else path.as_posix()
        # Until its content is read, a member is known by its zip and its path.
        member = Member(inside, file, hashlib.sha256(f"{outer.sha256}{path}".encode()).hexdigest())
        if path.anchor or ".." in path.parts:
            yield _refused(member, "its path climbs out of the zip. Zip it again from its folder.")
        elif is_tools_own(path.parts or ["."]):
            yield replace(member, problem=NotReadError("a hidden file, or a tool's own"))
        elif entry.flag_bits & 1:
            yield _refused(member, "it is encrypted. Zip it again without a password.")
        elif entry.file_size > min(self.room, MAX_FILE_BYTES):
            yield replace(member, problem=_too_large())
        else:
            yield from self._extract(member, lambda: open_member(archive, entry), depth)

    def _extract(
        self, member: Member, opener: Callable[[], IO[bytes]], depth: int
    ) -> Iterator[Member]:
        with ExitStack() as held:
            try:
                with opener() as stream:
                    copy = snapshot(stream, self.scratch, min(self.room, MAX_FILE_BYTES))
                    content, sha256 = held.enter_context(copy)
            except BadFileError as error:
                yield replace(member, problem=error)
            except NotImplementedError:
                yield _refused(member, "its compression method is not supported. Unpack it first.")
            except DAMAGE as error:
                if is_machine_fault(error):
                    raise
                yield _refused(member, "it is cut short or damaged. Get the file again.")
            else:
                file = replace(member.file, content=content)
                self.room -= file.size
                yield from self.walk(Member(member.path, file, sha256), depth + 1)


def path_of(entry: zipfile.ZipInfo) -> PureWindowsPath:
    is_flagged = entry.flag_bits & UTF8_FLAG
    name = unicodedata.normalize("NFC", entry.filename) if is_flagged else as_meant(entry.filename)
    return PureWindowsPath(name)  # which splits at both kinds of slash


def as_meant(path: str) -> str:
    """A Mac zips UTF-8 names with no flag to say so, and spells an accent as two characters."""
    names = path.split("/")
    for at, name in enumerate(names):
        with suppress(UnicodeError):
            names[at] = name.encode("cp437").decode()
    return unicodedata.normalize("NFC", "/".join(names))


def open_member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.compress_type == deflate64.METHOD:
        return deflate64.open_member(archive, entry)
    return archive.open(entry)


def _open_zip(stream: IO[bytes]) -> zipfile.ZipFile | None:
    """None if it is damaged, also in the two ways in which zipfile would just list fewer files."""
    try:
        archive = zipfile.ZipFile(stream)
    except (*DAMAGE, NotImplementedError):
        return None
    entries = archive.infolist()
    # A wrong length makes one entry of the directory swallow the next.
    if any(_DIRECTORY_ENTRY in each.comment + each.extra for each in entries):
        return None
    # In a cut zip, the directory that is found may be that of a zip stored inside it.
    return None if min((each.header_offset for each in entries), default=0) else archive


def is_machine_fault(error: Exception) -> bool:
    """A full or failing disk, as against a decoder's complaint or a seek to a damaged offset."""
    return isinstance(error, OSError) and error.errno not in (None, errno.EINVAL)


def _refused(member: Member, reason: str) -> Member:
    return replace(member, problem=BadFileError(reason))


def _too_large() -> BadFileError:
    return BadFileError(
        f"it unpacks to over {MAX_EXPANSION} times its packed size or {MAX_FILE_BYTES >> 30} GB. "
        "If it is sound, drop it unpacked or in pieces."
    )
