"""--select, a development target and dbt's artifacts, on real builds."""

import json

import duckdb
import pytest
from automation.documents import run

pytestmark = pytest.mark.slow

READINGS = "select count(*) from fct_telemetry_readings"


def readings(*minutes):
    """Each meets the rule."""
    return "".join(f"m{each},pump,99,980,21,2024-06-01 10:{each:02}:00\n" for each in minutes)


@pytest.fixture
def home(home_with, webhook):
    home = home_with("telemetry")
    home.edit("seeds/alert_rules.csv", "classic,,value1", "hot,,temperature")
    home.env["FILEMART_NOTIFY"] = f"json://{webhook.address}?kinds=alerts,build"
    return home


def artifact(home, name, target="default"):
    return home.path / f"warehouse/target/{target}/{name}.json"


def results(home, target="default"):
    """As dbt itself reads them."""
    from dbt.artifacts.schemas.run import RunResultsArtifact

    read = RunResultsArtifact.read_and_check_versions(str(artifact(home, "run_results", target)))
    return {each.unique_id.split(".")[2]: each.status for each in read.results}


def add_area(home, name):
    """One that has a finding, and a mart that is a view."""
    model = home.path / f"models/marts/{name}/{name}__findings.sql"
    model.parent.mkdir()
    model.write_text(
        "{{ config(materialized='view') }}"
        f"select '{name}' as area, 'k' as kind, 0 as load_id, 'd' as detail, 'a' as advice"
    )


def test_what_is_not_selected_stays_whole_and_stale_until_the_next_run(home, webhook):
    home.drop("telemetry/a.csv", readings(0, 10, 20, 30, 40))
    add_area(home, "mine")
    add_area(home, "never_built")
    assert "--select nope" in run(home, "-s", "mine nope", status=2)["error"]
    assert not artifact(home, "run_results").exists()

    report = run(home, "--select", "mine", "--full-refresh", status=3)
    assert [each["area"] for each in report["findings"]] == ["mine"]
    assert {each["area"] for each in report["stale"]} == {"telemetry", "alerts", "never_built"}
    assert not {each["mart"] for each in report["stale"]} & results(home).keys()
    assert home.value(READINGS) == 0
    assert "fct_telemetry_readings" in home.filemart("status")
    assert (
        "model.filemart.mine__findings"
        in json.loads(artifact(home, "manifest").read_text())["nodes"]
    )

    home.drop("telemetry/b.csv", readings(50))
    report = run(home, "--select", "+fct_telemetry_readings")
    assert home.value(READINGS) == 6
    assert "agg_telemetry_hours" in report["models"]
    assert webhook.posts == []

    report = run(home, status=3)
    assert [each["area"] for each in report["findings"]] == ["never_built"]
    assert (report["stale"], len(report["alerts_sent"]), len(webhook.posts)) == ([], 1, 1)
    assert "fct_telemetry_readings" not in report["models"]
    home.assert_equals_full_refresh()

    written = artifact(home, "manifest").stat().st_mtime_ns
    assert results(home)["fct_alerts"] == "success"
    run(home)
    assert "fct_alerts" not in results(home)
    assert artifact(home, "manifest").stat().st_mtime_ns == written


def test_marts_that_failed_a_test_are_not_published_by_leaving_it_out(home_with, webhook):
    home = home_with("none")
    home.env["FILEMART_NOTIFY"] = f"json://{webhook.address}"
    for name in ("good", "bad"):
        home.write({f"models/marts/{name}.sql": "from {{ ref('stg_lake__loads') }}"})
    (home.path / "tests/data/fails.sql").write_text("select count(*) from {{ ref('bad') }}")
    run(home, status=1)
    [stale] = run(home, "--select", "good")["stale"]
    assert (stale["mart"], stale["reason"]) == ("bad", "The test fails failed.")
    assert ("bad",) not in home.rows("show tables")
    assert len(webhook.posts) == 1  # and none that says that the build passes again


def test_development_reaches_neither_productions_marts_nor_its_channels(home, webhook):
    home.env["FILEMART_SQLSERVER_PASSWORD"] = "hunter2"
    home.edit(
        "profiles.yml", "schema: dev", "schema: dev\n      settings: {secret_directory: hunter2}"
    )
    published = (home.path / "published/marts.duckdb").read_bytes()
    home.drop("telemetry/a.csv", readings(0, 10, 20, 30, 40))

    report = run(home, "--target", "dev", "--select", "fct_alerts")
    assert (report["is_development"], report["published"]) == (True, None)
    with duckdb.connect(home.path / "warehouse/dev/filemart.duckdb") as db:
        assert db.sql("select status from dev.fct_alerts").fetchall() == [("firing",)]
    assert (home.path / "published/marts.duckdb").read_bytes() == published
    assert webhook.posts == []
    assert "dev does not" in home.filemart("export", "out", "--target", "dev", status=2)

    assert results(home, "dev")["fct_alerts"] == "success"
    assert "agg_device_temperature" not in results(home, "dev")
    for name in ("manifest", "run_results"):
        assert "hunter2" not in artifact(home, name, "dev").read_text()

    home.edit("models/marts/alerts/fct_alerts.sql", "select", "{{ ref('nowhere') }} select")
    assert "nowhere" in run(home, "--target", "dev", status=1)["error"]
    assert not artifact(home, "run_results", "dev").exists()
    assert webhook.posts == []
