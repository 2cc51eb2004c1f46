"""With no server at hand: compile everything for SQL Server, and parse it with ScriptDom."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from engines.portable_sql import calls, faults_in_compiled
from harness import ROOT, Home

pytestmark = pytest.mark.slow
pytest.importorskip("dbt.adapters.sqlserver")

MAXDOP = Path(sys.executable).with_name("maxdop")
HOOK = "-- pre-hook"
FORCED_BRANCH = """
{% macro is_incremental() %}
    {{ return(execute and var('incremental') and model.config.materialized == 'incremental') }}
{% endmacro %}
"""


def tsql_faults(statements, folder):
    """{name: faults} of those statements that Microsoft's parser or the portable rules refuse."""
    if not MAXDOP.exists():
        pytest.skip("maxdop is not installed")
    folder.mkdir()
    options = {"parserVersion": "2019", "initialQuotedIdentifiers": True}
    (folder / ".maxdop.json").write_text(json.dumps(options))
    for name, sql in statements.items():
        (folder / f"{name}.sql").write_text(sql)
    parsed = subprocess.run([MAXDOP, "--check", folder], capture_output=True, text=True)
    refused = dict(re.findall(r"([^/]+)\.sql: could not be parsed.*?\. (.*)", parsed.stderr))
    assert refused or "reformatted" in parsed.stderr, parsed.stderr

    dialect = " ".join(path.read_text() for path in ROOT.glob("macros/dialect/*.sql"))
    tsql_forms = " ".join(re.findall(r"macro sqlserver__.*?endmacro", dialect, re.DOTALL))
    functions = {*calls(tsql_forms), "nvarchar", "datetime2"}
    faults = {name: faults_in_compiled(sql, functions) for name, sql in statements.items()}
    for name, why in refused.items():
        faults[name].append(why)
    return {name: found for name, found in faults.items() if found}


def as_view(select):
    """The adapter runs every model and test as a view, in which less is allowed than in a query."""
    return f"create view checked as\n{select}"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A copy whose models compile to what the adapter would send, with their pre-hook after it."""
    home = Home(tmp_path_factory.mktemp("tsql")).own_project()
    home.env = {k: v for k, v in home.env.items() if not k.startswith("FILEMART_SQLSERVER")}
    (home.path / "macros/forced_branch.sql").write_text(FORCED_BRANCH)
    for path in home.path.glob("models/**/*.sql"):
        path.write_text(
            f"{{% set sql %}}{path.read_text()}{{% endset %}}{{{{ exact_literals(sql) }}}}\n"
            f"{HOOK}\n{{{{ delete_changed_groups() }}}}"
        )
    return home


@pytest.mark.parametrize("incremental", [False, True], ids=["first_build", "incremental"])
def test_every_model_snapshot_and_test_is_tsql(project, incremental, tmp_path):
    project.dbt(
        *("compile", "--target", "sqlserver", "--no-introspect", "--no-populate-cache"),
        *(
            "--vars",
            json.dumps({"incremental": incremental}),
            "--exclude",
            "resource_type:unit_test",
        ),
    )
    nodes = json.loads((project.path / "target/manifest.json").read_text())["nodes"].values()
    statements = {}
    for node in nodes:
        if node["resource_type"] in ("model", "snapshot", "test"):
            select, _, hook = node["compiled_code"].partition(HOOK)
            statements[node["unique_id"][-200:]] = as_view(select)
            if hook.strip():
                statements[f"{node['name']}.hook"] = hook

    incrementals = [node for node in nodes if node["config"]["materialized"] == "incremental"]
    hooks = [name for name in statements if name.endswith(".hook")]
    assert len(hooks) == (len(incrementals) if incremental else 0)
    assert len(statements) > len(list(ROOT.glob("models/**/*.sql")))
    assert tsql_faults(statements, tmp_path / "sql") == {}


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
    views = {name: as_view(sql) for name, sql in (wrong | right).items()}
    assert set(tsql_faults(views, tmp_path / "sql")) == set(wrong)
