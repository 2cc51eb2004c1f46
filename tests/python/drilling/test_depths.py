"""Daily depth and metres made, whatever the depth feed did."""

from datetime import datetime

import pytest
from drilling.feeds import BITS, CAUSES, FEEDS, faulty
from drilling.fixtures import depth_feed


def days(cases, well):
    return cases.rows(
        f"""select depth_reached_m, metres_made from agg_wellbore_days
        where well_uid = '{well}' order by drilling_date"""
    )


def found(cases, file):
    details = cases.rows(f"select detail from fct_findings where file_name = '{file}'")
    return sorted(next((each for each in CAUSES if each in text), text) for (text,) in details)


@pytest.mark.parametrize("well", FEEDS | BITS)
def test_feed_gives_the_true_days_and_what_is_left_out_is_a_finding(cases, well):
    _, expected, causes = (FEEDS | BITS)[well]
    assert days(cases, well) == expected
    assert found(cases, f"{well}.xml") == sorted(causes)


@pytest.mark.slow
def test_generated_faults_are_all_found_and_left_out(run_once):
    feeds = {str(seed): faulty(seed) for seed in range(200)}
    files = {f"{well}.xml": depth_feed(read, f"{well}/B/L") for well, (read, _) in feeds.items()}
    home = run_once("faulty", files, status=3)
    assert home.value("select count(distinct load_id) from fct_findings") == len(feeds)
    listed = "select well_uid, list([depth_reached_m, metres_made] order by drilling_date)"
    inexact = []
    for well, figures in home.rows(f"{listed} from agg_wellbore_days group by all"):
        true = feeds[well][1]
        first, last = max(depth for hour, depth in true.items() if hour < 24), max(true.values())
        (day_1, made_1), day_2 = figures
        assert (day_1, day_2) == (first, [last, last - first]), well
        assert first - min(true.values()) <= made_1 <= 287, well
        if made_1 != first - min(true.values()):
            inexact.append(well)
    # These start stuck at a depth that the rig did pass, just as a rig that stood there would read.
    assert sorted(inexact) == ["189", "35"]


def test_bit_is_on_bottom_once_it_moves_as_its_rate_of_penetration_says(cases):
    assert (days(cases, "fast bit"), found(cases, "fast bit.xml")) == ([(860, 360)], [])
    assert days(cases, "trip and rate") == [(253, 48)]
    assert days(cases, "stale rate") == [(305, None)]


def test_trip_before_the_first_hole_depth_makes_no_metres(cases):
    assert days(cases, "then hole") == [(130, None), (920, 20)]


def test_finding_gives_the_row_that_says_where_the_bottom_is(cases):
    advice = cases.value("select advice from fct_findings where file_name = 'trip or not.xml'")
    assert "`trip or not / b,2024-03-01 00:00,METRES` to drilling_known_depths.csv" in advice


def test_spike_of_the_bit_is_no_finding_where_there_is_a_hole_depth(cases):
    assert found(cases, "clean bit.xml") == []


def test_shallower_curve_of_another_log_adds_nothing(cases):
    assert (days(cases, "two"), found(cases, "two-1.xml")) == ([(3510, 0)], [])


def test_hole_drilled_between_two_logs_counts(cases):
    assert days(cases, "runs") == [(300, 200)]


def test_impossible_clock_makes_no_day_and_no_latest_reading(cases):
    assert days(cases, "clock") == [(110, 10)]
    assert cases.rows(
        """select value_count, first_measured_at, last_measured_at from agg_log_curves
        where well_uid = 'clock'"""
    ) == [(4, datetime(2024, 3, 1), datetime(2024, 3, 1, 1))]
    kinds = cases.rows("select kind from fct_findings where file_name = 'clock.xml'")
    assert kinds == [("impossible_clock",)]


def test_rate_is_the_mean_while_drilling_at_a_possible_speed(cases):
    assert (
        cases.value("select avg_rop_m_per_h from agg_wellbore_days where well_uid = 'rates'") == 20
    )
    [detail] = found(cases, "rates.xml")
    assert detail.startswith("ROP reads 1,000 m/h or more, first at 2024-03-01 02:00.")
