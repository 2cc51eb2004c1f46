"""Make a call of the Python API in a process of its own.

dbt keeps global state and reads the environment, and a project's loaders are imported by name. So
only a process keeps two projects apart, and leaves the caller as it was. It is started as a plain
command, since multiprocessing refuses a daemon worker and runs an unguarded script again.
"""

import logging
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory

from filemart.errors import explained
from filemart.process import read_dotenv, tune
from loaders.errors import FilemartError, UsageError
from loaders.project import has_filemart, is_dbt_project

PathName = str | os.PathLike[str]

# The child must import the very filemart that the caller did.
_PROGRAM = """import sys
if sys.argv[1] not in sys.path: sys.path.insert(0, sys.argv[1])
from filemart.api.child import serve
serve(sys.argv[2], int(sys.argv[3]))"""
_LAST_WORDS = 4000  # characters


@dataclass(frozen=True)
class Call:
    function: str  # as module:name, so that the caller need not import it
    home: PathName | None
    project: PathName | None
    env: Mapping[str, str] | None
    reads_project: bool = True

    def __call__(self, *arguments: object) -> object:
        if self.project is not None and not is_dbt_project(Path(self.project)):
            raise UsageError(f"{self.project} is no dbt project. `filemart init` makes one.")
        with explained(), TemporaryDirectory(prefix="filemart-") as folder:
            request = pickle.dumps((self.function, self.reads_project, arguments))
            Path(folder, "request").write_bytes(request)
            ended = self._run(folder)
            printed = Path(folder, "printed").read_text("utf-8", "replace").strip()
            if printed:
                logging.getLogger("filemart").info(printed)
            if ended:
                raise FilemartError(
                    f"filemart's process ended unexpectedly, with status {ended}. "
                    f"Nothing is lost.\n{printed[-_LAST_WORDS:]}".strip()
                )
            result = pickle.loads(Path(folder, "result").read_bytes())
        if isinstance(result, FilemartError):
            raise result
        return result

    def _folder(self) -> PathName | None:
        is_its_own = self.home is not None and has_filemart(Path(self.home))
        return self.home if self.project is None and is_its_own else self.project

    def _run(self, folder: str) -> int:
        settings = {**os.environ, **(self.env or {}), "PYTHONIOENCODING": "utf-8"}
        if self.home is not None:
            settings["FILEMART_HOME"] = str(Path(self.home).absolute())
        if places := settings.get("PYTHONPATH"):  # the child starts in another folder
            settings["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, places.split(os.pathsep)))
        package = str(Path(__file__).parents[2])
        with Path(folder, "printed").open("wb") as printed:
            return subprocess.run(
                [sys.executable, "-P", "-c", _PROGRAM, package, folder, str(os.getpid())],
                cwd=self._folder(),
                env=settings,
                stdin=subprocess.DEVNULL,
                stdout=printed,
                stderr=printed,
            ).returncode


def serve(folder: str, caller: int) -> None:
    from filemart.project.stamp import check_is_current
    from filemart.workspace import Workspace

    threading.Thread(target=_end_with_caller, args=[caller], daemon=True).start()
    function, reads_project, arguments = pickle.loads(Path(folder, "request").read_bytes())
    tune()
    try:
        with explained():
            read_dotenv()
            if reads_project:
                check_is_current(Workspace.here())
            result = resolve_name(function)(Workspace.here(), *arguments)
    except FilemartError as error:
        # As a public kind, which the caller can unpickle without importing the engine.
        result = (UsageError if isinstance(error, UsageError) else FilemartError)(str(error))
    Path(folder, "result").write_bytes(pickle.dumps(result))


def _end_with_caller(caller: int) -> None:
    """A scheduler that kills its task must not leave the run going."""
    if sys.platform == "win32":  # There a process keeps the id of a parent that has ended.
        import _winapi

        process = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, caller)
        _winapi.WaitForSingleObject(process, _winapi.INFINITE)
    else:
        parent = os.getppid()
        while os.getppid() == parent:
            time.sleep(0.2)
    os._exit(1)
