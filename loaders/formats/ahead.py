"""Arrow works outside the GIL, so blocks can be parsed, typed and written at the same time."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

DEPTH = 3  # a row group is written in one go, and takes about as many blocks


def ahead(items: Iterator[T]) -> Iterator[T]:
    """The same items, made on another thread while those before them are in use."""
    thread = ThreadPoolExecutor(1)
    try:
        coming = deque(thread.submit(next, items, None) for _ in range(DEPTH))
        while (item := coming.popleft().result()) is not None:
            coming.append(thread.submit(next, items, None))
            yield item
    finally:
        thread.shutdown(cancel_futures=True)
