"""Read what a command prints with --json."""

import json

from harness import COMMAND


def document(home, *arguments, status=0):
    """Standard output must be one document and nothing else. Also gives standard error."""
    done = home.complete([*COMMAND, *arguments, "--json"])
    found = json.loads(done.stdout.decode("ascii"), parse_constant=_refuse)
    assert found["exit_status"] == done.returncode == status, done.stderr
    assert b"Traceback" not in done.stderr
    return found, done.stderr.decode("cp1252")


def run(home, *arguments, status=0):
    """The document of a run."""
    return document(home, "run", *arguments, status=status)[0]


def _refuse(constant):
    raise AssertionError(f"{constant} is not JSON")
