"""Have dbt build, from the lake, the models that a trace's SQL reads."""

import duckdb

from filemart.build.engines import LEDGER_TABLE
from filemart.database import identifier, literal, with_advice
from filemart.past.trace.files import TracedFiles
from filemart.past.trace.project import TracedProject
from loaders.errors import FilemartError

OWN = "filemart_trace"  # the database of a trace's tables, as in_changed_groups() names it
_MOST_LISTED = 1000


class ModelBuilder:
    """A group's rows depend on no other group's, so a by_group model that has the fact's groups is
    built for those of the traced rows alone. Any other is a view, which stores nothing.
    """

    def __init__(
        self,
        db: duckdb.DuckDBPyConnection,
        database: str,
        project: TracedProject,
        files: TracedFiles,
    ) -> None:
        self._db, self._project, self._files = db, project, files
        self._ledger = f"{identifier(database)}.raw.{LEDGER_TABLE}"
        self._lasting = set[str]()  # views and seeds, which need no second build

    def build_for(self, fact: str, sql: str, with_absent_loads: bool = False) -> None:
        """For the fact's rows in the table `traced`."""
        elsewhere, graph = self._project.elsewhere, self._project.graph
        read = {
            id
            for id, node in (graph.manifest.nodes | graph.manifest.sources).items()
            if node.resource_type != "test" and node.relation_name and node.relation_name in sql
        }
        for id in sorted(read.union(*map(graph.ancestors, read)) - graph.lake_sources.keys()):
            if not id.startswith(("model.", "seed.")) or id not in graph.nodes:
                name = id.rpartition(".")[2]
                raise FilemartError(f"The trace needs {name}, which the lake does not hold.")
        self._files.show_ledger(self._ledger, with_absent_loads)
        if group := self._project.turn_to(fact):
            self._db.execute(f"create or replace macro is_traced(g) as {self._is_traced(group)}")
        ids = graph.lineage(read) - self._lasting
        if causes := elsewhere.causes(elsewhere.build(ids)):
            told = "\n".join(["The trace needs a model that fails in DuckDB.", *causes.values()])
            raise FilemartError(with_advice(told))
        self._lasting |= {id for id in ids if graph.is_view(id) or id.startswith("seed.")}

    def _is_traced(self, group: str) -> str:
        """With constants if they are few: only those reach Parquet's statistics through windows."""
        self._db.execute(f"create or replace table groups as select distinct {group} from traced")
        listed = self._db.sql(f"select columns(*)::varchar from groups limit {_MOST_LISTED}")
        texts = [each for (each,) in listed.fetchall()]
        if None in texts:  # as only an analyst's group may be
            return "true"
        few = len(texts) < _MOST_LISTED
        return f"g in ({', '.join(map(literal, texts)) if few else f'from {OWN}.main.groups'})"
