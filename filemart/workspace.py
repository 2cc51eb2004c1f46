"""Where filemart keeps its data, and which project that data is for."""

import json
import os
import shlex
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from loaders.errors import UsageError
from loaders.project import bundled_project, dbt_root, has_filemart, project_dir

# The loaders are slow to import, and `query` has no use for them.
if TYPE_CHECKING:
    from loaders.areas import Area
    from loaders.records import RawTable
    from loaders.sources import Source

FOLDERS = ("archive", "lake", "landing", "published", "quarantine", "warehouse")

# The demo has a home of its own, so that generated rows never mix with real ones.
DEMO_HOME = "demo"

# In warehouse/, for the database of the shipped target `dev`. DuckDB creates no missing folder.
DEV_FOLDER = "dev"

# Not in warehouse/, which people delete. Its lines are the project's path from the home and its
# whole path, so that the two can move together or apart. A home that is its project needs none.
PROJECT_NOTE = ".filemart-project"
_BUNDLED = "(bundled)"


@dataclass(frozen=True)
class Workspace:
    """A command finds it once, and passes it to whatever needs a folder or a source."""

    home: Path
    project: Path  # the folder of filemart's models, seeds and boards

    @classmethod
    def here(cls) -> "Workspace":
        """The one that FILEMART_HOME and the current folder name."""
        return cls(Path(os.environ.get("FILEMART_HOME") or ".").resolve(), project_dir())

    @cached_property
    def dbt_root(self) -> Path:
        """The project that dbt is run on: filemart's, or the one that hosts it."""
        return dbt_root(self.project)

    @property
    def is_hosted(self) -> bool:
        return self.dbt_root != self.project

    @property
    def sources(self) -> dict[str, "Source"]:
        from loaders.sources import sources

        return sources(self.project)

    @property
    def raw_tables(self) -> dict[str, "RawTable"]:
        """Every table of the schema `raw`, by its name there."""
        return {table.name: table for e in self.sources.values() for table in e.tables.values()}

    @property
    def area_names(self) -> list[str]:
        return [name for name, source in self.sources.items() if source.loader]

    def area(self, name: str) -> "Area":
        from loaders.areas import area

        return area(name, self.project)

    @property
    def published_path(self) -> Path:
        return self.home / "published" / "marts.duckdb"

    def work_dir(self, name: str = "") -> Path:
        """A folder under warehouse/, all of which can be rebuilt from the lake, snapshots aside."""
        path = self.home / "warehouse" / name
        path.mkdir(parents=True, exist_ok=True)
        return path

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A temporary folder on the home's disk. A run clears away those that crashes leave."""
        with TemporaryDirectory(dir=self.work_dir("scratch")) as folder:
            yield Path(folder)

    def check_project(self) -> None:
        """Refuse another project than this home's, which would publish over its marts."""
        current, noted = self.dbt_root.resolve(), self._noted_projects()
        is_bundled = current == bundled_project().resolve()
        # A home of the bundled project gets its own with `filemart init .`, there or above.
        if noted == [_BUNDLED]:
            if is_bundled or self.home.is_relative_to(current):
                return
            whose = "filemart's bundled project. Run this from a folder that is no dbt project."
        else:
            paths = [(self.home / each).resolve() for each in noted if each != _BUNDLED]
            paths = paths or [self.home]
            own = next(filter(has_filemart, paths), None)
            if current in paths or not (own or (is_bundled and noted)):
                return
            whose = f"the project in {own or paths[-1]}. Run this from that project's folder."
        note = shlex.quote(str(self.home / PROJECT_NOTE))
        raise UsageError(
            f"{self.home} is the home of {whose} To give it to this one for good, run: "
            f"echo {shlex.quote(_BUNDLED if is_bundled else str(current))} > {note}"
        )

    def remember_project(self) -> None:
        current, note = self.dbt_root.resolve(), self.home / PROJECT_NOTE
        lines = [str(current)]
        if current == bundled_project().resolve() and current != self.home:
            lines = [_BUNDLED]
        elif current.is_relative_to(self.home):  # a copy of the home has its own
            lines = [] if current == self.home else [str(current.relative_to(self.home))]
        elif current.drive == self.home.drive:
            lines.insert(0, os.path.relpath(current, self.home))
        if not lines:
            note.unlink(missing_ok=True)
        elif lines != self._noted_projects():
            draft = self.work_dir() / f"project-{os.getpid()}.draft"
            draft.write_bytes(b"".join(os.fsencode(line) + b"\n" for line in lines))
            shutil.move(draft, note)

    def _noted_projects(self) -> list[str]:
        with suppress(FileNotFoundError):
            content = (self.home / PROJECT_NOTE).read_bytes()
            # Windows PowerShell's echo writes UTF-16, and that of cmd keeps the quotes.
            lines = content.decode(json.detect_encoding(content), "surrogateescape").splitlines()
            return [line.strip().strip("'") for line in lines if line.strip()]
        return []

    @contextmanager
    def build_lock(self, on_wait: Callable[[], None] | None) -> Iterator[None]:
        """One build at a time in a home. The system frees the lock of a killed process.

        With no `on_wait`, a lock that is taken raises Timeout.
        """
        lock = FileLock(self.work_dir() / "build.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            if not on_wait:
                raise
            on_wait()
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
