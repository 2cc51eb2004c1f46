"""Drive filemart as a user does: through its command, in a home of its own."""

import io
import itertools
import os
import shutil
import socket
import subprocess
import sys
import time
import zipfile
from collections import Counter
from math import isclose
from pathlib import Path

import duckdb
import forks

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "filemart"]
PARSED = Path("warehouse/target/default/partial_parse.msgpack")

# For `Home.script`: filemart, with its clock set to the first argument, an ISO time with an offset.
WITH_CLOCK = """
import datetime, sys, time_machine
time_machine.travel(datetime.datetime.fromisoformat(sys.argv.pop(1))).start()
from filemart.cli import main
main()
"""

# Long ago and rising, so that files load in the order dropped and nobody waits for them to settle.
_drop_times = itertools.count(1_600_000_000)


def zipped(members):
    """The bytes of a zip of {name: text or bytes}."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


def read_until(process, text):
    """Return once a command that was started has printed the text."""
    for line in process.stdout:
        assert "Traceback" not in line
        if text in line:
            return
    raise AssertionError(f"it ended without printing {text!r}")


class Rows(Counter):
    """A bag of rows. Floats are equal within 1e-9, since a sum depends on its order."""

    def __eq__(self, other):
        ours, theirs = (sorted(bag.elements(), key=_order) for bag in (self - other, other - self))
        return len(ours) == len(theirs) and all(
            a == b or (type(a) is type(b) is float and isclose(a, b, abs_tol=1e-9))
            for row, other_row in zip(ours, theirs, strict=True)
            for a, b in zip(row, other_row, strict=True)
        )

    def __ne__(self, other):
        return not self == other


def _order(row):
    floats = [round(value, 6) for value in row if isinstance(value, float)]
    return [repr(value) for value in row if not isinstance(value, float)], floats


class Home:
    """A FILEMART_HOME. Commands run inside it, so that dbt's parse cache fits every copy."""

    parsed = None  # that cache from an earlier home, which saves a first build a third of its time

    def __init__(self, path):
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("FILEMART_", "AZURE_")) or name.startswith("FILEMART_SQLSERVER")
        }
        self.env = {**inherited, "PYTHONPATH": str(ROOT), "FILEMART_HOME": ".", "DO_NOT_TRACK": "1"}
        # They take a third of a build and read no data, so the demo runs them for all.
        self.env["DBT_EXCLUDE_RESOURCE_TYPES"] = "unit_test"

    def copy(self, path):
        """A home with the same files, for a test to change. It starts with the usual `env`."""
        return Home(shutil.copytree(self.path, path))

    def drop(self, name, content):
        """Put text, bytes or a copy of a file at landing/<name>."""
        path = self.path / "landing" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            content = content.read_bytes()
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        os.utime(path, (next(_drop_times),) * 2)
        return path

    def filemart(self, *arguments, status=0, stdin=None):
        """Run a command, check its exit status (None: any), and return all that it printed."""
        is_first_run = arguments[:1] == ("run",) and not (self.path / PARSED).exists()
        if is_first_run and self.parsed and not (self.path / "dbt_project.yml").exists():
            (self.path / PARSED).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(self.parsed, self.path / PARSED)
        return self.call([*COMMAND, *arguments], status, stdin)

    def start(self, *arguments, **options):
        """Start a command in the background."""
        defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        command = [*COMMAND, *map(str, arguments)]
        return subprocess.Popen(command, cwd=self.path, env=self.env, **defaults | options)

    def dbt(self, *arguments, status=0):
        """Run plain dbt, on this home's own project if it has one."""
        project = self.path if (self.path / "dbt_project.yml").exists() else ROOT
        (self.path / "warehouse").mkdir(exist_ok=True)  # as `init` and `load` do
        places = ["--project-dir", project, "--profiles-dir", project]
        outputs = ["--target-path", self.path / "target", "--log-path", self.path / "logs"]
        return self.call(
            [Path(sys.executable).with_name("dbt"), *arguments, *places, *outputs], status
        )

    def own_project(self, areas=None):
        """Give this home a copy of the dbt project, whose seeds and models a test may edit."""
        self.filemart("init", ".", *(["--areas", areas] if areas else []))
        return self

    def write(self, files):
        """Put {name: text} in this home or its project."""
        for name, text in files.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_text(text)

    def add_to_seed(self, seed, rows):
        with (self.path / "seeds" / f"{seed}.csv").open("a") as file:
            file.write(rows)

    def edit(self, name, old, new):
        """Change the text of one of the project's files."""
        path = self.path / name
        assert old in path.read_text(), name
        path.write_text(path.read_text().replace(old, new))

    def make_private(self, mart):
        [path] = self.path.glob(f"models/**/{mart}.sql")
        path.write_text("{{ config(meta={'published': false}) }}\n" + path.read_text())

    def rows(self, sql):
        """Tuples from the published marts."""
        with duckdb.connect(self.path / "published" / "marts.duckdb", read_only=True) as db:
            return db.execute(sql).fetchall()

    def value(self, sql):
        [(value,)] = self.rows(sql)
        return value

    def in_warehouse(self, sql):
        """Tuples from dbt's own database, which the statement may change."""
        with duckdb.connect(self.path / "warehouse" / "filemart.duckdb") as db:
            return db.execute(sql).fetchall()

    def ledger(self):
        """The lake's ledger, for a test of loading that needs no build."""
        from filemart.lake.ledger import Ledger
        from filemart.lake.storage import LocalStorage
        from filemart.workspace import Workspace

        return Ledger(Workspace(self.path, Workspace.here().project), LocalStorage(self.path))

    def marts(self):
        with duckdb.connect(self.path / "published" / "marts.duckdb", read_only=True) as db:
            names = [name for (name,) in db.execute("show tables").fetchall()]
            return {name: Rows(db.execute(f'from "{name}"').fetchall()) for name in names}

    def assert_equals_full_refresh(self):
        """Rebuild a copy from the lake, so that this home's incremental history goes on."""
        copy = type(self)(self.path.with_name(f"{self.path.name}-rebuilt"))
        copy.env = self.env
        shutil.copytree(self.path, copy.path, dirs_exist_ok=True)
        copy.filemart("run", "--full-refresh")
        rebuilt = copy.marts()
        shutil.rmtree(copy.path)
        # By name, since pytest would take minutes to print how two large marts differ.
        assert [name for name, rows in self.marts().items() if rows != rebuilt[name]] == []

    def script(self, source, *arguments, status=0):
        """Run Python that starts filemart in some special way."""
        return _checked(self._finish(["-c", source, *map(str, arguments)]), status)

    def imported_by(self, *arguments):
        """The modules that Python imports when it starts afresh with these arguments."""
        report = self.call([sys.executable, "-X", "importtime", *arguments])
        return {line.rpartition("|")[2].strip() for line in report.splitlines()}

    def call(self, command, status=0, stdin=None):
        """Run any program in this home, and return all that it printed. `status` may be a tuple."""
        return _checked(self.complete(command, stdin), status)

    def complete(self, command, stdin=None):
        """The CompletedProcess of any program, with its two outputs apart and in bytes."""
        command = list(map(str, command))
        if command[:3] == COMMAND and not stdin:
            return self._finish(command[1:])
        if Path(command[0]).name == "dbt":
            return self._fork(["dbt", *command[1:]]) or self._run(command)
        return self._run(command, stdin)

    def _finish(self, arguments):
        return self._fork(arguments) or self._run([sys.executable, *arguments])

    def _fork(self, arguments):
        """None if a test has changed how Python starts."""
        start = {k: v for k, v in self.env.items() if k.startswith(("PYTHON", "LC_", "LANG"))}
        is_usual = start.items() <= (os.environ | {"PYTHONPATH": str(ROOT)}).items()
        return forks.run(arguments, self.path, self.env) if is_usual else None

    def _run(self, command, stdin=None):
        options = {"cwd": self.path, "env": self.env, "input": (stdin or "").encode()}
        return subprocess.run(command, capture_output=True, timeout=900, **options)


def _checked(done, status):
    output = io.TextIOWrapper(io.BytesIO(done.stdout + done.stderr), "utf-8").read()
    assert "Traceback" not in output, output
    expected = status if isinstance(status, tuple) else (status,)
    assert status is None or done.returncode in expected, f"exit status {done.returncode}\n{output}"
    return output


def flights(*numbers, day="2024-06-01", weather=10):
    """A small flights file, for tests in which the area does not matter."""
    rows = "".join(f"{day},AA,{number},OMA,Omaha,{weather}\n" for number in numbers)
    return "FL_DATE,CARRIER,FL_NUM,ORIGIN,ORIGIN_CITY_NAME,WEATHER_DELAY\n" + rows
