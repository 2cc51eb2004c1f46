"""No edit makes a run differ from a full refresh, and what is unedited costs what changed."""

import pytest

from filemart.build import checksums

STAGING = "models/staging/telemetry/stg_telemetry__messages.sql"
VIEW = "{{ config(materialized='view') }}\n"
BY_DEVICE = "{{ config(materialized='by_group', meta={'group': 'device_id'}) }}\n"
FACT = "{{ ref('fct_telemetry_readings') }}"
FILES = {
    "models/staging/stg_picked.sql": f"-- Only some columns.\nfrom {FACT}",
    "models/marts/mine/picked.sql": VIEW
    + "select device_id, message_id, load_id, temperature as heat from {{ ref('stg_picked') }}",
    "models/marts/mine/keyless.sql": VIEW + f"select temperature from {FACT}",
    "models/marts/mine/ranked.sql": VIEW
    + f"select *, rank() over (order by temperature desc) as place from {FACT}",
    "models/marts/mine/picked.yml": """models:
      - name: picked
        data_tests: [{unique_and_not_null: {arguments: {columns: [message_id]}}}]""",
    "models/marts/own/totals.sql": BY_DEVICE
    + f"select device_id, sum(temperature) as total from {FACT} group by device_id",
    "models/marts/own/shares.sql": BY_DEVICE
    + f"select device_id, temperature / sum(temperature) over () as share from {FACT}",
}


def message(id, device, temperature):
    return f"{id},{device},{temperature},5,5,2024-03-14 10:00:00\n"


@pytest.fixture
def home(made_once, tmp_path):
    def make(home):
        home.own_project("telemetry").write(FILES)
        home.drop("telemetry/a.csv", message("m1", "pump", 20) + message("m2", "fan", 30))
        home.filemart("run")

    return made_once("with views", make).copy(tmp_path / "home")


def mark_old_rows(home, *tables):
    """Give the pump's rows a value in the warehouse that lasts only while they are left alone."""
    for table, column in tables:
        home.in_warehouse(f"update {table} set {column} = -1 where device_id = 'pump'")


def test_the_checksums_are_those_of_the_shipped_sql():
    assert checksums.LIST.read_text() == checksums.current_list(), "Run `make checksums`."


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("select a\nfrom t\n", "\ufeff-- It's mine.\r\nselect  a {# b #} /* c */ from t", True),
        ("select 'a -- b'", "select 'a -- c'", False),
        ("select 'a b'", "select 'a  b'", False),
        ("select a\nfrom t", "select a -- from t", False),
        ("select a\n{{- b() }}", "select a -- c\n{{- b() }}", False),
        ("select a", "select a -- {{ config(alias='b') }}", False),
    ],
)
def test_comments_and_spacing_are_no_edit(old, new, is_same):
    assert (checksums.tokens(old) == checksums.tokens(new)) == is_same


@pytest.mark.slow
def test_a_view_is_published_by_changed_rows_only_if_it_passes_them_on(home):
    mark_old_rows(home, ("fct_telemetry_readings", "temperature"))
    home.drop("telemetry/b.csv", message("m2", "fan", 31) + message("m3", "fan", 40))
    assert "Because of your SQL" not in home.filemart("run", status=None)
    assert home.rows("select heat from picked order by 1") == [(20,), (31,), (40,)]
    assert home.rows("from keyless order by 1") == [(-1,), (31,), (40,)]
    assert home.rows("select temperature from ranked order by place") == [(40,), (31,), (-1,)]

    # A new row's key is tested against the old rows', and a failure keeps the last good version.
    home.drop("telemetry/c.csv", message("m1", "fan", 50))
    assert "unique_and_not_null_picked" in home.filemart("run", status=1)
    assert home.value("select count(*) from picked") == 3
    home.drop("telemetry/d.csv", message("m4", "fan", 60))
    home.filemart("withdraw", "c.csv")
    home.filemart("run", status=(0, 3))
    assert home.rows("select heat from picked order by 1") == [(-1,), (31,), (40,), (60,)]


@pytest.mark.slow
def test_a_view_waits_under_select_and_is_left_alone_by_other_areas(home_with):
    home = home_with("flights")
    sql = "select origin from {{ ref('stg_flights__on_time') }}"
    home.write({"models/marts/mine/origins.sql": VIEW + sql})
    home.filemart("run")
    home.drop("flights/a.csv", "FL_DATE,CARRIER,FL_NUM,ORIGIN\n2024-06-01,AA,1,OMA\n")
    home.filemart("run", "--select", "audit", status=None)
    assert home.rows("select mart from fct_stale_marts where area = 'mine'") == [("origins",)]
    home.filemart("run", status=None)
    assert home.rows("from origins") == [("OMA",)]

    home.write({"models/other.sql": "from {{ ref('carriers') }}"})
    assert "Built 1 model " in home.filemart("run")


