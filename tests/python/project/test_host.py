"""filemart joins a dbt project that it must leave as it was."""

import json
import subprocess

import duckdb
import pytest
import yaml
from harness import Home

from filemart.project.yaml_text import with_item, without_item

PLUGIN = "plugins: [{module: filemart.engines.duckdb}]"

HOST = {
    "dbt_project.yml": """# The shop's own project.
name: shop
profile: shop
flags: {send_anonymous_usage_stats: false}
vars:
  currency: EUR  # as finance wants it
on-run-start:
  - "{% if target.type == 'duckdb' %}create schema if not exists raw; create or replace table
    raw.orders as select 7 as id, 50 as paid, 200 as due{% endif %}"
models:
  shop:
    staging: {+schema: staging, +materialized: view}
""",
    "profiles.yml": """shop:
  target: dev
  outputs:
    dev:
      type: duckdb  # for laptops
      path: shop.duckdb
      threads: 4
    prod: {type: sqlserver, backend: mssql-python, host: unused, database: shop, schema: sales,
      user: u, password: p}
""",
    ".gitignore": "target/\nlogs/\ndbt_packages/\n*.duckdb\n",
    "macros/percent.sql": "{% macro percent(part, whole) %}{{ part }} / {{ whole }}{% endmacro %}",
    "models/staging/sources.yml": """sources:
  - name: erp
    schema: raw
    loader: fivetran
    tables: [{name: orders}]
""",
    "models/staging/stg_orders.sql": """select
    {{ dbt.cast('id', 'varchar') }} as id, {{ dbt.safe_cast('due', 'integer') }} as due,
    '{{ var("currency") }}' as currency, {{ percent('paid', 'due') }} as share
from {{ source('erp', 'orders') }}""",
}


@pytest.fixture
def shop(tmp_path):
    home = Home(tmp_path / "shop")
    home.write(HOST)
    return home


def compiled(home, target, selection):
    home.dbt(
        "compile", "--target", target, "--no-introspect", "--no-populate-cache", "-s", selection
    )
    nodes = json.loads((home.path / "target/manifest.json").read_text())["nodes"].values()
    return {
        node["name"]: (node["relation_name"], node["config"], node["compiled_code"])
        for node in nodes
        if node["resource_type"] == "model" and "compiled_code" in node
    }


def test_init_says_what_it_changed_and_keeps_every_line(shop):
    assert "`filemart init .` adds it" in shop.filemart("run", status=2)
    output = shop.filemart("init", ".", "--areas", "flights")
    for name, content in HOST.items():
        now = (shop.path / name).read_text()
        assert (now != content) == (name in output), name
        remaining = iter(now)
        assert all(letter in remaining for letter in content), name
    assert "exists already" in shop.filemart("init", ".", status=2)
    assert "already" in shop.filemart("upgrade")
    del shop.env["FILEMART_HOME"]
    assert "own database" in shop.filemart("demo", status=2)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("models/fct_flights.sql", "select 1", "fct_flights.sql has the name of one of filemart's"),
        (
            "models/iot.yml",
            "sources: [{name: telemetry, tables: [{name: messages}]}]",
            "The source telemetry.messages in",
        ),
        ("profiles.yml", "shop: {outputs: {dev: {type: trino}}}", "this one is on trino"),
        ("packages.yml", "packages: [", "packages.yml is not valid YAML"),
    ],
)
def test_a_project_that_it_would_break_is_left_alone(shop, name, content, message):
    (shop.path / name).write_text(content)
    before = set(shop.path.rglob("*"))
    assert message in shop.filemart("init", ".", status=2)
    assert set(shop.path.rglob("*")) == before


def test_upgrade_takes_the_plugin_from_a_hosts_profile_unless_that_is_outside(shop, tmp_path):
    shop.filemart("init", ".", "--areas", "none")
    plugged = HOST["profiles.yml"].replace(
        "      type: duckdb", f"      {PLUGIN}\n      type: duckdb"
    )
    shop.write({"profiles.yml": plugged, "../profiles.yml": plugged})
    assert "Removed the plugin" in shop.filemart("upgrade")
    assert (shop.path / "profiles.yml").read_text() == HOST["profiles.yml"]
    shop.env["DBT_PROFILES_DIR"] = ".."  # which dbt prefers to the project's
    assert "Remove the plugin" in shop.filemart("upgrade", status=3)
    assert (tmp_path / "profiles.yml").read_text() == plugged


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a: {plugins: [OURS], b: 1}", "a: {b: 1}"),
        ("a: {b: 1, plugins: [OURS]}", "a: {b: 1}"),
        ("plugins: [OURS, {module: excel}]", "plugins: [{module: excel}]"),
        ("plugins:\r\n- module: excel\r\n- module: x\r\n", "plugins:\r\n- module: excel\r\n"),
        ("a:\n  plugins:\n    - module: x\n  # Ours\n  b: 1\n", "a:\n  # Ours\n  b: 1\n"),
        ("a: &a\n  b: 1\n  plugins: [OURS]\nc: *a\n", "a: &a\n  b: 1\nc: *a\n"),
    ],
)
def test_a_list_loses_an_item_however_it_is_laid_out(before, after):
    assert without_item(before.replace("OURS", "{module: x}"), "plugins", {"module": "x"}) == after


