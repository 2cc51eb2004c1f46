"""The Drilling boards."""

from datetime import date

import pytest
from dashboards.awkward_wells import BAD_DEPTH, RESERVOIR
from dashboards.traces import column, figure, number, points

pytestmark = pytest.mark.slow


def test_each_wellbore_can_be_picked_by_its_name(board, awkward):
    board.open("drilling")
    assert board.options("Wellbore") == ["North, Main", "South, Main", "Sidetrack"]
    assert [figure(board, "depth"), figure(board, "tvd")] == [2984, 2400]
    deepest = board.chart("days").locator("circle", has_text="6 Mar 2024")
    assert "Measured depth: 2,984 m" in board.hover(deepest)
    days = points(board, "days", series="North, Main")
    assert [(each.value,) for each in days] == awkward.rows(
        "select depth_reached_m from agg_wellbore_days where wellbore_key = 'n / 1' "
        "order by drilling_date"
    )
    assert days[0].y < days[-1].y
    assert [(each.along,) for each in points(board, "side", series="Survey")] == awkward.rows(
        "select tvd_m from fct_trajectory_stations where trajectory_name = 'Survey' order by md_m"
    )
    assert points(board, "side", series="Design, plan")

    for name, depth in [("South, Main", 690), ("Sidetrack", 812)]:
        board.choose("Wellbore", name)
        assert (board.table("listing")[0]["Wellbore"], figure(board, "depth")) == (name, depth)
        assert "no survey" in board.text()
    assert "no log of depth" in board.text()


def test_a_curve_is_whole_runs_downwards_and_is_not_flattened(board, awkward):
    def values(mnemonic, where="true"):
        return awkward.rows(
            "select depth_m, log_value from fct_log_values "
            f"where wellbore_key = 'n / 1' and mnemonic = '{mnemonic}' and {where} order by 1"
        )

    board.open("drilling/logs")
    gamma = points(board, "measured", panel="GR", note="")
    assert {(each.along, each.value) for each in gamma} < set(values("GR"))
    assert [(each.series, each.along) for each in (gamma[0], gamma[-1])] == [
        ("Run 1", 1000),
        ("Run 2", 2984),
    ]
    assert [each.y for each in gamma] == sorted(each.y for each in gamma)
    assert "Measured depth 2,984 m" in board.hover(
        board.chart("measured").locator("circle", has_text="2,984").first
    )

    off = points(board, "measured", note="Off the scale")
    assert [(each.along, each.value) for each in off] == [(1200, -999), (BAD_DEPTH, 1e6)]
    assert "ringed: 2." in board.text("measured")
    density = [each.x for each in points(board, "measured", panel="RHOB", note="")]
    assert max(density) - min(density) > 200

    assert "PRES" not in board.text("measured")
    pressure = points(board, "vertical")
    assert [(each.along, each.value) for each in pressure] == values("PRES")
    assert pressure[0].place == "True vertical depth 900 m"
    assert len(points(board, "other", panel="LOT")) == 30
    assert len(points(board, "timed", panel="HKLD")) == 48
    assert "wrong clock are left out: 1." in board.text("timed")

    board.choose("Curves", "GR", "HKLD")
    board.type("From depth (m)", "1900")
    board.type("To depth (m)", "2250")
    drawn = points(board, "measured")
    assert drawn[0].along == 1900
    assert drawn[-1].along == 2250
    assert {(p.along, p.value) for p in drawn} <= set(values("GR", "depth_m between 1900 and 2250"))
    assert column(board, "listing", "Curve") == ["GR", "GR", "HKLD"]
    board.dates("Period", "2024-03-02", "")
    assert [each.time.date() for each in points(board, "timed")] == [date(2024, 3, 2)] * 24


def test_a_reservoir_is_on_the_scale_of_its_curve(board):
    board.open("drilling/logs?mnemonic=RES")
    drawn = points(board, "measured")
    assert {each.note for each in drawn} == {""}
    inside = [each.x for each in drawn if each.along in RESERVOIR]
    outside = [each.x for each in drawn if each.along not in RESERVOIR]
    assert min(inside) > max(outside) + 200


def test_the_list_of_curves_fits_a_phone(board):
    board.phone()
    board.open("drilling/logs?mnemonic=RES")
    board.control("Curves").locator("summary").click()
    assert board.page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_link_and_a_tab_keep_to_a_wellbore_whose_key_has_marks_of_a_url(board):
    board.open("drilling")
    board.follow("listing", "Sidetrack")
    assert (board.chosen("Wellbore"), figure(board, "depth")) == ("Sidetrack", 812)

    with board.page.expect_navigation():
        board.page.get_by_role("link", name="Operations", exact=True).click()
    assert "This wellbore has no operations" in board.text()


def test_curves_that_are_not_drawn_are_counted_and_can_be_chosen(board):
    board.open("drilling/logs")
    board.choose("Wellbore", "South, Main")
    assert "4 of 6 curves" in board.text("measured")
    assert len({each.series for each in points(board, "measured", panel="A")}) == 13
    board.choose("Curves", "FLAT")
    assert {each.value for each in points(board, "measured")} == {7}


def test_the_operations_record(board, awkward):
    board.open("drilling/operations")
    assert board.options("Wellbore") == ["North, Main", "South, Main"]
    lost = awkward.rows(
        "select lost_time_cause, hours_lost from agg_lost_time order by hours_lost desc"
    )
    assert len(lost) == 2
    for (cause, hours), bar in zip(lost, board.marks("lost_time"), strict=True):
        assert cause in bar
        assert f"{hours:g}" in bar
    assert [figure(board, "hours"), figure(board, "hours_lost")] == [48, 5.5]
    assert list(map(number, column(board, "activities", "Hours"))) == [22.5, 1.5, 4, 20]
    assert column(board, "activities", "Account")[-1] == "Drilled the 12 1/4 in section"
    assert [(row["Run"], row["Hours"]) for row in board.table("runs")] == [("Bit 3", "36.00")]
    assert column(board, "messages", "Message") == ["Pump 1 down"]

    board.dates("Period", "2024-03-02", "2024-03-02")
    figures = [figure(board, each) for each in ("hours", "hours_lost", "message_count")]
    assert figures == [24, 1.5, 0]
    board.choose("Wellbore", "South, Main")
    assert "Nothing matches" in board.text()
    board.dates("Period", "", "")
    assert column(board, "messages", "Message") == ["Crew change"]
