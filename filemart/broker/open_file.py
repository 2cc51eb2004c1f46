"""A worker's file: it grows outside the landing zone, and is landed whole.

Anyone may land an open file at any time, so nobody has to know whether its worker is alive. They
first append an end mark. Nothing after it counts, and the worker's next append fails, so that it
goes on in a new file. All who land one file give it the same name and content.
"""

import secrets
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime

from filemart.lake.storage import AppendingStorage
from filemart.lake.storage.appending import MAX_APPEND_BYTES, MAX_APPENDS

OPEN_FILES = "lake/receiving"
MAX_FILE_BYTES = 256 << 20

_END_MARK = b"\0"  # which no line holds
_ROOM_FOR_MARKS = 1000


def recover(storage: AppendingStorage) -> int:
    """Land every open file, and return how many held something."""
    keys = [file.key for file in storage.list(OPEN_FILES) if file.key.endswith(".csv")]
    return sum(_land(storage, key) for key in keys)


class OpenFile:
    def __init__(self, storage: AppendingStorage, max_lines: int, max_seconds: float) -> None:
        self._storage, self._max_lines, self._max_seconds = storage, max_lines, max_seconds
        # Landing a large file takes a while, and the broker's locks run meanwhile.
        self._lander = ThreadPoolExecutor(1)
        self._landings: list[Future[bool]] = []
        self._due_at: float
        self._begin()

    def write(self, lines: Sequence[bytes]) -> None:
        """Return once the lines are durable."""
        while lines:
            piece = list(self._fitting(lines))
            content = b"".join(piece)
            if not self._storage.append(self._key, content, at=self._size):
                self._next_file()
                continue
            self._due_at = min(self._due_at, time.monotonic() + self._max_seconds)
            self._size += len(content)
            self._lines += len(piece)
            self._appends += 1
            lines = lines[len(piece) :]
            self.land_if_due()

    def land_if_due(self) -> None:
        while self._landings and self._landings[0].done():
            self._landings.pop(0).result()
        if (
            time.monotonic() >= self._due_at
            or self._lines >= self._max_lines
            or self._size >= MAX_FILE_BYTES
            or self._appends >= MAX_APPENDS - _ROOM_FOR_MARKS
        ):
            self._next_file()

    def close(self) -> None:
        self._lander.shutdown()
        _land(self._storage, self._key)
        for landing in self._landings:
            landing.result()

    def _begin(self) -> None:
        self._key = f"{OPEN_FILES}/{datetime.now(UTC):%Y%m%dT%H%M%S}-{secrets.token_hex(6)}.csv"
        self._size = self._lines = self._appends = 0
        self._due_at = float("inf")
        self._storage.begin(self._key)

    def _next_file(self) -> None:
        self._landings.append(self._lander.submit(_land, self._storage, self._key))
        self._begin()

    def _fitting(self, lines: Sequence[bytes]) -> Iterator[bytes]:
        size = 0
        for line in lines[: self._max_lines - self._lines]:
            if size and size + len(line) > MAX_APPEND_BYTES:
                return
            size += len(line)
            yield line


def _land(storage: AppendingStorage, key: str) -> bool:
    content = b""
    if storage.append(key, _END_MARK):
        with suppress(FileNotFoundError), storage.open(key) as file:
            length = _whole_lines(file.read())
            file.seek(0)
            content = file.read(length)
    if content:
        storage.create(f"landing/telemetry/{key.rpartition('/')[2]}", content)
    storage.remove(key)
    return bool(content)


def _whole_lines(content: bytes) -> int:
    """Their length. A line that a crash cut short was never settled, so it comes again."""
    return content.rfind(b"\n", 0, content.index(_END_MARK)) + 1
