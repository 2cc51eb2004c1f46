"""Readers see whole builds, and the lake is the truth."""

import csv
import json
import shutil
import signal

import duckdb
import pyarrow.parquet as pq
import pytest
from filelock import FileLock
from harness import Home, flights

COUNT = "select count(*) from fct_flights"


def read_until(process, text):
    for line in process.stdout:
        assert "Traceback" not in line
        if text in line:
            return
    pytest.fail(f"it ended without printing {text!r}")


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


def test_the_demo_shows_cities_and_says_where_the_marts_are(demo):
    output = (demo.path / "output.txt").read_text()
    worst = (
        "select arg_max(origin_city_name, avg_weather_delay_minutes) from agg_weather_delay_by_city"
    )
    assert demo.value(worst) in output
    assert "published/marts.duckdb" in output
    assert "stock_2024-06-03.csv" in output.partition("filemart trace")[2]


def test_the_demo_refuses_to_mix_with_real_files(bare_home):
    bare_home.drop("flights/mine.csv", flights(1))
    assert "mine.csv" in bare_home.filemart("demo", status=2)
    bare_home.filemart("load")
    assert "mine.csv" in bare_home.filemart("demo", status=2)


def test_query_prints_a_result_and_cannot_change_the_marts(demo):
    assert demo.filemart("query", "select 41 + 1 as answer").split() == ["answer", "------", "42"]
    assert json.loads(demo.filemart("query", "--json", "select 'a' as b")) == {"b": "a"}
    assert "read-only" in demo.filemart("query", "drop table delays", status=1)
    assert "nowhere" in demo.filemart("query", "from nowhere", status=1)


def test_query_prints_a_long_result_whole_and_any_letter_in_any_code_page(demo):
    assert demo.filemart("query", "from range(25000)").split()[2:] == list(map(str, range(25000)))
    home = Home(demo.path)
    home.env["PYTHONIOENCODING"] = "cp1252"
    assert home.filemart("query", "select 'Ж' as name").split()[-1] == "\\u0416"


def test_a_dotenv_file_holds_for_loads_as_it_does_for_dbt(bare_home):
    del bare_home.env["FILEMART_HOME"]
    (bare_home.path / ".env").write_text("FILEMART_HOME=data")
    Home(bare_home.path / "data").drop("flights/a.csv", flights(1))
    assert "Loaded 1 row" in bare_home.filemart("load")


def test_query_before_any_build_says_what_to_do(bare_home):
    assert "filemart run" in bare_home.filemart("query", "select 1", status=1)


def test_export_keeps_text_as_text_and_numbers_as_numbers(home):
    home.drop(
        "flights/a.csv",
        "FL_DATE,ORIGIN,ORIGIN_CITY_NAME,CRS_DEP_TIME,DEP_DELAY,TAIL_NUM\n"
        "2024-06-01,SJU,=1+Añasco,0900,-5,-N1\n",
    )
    home.filemart("run")
    for kind in ("parquet", "csv", "json"):
        home.filemart("export", kind, "--format", kind)
        written = {path.name for path in (home.path / kind).iterdir()}
        assert written == {f"{mart}.{kind}" for (mart,) in home.rows("show tables")}

    [parquet] = pq.read_table(home.path / "parquet" / "fct_flights.parquet").to_pylist()
    [as_json] = json.loads((home.path / "json" / "fct_flights.json").read_text())
    for row in (parquet, as_json):
        assert (row["origin_city_name"], row["departure_delay_minutes"]) == ("=1+Añasco", -5)
    text = (home.path / "csv" / "fct_flights.csv").read_text()
    assert text.startswith("\ufeff")
    [row] = csv.DictReader(text[1:].splitlines())
    assert (row["origin_city_name"], row["tail_number"]) == ("'=1+Añasco", "'-N1")
    assert (row["departure_delay_minutes"], row["actual_departure_at"]) == (
        "-5",
        "2024-06-01 08:55:00",
    )


@pytest.mark.slow
def test_plain_dbt_builds_with_no_data_and_then_with_what_was_staged(tmp_path):
    home = Home(tmp_path / "it's a [new] home=1")
    home.env["FILEMART_HOME"] = str(home.path / "not made yet")
    home.dbt("build")
    (home.path / "a.csv").write_text(flights(1, 2))
    home.filemart("load", "flights", "a.csv")
    home.dbt("build", "--select", "staging.lake", "source:flights+")
    with duckdb.connect(home.path / "not made yet" / "warehouse" / "filemart.duckdb") as db:
        assert db.sql(COUNT).fetchall() == [(2,)]


@pytest.mark.slow
def test_deleting_the_warehouse_loses_no_mart(demo, tmp_path):
    home = Home(shutil.copytree(demo.path, tmp_path / "home"))
    shutil.rmtree(home.path / "warehouse")
    shutil.rmtree(home.path / "published")
    home.filemart("run")
    assert home.marts() == demo.marts()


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
def test_an_analysts_edits_reach_rows_that_were_built_before(home_with):
    home = home_with("flights")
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


@pytest.mark.slow
def test_watch_builds_on_each_change_outlives_a_failure_and_stops_cleanly(home_with):
    home = home_with("flights")
    (home.path / "models/passed_on.sql").write_text(
        "{{ config(materialized='ephemeral') }} from {{ ref('fct_flights') }}"
    )
    (home.path / "models/mine.sql").write_text("select count(*) as n from {{ ref('passed_on') }}")
    # So long an interval that only a glance at the landing folder can notice the files.
    watcher = home.start("run", "--watch", "--interval", "600")
    try:
        read_until(watcher, "The marts are in")
        home.drop("flights/a.csv", flights(1))
        read_until(watcher, "Built")
        assert home.value("from mine") == 1

        home.edit("models/mine.sql", "count(*)", "10 * count(nothing)")
        home.drop("flights/b.csv", flights(2))
        read_until(watcher, "That run failed")
        assert (home.value(COUNT), home.value("from mine")) == (2, 1)
        watcher.send_signal(signal.SIGTERM)
        watcher.communicate(timeout=300)
        assert watcher.returncode == 0

        home.edit("models/mine.sql", "nothing", "*")
        watcher = home.start("run", "--watch", "--interval", "0.2")
        home.drop("flights/c.csv", flights(3))
        read_until(watcher, "Loaded 1 row")
        watcher.send_signal(signal.SIGTERM)
        watcher.communicate(timeout=300)
    finally:
        watcher.kill()
    assert (watcher.returncode, home.value("from mine")) == (0, 30)
