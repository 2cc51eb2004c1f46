"""Read a zip's member in Deflate64, which Windows Explorer writes from about 2 GB."""

import copy
import io
import zipfile
import zlib
from typing import IO, Any

import inflate64

METHOD = 9

# The library sets no limit on what one call gives, and this much can become 60 MB.
_PACKED_BYTES = 2048


def open_member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    packed = copy.copy(entry)
    packed.compress_type, packed.file_size = zipfile.ZIP_STORED, entry.compress_size
    del packed.CRC  # it is that of the unpacked bytes
    return io.BufferedReader(_Inflating(archive.open(packed), entry.CRC))


class _Inflating(io.RawIOBase):
    def __init__(self, packed: IO[bytes], crc: int) -> None:
        self._packed, self._expected_crc = packed, crc
        self._inflater, self._ready, self._crc = inflate64.Inflater(), io.BytesIO(), 0
        self._chunk = bytearray(_PACKED_BYTES)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not (size := self._ready.readinto(buffer)):
            if not (chunk := self._packed.read(_PACKED_BYTES)):
                if self._crc != self._expected_crc:
                    raise zipfile.BadZipFile("Bad CRC-32")
                return 0
            # The library never lets go of what it is given, so it always gets the same buffer.
            self._chunk[: len(chunk)] = chunk
            unpacked = self._inflater.inflate(self._chunk if len(chunk) == _PACKED_BYTES else chunk)
            self._ready, self._crc = io.BytesIO(unpacked), zlib.crc32(unpacked, self._crc)
        return size
