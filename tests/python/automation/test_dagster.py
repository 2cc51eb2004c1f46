"""The manual's asset in a real Dagster, whose `dagster` command FILEMART_TEST_DAGSTER names."""

import os
from pathlib import Path

import manual
import pytest
from harness import flights


@pytest.mark.slow
def test_the_asset_materializes(home_with, tmp_path):
    home = home_with("flights")
    (tmp_path / "dagster.yaml").write_text("telemetry: {enabled: false}")
    programs = Path(os.environ["FILEMART_TEST_DAGSTER"]).parent
    home.env |= {"DAGSTER_HOME": str(tmp_path), "PATH": f"{programs}:{os.environ['PATH']}"}
    home.drop("flights/a.csv", flights(1, 2))
    assert "RUN_SUCCESS" in manual.follow(home, "automation.md", "Dagster and Airflow")
    assert home.value("select count(*) from fct_flights") == 2
