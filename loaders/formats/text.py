"""Bytes to text, as a stream."""

import io
import math
import re
from typing import TextIO

from charset_normalizer import from_bytes

from loaders.errors import BadFileError
from loaders.records import InputFile

# Of those that fit, the first: the library's own ranking reads a lone ° of UTF-8 as Â°.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
SAMPLE_BYTES = 1 << 20

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_NOT_TEXT = "it is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8."


def encoding_of(file: InputFile) -> str:
    """The codec that reads a text file. Raises BadFileError for a binary one."""
    sample = _telling_sample(file)
    if not sample:
        return "ascii"
    fits = from_bytes(sample, cp_isolation=ENCODINGS, threshold=math.inf)
    match = min(fits, key=lambda each: ENCODINGS.index(each.encoding), default=None)
    if match is None or len(_CONTROL.findall(start := str(match)[:2000])) > len(start) / 20:
        raise BadFileError(_NOT_TEXT)
    return "utf_8_sig" if match.encoding == "utf_8" else match.encoding


def open_text(file: InputFile, encoding: str | None = None) -> TextIO:
    """The file's text, with no byte-order mark and with every kind of line end as a newline."""
    encoding = encoding or encoding_of(file)
    return io.TextIOWrapper(file.open(), encoding, errors="replace")


def _telling_sample(file: InputFile) -> bytes:
    """The first stretch that is not plain ASCII: the library holds all it is given, twice over."""
    with file.open() as stream:
        while block := stream.read(SAMPLE_BYTES):
            if not _is_plain(block):
                block += stream.read(SAMPLE_BYTES)
                # A pair of ASCII bytes ends a character in every encoding.
                ends = range(len(block) & ~1, 0, -2)
                whole = block[: next((at for at in ends if block[at - 2 : at].isascii()), 0)]
                return block if _is_plain(whole) else whole
    return b""


def _is_plain(content: bytes) -> bool:
    return content.isascii() and b"\0" not in content[:2]
