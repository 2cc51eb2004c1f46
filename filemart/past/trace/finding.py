"""Fill the table `found_lines` with each line that held a traced row, by the project's macros."""

import duckdb

from filemart.database import identifier
from filemart.past.trace.files import TracedFiles
from filemart.past.trace.models import ModelBuilder
from filemart.past.trace.project import TracedProject
from loaders.errors import FilemartError

_FOUND_LINES = """
    create table found_lines (
        shown_row bigint, traced_row bigint, load_id bigint, line_number bigint,
        role varchar, content ubigint, note varchar
    )"""
_OWN_LINE = "select traced_row, load_id, line_number, 'counts' as role from traced"
_OWN_FILE = """
    select traced_row, load_id, 'counts' as role from traced
    anti join found_lines using (traced_row, load_id)"""


class Finder:
    def __init__(
        self,
        db: duckdb.DuckDBPyConnection,
        project: TracedProject,
        files: TracedFiles,
        models: ModelBuilder,
    ) -> None:
        self._db, self._project, self._files, self._models = db, project, files, models

    def find(self, mart: str, rows: str) -> None:
        """A line's shown_row is the rowid of its row in the table `rows`."""
        self._db.execute(_FOUND_LINES)
        self._follow(mart, f"select rowid as shown_row, * from {rows}", ())

    def _follow(self, mart: str, rows: str, way: tuple[str, ...]) -> None:
        """Each step numbers its rows anew, since one that is shown may lead to many."""
        if mart in way:
            raise FilemartError(f"The trace macros go in a circle: {', '.join([*way, mart])}.")
        numbered = f"""
            select (select coalesce(max(traced_row), 0) from found_lines) + row_number() over ()
                as traced_row, *
            from ({rows})"""
        self._execute(
            way[-1] if way else mart, f"create or replace table {_rows_of(mart)} as {numbered}"
        )
        if not self._db.sql(f"from {_rows_of(mart)} limit 1").fetchall():
            return
        columns, (sql, leads) = self._project.columns[mart], self._project.sql_of(mart)
        self._turn_to(mart)
        if sql:
            self._add_versions(mart, sql)
        # Whatever today's models make of it, a row that names its line has come from there.
        if "load_id" in columns and "line_number" in columns:
            self._add(mart, _OWN_LINE)
        elif "load_id" in columns and not leads:
            self._add(mart, _OWN_FILE)
        for other, lead in leads.items():
            self._turn_to(mart)
            self._follow(other, _shown(mart, lead, "exclude (traced_row)"), (*way, mart))

    def _add_versions(self, mart: str, sql: str) -> None:
        """The models see only the files that count, so they are built again as if all did."""
        for as_if in (False, True) if self._files.has_absent_loads() else (False,):
            self._models.build_for(mart, sql, with_absent_loads=as_if)
            lines = sql
            if as_if:
                lines = f"""
                    select lines.* replace (loads.absence as role) from (\n{lines}\n) as lines
                    inner join loads using (load_id) where loads.absence is not null"""
            self._add(mart, lines)

    def _turn_to(self, mart: str) -> None:
        rows = f"select * exclude (shown_row) from {_rows_of(mart)}"
        self._db.execute(f"create or replace view traced as {rows}")

    def _add(self, mart: str, lines: str) -> None:
        self._execute(mart, f"insert into found_lines by name {_shown(mart, lines)}")

    def _execute(self, mart: str, sql: str) -> None:
        try:
            self._db.execute(sql)
        except (duckdb.ProgrammingError, duckdb.DataError) as error:
            raise FilemartError(
                f"A macro that traces {mart} fails. If models were edited, run `filemart run`, "
                f"or mend the macro to match.\n{error}"
            ) from error


def _rows_of(mart: str) -> str:
    return identifier(f"traced {mart}")


def _shown(mart: str, sql: str, less: str = "") -> str:
    return f"""
        select own.shown_row, found.* {less} from (\n{sql}\n) as found
        inner join {_rows_of(mart)} as own using (traced_row)"""
