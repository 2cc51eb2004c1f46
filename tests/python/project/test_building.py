"""Readers see whole builds, and the lake is the truth."""

import shutil

import duckdb
import pyarrow.parquet as pq
import pytest
from filelock import FileLock
from harness import Home, flights, read_until

COUNT = "select count(*) from fct_flights"


@pytest.fixture
def home(home_with):
    return home_with("flights")


def test_a_reader_neither_blocks_a_build_nor_sees_it(home):
    home.drop("flights/a.csv", flights(1) + "never,AA,2,OMA,Omaha,0\n")
    with duckdb.connect(home.path / "published" / "marts.duckdb") as reader:
        reader.execute("create table notes as select 1 as note")
        assert home.filemart("query", COUNT).split()[-1] == "0"
        home.filemart("run", status=3)
        assert reader.sql(COUNT).fetchall() == [(0,)]
        assert home.filemart("query", COUNT).split()[-1] == "1"
    assert home.value(COUNT) == 1
    assert ("notes",) not in home.rows("show tables")
    assert home.rows("select file_name, line_number, raw_text from fct_rejected_rows") == [
        ("a.csv", 3, "never,AA,2,OMA,Omaha,0")
    ]
    assert home.rows("select distinct table_schema from information_schema.tables") == [("main",)]
    with duckdb.connect(home.path / "published" / "marts.duckdb"):
        assert "up to date" in home.filemart("run")


def test_a_lake_that_lost_rows_fails_the_build_and_publishes_nothing(home):
    home.drop("flights/a.csv", flights(1, 2))
    home.filemart("load")
    [part] = (home.path / "lake" / "parts").rglob("*.parquet")
    pq.write_table(pq.read_table(part).slice(1), part)

    assert "verify --repair" in home.filemart("run", status=1)
    assert home.value("select count(*) from fct_file_loads") == 0


@pytest.mark.slow
def test_plain_dbt_builds_with_no_data_and_then_with_what_was_staged(tmp_path):
    home = Home(tmp_path / "it's a [new] home=1").own_project("flights")
    home.env["FILEMART_HOME"] = str(home.path / "not made yet")
    home.filemart("load")
    home.dbt("build")
    (home.path / "a.csv").write_text(flights(1, 2))
    home.filemart("load", "flights", "a.csv")
    home.dbt("build", "--select", "filemart.filemart.lake", "source:flights+")
    with duckdb.connect(home.path / "not made yet" / "warehouse" / "filemart.duckdb") as db:
        assert db.sql(COUNT).fetchall() == [(2,)]


@pytest.mark.slow
def test_a_lake_restored_from_a_backup_rebuilds_the_incremental_models(home, tmp_path):
    home.drop("flights/a.csv", flights(1))
    home.filemart("load")
    for folder in ("lake", "archive"):
        shutil.copytree(home.path / folder, tmp_path / folder)
    home.drop("flights/b.csv", flights(2, day="2024-06-02"))
    home.filemart("run")

    for folder in ("lake", "archive"):
        shutil.rmtree(home.path / folder)
        shutil.copytree(tmp_path / folder, home.path / folder)
    assert "gone backwards" in home.filemart("run", status=1)
    home.filemart("verify", "--repair", status=3)
    home.drop("flights/c.csv", flights(3, day="2024-06-03"))
    home.filemart("run")

    assert home.rows("select flight_number from fct_flights order by 1") == [(1,), (3,)]


@pytest.mark.slow
def test_an_analysts_edits_reach_rows_that_were_built_before(home):
    home.drop("flights/a.csv", flights(1))
    home.filemart("run")

    home.edit(
        "macros/flights/city_with_state.sql",
        "else nullif(trim({{ city }}), '')",
        "else upper({{ city }})",
    )
    (home.path / "models" / "mine.sql").write_text(
        "{{ config(materialized='view') }} select origin from {{ ref('stg_flights__on_time') }}"
    )
    home.filemart("run")
    assert home.value("select origin_city_name from fct_flights") == "OMAHA"
    assert home.rows("from mine") == [("OMA",)]

    (home.path / "models" / "mine.sql").unlink()
    home.edit("models/marts/flights/delays.sql", "sum(flights)", "sum(flihgts)")
    assert "flihgts" in home.filemart("run", status=1)
    assert home.rows("from delays") == [("OMAHA", 10)]
    assert ("mine",) not in home.rows("show tables")


def test_a_second_build_waits_for_the_first(home):
    with FileLock(home.path / "warehouse" / "build.lock"):
        second = home.start("run")
        read_until(second, "Waiting for another build")
        assert second.poll() is None
    second.communicate()
    assert second.returncode == 0


def test_a_build_says_why_when_the_warehouse_is_in_use(home):
    home.drop("flights/a.csv", flights(1))
    with duckdb.connect(home.path / "warehouse" / "filemart.duckdb", read_only=True):
        output = home.filemart("run", status=1)
    assert "lock" in output
    assert "No build has finished since" in output
