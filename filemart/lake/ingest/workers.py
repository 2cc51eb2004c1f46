"""Share the reading among processes, and hand the results back in order of arrival."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from pathlib import Path

import pyarrow as pa

from filemart.lake.batching import batched
from filemart.lake.ingest.arrivals import Arrival, Left
from filemart.lake.ingest.reading import Reader, Reading
from filemart.process import tune
from loaders.errors import FilemartError, UsageError

# A batch is one commit. Small files share it, and so share their parts.
BATCH_FILES = 1000
BATCH_BYTES = 8 << 20

_PACKED = (".gz", ".zip", ".xlsx", ".xlsm", ".xlsb", ".ods", ".parquet", ".avro")

Meanwhile = Callable[[], None] | None

_OUT_OF_MEMORY = "reading it ran out of memory"
_KILLED = "the process that read it was killed, perhaps for lack of memory"
_ADVICE = "Split the file, or load it where there is more memory"

_reader: Reader


def read_all(
    reader: Reader, arrivals: Sequence[Arrival], meanwhile: Meanwhile = None
) -> Iterator[tuple[list[Arrival], Reading]]:
    """If workers do the reading, this process calls `meanwhile` before it waits for them.

    A file that runs out of memory is left where it is, and the others are read.
    """
    waiting, limit = deque(_batches(arrivals)), _worker_limit()
    is_long = sum(map(_unpacked_size, arrivals)) >= BATCH_BYTES
    has_company = bool(meanwhile) or len(arrivals) > 1
    # A short load is read in this process, since starting a worker would cost more. If the system
    # kills this process for its memory, the note stays, and the next load reads in a worker.
    note = reader.workspace.work_dir() / "reading"
    with suppress(MemoryError, BrokenProcessPool):
        if limit > 1 and (len(waiting) > 1 or (is_long and has_company)):
            yield from _read_side_by_side(reader, waiting, min(len(waiting), limit), meanwhile)
        while waiting and not note.exists():
            note.touch()
            try:
                reading = reader.read(waiting[0])
            finally:
                note.unlink(missing_ok=True)
            yield waiting.popleft(), reading
    if waiting:
        yield from _read_in_one_worker(reader, waiting, note)


def _read_side_by_side(
    reader: Reader, waiting: deque[list[Arrival]], workers: int, meanwhile: Meanwhile
) -> Iterator[tuple[list[Arrival], Reading]]:
    cores = max(1, (os.cpu_count() or 1) // (workers + bool(meanwhile)))
    with _pool(reader, workers, cores) as pool:
        readings = pool.map(_read, list(waiting))
        if meanwhile:
            meanwhile()
        for reading in readings:
            yield waiting.popleft(), reading


def _read_in_one_worker(
    reader: Reader, waiting: deque[list[Arrival]], note: Path
) -> Iterator[tuple[list[Arrival], Reading]]:
    """That worker has all the memory. A batch that still fails is halved, down to one file."""
    note.unlink(missing_ok=True)
    while waiting:
        with _pool(reader, 1, os.cpu_count() or 1) as pool:
            if pool.submit(os.getpid).exception():
                raise FilemartError("No process could be started to read files. Nothing is lost.")
            try:
                while waiting:
                    reading = pool.submit(_read, waiting[0]).result()
                    yield waiting.popleft(), reading
            except (MemoryError, BrokenProcessPool) as error:
                batch = waiting.popleft()
                cause = _OUT_OF_MEMORY if isinstance(error, MemoryError) else _KILLED
                if half := len(batch) // 2:
                    waiting.extendleft([batch[half:], batch[:half]])
                else:
                    note.touch()  # the file stays, so the next load meets it too
                    left = Left(batch[0].url, f"{cause}. {_ADVICE}", is_failure=True)
                    yield batch, Reading(reader.position, left=[left])


@contextmanager
def _pool(reader: Reader, workers: int, cores: int) -> Iterator[ProcessPoolExecutor]:
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(workers, context, _start, (reader, cores))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _unpacked_size(arrival: Arrival) -> int:
    """A rough guess, which only decides in which process the file is read."""
    return arrival.file.size * (30 if arrival.name.lower().endswith(_PACKED) else 1)


def _worker_limit() -> int:
    setting = os.environ.get("FILEMART_WORKERS") or str(min(os.cpu_count() or 1, 8))
    if not setting.isdecimal():
        raise UsageError(f"FILEMART_WORKERS must be a whole number, not {setting!r}.")
    return int(setting)


def _batches(arrivals: Sequence[Arrival]) -> Iterator[list[Arrival]]:
    """A backfill has larger ones, since each commit compares its files with all that are stored."""
    total = sum(arrival.file.size for arrival in arrivals)
    most = min(max(total // 16, BATCH_BYTES), 8 * BATCH_BYTES)
    return batched(arrivals, lambda each: each.file.size, most, BATCH_FILES)


def _start(reader: Reader, cores: int) -> None:
    global _reader
    _reader = reader
    pa.set_cpu_count(cores)  # the other cores have workers of their own
    tune()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _read(batch: list[Arrival]) -> Reading:
    return _reader.read(batch)
