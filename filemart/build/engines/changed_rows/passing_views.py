"""Prove that a view has one row for each row of a table, and only picks or renames its columns.

A filter for the table's changed rows then finds the view's, if the columns that it names come
through under their own names. The proof reads the view as the warehouse holds it.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from filemart.build.engines.changed_rows import syntax
from filemart.build.engines.changed_rows.syntax import Node, UnprovenError, allow_only
from filemart.database import identifier

_VIEWS = "select database_name, schema_name, view_name, sql from duckdb_views() where not internal"
_HEAD = re.compile(r'CREATE VIEW (?:"[^"]*"|[\w.])+ AS ')


class PassingView(NamedTuple):
    view: str
    table: str
    lost_columns: list[str]  # the table's, which the view drops or renames


class _Rows(NamedTuple):
    table: str
    columns: dict[str, str]  # each with the column of the table that it is


def passing_views(db: DuckDBPyConnection, relations: Collection[str]) -> Iterator[PassingView]:
    """Those of these relations that pass on another of them, directly or through such views."""
    prover = _Prover(db, relations)
    for view in prover.views.keys() & relations:
        with suppress(UnprovenError):
            table, columns = prover.relation(view)
            lost = [name for name in prover.relation(table).columns if columns.get(name) != name]
            yield PassingView(view, table, lost)


class _Prover:
    def __init__(self, db: DuckDBPyConnection, relations: Collection[str]) -> None:
        self._db, self._relations = db, relations
        [(self._database,)] = db.sql("select current_database()").fetchall()
        self.views = {_relation(name): sql for *name, sql in db.sql(_VIEWS).fetchall()}

    def relation(self, name: str) -> _Rows:
        if name not in self._relations:
            raise UnprovenError
        if name not in self.views:
            columns = map(str.lower, self._db.sql(f"from {name}").columns)
            return _Rows(name, {each: each for each in columns})
        return self._query(syntax.parsed(self._db, _HEAD.sub("", self.views[name], count=1)), {})

    def _query(self, query: Node, outer: Mapping[str, _Rows]) -> _Rows:
        allow_only(query, "type", "cte_map", "select_list", "from_table", "aggregate_handling")
        if query.get("aggregate_handling") != "STANDARD_HANDLING":  # `group by all` drops twins
            raise UnprovenError
        named = dict(outer)
        for name, each in syntax.named_queries(query):
            named[name] = self._query(each, named)
        source = query["from_table"]
        table, available = self._source(source, named)
        alias = source.get("alias") or source.get("table_name", "")
        picked = [pair for each in query["select_list"] for pair in _pick(each, alias, available)]
        if len(dict(picked)) < len(picked):  # DuckDB would rename the second
            raise UnprovenError
        return _Rows(table, dict(picked))

    def _source(self, source: Node, named: Mapping[str, _Rows]) -> _Rows:
        if source["type"] == "SUBQUERY":
            allow_only(source, "type", "alias", "subquery")
            return self._query(source["subquery"]["node"], named)
        parts = ("catalog_name", "schema_name", "table_name", "qualified_name")
        allow_only(source, "type", "alias", *parts)
        path = source.get("qualified_name", {}).get("path", [])
        if len(path) == 1 and path[0].lower() in named:
            return named[path[0].lower()]
        # DuckDB leaves the view's own database out of the SQL that it gives back.
        return self.relation(_relation([self._database, *path][-3:]))


def _pick(expression: Node, alias: str, available: Mapping[str, str]) -> list[tuple[str, str]]:
    if expression["class"] == "STAR":
        allow_only(expression, "class", "type", "relation_name", "exclude_list")
        qualifier = expression.get("relation_name", "")
        excluded = set(map(str.lower, expression.get("exclude_list", [])))
        picked = [(name, origin) for name, origin in available.items() if name not in excluded]
    else:
        allow_only(expression, "class", "type", "alias", "column_names")
        qualifier, _, name = ".".join(expression.get("column_names", [])).lower().rpartition(".")
        if name not in available:  # `current_date`, for one, is parsed as a column
            raise UnprovenError
        picked = [(syntax.output_name(expression), available[name])]
    if qualifier.lower() not in ("", alias.lower()):  # it names a field of a struct
        raise UnprovenError
    return picked


def _relation(path: list[str]) -> str:
    return ".".join(map(identifier, path))
