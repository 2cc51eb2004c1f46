"""The Racecar boards."""

import pytest
from dashboards.awkward_laps import HEAT
from dashboards.traces import column, figure, number, points

pytestmark = pytest.mark.slow

GAINING, LOSING = {"#2166ac", "#4393c3", "#92c5de"}, {"#f4a582", "#d6604d", "#b2182b"}


def option(board, label, start):
    return next(each for each in board.options(label) if each.startswith(start))


def test_a_lap_is_drawn_with_its_peaks_and_every_lap_is_listed(board, awkward):
    board.open("racecar")
    assert board.options("Outing") == ["final", HEAT, "delivery"]
    assert board.kpi("shown")[0] == "Lap 2"
    laps = awkward.rows(
        "select lap_seconds, top_speed, peak_revs from agg_laps where outing_id = 'final' "
        "order by lap_number"
    )
    assert list(map(number, column(board, "listing", "Time (s)"))) == [lap[0] for lap in laps]
    assert column(board, "listing", "Valid") == ["Yes", "Yes", "Yes", "No: pits or stop"]
    assert "3 of 4" in board.text("lap_times")
    assert max(each.value for each in points(board, "traces", unit="rpm")) == laps[1][2] == 9000
    assert "no readings of brake temperature" in board.text("traces")

    board.choose("Lap", option(board, "Lap", "3:"))
    speeds = points(board, "traces", panel="Speed", unit="km/h")
    assert max(each.value for each in speeds) == pytest.approx(laps[2][1])
    assert speeds[-1].along == pytest.approx(laps[2][0], abs=0.2)
    assert f"{laps[2][1]:.0f} km/h" in board.text("track")
    board.choose("Lap", "Whole outing")
    assert points(board, "traces", panel="Speed")[-1].along > sum(lap[0] for lap in laps)

    board.choose("Outing", "delivery")
    assert board.options("Lap") == ["Whole outing"]
    assert (figure(board, "laps"), len(points(board, "traces"))) == (0, 60)


def test_two_laps_are_overlaid_and_the_map_has_the_traces_colours(board, awkward):
    def marks(outing, lap, what):
        return [
            value
            for (value,) in awkward.rows(
                f"select {what} from fct_lap_distances where outing_id = '{outing}' "
                f"and lap_number = {lap} order by mark_number"
            )
        ]

    def drawn(**wanted):
        return [each.value for each in points(board, "trace", **wanted)]

    board.open("racecar")
    board.follow("listing", "Lap 3")
    assert board.chosen("Against").startswith("final, lap 2")
    assert drawn(panel="Speed", series="Lap 3, final") == marks("final", 3, "speed_kmh")
    assert drawn(panel="Speed", series="Lap 2, final") == marks("final", 2, "speed_kmh")
    lost = points(board, "trace", panel="Time lost so far")
    assert [each.value for each in lost] == marks("final", 3, "seconds_off_best")
    assert [each.along for each in lost] == pytest.approx(marks("final", 3, "distance_m"), abs=0.1)

    steps = board.chart("track").locator("path:has(title)")
    on_map = steps.evaluate_all("all => all.map(step => step.getAttribute('stroke'))")
    assert on_map[1:] == [each.colour for each in lost[1:]]
    assert set(on_map[15:135]) <= LOSING  # it is the slower over the first half
    assert set(on_map[165:285]) <= GAINING
    sectors = list(map(number, column(board, "sectors", "Lost (s)")))
    assert sum(sectors) == pytest.approx(figure(board, "lost")) == lost[-1].value

    board.choose("Outing", HEAT)
    board.choose("Lap", option(board, "Lap", "2:"))
    board.choose("Against", option(board, "Against", "final, lap 1"))
    own, other = marks(HEAT, 2, "lap_elapsed_seconds"), marks("final", 1, "lap_elapsed_seconds")
    gaps = [a - b for a, b in zip(own, other, strict=True)]
    assert drawn(panel="Time lost so far") == pytest.approx(gaps)
    assert [figure(board, "own"), figure(board, "other")] == [own[-1], other[-1]]


def open_tab(board, name):
    with board.page.expect_navigation():
        board.page.get_by_role("link", name=name).click()


def test_another_outing_starts_from_its_own_best_lap(board):
    board.open("racecar?outing=final&lap=1")
    board.choose("Outing", HEAT)
    assert board.chosen("Lap").endswith("best")

    board.open("racecar/compare?outing=final&lap=3&against=final+/+1")
    board.choose("Lap", option(board, "Lap", "2:"))
    assert board.chosen("Against").startswith("final, lap 1")
    board.choose("Outing", HEAT)
    assert board.chosen("Lap").startswith("1:")
    assert board.chosen("Against").startswith(f"{HEAT}, lap 2")


def test_a_link_looks_like_one_and_leads_to_any_name(board):
    board.open("racecar")
    board.choose("Outing", HEAT)
    link = board.chart("listing").locator("a text, text a").first
    look = link.evaluate(
        "each => [getComputedStyle(each).fill, getComputedStyle(each).textDecorationLine]"
    )
    assert look == ["rgb(26, 95, 180)", "underline"]
    board.follow("listing", "Lap 2")
    assert (board.chosen("Outing"), board.chosen("Lap")[:2]) == (HEAT, "2:")


def test_a_tab_never_shows_another_outing(board):
    board.open("racecar?outing=delivery")
    open_tab(board, "Laps compared")
    assert board.text().startswith("This outing has no laps compared")
    open_tab(board, "Summary")
    assert board.chosen("Outing") == "delivery"

    board.open("racecar?lap=0")  # the whole outing, which only the summary offers
    open_tab(board, "Laps compared")
    assert board.page.url.endswith("/racecar/compare?outing=final")
