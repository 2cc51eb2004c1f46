"""The Flights board against its marts, and through it the behaviour of every filter."""

import re

import pytest

pytestmark = pytest.mark.slow


def on_time(awkward, where="true"):
    return awkward.rows(
        f"""select carrier_name, format('{{:.1f}}%', round(100 * rate, 1)) from (
            select carrier_name, sum(on_time_flights) / sum(flights_with_outcome) as rate
            from agg_carrier_months where flights_with_outcome > 0 and {where} group by all
        ) order by rate, carrier_name"""
    )


def cities(board):
    return [tuple(row.values()) for row in board.table("weather")]


def test_every_carrier_is_drawn_least_punctual_first(board, awkward):
    board.open("flights")
    expected = on_time(awkward)
    assert (len(expected), expected[0][0]) == (21, "Cape Air")
    bars = board.chart("by_carrier").locator(".role-mark path[aria-label]")
    assert "Cape Air" in board.hover(min(bars.all(), key=lambda bar: bar.bounding_box()["y"]))
    assert board.marks("by_carrier") == [f"{who}; Flights on time: {pc}" for who, pc in expected]
    assert re.search("21 of 22.*no arrival delay are left out", board.text("by_carrier"))

    worst = awkward.rows(
        "select origin_city_name, format('{:.1f}', avg_weather_delay_minutes), flights::varchar "
        "from agg_weather_delay_by_city order by avg_weather_delay_minutes desc, 1"
    )
    assert worst[:2] == [("Martha's Vineyard, MA", "150.0", "2"), ("Portland, OR", "50.0", "3")]
    assert cities(board) == worst[:100]
    assert f"100 of {len(worst)}" in board.text("weather")


def test_every_figure_follows_the_year_month_and_carrier(board, awkward):
    board.open("flights")
    assert board.options("Year") == ["2024", "2023", "2022"]
    assert {"US Airways", "Cape Air", "07", "Unknown"} < set(board.options("Carrier"))
    board.choose("Year", "2024")
    assert board.options("Month") == ["January", "February"]
    assert "US Airways" not in board.options("Carrier")
    board.choose("Month", "January")
    board.choose("Carrier", "Delta Air Lines")
    assert board.page.url.endswith("/flights?year=2024&month=1&carrier=DL")

    where = "flight_year = 2024 and flight_month = 1 and carrier_code = 'DL'"
    [(flights, late, days)] = awkward.rows(
        "select count(*), 100 * avg(is_late), count(distinct flight_date) "
        f"from fct_flights where {where}"
    )
    hours = awkward.value(
        f"select sum(weather_delay_minutes) / 60 from agg_delay_causes where {where}"
    )
    [(_, rate)] = on_time(awkward, where)
    assert board.kpi("flights") == [str(flights), "Flights", "Jan 2024"]
    assert [board.kpi(name)[0] for name in ("on_time", "late")] == [rate, f"{late:.1f}%"]
    assert len(board.marks("over_time")) == days
    assert f"{hours:.1f}" in board.text("causes")
    assert ("Portland, OR", "0.0", "1") in cities(board)  # Delta's file has PORTLAND

    # That year has neither January nor Delta, nor any arrival delay.
    board.choose("Year", "2023")
    assert (board.chosen("Month"), board.chosen("Carrier")) == ("All", "All")
    assert "No on-time rates" in board.text()
    board.page.go_back()
    assert (board.chosen("Year"), board.chosen("Carrier")) == ("2024", "Delta Air Lines")


def test_filters_and_tables_work_by_keyboard(board, awkward):
    board.open("flights")
    keys = board.page.keyboard
    board.chart("weather").get_by_role("button", name="Page 2").first.press("Enter")
    assert board.chart("weather").get_by_text("11–20 / 100").is_visible()  # noqa: RUF001

    board.page.get_by_role("link", name="Loads").focus()
    for key in ("Tab", "Tab", "Tab", "ArrowDown"):
        keys.press(key)
    with board.page.expect_navigation():
        keys.press("Enter")
    flights = awkward.value("select count(*) from fct_flights where carrier_code = '07'")
    assert (board.chosen("Carrier"), board.kpi("flights")[0]) == ("07", str(flights))
    assert board.page.evaluate("document.activeElement.name") == "carrier"


def test_an_address_may_differ_in_case_and_spaces(board):
    board.open("flights?carrier=+cape%20%20AIR")
    assert board.chosen("Carrier") == "Cape Air"
    assert len(board.marks("by_carrier")) == 1


def test_a_bad_address_gets_a_message_and_the_filters(board):
    for address, status, message in [
        ("flights?year=abc", 200, "Nothing matches Year has no “abc”."),
        ("flights?year=2023&carrier=DL", 200, "Nothing matches Carrier has no “DL”."),
        ("flights?carrier=<script>alert(1)</script>", 200, "no “<script>alert(1)</script>”"),
        ("flights?year=2023&year=2024", 400, "Year takes one value."),
        ("flights?yaer=2024", 400, "no filter named “yaer”"),
        ("flihgts", 404, "There is no board at /flihgts"),
    ]:
        assert board.open(address).status == status, address
        assert message in board.text()
        assert board.control("Year").count() == (status != 404)
