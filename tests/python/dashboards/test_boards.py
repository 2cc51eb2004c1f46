"""What holds for every shipped board, as Chromium shows it."""

import re
import shutil

import duckdb
import pytest
import yaml
from dashboards.awkward_files import SCRIPT
from dashboards.reader import squeezed
from harness import ROOT

BOARDS = {
    file.relative_to(ROOT / "charts").with_suffix("").as_posix(): file.read_text()
    for file in sorted((ROOT / "charts").rglob("[!_]*.yml"))
    if file.stem != "meta"
}


def change(home, sql):
    with duckdb.connect(home.path / "published" / "marts.duckdb") as db:
        return db.execute(sql).fetchall()


@pytest.fixture(scope="module")
def drawn(demo, made_once):
    pytest.importorskip("dbt_charts")

    def make(home):
        shutil.copytree(demo.path, home.path, dirs_exist_ok=True)
        assert home.filemart("demo").splitlines()[-1].endswith(" published/dashboards/index.html")

    return (made_once("drawn", make).path / "published" / "dashboards").as_uri() + "/"


def with_extended(text):
    names = re.findall(r"[\w/]+\.yml", "".join(re.findall(r"^extends:.*", text, re.M)))
    files = [next(ROOT.glob(f"charts/**/{name.rpartition('/')[2]}")) for name in names]
    return text + "".join(with_extended(file.read_text()) for file in files)


def test_each_board_is_an_exposure_of_the_marts_that_it_reads():
    marts = {file.stem for file in ROOT.glob("models/marts/*/*.sql")}
    marts |= {file.stem for file in ROOT.glob("models/filemart/audit/*.sql")}
    files = ROOT.glob("models/*/*/_exposures.yml")
    exposures = [each for file in files for each in yaml.safe_load(file.read_text())["exposures"]]
    assert {each["name"]: set(each["depends_on"]) for each in exposures} == {
        f"{board.replace('/', '_')}_board": {
            f"ref('{name}')" for name in marts & set(re.findall(r"(?:from|join) (\w+)", text))
        }
        for board, text in zip(BOARDS, map(with_extended, BOARDS.values()), strict=True)
    }


@pytest.mark.slow
@pytest.mark.parametrize("name", BOARDS)
def test_the_demos_page_can_be_read_on_a_desk_and_on_a_phone(drawn, reading, name):
    board = reading(f"{drawn}{name.replace('/', '-')}.html")
    board.open()
    charts = board.page.locator("[data-dbt-board] > svg").first.locator("[data-chart-id]")
    names = "all => all.map(chart => chart.dataset.chartId)"
    on_a_desk = charts.evaluate_all(names)
    assert on_a_desk
    assert not re.search("No data|to show", board.text())
    assert board.unreadable() == []
    links = board.page.locator("a[href]").evaluate_all(
        "all => all.map(a => a.getAttribute('href'))"
    )
    assert set(links) <= {f"{each.replace('/', '-')}.html" for each in BOARDS}

    board.page.set_viewport_size({"width": 390, "height": 800})
    board.page.locator("[data-dbt-board] > svg + svg").wait_for(state="attached")
    assert charts.evaluate_all(names) == on_a_desk
    assert board.unreadable() == []


@pytest.mark.slow
def test_written_pages_lead_to_each_other(drawn, reading):
    board = reading(drawn)
    board.open("index.html")
    board.follow("areas", "Flights")
    assert board.page.title() == "Flights"
    assert "filemart dashboard --serve" in board.page.locator("header").inner_text()
    board.page.get_by_role("link", name="Loads").click()
    board.page.wait_for_url(f"{drawn}loads.html")


@pytest.mark.slow
def test_a_served_page_follows_the_windows_width(board):
    board.open("loads")
    wide = [row["Reason"] for row in board.table("quarantined")]
    with board.page.expect_navigation():
        board.page.set_viewport_size({"width": 390, "height": 800})
    assert board.unreadable() == []
    narrow = [row["Reason"] for row in board.table("quarantined")]
    assert squeezed("".join(narrow)) == squeezed("".join(wide))


@pytest.mark.slow
def test_an_areas_pages_keep_each_others_filters(board):
    board.open("drilling/logs")
    board.choose("Wellbore", other := board.options("Wellbore")[-1])
    with board.page.expect_navigation():
        board.page.get_by_role("link", name="Summary").click()
    assert board.chosen("Wellbore") == other != board.options("Wellbore")[0]


def grown(table, times, **columns):
    replaced = ", ".join(f"{value} as {name}" for name, value in columns.items())
    return (
        f"create or replace table {table} as "
        f"select t.* replace ({replaced}) from {table} as t, range({times}) as copies(n);"
    )


def long(column, variants=1000):
    """With markup, and characters that break dbt-charts unless filemart mends it."""
    odd = f"'{SCRIPT}{{{{ 6*7 }}}}''', chr(0), chr(10), repeat('<語&', 30)"
    return f"concat(n % {variants}, {column}, {odd})"