@pytest.mark.parametrize(
    "text",
    [
        "",
        "other: 1",
        "packages:\n",
        "packages: []  # none yet\n",
        "packages: [{package: a}]\n",
        "# Ours\r\npackages:\r\n- package: a  # pinned\r\n  version: 1\r\n",
        "packages:\n  # first\n  -   package: a\n",
    ],
)
def test_a_list_gains_an_item_however_it_is_laid_out(text):
    before, edited = yaml.safe_load(text) or {}, with_item(text, "packages", "{local: x}")
    listed = [{"local": "x"}, *(before.get("packages") or [])]
    assert yaml.safe_load(edited) == before | {"packages": listed}
    assert edited.count("#") == text.count("#")


@pytest.mark.slow
def test_the_hosts_models_compile_as_before_on_both_engines(shop):
    pytest.importorskip("dbt.adapters.sqlserver")
    before = [compiled(shop, target, "package:shop") for target in ("dev", "prod")]
    shop.filemart("init", ".", "--areas", "none")
    assert compiled(shop, "dev", "package:shop") == before[0]
    both = compiled(shop, "prod", "stg_orders fct_findings")
    assert both["stg_orders"] == before[1]["stg_orders"]
    assert "nvarchar(max)" in both["fct_findings"][2]


@pytest.mark.slow
def test_one_lineage_builds_by_filemart_and_by_plain_dbt_in_a_fresh_clone(shop, tmp_path):
    assert "send alerts: prod." in shop.filemart("init", ".", "--areas", "flights")
    shop.edit("filemart/filemart.yml", "[prod]", "[dev]")
    (shop.path / "models/joined.sql").write_text(
        "select share, on_time_pct from {{ ref('stg_orders') }}, {{ ref('agg_carrier_months') }}"
    )
    on_time = (
        "FL_DATE,CARRIER,FL_NUM,ORIGIN,ARR_DELAY\n2024-06-01,AA,1,OMA,0\n2024-06-01,AA,2,OMA,90\n"
    )
    shop.drop("flights/a.csv", on_time)
    shop.filemart("run")
    assert shop.value("select on_time_pct from agg_carrier_months") == 50
    assert not {("joined",), ("stg_orders",)} & set(shop.rows("show tables"))
    assert "up to date" in shop.filemart("run")

    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-C", shop.path]
    for step in (["init"], ["add", "."], ["commit", "-m", "All"], ["clone", ".", tmp_path / "ci"]):
        subprocess.run([*git, *step], check=True, capture_output=True)
    ci = Home(tmp_path / "ci")
    assert not (ci.path / "lake").exists()
    ci.drop("flights/a.csv", on_time)
    ci.filemart("load")
    ci.dbt("build")
    with duckdb.connect(ci.path / "shop.duckdb") as db:
        assert db.sql("from joined").fetchall() == [(0.25, 50)]
        assert db.sql("select id from raw.orders").fetchall() == [(7,)]
        assert db.sql("select count(*) from main_filemart.fct_flights").fetchall() == [(2,)]


MINE = {
    "models/mine.sql": """{{ config(materialized='table', meta={'published': true}) }}
        select id, share * amount as paid, load_id, line_number
        from {{ ref('stg_orders') }} join {{ ref('fct_payments') }} on id = order_id::text""",
    "models/mine.yml": """models: [{name: mine, data_tests: [
        {filemart.unique_and_not_null: {arguments: {columns: [id]}}}]}]""",
    "models/mine/private.sql": "select error('Only plain dbt builds this.') from {{ ref('mine') }}",
    "tests/nobody_overpays.sql": "from {{ ref('mine') }} where paid > 100",
    "tests/of_the_private_model.sql": "from {{ ref('private') }}",
    "payments.csv": "order_id,amount\n7,40\n",
}


@pytest.mark.slow
def test_a_hosts_published_model_is_a_mart_like_any_other(shop):
    shop.write(MINE)
    shop.edit("profiles.yml", "    prod:", "    server:")
    shop.filemart("init", ".", "--areas", "none")
    shop.filemart("add", "payments", "payments.csv", "--key", "order_id")
    shop.drop("payments/a.csv", MINE["payments.csv"])
    shop.filemart("run")
    assert shop.rows("select id, paid from mine") == [("7", 10)]
    assert not {("private",), ("stg_orders",)} & set(shop.rows("show tables"))
    assert "private (models/mine/" in shop.filemart("run", "--select", "+private", status=2)

    shop.drop("payments/b.csv", "order_id,amount\n7,4000\n")
    assert "nobody_overpays" in shop.filemart("run", status=1)
    assert shop.rows("select paid from mine") == [(10,)]
    assert shop.rows("select mart from fct_stale_marts") == [("mine",)]
    assert shop.value("select amount from fct_payments") == 4000

    shop.drop("payments/c.csv", "order_id,amount\n7,80\n")
    shop.filemart("run", "--select", "+mine.sql")
    assert shop.rows("select paid from mine") == [(20,)]
    assert shop.rows("from fct_stale_marts") == []
