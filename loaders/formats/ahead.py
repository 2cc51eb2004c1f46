"""Arrow works outside the GIL, so blocks can be parsed, typed and written at the same time."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from contextvars import copy_context
from itertools import repeat
from typing import Any, TypeVar

import pyarrow as pa

T = TypeVar("T")

WORTH_A_THREAD = 4_000_000  # bytes of a file
DEPTH = 3  # a row group is written in one go, and takes about as many blocks


def ahead(items: Iterator[T]) -> Iterator[T]:
    """The same items, made on another thread while those before them are in use."""
    run = copy_context().run  # A loader finds its project in the context.
    with closing(side_by_side(lambda _: run(next, items, None), repeat(0), threads=1)) as made:
        while (item := next(made)) is not None:
            yield item


def side_by_side(
    work: Callable[[Any], T], items: Iterable[Any], threads: int = 2
) -> Generator[T, None, None]:
    """`map` on other threads, a few items ahead of its use."""
    if pa.cpu_count() == 1:  # as in a worker, where the other cores have workers of their own
        yield from map(work, items)
        return
    pool, coming = ThreadPoolExecutor(threads), deque[Future[T]]()
    try:
        for item in items:
            coming.append(pool.submit(work, item))
            if len(coming) > DEPTH:
                yield coming.popleft().result()
        while coming:
            yield coming.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
