"""Time a command with all its child processes, and set it beside another."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

import psutil

ROOT = Path(__file__).parents[1]


class Measured(NamedTuple):
    seconds: float
    peak_mb: float  # resident memory of all its processes together

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.peak_mb:,.0f} MB"


class Figure(NamedTuple):
    """Some work, alone or beside what it is compared with. A bare number is seconds."""

    what: str
    ours: Measured | float
    against: str = ""
    theirs: Measured | float | None = None

    def __str__(self) -> str:
        """A row of the tables in docs/performance.md."""
        if self.theirs is None:
            return f"| {self.what} | {_shown(self.ours)} | | |"
        ratio = _seconds(self.ours) / _seconds(self.theirs)
        other = f"{self.against}: {_shown(self.theirs)}"
        return f"| {self.what} | {_shown(self.ours)} | {other} | {ratio:.2f} |"


def measure(*command: object, cwd: Path, env: Mapping[str, str] | None = None) -> Measured:
    environment = {**os.environ, "PYTHONPATH": str(ROOT), "DO_NOT_TRACK": "1", **(env or {})}
    cwd.mkdir(parents=True, exist_ok=True)
    os.sync()  # so that no command pays for the writes of the one before
    started, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile("w+") as output:
        process = psutil.Popen(
            list(map(str, command)),
            cwd=cwd,
            env=environment,
            stdout=output,
            stderr=subprocess.STDOUT,
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                sizes = [each.memory_info().rss for each in [process, *process.children(True)]]
                peak = max(peak, sum(sizes))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.1)
        seconds = time.perf_counter() - started
        if process.returncode not in (0, 3):
            output.seek(0)
            sys.exit(f"{command} failed:\n{output.read()}")
    return Measured(seconds, peak / 2**20)


def filemart(home: Path, *arguments: object) -> Measured:
    return measure(
        sys.executable, "-m", "filemart", *arguments, cwd=home, env={"FILEMART_HOME": "."}
    )


def peer(name: str, *arguments: object, cwd: Path) -> Measured:
    return measure(sys.executable, "-m", f"benchmarks.peers.{name}", *arguments, cwd=cwd)


def typical(tries: Iterable[Measured]) -> Measured:
    """The median, for a command so short that one time would be mostly noise."""
    return median_low(tries)


def _seconds(took: Measured | float) -> float:
    return took.seconds if isinstance(took, Measured) else took


def _shown(took: Measured | float) -> str:
    return str(took) if isinstance(took, Measured) else f"{took:.1f} s"
