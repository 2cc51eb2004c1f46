"""What a first build leaves out changes no outcome."""

import pytest
from harness import ROOT
from mashumaro.jsonschema import build_json_schema, schema

from filemart.build import importing
from filemart.build.importing import dbt_runner_class


def less_defaults(found):
    if isinstance(found, dict):
        return {key: less_defaults(each) for key, each in found.items() if key != "default"}
    return list(map(less_defaults, found)) if isinstance(found, list) else found


def test_dbts_schemas_lose_nothing_but_their_defaults(monkeypatch):
    dbt_runner_class.cache_clear()
    from dbt.artifacts.resources import ModelConfig

    monkeypatch.setattr(schema, "_default", lambda *_: "some default")
    whole = build_json_schema(ModelConfig).to_dict()
    dbt_runner_class()
    assert build_json_schema(ModelConfig).to_dict() == less_defaults(whole) != whole


def test_the_shortcuts_are_for_the_pinned_releases_and_no_others(monkeypatch):
    pinned = (ROOT / "constraints.txt").read_text().split()
    assert {f"{name}=={each}" for name, each in importing.TESTED.items()} <= set(pinned)

    monkeypatch.setattr(importing, "TESTED", dict.fromkeys(importing.TESTED, "0.1"))
    for shortcut in ("_skip_schema_defaults", "_drop_debug_events"):
        monkeypatch.setattr(importing, shortcut, None)
    assert dbt_runner_class.__wrapped__().__name__ == "dbtRunner"


@pytest.mark.slow
def test_shipped_unit_tests_wait_for_an_edit_and_a_users_own_do_not(home_with):
    home = home_with("none")
    del home.env["DBT_EXCLUDE_RESOURCE_TYPES"]
    (home.path / "models/one.sql").write_text(
        "select count(*) as n from {{ ref('fct_file_loads') }}"
    )
    (home.path / "models/one.yml").write_text("""unit_tests:
      - name: no_loads_count_as_none
        model: one
        given: [{input: ref('fct_file_loads'), rows: []}]
        expect: {rows: [{n: 0}]}""")
    home.filemart("run")
    log = (home.path / "warehouse/logs/dbt.log").read_text()
    assert log.count("START unit_test") == log.count("PASS one::no_loads_count_as_none") == 1

    home.edit("models/filemart/audit/steps/int_audit__findings.sql", "'no_rows'", "'no_lines'")
    output = home.filemart("run", status=1)
    assert "no_rows→no_lines\n" in output
    assert "[3" not in output, "dbt's colours are left out"
