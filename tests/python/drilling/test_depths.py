"""Daily depth and metres made, whatever the depth feed did."""

from datetime import datetime

import pytest
from drilling.feeds import BITS, FALL, FEEDS, JUMP, SPIKE, START, TRIP, ZERO, faulty
from drilling.fixtures import depth_feed


def days(cases, well):
    return cases.rows(
        f"""select depth_reached_m, metres_made from agg_wellbore_days
        where well_uid = '{well}' order by drilling_date"""
    )


def found(cases, file):
    details = cases.rows(f"select detail from fct_findings where file_name = '{file}'")
    return sorted(
        next((cause for cause in (ZERO, SPIKE, FALL, JUMP, START, TRIP) if cause in detail), detail)
        for (detail,) in details
    )


@pytest.mark.parametrize("well", FEEDS | BITS)
def test_feed_gives_the_true_days_and_what_is_left_out_is_a_finding(cases, well):
    _, expected, causes = (FEEDS | BITS)[well]
    assert days(cases, well) == expected
    assert found(cases, f"{well}.xml") == sorted(causes)


@pytest.mark.slow
def test_generated_faults_are_all_found_and_never_take_the_hole_deeper_than_it_is(run_once):
    feeds = {str(seed): faulty(seed) for seed in range(200)}
    files = {f"{well}.xml": depth_feed(read, f"{well}/B/L") for well, (read, _) in feeds.items()}
    home = run_once("faulty", files, status=3)
    assert home.value("select count(distinct load_id) from fct_findings") == len(feeds)
    listed = "select well_uid, list([depth_reached_m, metres_made] order by drilling_date)"
    misses = []
    for well, figures in home.rows(f"{listed} from agg_wellbore_days group by all"):
        true = feeds[well][1]
        first, last = max(depth for hour, depth in true.items() if hour < 24), max(true.values())
        if figures != [[first, first - min(true.values())], [last, last - first]]:
            misses.append(well)
        (day_1, made_1), (day_2, made_2) = figures
        assert max(day_1 - 1287, day_2 - 1575, made_1 + made_2 - 575) <= 10, well
    # Those read a depth that the rig could have had then, or lose metres with a finding.
    assert len(misses) <= 8, misses


def test_bit_as_fast_as_a_trip_is_drilling_if_the_rate_of_penetration_says_so(cases):
    assert (days(cases, "fast bit"), found(cases, "fast bit.xml")) == ([(860, 360)], [])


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
    assert detail.startswith("ROP reads 1,000 m/h or more, first on 2024-03-01.")
