"""What the dbt project says about tracing each mart, as SQL for DuckDB."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from filemart.build.elsewhere import Elsewhere
from filemart.build.graph import AUDIT
from filemart.build.scratch import ScratchDbt, ScratchTarget
from filemart.past import places
from filemart.past.catalog import tested_key
from filemart.workspace import Workspace
from loaders.errors import FilemartError
from loaders.sources import OWN_SOURCES

_LINE = {"load_id", "line_number"}

Call = tuple[str, ...]  # a macro's name and arguments


class TracedProject:
    def __init__(self, dbt: ScratchDbt, columns: Mapping[str, list[str]]) -> None:
        """`columns` are those of each published mart."""
        self._dbt, self.elsewhere = dbt, Elsewhere(dbt, dbt.parse())
        self.graph, self.columns = self.elsewhere.graph, columns
        self._ids = {m.name: id for id, m in self.graph.marts.items() if m.name in columns}
        self._macros = {macro.name: macro for macro in self.graph.manifest.macros.values()}

    def turn_to(self, fact: str) -> str:
        """Have in_changed_groups() keep to the traced groups of this fact. Returns its group."""
        group = self.graph.nodes[self._ids[fact]].config.meta.get("group")
        self._dbt.variables["filemart_traced_by"] = group if isinstance(group, str) else ""
        return str(self._dbt.variables["filemart_traced_by"])

    def key(self, mart: str) -> list[str]:
        tested = tested_key(self.graph, self._ids[mart])
        return [name for name in tested if name in self.columns[mart]]

    def areas(self, mart: str) -> set[str]:
        """The areas whose files the mart may hold."""
        read = self.graph.areas_read_by(self._ids[mart]).difference(OWN_SOURCES)
        return read if read and not self._is_audit(mart) else set(self.graph.workspace.sources)

    def is_fact(self, mart: str) -> bool:
        if mart not in self._ids:
            return False
        names_loads = "load_id" in self.columns[mart] and not mart.startswith(("agg_", "dim_"))
        return names_loads or f"trace_{mart}" in self._macros or bool(self._leads(mart))

    def facts_behind(self, mart: str) -> tuple[list[str], list[str]]:
        """The nearest facts that it is built from, or else its sources'. With none, a note."""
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

    def sql_of(self, mart: str) -> tuple[str | None, dict[str, str]]:
        """The queries for the rows in `traced`.

        The first selects their lines, and is None if only each row's own line is known. The others
        select the rows of other facts that they were made from, by the names of those facts.
        """
        calls = self._leads(mart)
        if f"trace_{mart}" in self._macros:
            calls[mart] = (f"trace_{mart}",)
        elif set(self.columns[mart]) >= _LINE:
            with_lines = [name for name in self._ids if set(self.columns[name]) >= _LINE]
            nearest = sorted(self._nearest(self._ids[mart], with_lines))
            calls = calls or {other: ("trace_same_lines", other) for other in nearest}
            if area := self._drafted_area(mart):
                name = self.graph.workspace.sources[area].records.spec.unpivot_name
                calls[mart] = ("trace_source", area, mart, name * (name in self.columns[mart]))
        found = dict(zip(calls, self._rendered(mart, list(calls.values())), strict=True))
        return found.pop(mart, None), found

    def deletions_sql(self, mart: str) -> str | None:
        """The source's rows that took their keys out of this mart, if it has `deleted_when`."""
        area = self._drafted_area(mart)
        if (
            mart != f"fct_{area}"
            or not self.graph.workspace.sources[area].records.spec.deleted_when
        ):
            return None
        return self._rendered(mart, [("trace_deletions", area)])[0]

    def _drafted_area(self, mart: str) -> str:
        for area, source in self.graph.workspace.sources.items():
            drafted = {f"fct_{area}_history", *(f"fct_{name}" for name in (area, *source.tables))}
            if source.records.mode and mart in drafted:
                return area
        return ""

    def _is_audit(self, mart: str) -> bool:
        return self.graph.area_of(self._ids[mart]) == AUDIT

    def _leads(self, mart: str) -> dict[str, Call]:
        named = {other: f"trace_{mart}_to_{other}" for other in self._ids}
        return {other: (macro,) for other, macro in named.items() if macro in self._macros}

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

    def _rendered(self, mart: str, calls: Sequence[Call]) -> list[str]:
        if not calls:
            return []
        for name, *_ in [("log_trace_sql",), *calls]:
            if name not in self._macros:
                raise FilemartError(f"The project lacks the macro {name}. Run `filemart upgrade`.")
        self.turn_to(mart)
        macro = f"{self._macros['log_trace_sql'].package_name}.log_trace_sql"
        placed = [[self._macros[call[0]].package_name, *call] for call in calls]
        try:
            logged = self._dbt.logged_by(self.graph.manifest, macro, calls=placed)
        except FilemartError as error:
            told = f"dbt cannot compile a macro that traces {mart}.\n{error}"
            raise FilemartError(told) from error
        return list(json.loads(logged[-1]))


@contextmanager
def open_project(workspace: Workspace, columns: Mapping[str, list[str]]) -> Iterator[TracedProject]:
    """Hooks do not run, since they would act on models that hold only the traced rows."""
    target = ScratchTarget(workspace, None, places.folder(workspace))
    with places.lock(workspace), target.opened(runs_hooks=False) as dbt:
        yield TracedProject(dbt, columns)
