"""Find the rows from which an analyst's by_group model makes each group.

The search starts at the model's last select, and goes down through each CTE or subquery whose
groups depend on no other group's rows. What the last of those reads is the model's input. The
input may be any SQL at all, since it is compared, and not trusted: a group whose input has the
same digest as before has the same rows as before.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from typing import NamedTuple

import duckdb

from filemart.build.engines.base import ChangedRows, GroupQueries
from filemart.build.engines.changed_rows import syntax
from filemart.build.engines.changed_rows.syntax import Node, UnprovenError, allow_only, descendants

_READING = ("type", "cte_map", "from_table", "where_clause")
_WORKING = ("select_list", "group_expressions", "group_sets", "having", "qualify", "modifiers")


class _Step(NamedTuple):
    select: Node
    scopes: list[Node]  # the `with` clauses around it, from the outermost
    group: Node  # the expression that gives the group, in terms of what the select reads


def group_queries(db: duckdb.DuckDBPyConnection, sql: str, group: str) -> GroupQueries | None:
    """None if even the last select reaches across groups. The model's parents must be built."""
    with suppress(UnprovenError):
        model = syntax.parsed(db, sql)
        if syntax.parsed(db, _text(db, model)) != model:  # DuckDB would not write it back the same
            return None
        steps = list(_steps(db, model, [], group.strip('"').lower()))
        # A select that only hands on every column would have all of them compared.
        while len(steps) > 1 and _is_import(steps[-1].select):
            steps.pop()
        for step in reversed(steps):
            found = GroupQueries(digests=_digests(db, step), rows=_rows(db, model, step))
            groups = f"with filemart_changed_groups as ({found['digests']})"
            if _binds(db, f"{groups} from ({found['rows']})"):
                return found
    return None


def _steps(
    db: duckdb.DuckDBPyConnection, select: Node, scopes: list[Node], column: str
) -> Iterator[_Step]:
    with suppress(UnprovenError):
        step = _Step(select, scopes, _group_of(db, select, scopes, column))
        _check_keeps_to_groups(step)
        yield step
        has_subquery = _has(select.get("where_clause"), "SUBQUERY")
        if step.group["class"] == "COLUMN_REF" and not has_subquery:
            *qualifier, name = map(str.lower, step.group["column_names"])
            source = select["from_table"]
            if qualifier in ([], [source.get("alias", source.get("table_name", "")).lower()]):
                yield from _steps(db, *_inner_select(step), name)


def _group_of(db: duckdb.DuckDBPyConnection, select: Node, scopes: list[Node], column: str) -> Node:
    allow_only(select, *_READING, *_WORKING, "aggregate_handling")
    found = []
    for each in select.get("select_list", []):
        if each["class"] == "STAR":
            allow_only(each, "class", "type", "relation_name", "exclude_list")
            path = [*filter(None, [each.get("relation_name")]), column]
            named = {"class": "COLUMN_REF", "type": "COLUMN_REF", "column_names": path}
            is_excluded = column in map(str.lower, each.get("exclude_list", []))
            if not is_excluded and _is_readable(db, _Step(select, scopes, named), named):
                found.append(named)
        elif syntax.output_name(each) == column:
            found.append(syntax.without(each, "alias"))
    if len(found) != 1:
        raise UnprovenError
    return found[0]


def _check_keeps_to_groups(step: _Step) -> None:
    """A plain `group by` needs no check: SQL lets no group expression vary within its groups."""
    work = [step.select.get(clause) for clause in _WORKING]
    if len(step.select.get("group_sets", ())) > 1 or _has(work, "SUBQUERY", "POSITIONAL_REFERENCE"):
        raise UnprovenError
    for modifier in step.select.get("modifiers", ()):
        if modifier["type"] not in ("ORDER_MODIFIER", "DISTINCT_MODIFIER"):
            raise UnprovenError
        if (keys := modifier.get("distinct_on_targets")) and step.group not in keys:
            raise UnprovenError
    for node in descendants(work):
        if node.get("class") == "WINDOW" and step.group not in node.get("partitions", ()):
            raise UnprovenError


