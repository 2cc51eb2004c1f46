"""--select, a development target and dbt's artifacts, on real builds."""

import json

import duckdb
import pytest
from automation.documents import run
from harness import flights

pytestmark = pytest.mark.slow

COUNTS = "select (select count(*) from fct_flights), (select count(*) from fct_telemetry_readings)"


def readings(*minutes):
    """Each meets the rule."""
    return "".join(f"m{each},pump,99,980,21,2024-06-01 10:{each:02}:00\n" for each in minutes)


@pytest.fixture
def home(home_with, webhook):
    home = home_with("flights,telemetry")
    home.edit("seeds/alert_rules.csv", "classic,,value1", "hot,,temperature")
    home.env["FILEMART_NOTIFY"] = f"json://{webhook.address}"
    return home


def artifact(home, name, target="default"):
    return home.path / f"warehouse/target/{target}/{name}.json"


def results(home, target="default"):
    """As dbt itself reads them."""
    from dbt.artifacts.schemas.run import RunResultsArtifact

    read = RunResultsArtifact.read_and_check_versions(str(artifact(home, "run_results", target)))
    return {each.unique_id.split(".")[2]: each.status for each in read.results}


def test_what_is_not_selected_stays_whole_and_stale_until_the_next_run(home, webhook):
    home.drop("flights/a.csv", flights(1, 2))
    home.drop("telemetry/a.csv", readings(0, 10, 20, 30, 40))
    assert "--select nope" in run(home, "-s", "flights nope", status=2)["error"]
    assert not artifact(home, "run_results").exists()

    report = run(home, "--select", "fct_flights")
    assert home.rows(COUNTS) == [(2, 0)]
    assert home.value("select sum(flights) from agg_weather_delay_by_city") == 2
    assert {each["area"] for each in report["stale"]} == {"telemetry", "alerts"}
    assert not {each["mart"] for each in report["stale"]} & results(home).keys()
    assert "fct_telemetry_readings" in home.filemart("status")
    assert webhook.posts == []

    home.filemart("withdraw", "flights/a.csv")
    home.drop("flights/b.csv", flights(3))
    report = run(home, "--select", "alerts", "--full-refresh")  # which is built from telemetry
    assert home.rows(COUNTS) == [(2, 5)]
    assert len(report["alerts_sent"]) == len(webhook.posts) == 1

    report = run(home)
    assert (home.rows(COUNTS), report["stale"]) == ([(1, 5)], [])
    assert "fct_telemetry_readings" not in report["models"]
    home.assert_equals_full_refresh()


def test_a_first_run_that_selects_reports_the_findings_of_its_area(bare_home):
    home = bare_home.own_project("telemetry")
    for area in ("mine", "yours"):
        model = home.path / f"models/marts/{area}/{area}__findings.sql"
        model.parent.mkdir()
        model.write_text(
            "{{ config(materialized='view') }}"
            f"select '{area}' as area, 'k' as kind, 0 as load_id, 'd' as detail, 'a' as advice"
        )
    assert [each["area"] for each in run(home, "-s", "mine", status=3)["findings"]] == ["mine"]
    assert ("fct_telemetry_readings",) not in home.rows("show tables")
    assert [each["area"] for each in run(home, "-s", "yours", status=3)["findings"]] == ["yours"]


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
    assert "fct_flights" not in results(home, "dev")
    for name in ("manifest", "run_results"):
        assert "hunter2" not in artifact(home, name, "dev").read_text()

    assert len(run(home)["alerts_sent"]) == len(webhook.posts) == 1


def test_artifacts_are_of_this_run_and_todays_project(home_with):
    home = home_with("flights")
    model = home.path / "models/marts/extra.sql"
    model.write_text("select count(*) as flights from {{ ref('fct_flights') }}")
    run(home)
    assert results(home)["extra"] == "success"
    assert "model.filemart.extra" in json.loads(artifact(home, "manifest").read_text())["nodes"]

    written = artifact(home, "manifest").stat().st_mtime_ns
    assert (run(home)["models"], results(home)) == ([], {})
    assert artifact(home, "manifest").stat().st_mtime_ns == written

    model.write_text("{{ ref('nowhere') }}")
    assert "nowhere" in run(home, status=1)["error"]
    assert not artifact(home, "run_results").exists()
