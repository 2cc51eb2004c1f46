"""An area is the unit of choosing, building and publishing."""

import shutil

import pytest
from harness import ROOT, Home, flights

AREAS = ["devices", "drilling", "flights", "racecar", "telemetry"]


def marts_of(*folders):
    paths = [*ROOT.glob("models/marts/*/*.sql"), *ROOT.glob("models/filemart/audit/*.sql")]
    return {path.stem for path in paths if path.parent.name in folders}


def published(home):
    return {name for (name,) in home.rows("show tables")} - {"fct_stale_marts"}


def files_of(areas, tmp_path):
    """What `init` writes."""
    project = Home(tmp_path / areas).own_project(areas).path
    return {path.relative_to(project).as_posix() for path in project.rglob("*") if path.is_file()}


def test_an_area_has_its_own_files(tmp_path):
    bare, with_flights = files_of("none", tmp_path), files_of("flights", tmp_path)
    assert [name for name in bare if name.startswith(("seeds", "snapshots"))] == []
    assert {name for name in bare if name.startswith("charts")} == {
        f"charts/{board}.yml" for board in ("_trace", "index", "loads", "meta")
    }
    assert "seeds/carriers.csv" in with_flights
    assert "seeds/alert_rules.csv" not in with_flights


@pytest.mark.slow
@pytest.mark.parametrize("area", ["none", *AREAS])
def test_an_area_builds_alone_and_publishes_only_its_marts_and_the_audit(home_with, area):
    alerts = ["alerts"] if area in ("devices", "telemetry") else []
    assert published(home_with(area)) == marts_of(area, "audit", *alerts)


def test_all_areas_are_published_by_default(demo):
    assert published(demo) >= marts_of(*AREAS, "alerts", "audit")


def test_init_overwrites_nothing(bare_home):
    (bare_home.path / "profiles.yml").write_text("mine")
    assert "profiles.yml exists already" in bare_home.filemart("init", ".", status=2)
    assert [path.read_text() for path in bare_home.path.iterdir()] == ["mine"]


def test_an_unknown_area_is_refused_with_the_choices(bare_home):
    said = bare_home.filemart("init", "p", "--areas", "fligts", status=2)
    assert f" {', '.join(AREAS)}" in said
    assert not (bare_home.path / "p").exists()
    assert "no project in this folder" in bare_home.filemart("add", "flights", status=2)


@pytest.mark.slow
def test_an_area_is_added_later_drawn_and_deleted_again(home_with, tmp_path):
    pytest.importorskip("dbt_charts")
    home = home_with("none")
    home.dbt("parse")
    assert "Added flights" in home.filemart("add", "flights")
    assert "already" in home.filemart("add", "flights")
    home.drop("flights/a.csv", flights(1, 2))
    home.filemart("run")
    assert home.rows("select area, amount from agg_areas order by 1") == [
        ("flights", 2),
        ("loads", 1),
    ]
    assert "int_flights__summary" in home.dbt("compile", "--select", "agg_areas")
    home.filemart("dashboard")
    pages = {page.stem for page in home.path.glob("published/dashboards/*.html")}
    assert pages == {"flights", "index", "loads"}

    for name in files_of("flights", tmp_path) - files_of("none", tmp_path):
        (home.path / name).unlink()
    shutil.rmtree(home.path / "landing/flights")
    home.filemart("retire", "flights")
    home.filemart("run")
    assert published(home) == marts_of("audit")


@pytest.mark.slow
def test_what_is_published_is_said_and_does_not_depend_on_the_schema(home_with):
    home = home_with("none")
    home.edit(
        "dbt_project.yml",
        "    +materialized: table\n",
        "    +materialized: table\n    +schema: marts\n",
    )
    (home.path / "models/mine.sql").write_text("select 1 as n")
    (home.path / "models/private.sql").write_text(
        "{{ config(meta={'published': false}) }} select 'UNPUBLISHED' as note"
    )
    home.filemart("run")
    assert published(home) == marts_of("audit") | {"mine"}
    assert b"UNPUBLISHED" not in (home.path / "published/marts.duckdb").read_bytes()

    home.edit("dbt_project.yml", "published: true", "published: false")
    assert "No model is published" in home.filemart("run", status=1)
    assert home.value("from mine") == 1
