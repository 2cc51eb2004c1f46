"""With no server at hand: compile everything for SQL Server, and parse it with ScriptDom."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from engines.portable_sql import calls, faults_in_compiled
from engines.tsql_rules import faults_in_tsql
from harness import ROOT, Home
from sources.drafted import draft_all

pytestmark = pytest.mark.slow
pytest.importorskip("dbt.adapters.sqlserver")

MAXDOP = Path(sys.executable).with_name("maxdop")
UNPARSED = "Rename what is a reserved word, write a flag as a case, and compare it with 1."
BREAK = "-- next statement"

# Each model compiles to what the adapter would send, and after that come filemart's own statements.
WRAPPED_MODEL = """{%% set sql %%}%s
{%% endset %%}{{ statements_of(sql) }}"""
STATEMENTS = """
{% macro statements_of(sql) %}
    {{ exact_literals(sql) }}
    {%- if execute and model.config.materialized == 'by_group' %}
        BREAK batch
        {{ list_changed_groups(update_in_place()) }}
        BREAK batch
        {{ replace_groups(update_in_place(), 'schema_name.new_rows', 'a, b') }}
        BREAK batch
        {{ create_build_records() }}; {{ void_records(['model.a', 'model.b'], ['model.a']) }}
    {%- endif %}
{% endmacro %}
""".replace("BREAK", BREAK)
# So that every by_group model compiles as it does for an update in place.
UPDATE_IN_PLACE = """{% macro update_in_place() -%}
    {{- return({
        'column': config.meta_get('group') or '"id"', 'record_column': '"id"',
        'groups': 'schema_name.changed', 'since': 1,
    } if execute and model.config.materialized == 'by_group' else {}) -}}
{%- endmacro %}{% macro unused() -%}"""

# What the overrides make of the adapter's own macros.
OVERRIDES = {
    "view": "get_create_view_as_sql(api.Relation.create('d', 's', 'v'), text)",
    "data_test": "get_test_sql(text, 'count(*)', '!= 0', '!= 0', none)",
    "unit_test": "get_unit_test_sql(text, text, ['a'])",
    "snapshot_key": "snapshot_hash_arguments(['a'])",
}


def tsql_faults(views, folder, batches=()):
    """{name: faults} of those statements that Microsoft's parser or the rules refuse.

    The adapter runs every model and test as a view, in which less is allowed than in a query.
    """
    if not MAXDOP.exists():
        pytest.skip("maxdop is not installed")
    folder.mkdir()
    options = {"parserVersion": "2019", "initialQuotedIdentifiers": True}
    (folder / ".maxdop.json").write_text(json.dumps(options))
    statements = {name: f"create view checked as\n{sql}" for name, sql in views.items()}
    for name, sql in (statements | dict(batches)).items():
        (folder / f"{name}.sql").write_text(sql)
    parsed = subprocess.run([MAXDOP, "--check", folder], capture_output=True, text=True)
    refused = dict(re.findall(r"([^/]+)\.sql: could not be parsed.*?\. (.*)", parsed.stderr))
    assert refused or "reformatted" in parsed.stderr, parsed.stderr

    dialect = " ".join(path.read_text() for path in ROOT.glob("macros/filemart/dialect.sql"))
    tsql_forms = " ".join(re.findall(r"macro sqlserver__.*?endmacro", dialect, re.DOTALL))
    functions = {*calls(tsql_forms), "nvarchar", "datetime2"}
    faults = {
        name: [f"SQL Server cannot parse it. {why} {UNPARSED}"] for name, why in refused.items()
    }
    for name, sql in views.items():
        faults.setdefault(name, faults_in_compiled(sql, functions) or faults_in_tsql(sql))
    return {name: found for name, found in faults.items() if found}


@pytest.fixture(scope="module")
def manifest(tmp_path_factory):
    home = draft_all(Home(tmp_path_factory.mktemp("tsql")).own_project())
    home.env = {k: v for k, v in home.env.items() if not k.startswith("FILEMART_SQLSERVER")}
    (home.path / "macros/statements_of.sql").write_text(STATEMENTS)
    groups = "macros/filemart/builds/changed_groups.sql"
    home.edit(groups, "{% macro update_in_place() -%}", UPDATE_IN_PLACE)
    for path in home.path.glob("models/**/*.sql"):
        path.write_text(WRAPPED_MODEL % path.read_text())
    (home.path / "analyses").mkdir()
    for name, call in OVERRIDES.items():
        text = """{% set text = "select 'ж' as a" %}"""
        (home.path / f"analyses/{name}.sql").write_text(f"{text}{{{{ {call} if execute }}}}")
    home.dbt("compile", "--target", "sqlserver", "--no-introspect", "--no-populate-cache")
    return json.loads((home.path / "target/manifest.json").read_text())


def test_every_model_snapshot_and_test_is_tsql(manifest, tmp_path):
    found = {"view": {}, "batch": {}}
    for node in manifest["nodes"].values():
        if node["resource_type"] in ("model", "snapshot", "test"):
            for index, part in enumerate(f" view\n{node['compiled_code']}".split(BREAK)):
                kind, sql = part.split(maxsplit=1)
                found[kind][f"{node['unique_id'][-200:]}.{index}"] = sql

    kinds = [node["config"]["materialized"] for node in manifest["nodes"].values()]
    assert len(found["batch"]) == 3 * kinds.count("by_group") > 0
    assert len(found["view"]) > len(list(ROOT.glob("models/**/*.sql")))
    assert tsql_faults(found["view"], tmp_path / "sql", found["batch"]) == {}


@pytest.mark.parametrize("name", OVERRIDES)
def test_the_overrides_still_amend_the_adapters_sql(manifest, name):
    sql = manifest["nodes"][f"analysis.filemart.{name}"]["compiled_code"]
    if name == "snapshot_key":
        assert "cast(a as nvarchar(max))" in sql
    else:
        assert set(re.findall(r"(N?)'\s*create[^;]*ж", sql, re.IGNORECASE)) == {"N"}
        assert "N''ж'' collate Latin1_General_100_BIN2" in sql


def test_the_adapter_still_dispatches_to_every_override(manifest):
    """dbt would pass over the override of a macro that has been renamed."""
    macros = manifest["macros"].values()
    theirs = " ".join(each["macro_sql"] for each in macros if each["package_name"] != "filemart")
    ours = re.findall(
        r"macro sqlserver__(\w+)", (ROOT / "macros/filemart/adapters/sqlserver.sql").read_text()
    )
    assert ours
    assert set(ours) <= set(re.findall(r"dispatch\(\s*['\"](\w+)", theirs))


def test_the_check_rejects_what_is_not_portable(tmp_path):
    wrong = {
        "qualify": "select a from t qualify row_number() over (order by a) = 1",
        "limit": "select a from t limit 1",
        "using": "select a from t inner join u using (a)",
        "double_colon": "select a::date as a from t",
        "pipes": "select a || b as c from t",
        "filter": "select count(*) filter (where a = 1) as n from t",
        "ordinal": "select a from t group by 1",
        "nested_with": "with a as (with b as (select 1 as c) select * from b) select * from a",
        "order_in_view": "select a from t order by a",
        "reserved_name": "select a as key from t",
        "comparison_as_value": "select a > 1 as is_big from t",
        "value_as_condition": "select a from t where is_big",
        "unnamed_subquery": "select a from (select 1 as a)",
        "named_window": "select sum(a) over w as s from t window w as (order by a)",
        "row_version": "select cast(a as timestamp) as a from t",
        "duckdb_function": "select date_trunc('hour', a) as a from t",
    }
    right = {"portable": "select a, count(*) as n from t where b = 'limit' group by a"}
    assert set(tsql_faults(wrong | right, tmp_path / "sql")) == set(wrong)
