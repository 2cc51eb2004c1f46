"""Take files out of their wrappers, within limits. No member's name is ever used as a path."""

import errno
import hashlib
import tarfile
import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO, Any, NamedTuple

from loaders.errors import BadFileError, NotReadError
from loaders.formats.ahead import ahead
from loaders.formats.clutter import is_tools_own
from loaders.formats.containers import compressions, pgp, tars, zips
from loaders.formats.containers.zips import normalized_path as normalized_path
from loaders.records import InputFile

MAX_FILE_BYTES = 16 << 30
MAX_EXPANSION = 300
ALWAYS_UNPACKED_BYTES = 256 << 20
MAX_MEMBERS = 100_000
MAX_NESTING = 4  # as for a gzip in a .tar.gz.pgp
HEAD_BYTES = 512  # enough to tell any wrapper

DAMAGE = (*zips.ERRORS, *compressions.ERRORS, tarfile.TarError)
_IN_MEMORY_BYTES = 4 << 20

Opener = Callable[[], AbstractContextManager[Any]]


@dataclass(frozen=True)
class Member:
    path: str  # inside the zip or tar; empty for a file that is in none
    file: InputFile
    sha256: str
    problem: BadFileError | NotReadError | None = None
    is_signed: bool = False  # by a declared signer, itself or in a wrapper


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


def members(
    file: InputFile, sha256: str, scratch: Path, signers: Collection[str] = ()
) -> Iterator[Member]:
    """The files that one delivery holds. Each is readable until the next is asked for.

    The file's `area` chooses its secrets. With signers, a file that none has signed is refused.
    """
    room = max(ALWAYS_UNPACKED_BYTES, file.size * MAX_EXPANSION)
    for member in _Unpacker(scratch, room, signers).walk(Member("", file, sha256), depth=0):
        if signers and not (member.is_signed or member.problem):
            member = _refused(
                member,
                "it has no valid signature by the source's `signer`. Ask its sender whether it is "
                "theirs, and whether their key has changed or expired.",
            )
        yield member


class _Entry(NamedTuple):
    """A file in a zip or a tar."""

    time: Any
    name: str  # as it is stored
    path: PureWindowsPath
    size: int
    opener: Opener | None  # a link has none


@dataclass
class _Unpacker:
    scratch: Path
    room: int  # shared by all members at all depths
    signers: Collection[str]
    count: int = 0

    @property
    def limit(self) -> int:
        return min(self.room, MAX_FILE_BYTES)

    def walk(self, outer: Member, depth: int) -> Iterator[Member]:
        with outer.file.open() as stream:
            head = stream.read(HEAD_BYTES)
            stream.seek(0)
            if tars.is_tar(head):
                inner = self._walk_tar(outer, stream, depth)
            elif zips.is_zip(head):
                inner = self._walk_zip(outer, stream, depth)
            elif unpacked := compressions.opener(head):
                inner = self._extract(outer, partial(unpacked, stream, "rb"), depth)
            elif pgp.is_message(head):
                inner = self._decrypt(outer, stream, depth)
            else:
                yield outer
                return
            too_deep = f"packed more than {MAX_NESTING} deep. Unpack it first."
            yield from inner if depth < MAX_NESTING else [_refused(outer, too_deep)]

    def _walk_zip(self, outer: Member, stream: IO[bytes], depth: int) -> Iterator[Member]:
        if not (archive := zips.opened(stream)):
            yield _refused(outer, "the zip is cut short or damaged. Get the file again.")
        elif zips.is_document(archive):
            yield outer
        else:
            opener = partial(zips.open_member, archive, area=outer.file.area)
            entries = [
                _Entry(e.date_time, e.filename, zips.path_of(e), e.file_size, partial(opener, e))
                for e in archive.infolist()
                if e.file_size or not e.filename.endswith(("/", "\\"))
            ]
            yield from self._walk_entries(outer, "zip", entries, depth)

    def _walk_tar(self, outer: Member, stream: IO[bytes], depth: int) -> Iterator[Member]:
        try:
            archive = tarfile.TarFile(fileobj=stream, encoding="utf-8")
            listed = tars.entries(archive, MAX_MEMBERS)
        except DAMAGE as error:
            if is_machine_fault(error):
                raise
            yield _refused(outer, "the tar is cut short or damaged. Get the file again.")
            return
        if depth:
            self.room += outer.file.size  # which was taken for the tar, and is now for its files
        extract: Any = archive.extractfile
        entries = [
            _Entry(
                e.mtime, e.name, tars.path_of(e), e.size, partial(extract, e) if e.isreg() else None
            )
            for e in listed
        ]
        yield from self._walk_entries(outer, "tar", entries, depth)

    def _walk_entries(
        self, outer: Member, kind: str, entries: list[_Entry], depth: int
    ) -> Iterator[Member]:
        self.count += len(entries)
        if not entries:
            yield _refused(outer, f"the {kind} is empty.")
        elif self.count > MAX_MEMBERS:
            yield _refused(outer, f"the {kind} holds over {MAX_MEMBERS:,} files. Split it.")
        else:
            beside = frozenset(each.path.as_posix() for each in entries)
            for entry in sorted(entries, key=lambda entry: (entry.time, entry.name)):
                member, path = _inside(outer, entry.path, beside), entry.path
                if path.anchor or ".." in path.parts:
                    advice = "Pack it again from its folder."
                    yield _refused(member, f"its path climbs out of the {kind}. {advice}")
                elif is_tools_own(path.parts or ["."]):
                    yield replace(member, problem=NotReadError("a hidden file, or a tool's own"))
                elif not entry.opener:
                    yield _refused(member, "it is a link or a device. Pack the file itself.")
                elif entry.size > self.limit:
                    yield replace(member, problem=_too_large())
                else:
                    yield from self._extract(member, entry.opener, depth)

    def _decrypt(self, outer: Member, stream: IO[bytes], depth: int) -> Iterator[Member]:
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            plain = Path(folder, "plain")
            try:
                with pgp.keyring(outer.file.area) as keyring:
                    is_signed = keyring.decrypt(stream, plain, self.limit, self.signers)
            except OverflowError:
                yield replace(outer, problem=_too_large())
            except BadFileError as error:
                yield replace(outer, problem=error)
            else:
                member = replace(outer, is_signed=is_signed or outer.is_signed)
                yield from self._extract(member, partial(plain.open, "rb"), depth)

    def _extract(self, member: Member, opener: Opener, depth: int) -> Iterator[Member]:
        with ExitStack() as held:
            try:
                with opener() as stream:
                    content, sha256 = held.enter_context(snapshot(stream, self.scratch, self.limit))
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
                yield from self.walk(replace(member, file=file, sha256=sha256), depth + 1)


def _inside(outer: Member, path: PureWindowsPath, beside: frozenset[str]) -> Member:
    """Until its content is read, a member is known by its zip and its path."""
    folders, packed_in = (
        outer.file.folders + path.parts[:-1],
        (*outer.file.packed_in, outer.file.name),
    )
    file = InputFile(
        path.name, b"", folders, packed_in=packed_in, beside=beside, area=outer.file.area
    )
    inside = f"{outer.path}/{path.as_posix()}" if outer.path else path.as_posix()
    sha256 = hashlib.sha256(f"{outer.sha256}{path}".encode()).hexdigest()
    return Member(inside, file, sha256, is_signed=outer.is_signed)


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
