"""What a written page and a served one share: the menu, the filters and the notices."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import duckdb
from dbt_charts.agent_api import ProjectSession
from jinja2 import Environment, PackageLoader

from filemart.build.marts import staleness
from filemart.dashboard.boards import Board
from filemart.dashboard.drawing import Drawing
from filemart.dashboard.filters import Origin, is_typed
from filemart.dashboard.source_board import file_totals
from filemart.workspace import Workspace
from loaders.errors import FilemartError

_TEMPLATES = Environment(
    loader=PackageLoader(__package__, "page"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
_TEMPLATES.tests["typed"] = is_typed


class Site:
    def __init__(
        self,
        workspace: Workspace,
        session: ProjectSession,
        boards: dict[str, Board],
        address: Callable[[str], str],
    ) -> None:
        self.boards, self._session, self._address = boards, session, address
        self._workspace, self._stale = workspace, staleness.described(workspace)

    def drawing(
        self, board: Board, asked: Mapping[str, list[str]], origin: Origin = Origin.ADDRESS
    ) -> Drawing:
        added = [
            each.name for each in self.boards.values() if each.source and each.name == each.area
        ]
        given = {"boards": list(self.boards), "added_sources": added}
        if board.source:
            given["file_totals"] = file_totals(self._workspace, board.source)
        return Drawing(self._session, board, asked, given, origin)

    def header(self, name: str, **parts: Any) -> str:
        return self._fill("header.html", name, parts)

    def without_board(self, name: str, **parts: Any) -> str:
        """A whole page of the header, and any message."""
        return self._fill("message.html", name, parts)

    def _fill(self, template: str, name: str, parts: dict[str, Any]) -> str:
        areas: dict[str, list[Board]] = {}
        for board in self.boards.values():
            areas.setdefault(board.area, []).append(board)
        return _TEMPLATES.get_template(template).render(
            areas=areas,
            name=name,
            address=self._address,
            stale=self._stale,
            **parts,
        )


@contextmanager
def one_build(workspace: Workspace) -> Iterator[None]:
    """dbt-charts opens the marts anew for each query. While we hold them with the same settings,
    DuckDB gives it our database: quickly, and whatever has been published meanwhile."""
    try:
        held = duckdb.connect(workspace.published_path, True, {"enable_external_access": False})
    except duckdb.Error as error:
        raise FilemartError(f"{workspace.published_path} cannot be read: {error}") from error
    with held:
        yield
