"""The project as dbt-charts sees it, and the boards that it has."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import PurePosixPath
from typing import Any, NamedTuple

import yaml
from dbt_charts.cli.filesystem_project import FilesystemProject
from dbt_charts.core.project import BoardFile, InMemoryBoard, ProjectPath

from filemart.dashboard.drawable import mend_dbt_charts
from filemart.dashboard.source_board import SourceMart, source_marts
from filemart.database import open_published
from filemart.workspace import Workspace
from loaders.errors import FilemartError
from loaders.sources import sources

OVERVIEW = "index"


class Board(NamedTuple):
    name: str  # its address, as in flights or alerts/readings
    title: str
    file: BoardFile
    source: SourceMart | None = None  # set if it is an added source's, and has no file in charts/

    @property
    def area(self) -> str:
        return self.name.partition("/")[0]


class Project(FilesystemProject):
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        super().__init__(workspace.project)

    def config_document(self) -> tuple[str, Any]:
        """In place of a dbt_charts.yml, whose paths cannot follow FILEMART_HOME."""
        return "dbt_charts.yml", {
            "sources": {"marts": {"type": "duckdb", "path": str(self.workspace.published_path)}},
            # Its cache would show the last build, and keep the data outside the home.
            "cache": False,
        }

    def boards(self) -> dict[str, Board]:
        """In the menu's order."""
        found = self.iter_boards(under="charts", recursive=True)
        own = [_board(file) for file in found if not file.is_meta and not file.is_private]
        bare = _areas(self.workspace, self.workspace.published_path.stat().st_mtime_ns) - {
            board.name for board in own
        }
        boards = {each.name: each for each in (*self._of_sources(bare), *own)}
        order = sorted(boards, key=lambda name: (name != OVERVIEW, name == "loads", name))
        return {name: boards[name] for name in order}

    def version(self) -> str:
        """It changes when a board or a template is saved."""
        times = []
        for path in (*self.charts_dir.rglob("*"), *self.root.glob("templates/*")):
            with suppress(FileNotFoundError):  # an editor's temporary file
                times.append(path.stat().st_mtime_ns)
        return str(hash(tuple(times)))

    def _of_sources(self, areas: set[str]) -> Iterator[Board]:
        for source in source_marts(self.workspace, areas):
            text = source.board(title=_in_words(source.name.replace("/", " ")))
            file = InMemoryBoard(text, path=self.path(f"charts/{source.name}.yml"))
            yield Board(source.name, _in_words(source.name), file, source)


def open_project(workspace: Workspace) -> Project:
    with open_published(workspace):
        pass  # it says what to do if nothing is published
    os.environ["DBT_SEND_ANONYMOUS_USAGE_STATS"] = "false"
    os.environ["TZ"] = "UTC"  # or time axes would shift to this machine's zone
    mend_dbt_charts()
    project = Project(workspace)
    if not project.boards():
        raise FilemartError(
            f"{project.charts_dir} has no boards. Copy it from a folder made by `filemart init`."
        )
    return project


@lru_cache(1)
def _areas(workspace: Workspace, published_at: int) -> set[str]:
    """Read again after each build, as a source may be added while the server runs."""
    sources.cache_clear()
    return set(workspace.area_names)


def _board(file: ProjectPath) -> Board:
    name = PurePosixPath(file.relpath).relative_to("charts").with_suffix("").as_posix()
    name, title = name.removesuffix(f"/{OVERVIEW}"), ""
    with suppress(UnicodeDecodeError, yaml.YAMLError):  # drawing it says what is wrong
        title = _title(file.read_text())
    return Board(name, title or _in_words(name), file.read_board())


@cache
def _title(text: str) -> str:
    document = yaml.safe_load(text)
    title = str(document.get("title") or "") if isinstance(document, dict) else ""
    return "" if "{" in title else title


def _in_words(name: str) -> str:
    return name.rpartition("/")[2].replace("_", " ").capitalize()
