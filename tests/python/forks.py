"""Run commands as forks of a process that has imported what they need, to save that time.

Each is still a process of its own, with its own folder and environment.
"""

import atexit
import gc
import json
import os
import runpy
import signal
import subprocess
import sys
import tempfile
import time
from functools import cache
from importlib import import_module
from pathlib import Path
from threading import Lock

import warm_dbt

LIBRARIES = [
    *("dotenv", "duckdb", "filelock", "lxml.etree", "regex", "typer", "yaml"),
    *("pyarrow.compute", "pyarrow.csv", "pyarrow.dataset", "pyarrow.json", "pyarrow.parquet"),
    # No command of filemart.cli, since importing one registers it.
    *("filemart.api.running", "filemart.api.overview", "filemart.api.watch", "filemart.demo"),
    *("filemart.project.drafting", "filemart.project.init", "filemart.past.trace"),
    "loaders.tables",
]
USE_DBT = {"dbt", "run", "demo", "purge", "erase", "diff", "trace", "--as-of"}

_in_use = Lock()


def run(arguments, folder, environment):
    """Like `python -m ...` or `python -c ...`, or dbt if that is the first argument.

    It gives a CompletedProcess, or None if no fork can be had just now.
    """
    if not hasattr(os, "fork") or not _in_use.acquire(blocking=False):
        return None
    try:
        with tempfile.TemporaryDirectory() as scratch:
            outputs = [f"{scratch}/stdout", f"{scratch}/stderr"]
            request = [arguments, str(folder), environment, outputs]
            print(json.dumps(request), file=_server().stdin, flush=True)
            status = int(_server().stdout.readline())
            printed = [Path(path).read_bytes() for path in outputs]
            return subprocess.CompletedProcess(arguments, status, *printed)
    finally:
        _in_use.release()


@cache
def _server():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, __file__], cwd=Path(__file__).parent, **pipes)


def _serve():
    """Returns only in a fork, with its request."""
    sys.path[0] = str(warm_dbt.ROOT)  # or this folder's modules could hide filemart's or dbt's
    for name in LIBRARIES:
        import_module(name)
    gc.set_threshold(50_000)  # as filemart sets it, so that plain dbt gains too
    for line in sys.stdin:
        request = json.loads(line)
        if "dbt" not in sys.modules and not USE_DBT.isdisjoint(request[0]):
            warm_dbt.warm_up()
        if "apprise" not in sys.modules and request[2].get("FILEMART_NOTIFY"):
            import_module("apprise").Apprise.instantiate("json://127.0.0.1")  # loads its plugins
        gc.freeze()  # or a fork's collections would copy every page
        if not (child := os.fork()):
            return request
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
    sys.exit()


def _become(arguments, folder, environment, outputs):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    tempfile.tempdir = None
    signal.alarm(900)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for number, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), number)
    sys.path[:0] = [folder, environment["PYTHONPATH"]]

    if arguments[0] == "dbt":
        sys.argv = arguments
        sys.modules["dbt.cli.main"].cli()
    if not USE_DBT.isdisjoint(arguments):
        warm_dbt.heed_excluded_unit_tests()
    option, program, *rest = arguments
    sys.argv = [option, *rest]
    if option == "-m":
        runpy.run_module(program, run_name="__main__", alter_sys=True)
    else:
        exec(program, {"__name__": "__main__"})


def _leave_at_once(statuses):
    """The last step of a fork. Python would go on to free every object, which copies every page."""
    if statuses:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(statuses[0])


if __name__ == "__main__":
    statuses = []
    atexit.register(_leave_at_once, statuses)
    request = _serve()
    try:
        _become(*request)
    except SystemExit as stop:
        if isinstance(stop.code, int):
            statuses.append(stop.code)
        raise
