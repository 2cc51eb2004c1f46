"""A process that makes runs on request. It stays warm, with dbt imported and the project parsed.

It is apart from the watcher, so that it can die alone, and is replaced to read edited code afresh.
"""

import multiprocessing
import os
import signal
from collections.abc import Callable
from multiprocessing.connection import Connection

# dbt and DuckDB keep a little of every build, so a process is replaced after so many.
MOST_RUNS = 200


class Runner:
    def __init__(self, run: Callable[[], int]) -> None:
        """`run` returns an exit status, and must be one that can be pickled."""
        context = multiprocessing.get_context("spawn")
        self._line, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(run, theirs))
        self._process.start()
        theirs.close()
        self._runs = 0

    @property
    def is_worn(self) -> bool:
        return self._runs >= MOST_RUNS or not self._process.is_alive()

    def run(self) -> int:
        self._runs += 1
        try:
            self._line.send(None)
            return int(self._line.recv())
        except (EOFError, OSError):  # it was killed, perhaps for lack of memory
            return 1

    def close(self) -> None:
        self._line.close()
        self._process.join()


def _serve(run: Callable[[], int], line: Connection) -> None:
    if hasattr(os, "setpgid"):
        os.setpgid(0, 0)  # so that Ctrl-C does not reach it: the run under way finishes
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # and yet it may print
    else:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows sends Ctrl-C to the whole console
    try:
        while True:
            line.recv()
            line.send(run())
    except (EOFError, BrokenPipeError):
        return
