"""Draw one board from the published marts."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

import yaml
from dbt_charts.agent_api import ProjectSession
from dbt_charts.core.compile import CompileResult, compile_file
from dbt_charts.core.diagnostics import Diagnostic
from dbt_charts.core.diagnostics.base import DbtChartsError
from dbt_charts.core.execute import Executor
from dbt_charts.core.project import InMemoryBoard

from filemart.dashboard import phone
from filemart.dashboard.boards import Board, Project
from filemart.dashboard.drawable import unmarked
from filemart.dashboard.filters import Origin, settle
from loaders.errors import FilemartError


class Drawing:
    """A board with its filters settled. Anything wrong with the board raises FilemartError."""

    def __init__(
        self,
        session: ProjectSession,
        board: Board,
        asked: Mapping[str, list[str]],
        given: dict[str, Any],
        origin: Origin = Origin.ADDRESS,
    ) -> None:
        """`given` has the values that filemart supplies to a board that declares them."""
        assert board.file.path
        self._session, self._file, self._path = session, board.file, board.file.path
        assert isinstance(session.project, Project)
        self._project = session.project
        try:
            self._compiled = self._compile(board.file.content)
        except UnicodeDecodeError as error:
            raise FilemartError(
                f"{self._path.relpath}: it is not UTF-8. Save it as that."
            ) from error
        assert self._compiled.board
        self._board = self._compiled.board
        self._executor = Executor(
            self._board, session.adapter_registry, self._compiled.query_registry, use_cache=False
        )
        declared = self._board.variable_registry or {}
        variables = {name: each for name, each in declared.items() if name not in given}
        self.filters, self.values = settle(variables, asked, self.query, origin)
        self.values |= {name: value for name, value in given.items() if name in declared}

    def is_empty(self) -> bool:
        """By the convention that a board's `totals` says so."""
        rows = self.query("totals", self.values) if "totals" in self._board.queries else []
        return bool(rows and rows[0].get("is_empty"))

    def to_copy(self) -> list[tuple[str, str]]:
        """Labels and texts, by the convention that a board's `to_copy` has what readers paste."""
        rows = self.query("to_copy", self.values) if "to_copy" in self._board.queries else []
        return [(unmarked(row.get("label", "")), unmarked(row.get("text", ""))) for row in rows]

    def wide(self, **options: Any) -> str:
        return self._render(self._compiled, options)

    def narrow(self, **options: Any) -> str | None:
        """None if the board cannot be drawn so: some charts refuse too small a width."""
        if self._path.is_yaml:
            with suppress(FilemartError, DbtChartsError):
                document = phone.narrowed(yaml.safe_load(self._file.content), self._rows_of)
                text = yaml.safe_dump(document, sort_keys=False)
                return self._render(self._compile(text), options)
        return None

    def _render(self, compiled: CompileResult, options: dict[str, Any]) -> str:
        drawn = self._session.render_board(
            self._file,
            compile_result=_without_controls(compiled),
            variables=self.values,
            use_cache=False,
            **options,
        )
        self._refuse([*drawn.validation_errors, *drawn.chart_errors, drawn.board_error])
        return unmarked(drawn.data)

    def _rows_of(self, chart: str) -> list[dict[str, Any]]:
        return self.query(str(self._board.charts[chart].query_name), self.values)

    def query(self, name: str, values: dict[str, Any]) -> list[dict[str, Any]]:
        try:
            return self._executor.execute_query(name, values)
        except DbtChartsError as error:
            raise FilemartError(self._explain(error.to_diagnostic())) from error

    def _compile(self, text: str) -> CompileResult:
        compiled = _compiled(self._project, self._path.relpath, text, self._project.version())
        self._refuse([*compiled.errors])
        return compiled

    def _refuse(self, errors: list[Diagnostic | None]) -> None:
        if lines := dict.fromkeys(map(self._explain, filter(None, errors))):
            raise FilemartError("\n".join(lines))

    def _explain(self, error: Diagnostic) -> str:
        line = f", line {error.range.start_line}" if error.range else ""
        path = error.range.file if error.range else self._path.relpath
        return " ".join(filter(None, [f"{path}{line}:", error.message, error.hint, error.fix]))


@lru_cache(32)
def _compiled(project: Project, path: str, text: str, version: str) -> CompileResult:
    """Kept, as it takes longer than the drawing. `version` stands for the files that it uses."""
    return compile_file(InMemoryBoard(text, path=project.path(path)))


def _without_controls(compiled: CompileResult) -> CompileResult:
    """The page has a form in their place. With no data, even a required filter has no value."""
    assert compiled.board
    optional = {
        name: variable.model_copy(update={"required": False})
        for name, variable in (compiled.board.variable_registry or {}).items()
    }
    changes = {"variables": {}, "variable_registry": optional}
    return replace(compiled, board=compiled.board.model_copy(update=changes))
