"""Files that grow, for writers that must make each few lines durable."""

import os
from typing import Protocol

from filemart.lake.storage.base import Storage
from filemart.lake.storage.local import LocalStorage

# An append blob's limits.
MAX_APPEND_BYTES = 4 << 20
MAX_APPENDS = 50_000


class AppendingStorage(Storage, Protocol):
    def begin(self, key: str) -> None:
        """Make an empty file that can be appended to, unless it is there."""

    def append(self, key: str, content: bytes, at: int | None = None) -> bool:
        """Add to a file's end, durably. False if it is gone or, given `at`, did not end there."""


class AppendingFolder(LocalStorage):
    def begin(self, key: str) -> None:
        self.create(key, b"")

    def append(self, key: str, content: bytes, at: int | None = None) -> bool:
        def existing_only(path: str, flags: int) -> int:
            return os.open(path, flags & ~os.O_CREAT)

        try:
            with open(self.path(key), "ab", opener=existing_only) as file:
                if at not in (None, file.tell()):
                    return False
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
                # Another writer may have got in between the look and the write.
                return at in (None, file.tell() - len(content))
        except FileNotFoundError:
            return False
