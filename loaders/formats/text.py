"""Bytes to text, as a stream. Nothing is replaced: a file that does not decode is refused."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, BinaryIO, TextIO

import pyarrow as pa

from loaders.doubts import Doubt, Fix
from loaders.errors import BadFileError
from loaders.records import InputFile

WESTERN = "cp1252"
# Each code page that chardet may name makes it mistake more Western files.
_CODE_PAGES = [WESTERN, "cp1250", "cp1251", "cp1253", "cp1254", "cp1257", "cp932"]
_UNICODE = ["utf-8", "utf-8-sig", "utf-16"]


@contextmanager
def open_text(file: InputFile) -> Iterator[TextIO]:
    """The file's text, with no byte-order mark and with every kind of line end as a newline."""
    with open_utf8(file) as stream:
        yield io.TextIOWrapper(stream, "utf-8")


@contextmanager
def open_utf8(file: InputFile) -> Iterator[BinaryIO]:
    """The same text as UTF-8, which is how Arrow takes it."""
    if "encoding" not in file.result.asked:
        file.setting("encoding", _encoding(file))
    encoding = file.result.settings["encoding"]
    try:
        with file.open() as raw:
            recoded = pa.transcoding_input_stream(pa.PythonFile(raw, "r"), encoding, "utf-8")
            stream = io.BufferedReader(_Utf8(recoded))
            if stream.peek().startswith(codecs.BOM_UTF8):
                stream.read(len(codecs.BOM_UTF8))
            if stream.peek()[:64].count(0) > 2:  # binary, or UTF-16 with no mark
                raise _refusal(file, f"it is not text in {encoding}")
            yield stream
    except UnicodeError as error:
        raise _refusal(file, f"it is not text in {encoding}") from error


def line_ends(data: bytes) -> int:
    return len(data) - len(data.replace(b"\n", b""))  # in half the time that `count` takes


class _Utf8(io.RawIOBase):
    """Checks the bytes and mends their line ends. Going by way of `str` takes thrice as long."""

    def __init__(self, source: BinaryIO) -> None:
        self._source = source
        self._decoder = codecs.getincrementaldecoder("utf-8")()
        self._follows_return = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._source.read(min(len(buffer), 1 << 18))
        self._decoder.decode(data, final=not data)
        is_split_pair = self._follows_return and data.startswith(b"\n")
        self._follows_return = data.endswith(b"\r")
        if is_split_pair and not (data := data[1:]):
            return self.readinto(buffer)
        if b"\r" in data:
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        buffer[: len(data)] = data
        return len(data)


def _encoding(file: InputFile) -> str:
    """Unicode, or else the declared code page, or else the Western one if chardet agrees."""
    declared = file.encoding and codecs.lookup(file.encoding).name
    if not (sample := _sample(file)):
        return "utf-8" if declared in ("", WESTERN) else declared  # which spares recoding
    import chardet  # few loads need it, and all would wait

    choices = _UNICODE + _CODE_PAGES
    found = chardet.detect(sample, include_encodings=choices, compat_names=False)["encoding"]
    if not found or found in _UNICODE:  # none is found for binary, which then fails to decode
        return (found or declared or "utf-8").removesuffix("-sig")
    was_loaded = "encoding" in file.result.settings  # perhaps with another release of chardet
    if not (declared or was_loaded):
        _refuse_unless_western(file, sample, found)
    return declared or WESTERN


def _sample(file: InputFile) -> bytes:
    """The first stretches that are not plain ASCII. Much ASCII would make any file seem Western."""
    with file.open() as stream:
        blocks = (each for each in iter(lambda: stream.read(1 << 16), b"") if not each.isascii())
        pieces = (each[at : at + 64] for each in blocks for at in range(0, len(each), 64))
        return b"".join(islice((each for each in pieces if not each.isascii()), 3000))


def _refuse_unless_western(file: InputFile, sample: bytes, found: str) -> None:
    """By its words. Code pages share letters, so Müller is right whichever chardet names."""
    for word in dict.fromkeys(re.findall(rb"[A-Za-z\x80-\xff]{2,40}", sample)):
        theirs, ours = word.decode(found, "replace"), word.decode(WESTERN, "replace")
        if theirs != ours:
            raise _refusal(file, f"it has {theirs!r} if in {found}, {ours!r} if in cp1252", found)
    if not sample.decode("utf-8", "ignore").isascii():
        raise _refusal(file, "only part of it is UTF-8")


def _refusal(file: InputFile, cause: str, likely: str = WESTERN) -> BadFileError:
    return Doubt(
        f"{cause}. Save it as CSV UTF-8.", [Fix(f"If it is in {likely}", {"encoding": likely})]
    )
