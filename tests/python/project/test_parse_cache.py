"""dbt's cache of the parsed project must not outlive an edit."""

import pytest
from harness import Home

PARSE = """from filemart.build.dbt_runner import Dbt
from filemart.workspace import Workspace
print(*(test.name for test in Dbt(Workspace.here()).parse().unit_tests.values()))"""
PROJECT = {
    "dbt_project.yml": "name: shop\nprofile: shop\n",
    "profiles.yml": "shop: {target: dev, outputs: {dev: {type: duckdb, path: shop.duckdb}}}",
    "models/one.sql": "select * from {{ source('erp', 'orders') }}",
}
DESCRIBED = """
sources: [{name: erp, tables: [{name: orders, description: NAME}]}]
unit_tests:
  - name: NAME
    model: one
    given: [{input: "source('erp', 'orders')", rows: []}]
    expect: {rows: []}
"""


@pytest.mark.slow
def test_a_unit_test_that_is_renamed_as_its_models_source_changes_is_gone(tmp_path):
    home = Home(tmp_path)
    for name in ("before", "after"):
        home.write({**PROJECT, "models/one.yml": DESCRIBED.replace("NAME", name)})
        assert home.script(PARSE, "run").split() == [name]
