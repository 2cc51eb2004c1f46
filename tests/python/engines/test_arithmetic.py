"""Arithmetic that parses everywhere but differs on SQL Server. DuckDB's plans give the types."""

import json

import duckdb
import pytest


def faults(db, sql):
    db.execute("set integer_division = true")  # so that a plan calls such a division //
    [(plan,)] = db.execute(
        "select json_serialize_plan(cast(? as varchar), optimize := false)", [sql]
    ).fetchall()
    plan = json.loads(plan)
    assert not plan["error"], plan
    return set(_walk(plan))


def _walk(node, is_floored=False):
    if isinstance(node, list):
        for each in node:
            yield from _walk(each, is_floored)
    elif isinstance(node, dict):
        name = node.get("qname", {}).get("path", [None])[-1]
        is_whole = all("INT" in each["id"] for each in node.get("arguments", []))
        if name == "avg" and is_whole:
            yield "a mean of integers is an integer: use as_double"
        if name == "//" and is_whole and not is_floored:
            yield "a quotient of integers is an integer: use as_double, or floor"
        if name == "%" and node["return_type"]["id"] == "DOUBLE":
            yield "% takes no float"
        yield from _walk(list(node.values()), name == "floor" or (is_floored and name == "__cast"))


@pytest.mark.slow
def test_no_model_has_such_arithmetic(on_duckdb):
    warehouse = on_duckdb.path / "warehouse"
    models = sorted(warehouse.glob("target/duckdb/compiled/filemart/models/*/*/*.sql"))
    assert len(models) == len(list(on_duckdb.path.glob("models/*/*/*.sql")))
    with duckdb.connect() as db:
        # Empty tables in place of every relation, so that each plan is of one model alone.
        db.execute("attach ':memory:' as filemart")
        with duckdb.connect(warehouse / "filemart.duckdb", read_only=True) as built:
            relations = built.sql("select table_schema, table_name from information_schema.tables")
            for schema, name in relations.fetchall():
                empty = built.sql(f"from {schema}.{name} limit 0").to_arrow_table()
                db.register("empty", empty)
                db.execute(f"create schema if not exists filemart.{schema}")
                db.execute(f"create table filemart.{schema}.{name} as from empty")
        found = {path.name: faults(db, path.read_text()) for path in models}
    assert {name: each for name, each in found.items() if each} == {}


@pytest.mark.parametrize(
    ("expression", "is_portable"),
    [
        ("avg(whole)", False),
        ("avg(whole) over ()", False),
        ("sum(whole) / count(*)", False),
        ("fraction % 2", False),
        ("avg(cast(whole as double))", True),
        ("fraction / 2", True),
        ("floor(whole / 2)", True),
        ("whole % 2", True),
    ],
)
def test_the_check_knows_the_types(expression, is_portable):
    with duckdb.connect() as db:
        db.execute("create table t (whole integer, fraction double)")
        assert (not faults(db, f"select {expression} from t")) == is_portable
