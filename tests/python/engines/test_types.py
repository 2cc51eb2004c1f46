"""SQL that parses everywhere, and that SQL Server refuses or computes otherwise for its types."""

import duckdb
import pytest
from engines.typed_rules import faults_in_names, faults_in_types

COLUMNS = "whole integer, fraction double, label varchar, day date, moment timestamp, flag boolean"
# Not the tests' own models/marts/dialect_cases.sql, whose values are compared instead.
MODELS = "models/*/*/**/*.sql"


def faults_in_warehouse(warehouse):
    """{file: faults} of the models and data tests that were built there."""
    compiled = warehouse / "target/default/compiled/filemart"
    models = (each for each in compiled.glob(MODELS) if ".yml" not in str(each))
    files = [*models, *compiled.glob("tests/data/**/*.sql")]
    schema = {}
    with duckdb.connect() as db:
        # Empty tables in place of every relation, so that each plan is of one model alone.
        db.execute("attach ':memory:' as filemart")
        with duckdb.connect(warehouse / "filemart.duckdb", read_only=True) as built:
            for place, name, names, types in built.sql(
                "select schema, name, column_names, column_types from (show all tables)"
            ).fetchall():
                columns = schema.setdefault(place, {})[name] = dict(zip(names, types, strict=True))
                listed = ", ".join(f'"{column}" {kind}' for column, kind in columns.items())
                db.execute(f"create schema if not exists filemart.{place}")
                db.execute(f"create table filemart.{place}.{name} ({listed})")
        return {
            path.name: faults_in_types(db, path.read_text())
            | faults_in_names({"filemart": schema}, path.read_text())
            for path in files
        }


@pytest.mark.slow
def test_no_model_or_data_test_has_such_sql(on_duckdb):
    found = faults_in_warehouse(on_duckdb.path / "warehouse")
    assert found.keys() >= {path.name for path in on_duckdb.path.glob(MODELS)}
    assert {name: each for name, each in found.items() if each} == {}


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("avg(whole)", "avg(cast(whole as double))"),
        ("avg(whole * 1.0) over ()", "avg(fraction) over ()"),
        ("sum(whole) / count(*)", "floor(whole / 2)"),
        ("whole / 60.0", "whole / 6e1"),
        ("power(10, whole)", "power(cast(10 as double), whole)"),
        ("radians(90)", "radians(fraction)"),
        ("fraction % 2", "whole % 2"),
        ("day + 1", "cast(day as timestamp) + to_minutes(1)"),
        ("day + to_minutes(1)", "moment + to_minutes(1)"),
        ("moment - moment", "epoch_us(moment) - epoch_us(moment)"),
        ("max(flag)", "max(cast(flag as integer))"),
        ("concat(whole, whole)", "concat(whole, '-', whole)"),
        ("concat(label, fraction)", "concat(label, day)"),
        ("cast(moment as varchar)", "left(cast(moment as varchar), 19)"),
        ("cast(fraction as integer)", "cast(floor(fraction) as integer)"),
        (
            "cast(case when flag then fraction end as integer)",
            "cast(case when flag then ceiling(fraction) else 1 end as integer)",
        ),
        ("try_cast(label as date)", "cast('2024-01-01' as date)"),
        ("cast(label as integer)", "case when label = '1' then cast(label as integer) end"),
    ],
)
def test_the_rules_know_the_types(wrong, right):
    with duckdb.connect() as db:
        db.execute(f"create table t ({COLUMNS})")
        assert len(faults_in_types(db, f"select {wrong} from t")) == 1
        assert faults_in_types(db, f"select {right} from t") == set()


@pytest.mark.parametrize(
    "rest", [", {} + 1 as c from t", "from t where {} > 1", "from t group by {}, a"]
)
def test_an_alias_is_not_visible_in_its_own_select(rest):
    schema, sql = {"t": {"a": "integer"}}, f"select a + 1 as b {rest}"
    assert faults_in_names(schema, sql.format("b"))
    assert not faults_in_names(schema, sql.format("a"))
