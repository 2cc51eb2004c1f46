"""Bytes to text, as a stream. Nothing is replaced: a file that does not decode is refused."""

import codecs
import io
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO, TextIO

import pyarrow as pa
from charset_normalizer import from_bytes

from loaders.errors import BadFileError
from loaders.records import InputFile

# The library holds all that it is given, so a larger file is UTF-8 unless declared.
MAX_DETECTED_BYTES = 32 << 20

# Windows-1252 decodes nearly any bytes, and would garble these: UTF-8, or another alphabet.
_NOT_WESTERN = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xf4][\x80-\xbf]{2}|[\x80-\xff]{4}")


@contextmanager
def open_text(file: InputFile) -> Iterator[TextIO]:
    """The file's text, with no byte-order mark and with every kind of line end as a newline."""
    with open_utf8(file) as stream:
        yield io.TextIOWrapper(stream, "utf-8")


@contextmanager
def open_utf8(file: InputFile) -> Iterator[BinaryIO]:
    """The same text as UTF-8, which is how Arrow takes it."""
    declared = file.setting("encoding", file.encoding.name)
    encoding = declared or _detected(file)
    try:
        with file.open() as raw:
            recoded = pa.transcoding_input_stream(pa.PythonFile(raw, "r"), encoding, "utf-8")
            stream = io.BufferedReader(_Utf8(recoded))
            if stream.peek().startswith(codecs.BOM_UTF8):
                stream.read(len(codecs.BOM_UTF8))
            if stream.peek()[:64].count(0) > 2:  # binary, or UTF-16 with no mark
                raise _undecodable(file, declared)
            yield stream
    except UnicodeError as error:
        raise _undecodable(file, declared) from error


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


def _detected(file: InputFile) -> str:
    if file.size > MAX_DETECTED_BYTES:
        return "utf_8"
    with file.open() as stream:
        content = stream.read()
    # With nothing to score, the library takes the first that decodes. Its scores prefer Â° to °.
    match = from_bytes(
        content,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    if match is None or (match.encoding == "cp1252" and _NOT_WESTERN.search(content)):
        raise _undecodable(file, "")
    return match.encoding


def _undecodable(file: InputFile, declared: str) -> BadFileError:
    otherwise = file.encoding.advice and f", or {file.encoding.advice}"
    return BadFileError(
        f"it is not text in {declared or 'UTF-8'}. Save it as CSV UTF-8{otherwise}."
    )
