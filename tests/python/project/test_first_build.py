"""What a first build leaves out changes no outcome."""

import pytest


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
