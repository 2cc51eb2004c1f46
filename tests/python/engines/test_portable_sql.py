"""Every model is written in the SQL that all the engines share."""

import re

import pytest
from engines.portable_sql import faults_in_model
from engines.tsql_rules import faults_in_tsql
from harness import ROOT

MODELS = sorted(
    path
    for folder in ("models", "snapshots", "tests/data")
    for path in ROOT.glob(f"{folder}/**/*.sql")
)
SHARED_MACROS = sorted(
    path
    for path in ROOT.glob("macros/**/*.sql")
    if {"dialect", "adapters", "builds", "plain_dbt", "trace"}.isdisjoint(
        [path.parent.name, path.stem]
    )
    and not path.name.startswith("trace")  # these run only in DuckDB
)


def test_models_and_shared_macros_are_portable():
    faults = {
        str(path.relative_to(ROOT)): faults_in_model(path.read_text())
        for path in [*MODELS, *SHARED_MACROS]
    }
    assert MODELS
    assert {name: found for name, found in faults.items() if found} == {}


def test_no_model_names_the_engine():
    files = [*MODELS, *ROOT.glob("models/**/*.yml"), *ROOT.glob("snapshots/**/*.yml")]
    naming = re.compile(r"\btarget\s*(\.\s*(type|name)\b|\[)|\badapter\s*\.\s*(type|dispatch)\b")
    found = [path.name for path in files if naming.search(path.read_text())]
    assert found == [], "What differs between engines belongs in macros/filemart/dialect.sql."


def test_every_model_and_unit_test_has_a_name_that_postgresql_keeps():
    described = " ".join(path.read_text() for path in ROOT.glob("models/**/*.yml"))
    names = [*(path.stem for path in MODELS), *re.findall(r"(?m)^  - name: (\w+)", described)]
    assert [name for name in names if len(name) > 63] == []


def test_no_model_is_ephemeral():
    files = [*MODELS, *ROOT.glob("models/**/*.yml"), ROOT / "dbt_project.yml"]
    ephemeral = re.compile(r"materialized\W+ephemeral")
    found = [path.name for path in files if ephemeral.search(path.read_text())]
    assert found == [], "dbt nests an ephemeral model's CTEs, which SQL Server refuses: use a view."


@pytest.mark.parametrize(
    ("sql", "fault"),
    [
        ("select a from t qualify row_number() over (order by a) = 1", "qualify"),
        ("select a from t limit 1", "limit"),
        ("select a from t inner join u using (a)", "using"),
        ("select a::date from t", "::"),
        ("select a || b from t", "||"),
        ("select count(*) filter (where a = 1) from t", "filter"),
        ("select a from t group by 1", "ordinal"),
        ("select a, b from t group by a, 2 having count(*) > 1", "ordinal"),
        ("select a from t group by all", "ordinal"),
        ("with a as (with b as (select 1 as c) select * from b) select * from a", "nested"),
        ("select true as a", "boolean"),
        ("select a from t where a is distinct from b", "distinct"),
        ("select lag(a) over (order by b nulls last) from t", "nulls"),
        ("select a + interval 1 day from t", "interval"),
        ("select cast(a as timestamp) from t", "as_timestamp"),
        ("select cast(a as varchar(50)) from t", "as_text"),
        ("select cast(a as float) from t", "T-SQL type"),
        ("select round(a) from t", "round"),
        ("select greatest(a, b) from t", "greatest()"),
        ("select log(a) from t", "log()"),
        ("select try_cast(a as date) from t", "try_cast()"),
        ('select "a" from t', "quoted"),
        (r"select 'C:\temp' as a", "backslash"),
        ("select a from t where a like '%[m]'", "like pattern"),
    ],
)
def test_the_rules_reject(sql, fault):
    assert any(fault in each for each in faults_in_model(sql))


def test_the_rules_skip_comments_text_and_jinja():
    sql = """-- Don't limit this.
        select 'a::b || "c"' as speed_limit, {{ as_double('d') }} as d from {{ ref("t") }}"""
    assert faults_in_model(sql) == []


@pytest.mark.parametrize(
    ("fault", "wrong", "right"),
    [
        ("8728", "first_value(a) over (order by b)", "max(a) over (partition by b)"),
        ("8728", "sum(a) over (order by b)", "sum(a) over (order by b rows unbounded preceding)"),
        ("8728", "max(a) over (order by b range unbounded preceding)", "lag(a) over (order by b)"),
        ("4112", "row_number() over (partition by a)", "count(*) over ()"),
        ("10752", "lag(a) over (order by b rows 1 preceding)", "lag(a, 2) over (order by b)"),
        ("10756", "sum(a) over (rows 1 preceding)", "sum(a) over (order by b rows 1 preceding)"),
        ("5309", "rank() over (order by 'a')", "rank() over (order by count(*))"),
        ("10759", "count(distinct a) over ()", "count(distinct a)"),
        ("130", "sum(case when a in (select b from u) then 1 end)", "(select sum(b) from u)"),
        ("8133", "case when a = 1 then null end", "case when a = 1 then null else b end"),
        ("125", "case when a = 1 then " * 11 + "1" + " end" * 11, "case when a = 1 then 1 end"),
        ("8134", "a / b", "a / nullif(b, 0)"),
        ("8134", "a % (2 * b)", "case when b > 0 then a % b end"),
        ("8134", "case when max(b) > 0 then sum(a / b) end", "sum(a) / (2 * pi())"),
        ("minus", "a / -2 * b", "a / (-2) * b"),
        ("minus", "a * -b / 2", "-a * b / 2"),
        ("174", "substring(a, 2)", "substring(a, 2, 1)"),
        ("174", "ltrim(a, '0')", "ltrim(a)"),
        ("189", "concat_ws('/', a)", "concat_ws('/', a, b)"),
        ("untyped null", "null", "cast(null as date)"),
    ],
)
def test_sql_server_would_refuse_the_column(fault, wrong, right):
    [found] = faults_in_tsql(f"select {wrong} as c from t")
    assert fault in found
    assert faults_in_tsql(f"select {right} as c from t") == []


@pytest.mark.parametrize(
    ("fault", "sql"),
    [
        ("1033", "with s as (select a from t order by a) select a from s"),
        ("144", "select count(*) as n from t group by (select max(b) from u)"),
        ("164", "select a from t group by a, 'all'"),
        ("8155", "with s as (select a, count(*) from t group by a) select a from s"),
        ("8156", "select a from (select t.a, u.a from t cross join u) as s"),
        (None, "select a from t where exists (select 1 from u) union all select null"),
        (None, "select a, sum(b) / count(*) as mean from t group by a"),
    ],
)
def test_sql_server_would_refuse_the_query(fault, sql):
    assert [each.split()[1] for each in faults_in_tsql(sql)] == ([fault] if fault else [])
