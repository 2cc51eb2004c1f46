"""What the dbt project says about tracing each mart, as SQL for DuckDB. dbt connects to nothing."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Any

from filelock import FileLock

from filemart.build.dbt_runner import Dbt
from filemart.build.graph import AUDIT, Graph
from filemart.past.target import ScratchTarget
from filemart.workspace import Workspace
from loaders.errors import FilemartError
from loaders.sources import OWN_SOURCES

_LINE = {"load_id", "line_number"}
_PARSED = "target/default/partial_parse.msgpack"


class Project:
    def __init__(
        self, workspace: Workspace, manifest: Any, columns: Mapping[str, list[str]]
    ) -> None:
        """`columns` are those of each published mart."""
        from dbt.adapters.factory import get_adapter_by_type

        manifest.build_flat_graph()
        self.graph, self.columns = Graph(workspace, manifest), columns
        self._adapter: Any = get_adapter_by_type("duckdb")
        self._ids = {m.name: id for id, m in self.graph.marts.items() if m.name in columns}
        self._macros = {macro.name: macro for macro in manifest.macros.values()}

    def node(self, mart: str) -> Any:
        return self.graph.nodes[self._ids[mart]]

    def key(self, mart: str) -> list[str]:
        tested = self.graph.marts[self._ids[mart]].primary_key
        return [name for name in tested if name in self.columns[mart]]

    def areas(self, mart: str) -> set[str]:
        """Those whose files it may hold."""
        read = self.graph.areas_read_by(self._ids[mart]).difference(OWN_SOURCES)
        return read if read and not self._is_audit(mart) else set(self.graph.workspace.sources)

    def is_fact(self, mart: str) -> bool:
        if mart not in self._ids:
            return False
        names_loads = "load_id" in self.columns[mart] and not mart.startswith(("agg_", "dim_"))
        return names_loads or f"trace_{mart}" in self._macros or bool(self._leads(mart))

    def facts_behind(self, mart: str) -> tuple[list[str], list[str]]:
        """The nearest that it is built from or, failing those, its sources' facts. Then a note."""
        if mart not in self._ids:
            return [], [f"No model of this project builds {mart}."]
        id, facts = self._ids[mart], list(filter(self.is_fact, self._ids))
        own = self._tables_read_by(id)
        alike = {
            fact
            for fact in facts
            if self._tables_read_by(self._ids[fact]) & own and not self._is_audit(fact)
        }
        if found := self._nearest(id, facts) or alike:
            return sorted(found), []
        if own:
            return [], [f"Select load_id and line_number in {mart}, and it can be traced."]
        above = (self.graph.nodes.get(each) for each in sorted(self.graph.ancestors(id)))
        seeds = [f"{node.name}.csv" for node in above if node and node.resource_type == "seed"]
        whence = f"the seeds alone: {', '.join(seeds)}" if seeds else "no loaded file"
        return [], [f"{mart} comes from {whence}."]

    def lines_sql(self, mart: str) -> str | None:
        """The lines that held the rows in `traced`, if more is known than the mart's own."""
        if f"trace_{mart}" in self._macros:
            return self._call(f"trace_{mart}")
        for area, source in self.graph.workspace.sources.items():
            drafted = {f"fct_{area}_history", *(f"fct_{name}" for name in (area, *source.tables))}
            if source.records.mode and mart in drafted and set(self.columns[mart]) >= _LINE:
                return self._call("trace_source", area, mart)
        return None

    def leads_sql(self, mart: str) -> dict[str, str]:
        """Other facts, each with the rows that those in `traced` were made from."""
        if leads := self._leads(mart):
            return {other: self._call(macro) for other, macro in leads.items()}
        if f"trace_{mart}" in self._macros or not set(self.columns[mart]) >= _LINE:
            return {}
        with_lines = [name for name in self._ids if set(self.columns[name]) >= _LINE]
        return {
            other: self._call("trace_same_lines", other)
            for other in sorted(self._nearest(self._ids[mart], with_lines))
        }

    def compiled(self, node: Any) -> str:
        from dbt.compilation import Compiler

        with _told(node.original_file_path):
            compiler = Compiler(self._adapter.config)
            return str(compiler.compile_node(node, self.graph.manifest, write=False).compiled_code)

    def _is_audit(self, mart: str) -> bool:
        return self.graph.area_of(self._ids[mart]) == AUDIT

    def _leads(self, mart: str) -> dict[str, str]:
        named = {other: f"trace_{mart}_to_{other}" for other in self._ids}
        return {other: macro for other, macro in named.items() if macro in self._macros}

    def _nearest(self, id: str, marts: list[str]) -> set[str]:
        """Those of these marts that it is built from, with none of them in between."""
        wanted = {self._ids[name]: name for name in marts}
        found, waiting, seen = set(), self.graph.parents(id), set()
        while waiting:
            if (parent := waiting.pop()) in wanted:
                found.add(wanted[parent])
            elif parent not in seen:
                seen.add(parent)
                waiting += self.graph.parents(parent)
        return found

    def _tables_read_by(self, id: str) -> set[str]:
        tables = self.graph.lake_sources
        read = tables.keys() & self.graph.ancestors(id)
        return {each for each in read if tables[each].source_name not in OWN_SOURCES}

    def _call(self, name: str, *arguments: object) -> str:
        from dbt.context.providers import generate_runtime_macro_context

        if not (macro := self._macros.get(name)):
            raise FilemartError(f"The project lacks the macro {name}. Run `filemart upgrade`.")
        with _told(macro.original_file_path):
            context = generate_runtime_macro_context(
                macro, self._adapter.config, self.graph.manifest, macro.package_name
            )
            return str(context[macro.package_name][name](*arguments))


@contextmanager
def open_project(workspace: Workspace, columns: Mapping[str, list[str]]) -> Iterator[Project]:
    """dbt works in a folder of its own, so that a build may go on meanwhile."""
    folder = workspace.work_dir("trace")
    with FileLock(folder / "lock"):
        if (workspace.work_dir() / _PARSED).exists() and not (folder / _PARSED).exists():
            (folder / _PARSED).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(workspace.work_dir() / _PARSED, folder / _PARSED)
        # If the project's own profile will do, so does what a build has parsed.
        target = ScratchTarget(workspace, None, folder)
        with nullcontext() if target.is_duckdb else target.profiles() as profiles:
            yield Project(workspace, Dbt(workspace, None, folder, profiles).parse(), columns)


@contextmanager
def _told(path: str) -> Iterator[None]:
    from dbt_common.exceptions import DbtBaseException

    try:
        yield
    except DbtBaseException as error:
        raise FilemartError(
            f"The trace needs {path}, which dbt cannot compile.\n{error}"
        ) from error
