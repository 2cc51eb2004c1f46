"""Run commands as forks of a process that has imported dbt, which takes longer than most builds.

Each is still a process of its own, with its own folder and environment, and imports filemart anew.
"""

import json
import os
import runpy
import signal
import subprocess
import sys
import time
from functools import cache
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

_one_at_a_time = Lock()


def run(module, arguments, folder, environment):
    """The exit status of `python -m module arguments`, and all that it printed."""
    with TemporaryDirectory() as scratch, _one_at_a_time:
        outputs = [f"{scratch}/stdout", f"{scratch}/stderr"]
        request = [module, arguments, str(folder), environment, outputs]
        print(json.dumps(request), file=_server().stdin, flush=True)
        status = int(_server().stdout.readline())
        return status, "".join(Path(path).read_text() for path in outputs)


@cache
def _server():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    # -P keeps this folder's modules from hiding any of filemart's or dbt's.
    return subprocess.Popen([sys.executable, "-P", __file__], **pipes)


def _serve():
    import dbt.cli.main
    import dbt.task.build  # noqa: F401

    for line in sys.stdin:
        if not (child := os.fork()):
            return json.loads(line)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
    sys.exit()


def _become(module, arguments, folder, environment, outputs):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    signal.alarm(900)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for number, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), number)
    sys.path[:0] = [folder, environment["PYTHONPATH"]]
    sys.argv = [module, *arguments]
    if module == "filemart":
        if environment.get("DBT_EXCLUDE_RESOURCE_TYPES") == "unit_test":
            # filemart ignores this variable. Only these forks heed it, to save time.
            import_module("filemart.build.flags").ALLOWED.add("exclude_resource_types")
        runpy.run_module(module, run_name="__main__", alter_sys=True)
    else:
        sys.modules[module].cli()


if __name__ == "__main__":
    _become(*_serve())