def _inner_select(step: _Step) -> tuple[Node, list[Node]]:
    """The subquery or CTE that is all that a select reads, with the `with` clauses that it sees."""
    source, scopes = step.select["from_table"], [*step.scopes, step.select.get("cte_map", {})]
    if source["type"] == "SUBQUERY":
        allow_only(source, "type", "alias", "subquery")
        return source["subquery"]["node"], scopes
    allow_only(source, "type", "alias", "table_name", "qualified_name")
    while scopes:
        entries = syntax.named_queries({"cte_map": (scope := scopes.pop())})
        for place, (name, select) in enumerate(entries):
            if name == source.get("table_name", "").lower():
                return select, [*scopes, {"map": scope["map"][:place]}]
    raise UnprovenError


def _is_import(select: Node) -> bool:
    is_star = [each["class"] for each in select["select_list"]] == ["STAR"]
    return is_star and select.keys().isdisjoint(_WORKING[1:])


def _digests(db: duckdb.DuckDBPyConnection, step: _Step) -> str:
    """Of the columns that the select uses. A name that its input lacks is an alias of its own."""
    used = {
        json.dumps(syntax.without(node, "alias")): syntax.without(node, "alias")
        for node in descendants([step.select.get(clause) for clause in _WORKING])
        if node.get("class") in ("COLUMN_REF", "STAR")
    }
    columns = [each for each in used.values() if _is_readable(db, step, each)]
    rows = _reading(db, step, [step.group | {"alias": "changed_group"}, *columns])
    # Without the text, a row of zeros would hash to zero. Without the second hash, the sum could
    # miss two rows that have swapped a value.
    return f"""
        select changed_group, sum(hash(hash('row', *columns(*)))) as digest
        from ({rows}) group by changed_group"""


def _reading(db: duckdb.DuckDBPyConnection, step: _Step, columns: list[Node]) -> str:
    """A query for these columns of the rows that a select reads."""
    clauses = {key: step.select[key] for key in _READING if key in step.select}
    query = clauses | {"select_list": columns, "aggregate_handling": "STANDARD_HANDLING"}
    for scope in reversed(step.scopes):
        outer = syntax.parsed(db, "from (select 1)") | {"cte_map": scope}
        outer["from_table"]["subquery"]["node"] = query
        query = outer
    return _text(db, query)


def _is_readable(db: duckdb.DuckDBPyConnection, step: _Step, column: Node) -> bool:
    unfiltered = step._replace(select=syntax.without(step.select, "where_clause"))
    return _binds(db, _reading(db, unfiltered, [column]))


def _rows(db: duckdb.DuckDBPyConnection, model: Node, step: _Step) -> str:
    """The model, kept to the groups that the macro compare_inputs() lists."""
    # Without `try`, a cast could fail on a row that the model's own filter leaves out.
    is_changed = ChangedRows("try(1)", "filemart_changed_groups", has_nulls=True).condition
    both = syntax.parsed(db, f"select 1 where true and {is_changed}")["where_clause"]
    for node in [each for each in descendants(both) if each.get("type") == "OPERATOR_TRY"]:
        node["children"] = [step.group]
    both["children"][0] = step.select.get("where_clause", both["children"][0])
    # deepcopy puts what its memo holds for an object in that object's place.
    return _text(db, deepcopy(model, {id(step.select): step.select | {"where_clause": both}}))


def _has(tree: object, *classes: str) -> bool:
    return any(node.get("class") in classes for node in descendants(tree))


def _text(db: duckdb.DuckDBPyConnection, query: Node) -> str:
    tree = json.dumps({"error": False, "statements": [{"node": query}]})
    try:
        return str(db.execute("select json_deserialize_sql(?)", [tree]).fetchall()[0][0])
    except duckdb.Error as error:
        raise UnprovenError from error


def _binds(db: duckdb.DuckDBPyConnection, sql: str) -> bool:
    try:
        db.sql(sql)
    except (duckdb.BinderException, duckdb.CatalogException, duckdb.ParserException):
        return False
    return True
