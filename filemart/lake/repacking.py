"""Write a delivery again without some of its members, in the wrappers that it came in.

The others keep their bytes, names and times, and what was encrypted stays so.
"""

import secrets
import shutil
import tarfile
import zipfile
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import IO, Any

from loaders.formats.containers import HEAD_BYTES, MAX_FILE_BYTES, compressions, pgp, tars, zips
from loaders.formats.containers.zips import UTF8_FLAG, normalized_path


@dataclass(frozen=True)
class Repacker:
    scratch: Path
    area: str  # whose secrets open it
    signers: Collection[str]

    def repack(self, stream: IO[bytes], unwanted: Collection[str]) -> Path | None:
        """The new file, or None if it has none of these paths. They may lead into inner zips."""
        head = stream.read(HEAD_BYTES)
        stream.seek(0)
        if tars.is_tar(head):
            return self._tar(stream, unwanted)
        if opener := compressions.opener(head):
            with opener(stream, "rb") as unpacked:
                inner = self._inner(unpacked, unwanted)
            if not inner:
                return None
            with inner.open("rb") as source, opener(path := self._new_path(), "wb") as target:
                shutil.copyfileobj(source, target)
            return path
        return (self._pgp if pgp.is_message(head) else self._zip)(stream, unwanted)

    def _pgp(self, stream: IO[bytes], unwanted: Collection[str]) -> Path | None:
        """The sender's signature cannot cover the new file, so the project's own key signs it."""
        with pgp.keyring(self.area) as keyring:
            plain = self._new_path()
            is_signed = keyring.decrypt(stream, plain, MAX_FILE_BYTES, self.signers)
            with plain.open("rb") as unpacked:
                inner = self.repack(unpacked, unwanted)
            return inner and keyring.encrypt(inner, is_signed)

    def _tar(self, stream: IO[bytes], unwanted: Collection[str]) -> Path | None:
        path, is_changed = self._new_path(), False
        with (
            tarfile.TarFile(fileobj=stream, encoding="utf-8") as old,
            tarfile.TarFile(path, "w", encoding="utf-8") as new,
        ):
            for entry in old:
                name, inner = normalized_path(tars.path_of(entry).as_posix()), None
                if entry.isreg() and (inside := _below(name, unwanted)):
                    inner = self._inner(old.extractfile(entry), inside)
                if inner:
                    entry.size, entry.pax_headers = inner.stat().st_size, {}
                    with inner.open("rb") as source:
                        new.addfile(entry, source)
                elif name not in unwanted:
                    content = old.extractfile(entry) if entry.isreg() else None
                    if entry.issparse():  # it is written whole
                        entry.type, entry.pax_headers = tarfile.REGTYPE, {}
                    new.addfile(entry, content)
                is_changed |= bool(inner) or name in unwanted
        return path if is_changed else None

    def _zip(self, stream: IO[bytes], unwanted: Collection[str]) -> Path | None:
        path, is_changed = self._new_path(), False
        with zipfile.ZipFile(stream) as old, zipfile.ZipFile(path, "w") as new:
            starts = sorted([old.start_dir, *(entry.header_offset for entry in old.infolist())])
            ends = dict(pairwise(starts))
            for entry in old.infolist():
                name, inner = normalized_path(zips.path_of(entry).as_posix()), None
                if entry.file_size and (inside := _below(name, unwanted)):
                    with zips.open_member(old, entry, self.area) as member:
                        inner = self._inner(member, inside)
                if inner:
                    with self._zipped(inner, entry).open("rb") as own, zipfile.ZipFile(own) as one:
                        _copy_packed(own, one.infolist()[0], one.start_dir, new)
                elif name not in unwanted:
                    _copy_packed(stream, entry, ends[entry.header_offset], new)
                is_changed |= bool(inner) or name in unwanted
        return path if is_changed else None

    def _zipped(self, content: Path, like: zipfile.ZipInfo) -> Path:
        """A zip of one member, with the name, time and password of the one that it replaces."""
        import pyzipper

        with pyzipper.AESZipFile(path := self._new_path(), "w") as new:
            if zips.is_encrypted(like):
                new.setpassword(zips.password(self.area))
                new.setencryption(pyzipper.WZ_AES)
            entry = new.zipinfo_cls(zips.path_of(like).as_posix(), like.date_time)
            with content.open("rb") as source, new.open(entry, "w", force_zip64=True) as target:
                shutil.copyfileobj(source, target)
        return path

    def _inner(self, stream: Any, unwanted: Collection[str]) -> Path | None:
        with self._new_path().open("w+b") as copy:
            shutil.copyfileobj(stream, copy)
            copy.seek(0)
            return self.repack(copy, unwanted)

    def _new_path(self) -> Path:
        return self.scratch / secrets.token_hex(8)


def _below(name: str, paths: Collection[str]) -> list[str]:
    return [each[len(name) + 1 :] for each in paths if each.startswith(f"{name}/")]


def _copy_packed(stream: IO[bytes], entry: zipfile.ZipInfo, end: int, new: Any) -> None:
    """Without unpacking it, since a member that is encrypted or damaged must be kept too."""
    stream.seek(entry.header_offset)
    entry.header_offset, entry.__class__ = new.fp.tell(), _AsNamed
    while chunk := stream.read(min(1 << 20, end - stream.tell())):
        new.fp.write(chunk)
    new.filelist.append(entry)
    new.start_dir = new.fp.tell()


class _AsNamed(zipfile.ZipInfo):
    """zipfile would list a Mac's name in another encoding than the member's own header has."""

    __slots__ = ()

    def _encodeFilenameFlags(self) -> tuple[bytes, int]:  # noqa: N802
        encoding = "utf-8" if self.flag_bits & UTF8_FLAG else "cp437"
        return self.orig_filename.encode(encoding), self.flag_bits
