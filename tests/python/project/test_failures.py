"""A failure stays in its area, and a run checks and rewrites only what it changed."""

import pytest
from harness import flights

pytestmark = pytest.mark.slow

FILES = {
    "tests/data/no_flight_13.sql": "from {{ ref('fct_flights') }} where flight_number = 13",
    "models/marts/numbers/numbers.sql": """
        {{ config(materialized='by_group', meta={'group': 'flight_date'}) }}
        select flight_date, flight_number from {{ ref('fct_flights') }}""",
    "models/marts/numbers/numbers.yml": """models:
      - name: numbers
        data_tests: [{unique_and_not_null: {arguments: {columns: [flight_number]}}}]""",
}
COUNTS = """select
    (select count(*) from fct_flights), (select sum(flights) from agg_carrier_months),
    (select count(*) from fct_telemetry_readings)"""


@pytest.fixture
def home(made_once, tmp_path):
    def make(home):
        home.own_project("flights,telemetry")
        home.write(FILES)
        home.add_to_seed("alert_rules", "hot,telemetry,temperature,>,50,0,20,\n")
        home.drop("flights/good.csv", flights(1))
        home.filemart("run", status=None)

    return made_once("with own tests", make).copy(tmp_path / "home")


def test_a_failing_test_holds_back_its_area_and_no_other(home, webhook):
    home.env["FILEMART_NOTIFY"] = f"json://{webhook.address}"
    home.env["DBT_ENGINE_FAIL_FAST"] = "true"
    home.drop("flights/bad.csv", flights(13))
    home.drop("telemetry/a.csv", "m1,pump,80,5,5,2024-03-14 10:00:00\n")
    assert "no_flight_13" in home.filemart("run", status=1)
    assert home.rows(COUNTS) == [(1, 1, 1)]
    assert home.rows("select device_id, status from fct_alerts") == [("pump", "firing")]
    assert home.value("select count(*) from fct_file_loads") == 3
    assert home.rows("select distinct area from fct_stale_marts order by 1") == [
        ("flights",),
        ("numbers",),
    ]
    stale = home.rows("from fct_stale_marts order by mart")
    assert "no_flight_13 failed. Loaded since it last passed: flights/bad.csv." in home.filemart(
        "status"
    )

    home.drop("telemetry/b.csv", "m2,pump,81,5,5,2024-03-14 10:01:00\n")
    home.filemart("run", status=1)
    assert home.rows(COUNTS) == [(1, 1, 2)]
    assert home.rows("from fct_stale_marts order by mart") == stale

    home.drop("flights/next.csv", flights(2, day="2024-06-02"))
    home.filemart("withdraw", "bad.csv")
    home.filemart("run")
    assert home.rows(COUNTS) == [(2, 2, 2)]
    assert home.rows("from fct_stale_marts") == []
    assert [post["title"] for post in webhook.posts] == [
        "filemart alerts: 1 firing",
        "filemart: the build is failing",
        "filemart: the build passes again",
    ]


def test_a_key_that_a_new_row_shares_with_an_old_one_is_caught_on_every_run(home):
    home.drop("flights/again.csv", flights(1, day="2024-06-02"))
    assert "unique_and_not_null_numbers" in home.filemart("run", status=1)
    home.drop("flights/other.csv", flights(2, day="2024-06-03"))
    assert "unique_and_not_null_numbers" in home.filemart("run", status=1)
    assert home.rows("select flight_number from numbers") == [(1,)]
    assert home.rows(COUNTS) == [(3, 3, 0)]


def test_a_view_that_cannot_be_read_holds_back_only_its_area(home):
    (home.path / "models/marts/numbers/odd.sql").write_text("""
        {{ config(materialized='view') }}
        select if(flight_number = 2, 'two', '1')::int as n from {{ ref('fct_flights') }}""")
    home.drop("flights/next.csv", flights(2))
    assert "odd.sql) cannot be read" in home.filemart("run", status=1)
    assert home.rows(COUNTS) == [(2, 2, 0)]
    assert home.rows("select mart from fct_stale_marts order by 1") == [("numbers",), ("odd",)]


def test_alerts_wait_for_the_tests_of_their_inputs_and_for_nothing_else(home, webhook):
    home.env["FILEMART_NOTIFY"] = f"json://{webhook.address}"
    (home.path / "models/marts/alerts/late.sql").write_text("""
        select if(device_id = 'pump', 'no', '1')::int as n from {{ ref('fct_alerts') }}""")
    home.edit(
        "models/marts/telemetry/fct_telemetry_readings.yml", "message_id, enqueued_at]", "light]"
    )
    home.drop("telemetry/a.csv", "m0,fan,20,5,5,2024-03-14 10:00:00\n")
    home.filemart("run")

    # Its area is then held back, and the older published alerts must not retract it.
    home.drop("telemetry/b.csv", "m1,pump,80,5,5,2024-03-14 10:00:00\n")
    assert "late.sql" in home.filemart("run", status=1)
    assert home.rows("from fct_alerts") == []

    home.drop("telemetry/c.csv", "m2,fan,80,5,5,2024-03-15 10:00:00\n")
    assert "unique_and_not_null_fct_telemetry_readings" in home.filemart("run", status=1)
    assert home.rows(COUNTS) == [(1, 1, 2)]
    assert [post["title"] for post in webhook.posts] == [
        "filemart alerts: 1 firing",
        "filemart: the build is failing",
    ]


def test_a_project_that_dbt_cannot_parse_or_start_publishes_nothing_and_says_so(home, webhook):
    home.env["FILEMART_NOTIFY"] = f"json://{webhook.address}"
    (home.path / "models/broken.sql").write_text("select * from {{ ref('nowhere') }}")
    home.drop("flights/next.csv", flights(2))
    assert "nowhere" in home.filemart("run", status=1)
    assert home.rows(COUNTS) == [(1, 1, 0)]
    (home.path / "models/broken.sql").unlink()
    home.edit("dbt_project.yml", '"{{ prepare_build() }}"', "select no_such_thing")
    assert "No build has finished since" in home.filemart("run", status=1)
    assert [post["title"] for post in webhook.posts] == ["filemart: the build is failing"]


def test_a_failing_test_of_a_load_report_holds_back_the_reports_built_on_it(home):
    test = "from {{ ref('fct_file_loads') }} where status = 'quarantined'"
    home.write({"tests/data/nothing_is_quarantined.sql": test})
    home.drop("flights/odd.csv", "no,flights\n1,2\n")
    home.drop("flights/next.csv", flights(2))
    assert "nothing_is_quarantined" in home.filemart("run", status=1)
    assert home.rows("select mart from fct_stale_marts order by 1") == [
        ("agg_areas",),
        ("fct_file_loads",),
    ]
    assert home.value("select amount from agg_areas where area = 'loads'") == 1
    assert home.rows(COUNTS) == [(2, 2, 0)]
