"""Queries as the trees that DuckDB's own parser makes of them."""

import json
from collections.abc import Iterator
from typing import Any

from duckdb import DuckDBPyConnection

Node = dict[str, Any]  # it has no key for a clause that the query leaves out

_PLACES = ("query_location", "query_location_length")


class UnprovenError(Exception):
    """A query does something that the proof at hand does not allow for."""


def parsed(db: DuckDBPyConnection, sql: str) -> Node:
    options = "skip_null := true, skip_empty := true, skip_default := true"
    [(text,)] = db.execute(f"select json_serialize_sql(?::varchar, {options})", [sql]).fetchall()
    tree = json.loads(text, object_hook=lambda node: without(node, *_PLACES))
    if tree["error"] or len(tree.get("statements", ())) != 1:
        raise UnprovenError
    return dict(tree["statements"][0]["node"])


def without(node: Node, *keys: str) -> Node:
    return {key: value for key, value in node.items() if key not in keys}


def allow_only(node: Node, *keys: str) -> None:
    """By a list of what is allowed, so that a clause which DuckDB adds later proves nothing."""
    if any(without(node, *keys).values()):
        raise UnprovenError


def named_queries(query: Node) -> list[tuple[str, Node]]:
    """The entries of its `with` clause, in order."""
    entries = query.get("cte_map", {}).get("map", [])
    for entry in entries:
        allow_only(entry["value"], "materialized", "query_node")
    return [(entry["key"].lower(), entry["value"]["query_node"]) for entry in entries]


def output_name(expression: Node) -> str:
    """In lower case, as DuckDB compares names. Empty for an expression with no alias."""
    return str(expression.get("alias") or expression.get("column_names", [""])[-1]).lower()


def descendants(tree: Any) -> Iterator[Node]:
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    if isinstance(tree, list):
        for branch in tree:
            yield from descendants(branch)
