"""`query` and `export`, and what the demo prints."""

import csv
import json

import pyarrow.parquet as pq
from harness import Home, flights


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


def test_query_before_any_build_says_what_to_do(bare_home):
    assert "filemart run" in bare_home.filemart("query", "select 1", status=1)


def test_export_keeps_text_as_text_and_numbers_as_numbers(home_with):
    home = home_with("flights")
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
