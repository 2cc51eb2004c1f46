"""A query's whole answer, from the published marts or as of an earlier point."""

from dataclasses import replace
from datetime import date

from filemart.build.marts import reports
from filemart.results import Answer
from filemart.workspace import Workspace


def answer(workspace: Workspace, sql: str, as_of: int | str | date | None) -> Answer:
    if as_of is None:
        return reports.query(workspace, sql)
    from filemart.past import open_as_of  # slow to import

    with open_as_of(workspace, as_of, sql) as past:
        return replace(reports.query(workspace, sql, past.db), notes=list(past.notes))