def past_every_limit():
    devices, cities, earlier = long("device_id"), long("origin_city_name"), "to_days((n * 40)::int)"
    return (
        grown("agg_carrier_months", 5, carrier_code=long("carrier_code"),
              carrier_name=long("carrier_name"))
        + grown("fct_flights", 20, origin_city_name=cities,
                flight_date="flight_date - 40 * n::int")
        + grown("agg_weather_delay_by_city", 20, origin_city_name=cities)
        + grown("dim_outings", 300, outing_id=f"if(n = 0, outing_id, {long('outing_id')})",
                started_at=f"started_at - {earlier}")
        + grown("agg_laps", 100, lap_number="lap_number + 10 * n")
        + grown("fct_lap_readings", 20, lap_elapsed_seconds="lap_elapsed_seconds + n / 100")
        + grown("agg_device_temperature", 100, device_id=devices)
        + grown("agg_telemetry_devices_vs_fleet", 100, device_id=devices)
        + grown("agg_telemetry_hours", 10, device_id=devices, hour_start=f"hour_start - {earlier}")
        + grown("agg_telemetry_hours_vs_fleet", 10, device_id=devices)
        + grown("dim_wellbores", 1, wellbore_name=long("wellbore_key"))
        + grown("agg_wellbore_days", 100, drilling_date="drilling_date + (10 * n)::int")
        + grown("fct_trajectory_stations", 100, md_m="md_m + n / 100")
        + grown("agg_log_curves", 5, mnemonic=long("mnemonic"))
        + grown("fct_log_values", 20, mnemonic=long("mnemonic", 5), depth_m="depth_m + n / 100")
        + grown("dim_devices", 100, device_id=devices)
        + grown("fct_silent_devices", 400, device_id=devices)
        + grown("fct_device_readings", 10, device_id=long("device_id", 2),
                reading_at=f"reading_at - {earlier}")
        + grown("fct_unmapped_device_fields", 100, field_name=long("field_name"))
        + grown("fct_alerts", 1000, device_id=long("device_id", 3),
                fired_at="fired_at - to_days(n::int)", held_until="held_until - to_days(n::int)")
        + grown("dim_alert_conditions", 400, rule_id=long("rule_id"))
        + grown("fct_file_loads", 200, file_name=long("file_name"), reason=long("reason"))
        + grown("fct_findings", 200, detail=long("detail"))
        + grown("fct_rejected_rows", 20, raw_text=long("raw_text"), reason=long("reason"))
    )  # fmt: skip


@pytest.mark.slow
def test_every_board_is_drawn_from_huge_marts_from_one_row_and_from_none(marts, serving, reading):
    tables = [table for (table,) in change(marts, "show tables")]
    with serving(marts) as address:
        board = reading(address)

        def texts():
            for name in BOARDS:
                answer = board.open(name)
                assert answer.status == 200, board.text()
                assert len(answer.body()) < 5_000_000, name  # a written page holds two drawings
                yield name, board.text()

        change(marts, past_every_limit())
        shown = dict(texts())
        for name in ("flights", "loads", "alerts", "devices", "telemetry"):
            assert SCRIPT + "{{6*7}}" in squeezed(shown[name]), name

        change(marts, ";".join(f"delete from {t} where rowid > 0" for t in tables))
        for table, column in change(
            marts,
            "select table_name, column_name from duckdb_columns() where not internal and data_type "
            "= 'DOUBLE' or regexp_matches(column_name, '_flights$|outcome$|unit$|severity')",
        ):
            change(marts, f"update {table} set {column} = null")
        assert "No on-time rates" in dict(texts())["flights"]

        change(marts, ";".join(f"truncate {table}" for table in tables))
        silent = [name for name, text in texts() if not re.search(r"No [\w ]+ to show", text)]
        assert silent == ["index"]


@pytest.mark.slow
def test_a_cold_store_leaves_room_for_the_hot_devices(marts, serving, reading):
    for table, changes in {
        "agg_telemetry_hours": "",
        "agg_device_temperature": "",
        "agg_telemetry_hours_vs_fleet": ", -40 as degrees_above_fleet, 'cold' as runs",
        "agg_telemetry_devices_vs_fleet": ", -40 as avg_degrees_above_fleet, 'cold' as runs",
    }.items():
        change(
            marts,
            f"insert into {table} select t.* replace ('freezer ' || n as device_id{changes}) "
            f"from {table} as t, range(160) as copies(n) where device_id = '0018'",
        )
    with serving(marts) as address:
        board = reading(address)
        board.open("telemetry")
        first_page = [row["Device"] for row in board.table("odd_hours")[:10]]
        assert {"0002", "0003", "0007", "freezer 0"} <= set(first_page)
        assert any("0018" in bar for bar in board.marks("against_fleet"))
        assert [row["Device"] for row in board.table("devices")[:2]] == ["0018", "freezer 0"]


@pytest.mark.slow
def test_flights_with_causes_but_no_arrival_delay_or_city_are_drawn(marts, serving, reading):
    change(
        marts,
        """update fct_flights set is_on_time = null, origin_city_name = null;
        update agg_carrier_months set flights_with_outcome = 0, on_time_flights = null;
        update dim_airports set city_name = null where airport_code <> 'MVY'""",
    )
    with serving(marts) as address:
        board = reading(address)
        board.open("flights?carrier=DL")
        assert [row["City"] for row in board.table("weather")] == ["Martha's Vineyard, MA"]
        board.open("flights?carrier=AA")
        assert re.search("No on-time rates.*Causes of delay.*No weather by city", board.text())
