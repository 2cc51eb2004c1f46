"""Real BTS downloads of every header generation, against figures worked out apart from filemart."""

import csv
from collections import defaultdict
from datetime import datetime
from statistics import mean

import pytest

NOT_FLIGHTS = {"L_UNIQUE_CARRIERS.csv", "published_nebraska_2021_02.csv"}


@pytest.fixture(scope="module")
def bts(made_once, real_data):
    def make(home):
        home.own_project("flights")
        home.filemart("load", "flights", real_data / "flights", status=3)
        home.filemart("run", status=3)

    return made_once("bts", make)


def read(path):
    with path.open(encoding="latin-1", newline="") as file:
        return list(csv.DictReader(file))


def test_every_row_of_every_flight_file_is_a_flight_but_the_cut_one(bts, real_data):
    rows = {path.name: len(read(path)) for path in (real_data / "flights").iterdir()}
    expected = {
        name: ("quarantined", 0) if name in NOT_FLIGHTS else ("loaded", count)
        for name, count in rows.items()
    }
    loads = bts.rows("select file_name, status, rows_read from fct_file_loads")
    assert {name: (status, count) for name, status, count in loads} == expected
    cut = "selected_2016_DL_nodate.csv"
    assert bts.rows("select file_name, line_number from fct_rejected_rows") == [
        (cut, rows[cut] + 1)
    ]
    assert bts.value("select count(*) from fct_flights") == sum(n for _, n in expected.values()) - 1


def test_weather_table_equals_an_independent_one(bts, real_data):
    def cell(row, *names):
        return next(filter(None, map(row.get, names)), None)

    rows = [row for path in (real_data / "flights").iterdir() for row in read(path)]
    newest_cities = {}  # by an airport's code and by its id
    for row in sorted(rows, key=lambda row: cell(row, "YEAR", "Year") or ""):
        for end in ("Origin", "Dest"):
            if city := cell(row, f"{end.upper()}_CITY_NAME", f"{end}CityName"):
                newest_cities[cell(row, end.upper(), end)] = city
                newest_cities[cell(row, f"{end.upper()}_AIRPORT_ID", f"{end}AirportID")] = city
    delays = defaultdict(list)
    for row in rows:
        airport = cell(row, "ORIGIN", "Origin", "ORIGIN_AIRPORT_ID")
        city = cell(row, "ORIGIN_CITY_NAME", "OriginCityName") or newest_cities.get(airport)
        if city and (minutes := cell(row, "WEATHER_DELAY", "WeatherDelay")):
            delays[city].append(float(minutes))
    assert len(delays["Omaha, NE"]) > 50  # Nebraska's file has no cities
    expected = {city: mean(minutes) for city, minutes in delays.items()}
    assert len(expected) > 50
    cities = "select origin_city_name, avg_weather_delay_minutes from agg_weather_delay_by_city"
    assert dict(bts.rows(cities)) == pytest.approx(expected)
    without_apostrophes = {city.replace("'", ""): value for city, value in expected.items()}
    assert dict(bts.rows("select * from delays")) == pytest.approx(without_apostrophes)


def test_nebraska_reproduces_the_published_table(bts, real_data):
    published = read(real_data / "flights" / "published_nebraska_2021_02.csv")
    measures = ("arr_flights", "arr_cancelled", "weather_delay", "arr_del15")
    expected = {(r["carrier"], r["airport"], *(float(r[m]) for m in measures)) for r in published}
    airports = ", ".join(f"'{row['airport']}'" for row in published)
    ours = bts.rows(f"""
        select carrier_code, dest_airport_code,
            flights, cancelled_flights, weather_delay_minutes, late_flights
        from agg_delay_causes
        where flight_year = 2021 and flight_month = 2 and dest_airport_code in ({airports})""")
    assert len(expected) == 19
    assert set(ours) == expected


def test_a_file_with_no_arrival_delay_has_no_on_time_rate(bts):
    rates = "select distinct on_time_pct from agg_carrier_months where flight_year in (2021, 2026)"
    assert bts.rows(rates) == [(None,)]


def test_two_flights_with_one_key_are_both_kept(bts):
    assert bts.rows("""
        select is_cancelled, actual_arrival_at from fct_flights
        where flight_date = '2018-04-03' and carrier_code = 'F9' and flight_number = 547
            and origin_airport_code = 'DCA'
        order by is_cancelled""") == [(0, datetime(2018, 4, 4, 1, 24)), (1, None)]


def test_only_the_files_with_twins_give_a_finding(bts):
    assert bts.rows("select kind, file_name from fct_findings order by all") == [
        ("repeated_flight", "allfields_1987_12.csv"),
        ("repeated_flight", "allfields_2018_04.csv"),
    ]


def test_runway_times_lie_the_taxi_minutes_from_the_gate(bts, real_data):
    rows = [row for path in (real_data / "flights").iterdir() for row in read(path)]
    taxis = [float(taxi) for row in rows if (taxi := row.get("TAXI_OUT") or row.get("TaxiOut"))]
    assert bts.rows("""
        select
            count(wheels_off_at),
            sum(date_diff('minute', actual_departure_at, wheels_off_at)),
            max(abs(date_diff('minute', wheels_on_at, actual_arrival_at) - taxi_in_minutes))
        from fct_flights""") == [(len(taxis), sum(taxis), 0)]


def test_garbled_placeholders_are_no_tail_numbers(bts, real_data):
    tails = [row["TAIL_NUM"] for row in read(real_data / "flights" / "allfields_2001_01.csv")]
    unknown = "select count(*) from fct_flights where flight_year = 2001 and tail_number is null"
    assert bts.value(unknown) == tails.count("äNKNOæ") > 0
