"""Depths and survey stations from daily reports."""

import pytest


@pytest.mark.parametrize(
    ("well", "expected"),
    [
        ("stated", [(1, 1200, 200), (2, 1400, 200)]),
        ("depths alone", [(1, 1200, None), (2, 1350, 150), (3, 1350, None), (4, 1500, 150)]),
        ("between logs", [(1, 1100, 100), (2, 1300, 200), (3, 1350, 50)]),
        ("rig", [(1, 304.8, 30.48)]),
    ],
)
def test_report_gives_the_day_that_no_log_measured(cases, well, expected):
    assert (
        cases.rows(
            f"""select day(drilling_date), round(depth_reached_m, 6), metres_made
            from agg_wellbore_days where well_uid = '{well}' order by 1"""
        )
        == expected
    )


def test_depth_that_the_next_report_takes_back_is_the_only_finding(cases):
    [(file, detail)] = cases.rows(
        """select file_name, detail from fct_findings
        where regexp_matches(file_name, '^(stated|depths alone|between logs|rig) \\d')"""
    )
    assert file == "depths alone 3.xml"
    assert detail.startswith("The reported depth leaps")


def test_stations_of_a_wellbores_reports_are_one_trajectory(cases):
    assert cases.rows(
        """select well_uid, station_number, md_m, inclination_deg, dogleg_deg_per_30m
        from fct_trajectory_stations where trajectory_uid = 'daily reports' order by all"""
    ) == [
        ("rig", 1, 300, 2, None),
        ("stated", 1, 1190, 3, None),
        ("stated", 2, 1390, 5, pytest.approx(0.3)),
    ]


@pytest.mark.slow
def test_reported_station_is_traced_to_each_report_that_gave_it(cases):
    where = "well_uid = 'stated' and md_m = 1190"
    said = cases.filemart("trace", "fct_trajectory_stations", "--where", where)
    assert "stated 1.xml" in said
    assert "stated 2.xml" in said
