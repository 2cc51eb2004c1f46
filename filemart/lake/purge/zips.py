"""Write a zip again without some of its members. The others keep their bytes, names and times."""

import gzip
import secrets
import shutil
import zipfile
from collections.abc import Collection
from itertools import pairwise
from pathlib import Path
from typing import IO, Any

from loaders.formats.containers import UTF8_FLAG, as_meant, open_member, path_of


def repack(stream: IO[bytes], unwanted: Collection[str], scratch: Path) -> Path | None:
    """The new zip, or None if it has none of these paths. They may lead into zips inside it."""
    is_gzip = stream.read(2) == b"\x1f\x8b"
    stream.seek(0)
    if is_gzip:
        with gzip.GzipFile(fileobj=stream) as unpacked:
            inner = _repack_inner(unpacked, unwanted, scratch)
        return inner and _gzipped(inner)
    path, is_changed = scratch / secrets.token_hex(8), False
    with zipfile.ZipFile(stream) as old, zipfile.ZipFile(path, "w") as new:
        starts = sorted([old.start_dir, *(entry.header_offset for entry in old.infolist())])
        ends = dict(pairwise(starts))
        for entry in old.infolist():
            name = as_meant(path_of(entry).as_posix())
            inside = [each[len(name) + 1 :] for each in unwanted if each.startswith(f"{name}/")]
            inner = None
            if inside and entry.file_size:
                with open_member(old, entry) as member:
                    inner = _repack_inner(member, inside, scratch)
            if inner:
                renamed = zipfile.ZipInfo(path_of(entry).as_posix(), entry.date_time)
                with inner.open("rb") as source, new.open(renamed, "w", force_zip64=True) as target:
                    shutil.copyfileobj(source, target)
            elif name not in unwanted:
                _copy_packed(stream, entry, ends[entry.header_offset], new)
            is_changed |= bool(inner) or name in unwanted
    return path if is_changed else None


def _repack_inner(stream: Any, unwanted: Collection[str], scratch: Path) -> Path | None:
    with (scratch / secrets.token_hex(8)).open("w+b") as copy:
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        return repack(copy, unwanted, scratch)


def _gzipped(path: Path) -> Path:
    with path.open("rb") as source, gzip.open(path.with_suffix(".gz"), "wb") as target:
        shutil.copyfileobj(source, target)
    return path.with_suffix(".gz")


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
