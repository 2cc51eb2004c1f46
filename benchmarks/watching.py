"""From a dropped file to its notification, under `run --watch`."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from queue import Queue
from statistics import median

from benchmarks.measure import ROOT

DROPS = 5


def seconds_to_notify(home: Path, drop: Callable[[], object]) -> float:
    """The median of a few drops, each of which fires a rule. One more warms the watcher."""
    published, times = home / "published" / "marts.duckdb", []
    with _webhook() as (channel, received):
        settings = {
            "PYTHONPATH": str(ROOT),
            "FILEMART_HOME": ".",
            "FILEMART_NOTIFY": f"{channel}?kinds=alerts",
        }
        command = [sys.executable, "-m", "filemart", "run", "--watch"]
        with subprocess.Popen(
            command, cwd=home, env=os.environ | settings, stdout=subprocess.DEVNULL
        ) as watcher:
            try:
                for _ in range(DROPS + 1):
                    before, dropped = published.stat().st_mtime_ns, time.perf_counter()
                    drop()
                    times.append(received.get(timeout=600) - dropped)
                    while published.stat().st_mtime_ns == before and watcher.poll() is None:
                        time.sleep(0.1)
                    time.sleep(1)  # for the rest of that run
            finally:
                watcher.terminate()
    return median(times[1:])


@contextmanager
def _webhook() -> Iterator[tuple[str, Queue[float]]]:
    """Its URL, and the times at which it is called."""
    received: Queue[float] = Queue()

    class Hook(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            received.put(time.perf_counter())
            self.send_response(200)
            self.end_headers()

        def log_message(self, *_: object) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Hook) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"json://127.0.0.1:{server.server_port}", received
        finally:
            server.shutdown()
