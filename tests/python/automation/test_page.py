"""docs/automation.md."""

import json
import re
from dataclasses import fields

import manual
import pytest
from harness import ROOT, flights

from filemart import Load, LoadReport, RunReport, StatusReport
from filemart.lake.verify.verdict import Verdict

PAGE = "automation.md"
TEXT = (ROOT / "docs" / PAGE).read_text()
FOLLOWED = ["JSON", "Python", "Building a part", "Development", "CI"]


def test_every_example_has_a_test():
    tested = [*FOLLOWED, "Dagster and Airflow"]  # that one in test_dagster.py
    assert sum(len(manual.examples(PAGE, each)) for each in tested) == len(manual.examples(PAGE))


def test_every_field_is_documented():
    names = {
        each.name
        for kind in (LoadReport, RunReport, StatusReport, Verdict)
        for each in fields(kind)
    }
    assert names.union(Load._fields) - set(re.findall(r"`(\w+)`", TEXT)) == set()


@pytest.mark.slow
def test_the_examples_work_as_written(home_with):
    home = home_with("flights")
    home.drop("flights/a.csv", flights(1, 2))
    for heading in FOLLOWED[:-1]:
        manual.follow(home, PAGE, heading)

    edited = home.path / "models/marts/flights/agg_weather_delay_by_city.sql"
    edited.write_text(f"-- Edited on a branch.\n{edited.read_text()}")
    manual.follow(home, PAGE, "CI")
    results = json.loads((home.path / "target/run_results.json").read_text())["results"]
    built = [each for each in results if each["unique_id"].startswith("model.")]
    assert [each["relation_name"] for each in built] == [
        '"filemart"."dev"."agg_weather_delay_by_city"',
        '"filemart"."dev"."delays"',
    ]
    assert '"filemart"."main_intermediate".' in built[0]["compiled_code"]
