"""The wrappers that hold one compressed file."""

import bz2
import gzip
import lzma
import re
import sys
from collections.abc import Callable
from typing import IO, Any

if sys.version_info >= (3, 14):
    from compression import zstd as zstd
else:
    from backports import zstd as zstd

ERRORS = (lzma.LZMAError, zstd.ZstdError)

_BY_START: dict[bytes, Any] = {
    rb"\x1f\x8b\x08": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P\x90)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": zstd.open,
}


def opener(head: bytes) -> Callable[[Any, str], IO[bytes]] | None:
    """The `open` of the library for a file that starts like this."""
    return next((each for start, each in _BY_START.items() if re.match(start, head)), None)