@pytest.mark.slow
def test_what_an_edit_reaches_is_rebuilt_whole_and_a_comment_is_no_edit(home):
    path = home.path / STAGING
    path.write_bytes(b"-- Mine.\r\n" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert "Because of your SQL" not in home.filemart("run")

    home.edit(STAGING, "    device_id,", "    upper(device_id) as device_id,")
    home.filemart("run")
    home.drop("telemetry/b.csv", message("m3", "pump", 40))
    assert f"Because of your SQL in {STAGING}, " in home.filemart("run")
    assert home.rows("from totals order by 1") == [("FAN", 30), ("PUMP", 60)]

    # A macro that is added can take the place of a shipped one.
    home.edit(STAGING, "upper(device_id) as device_id,", "device_id,")
    hour = "{% macro duckdb__start_of_hour(time) %}date_trunc('day', {{ time }}){% endmacro %}"
    home.write({"macros/mine.sql": hour})
    assert "Because of your SQL in macros/mine.sql, " in home.filemart("run")


@pytest.mark.slow
def test_removing_a_hook_undoes_what_it_did(home):
    hook = "{{ config(materialized='table', post_hook='update {{ this }} set temperature = 1') }}"
    home.edit(STAGING, "select", f"{hook} select")
    home.filemart("run", status=None)
    assert home.rows("select total from totals") == [(1,), (1,)]
    home.edit(STAGING, hook, "")
    home.filemart("run", status=None)
    assert home.rows("select total from totals order by 1") == [(20,), (30,)]


@pytest.mark.slow
def test_an_analysts_model_redoes_the_groups_whose_input_changed(home):
    mark_old_rows(home, ("totals", "total"))
    home.drop("telemetry/b.csv", message("m3", "saw", 50))
    assert "shares is rebuilt whole each time" in home.filemart("run")
    assert home.rows("from totals order by 1") == [("fan", 30), ("pump", 20), ("saw", 50)]
    assert home.in_warehouse("select total from totals where device_id = 'pump'") == [(-1,)]
    assert home.rows("select share from shares order by 1") == [(0.2,), (0.3,), (0.5,)]

    home.filemart("withdraw", "b.csv")
    home.filemart("run")
    assert home.rows("from totals order by 1") == [("fan", 30), ("pump", -1)]

    # Plain dbt has no one to vouch for a model.
    mark_old_rows(home, ("fct_telemetry_readings", "temperature"))
    home.dbt("run", "--select", "fct_telemetry_readings", "totals")
    assert home.in_warehouse("from totals order by 1") == [("fan", 30), ("pump", 20)]


@pytest.mark.slow
def test_a_drafted_source_costs_what_changed_until_its_step_is_edited(home_with):
    home, step = home_with("none"), "models/staging/orders/base_orders__rows.sql"
    for name in ("orders", "rates"):
        home.filemart("add", name, home.drop(f"{name}/a.csv", "id,amount\n1,10\n"), "--key", "id")
    home.edit("models/staging/orders/stg_orders__rows.sql", "select", "-- Mine.\nselect")
    home.edit(step.replace("orders", "rates"), "}}", "}} limit 100")
    home.write(
        {
            # Its SQL changes with the rows, though it is a view.
            "models/staging/stg_count.sql": "{% set rows = ref('fct_orders') %}"
            "select {{ run_query('from ' ~ rows) | length if execute }} as n",
            # It reads every area's files, though the only source that it names is `rates`.
            "models/counts.sql": "select (select count(*) from {{ ref('stg_lake__reads') }}) "
            "from {{ ref('fct_rates') }}",
            "models/orders_count.sql": "from {{ ref('stg_count') }}",
        }
    )
    assert "base_rates__rows.sql, 1 table is rebuilt whole" in home.filemart("run")

    home.in_warehouse("update main_staging.base_orders__rows set amount = -1")
    home.drop("orders/b.csv", "id,amount\n2,20\n")
    assert "Because of your SQL" not in home.filemart("run")
    assert home.rows("select amount from fct_orders order by id") == [(10,), (20,)]
    assert home.rows("from counts, orders_count") == [(3, 2)]
