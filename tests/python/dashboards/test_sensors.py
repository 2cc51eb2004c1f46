"""The Telemetry, Devices and Alerts boards."""

from datetime import date, datetime, timedelta

import duckdb
import pytest
from dashboards.awkward_sensors import GAP, SPIKE
from dashboards.traces import column, figure, number, points

pytestmark = pytest.mark.slow


def test_a_spike_weeks_ago_keeps_its_hour_and_its_value(board, awkward):
    board.open("telemetry")
    spike = board.chart("hours").locator("circle", has_text="Temperature: 45")
    assert board.hover(spike).splitlines() == [
        "5 Mar 2024, 06:00 UTC",
        "Highest in the hour",
        "Temperature: 45 degrees",
        "Device 0007",
    ]
    highs = awkward.rows(
        "select hour_start, max(max_temperature) from agg_telemetry_hours group by 1"
    )
    drawn = points(board, "hours", series="Highest in the hour")
    assert {(each.time, each.value) for each in drawn} < set(highs)
    assert (drawn[0].time, drawn[-1].time) == (min(highs)[0], max(highs)[0])
    assert "wrong clock are left out: 1." in board.text("hours")

    odd = awkward.value("select count(*) from agg_telemetry_hours_vs_fleet where runs <> 'normal'")
    assert f"of {odd}," in board.text("odd_hours")
    assert "2024-03-05 06:00 UTC" in column(board, "odd_hours", "Hour")
    assert figure(board, "messages") == awkward.value("select count(*) from fct_telemetry_readings")
    fleet = awkward.value("select count(*) from agg_telemetry_devices_vs_fleet")
    assert f"15 of {fleet}," in board.text("against_fleet")


def test_every_telemetry_figure_follows_the_device_and_the_period(board, awkward):
    board.open("telemetry")
    board.choose("Device", "0007")
    [(messages, lowest, mean)] = awkward.rows(
        "select message_count, min_temperature, avg_temperature from agg_device_temperature "
        "where device_id = '0007'"
    )
    figures = [figure(board, each) for each in ("count", "messages", "highest", "lowest")]
    assert figures == [1, messages, 45, lowest]
    assert [(row["Device"], row["Mean (°)"]) for row in board.table("devices")] == [
        ("0007", f"{mean:.1f}")
    ]
    assert column(board, "odd_hours", "Highest (°)") == ["45.0"]
    assert ["0007" in bar for bar in board.marks("against_fleet")] == [True]
    assert [each.time for each in points(board, "hours", value=45)] == [SPIKE]

    board.dates("Period", "2024-03-06", "2024-03-07")
    readings = awkward.rows(
        "select enqueued_at, temperature from fct_telemetry_readings where device_id = '0007' "
        "and enqueued_at::date between '2024-03-06' and '2024-03-07' order by 1"
    )
    assert [(p.time, p.value) for p in points(board, "hours", series="This device")] == readings
    assert figure(board, "messages") == len(readings)
    assert "Hot and cold hours" not in board.text()

    board.dates("Period", "2023-01-01", "2023-01-31")
    assert "Nothing matches" in board.text()


def test_every_devices_figure_follows_the_filters_and_a_gap_is_a_gap(board, awkward):
    def readings(where):
        return awkward.rows(
            f"select reading_at, reading_value from fct_device_readings where {where} order by 1"
        )

    board.open("devices")
    board.choose("Type", "tank")
    assert "fan-1" not in board.options("Device")
    assert figure(board, "readings") == len(readings("device_type = 'tank'"))
    assert "wrong clock are left out: 12." in board.text("trace")
    assert max(each.time for each in points(board, "trace")).year == 2024
    assert {row["Device"]: row["Why"] for row in board.table("silent")} == {
        "tank-gone": "Stopped while its type went on",
        "tank-unavailable": "Sends records, but never a reading",
    }
    assert sum(map(number, column(board, "unused", "Values"))) == awkward.value(
        "select sum(value_count) from fct_unmapped_device_fields where device_type = 'tank'"
    )

    board.choose("Device", "tank-1")
    assert board.options("Metric") == ["depth", "flow"]
    assert [figure(board, each) for each in ("types", "devices", "metrics")] == [1, 1, 2]
    assert "None of these devices is silent" in board.text()
    assert "gave no reading" not in board.text()

    board.choose("Metric", "depth")
    where = "device_id = 'tank-1' and metric = 'depth'"
    drawn, month = points(board, "trace"), readings(where)
    assert {(each.time, each.value) for each in drawn} < set(month)
    assert max(each.value for each in drawn) == max(value for _, value in month)
    assert {each.unit for each in drawn} == {"m"}
    breaks = [(drawn[n - 1].time, p.time) for n, p in enumerate(drawn) if n and not p.is_joined]
    assert breaks == [GAP]
    assert figure(board, "readings") == len(month)
    assert f"{len(month):,}" in board.text("by_type")

    board.dates("Period", "2024-03-12", "2024-03-12")
    day = [each for each in month if each[0].date() == date(2024, 3, 12)]
    assert [(each.time, each.value) for each in points(board, "trace")] == day
    assert "2024-03-12 09:00" not in board.options("Hour (UTC)")
    board.choose("Hour (UTC)", "2024-03-12 13:00")
    hour = [each for each in day if each[0].hour == 13]
    assert [(each.time, each.value) for each in points(board, "trace")] == hour
    assert figure(board, "readings") == 6


def test_a_sensor_that_sends_only_unavailable_has_a_page(board):
    board.open("devices")
    board.choose("Device", "tank-unavailable")
    assert [figure(board, each) for each in ("devices", "readings")] == [1, 0]
    assert column(board, "silent", "Device") == ["tank-unavailable"]
    assert column(board, "unused", "Example") == ["UNAVAILABLE"] * 2


def test_alerts_follow_the_rule_the_device_and_the_period(board, awkward):
    def history(where):
        alerts = awkward.rows(
            "select device_id, status, strftime(fired_at, '%Y-%m-%d %H:%M UTC') from fct_alerts "
            f"where {where} order by fired_at desc, alert_id"
        )
        assert [(r["Device"], r["Status"], r["Fired"]) for r in board.table("history")] == alerts
        statuses = [status for _, status, _ in alerts]
        assert figure(board, "firing_count") == statuses.count("firing")
        assert figure(board, "recovered") == statuses.count("recovered")
        return statuses

    board.open("alerts")
    assert len(history("true")) >= 4
    board.choose("Rule", "overflow")
    assert history("rule_id = 'overflow'") == ["firing", "recovered"]
    assert column(board, "rules", "Condition") == ["depth > 8"]
    assert board.options("Device") == ["tank-1", "tank-2"]
    board.dates("Fired", "", "2024-03-10")
    assert history("device_id = 'tank-1'") == ["recovered"]
    assert "None of these alerts is firing" in board.text()
    board.choose("Device", "tank-2")
    assert "Nothing matches" in board.text()
    board.dates("Fired", "", "")
    assert history("device_id = 'tank-2'") == ["firing"]


WATCHED = """
    select device_id, reading_at as time, reading_value as value, unit
    from fct_device_readings where metric = 'depth'
    union all
    select device_id, enqueued_at, temperature, 'degrees' from fct_telemetry_readings
"""


def assert_shows_alert(board, awkward, device, threshold):
    [(met, fired, until, status)] = awkward.rows(
        "select met_since, fired_at, held_until, status from fct_alerts "
        f"where device_id = '{device}'"
    )
    assert board.kpi("status")[0] == status
    drawn = points(board, "trace", series=device)
    assert drawn[0].time < met
    assert [(each.time, each.value, each.unit) for each in drawn] == awkward.rows(
        f"select time, value, unit from ({WATCHED}) where device_id = '{device}' "
        f"and time between '{drawn[0].time}' and '{drawn[-1].time}' order by 1"
    )

    line = board.chart("trace").locator("path", has_text=f"> {threshold}")
    y = line.evaluate("line => line.getBBox().y")
    assert [each.y < y for each in drawn] == [each.value > threshold for each in drawn]
    x = {each.time: each.x for each in drawn}
    for words, start, end in [("Met from", met, fired), ("Firing from", fired, until)]:
        shade = board.chart("trace").locator("rect", has_text=words)
        edges = shade.evaluate("s => [s.getBBox().x, s.getBBox().x + s.getBBox().width]")
        assert edges == pytest.approx([x[start], x[end]], abs=0.2)
    met_count = sum(each.value > threshold for each in drawn)
    assert column(board, "summary", "Readings that met it") == [str(met_count)]


def test_an_alert_of_either_kind_opens_onto_its_readings(board, awkward):
    board.open("alerts")
    board.follow("history", "0002")
    assert_shows_alert(board, awkward, "0002", 32)
    for device, threshold in [("0003", 32), ("tank-2", 8), ("tank-1", 8)]:
        [label] = [each for each in board.options("Alert") if each.startswith(device)]
        board.choose("Alert", label)
        assert_shows_alert(board, awkward, device, threshold)

    board.dates("Period", "2024-03-03", "2024-03-05")
    drawn = points(board, "trace")
    assert drawn[0].time == datetime(2024, 3, 3)
    assert drawn[-1].time == datetime(2024, 3, 6) - timedelta(minutes=10)


def test_overdue_devices_and_a_rule_for_silence(marts, serving, reading):
    """The marts are changed by hand, since a device falls overdue only as time passes."""
    with duckdb.connect(marts.path / "published" / "marts.duckdb") as db:
        db.execute("""
            update dim_device_rhythms set rhythm_seconds = 3600, is_overdue = device_id = 'fan-1';
            update dim_alert_conditions set operator = 'silent', metric = '', threshold = null
            where rule_id = 'overflow';
            insert into dim_devices select * replace (
                'tank-daily' as device_id, last_loaded_at - interval 1 hour as last_loaded_at
            ) from dim_devices where device_id = 'tank-gone';
            insert into fct_silent_devices select * replace ('tank-daily' as device_id)
            from fct_silent_devices where device_id = 'tank-gone';
            insert into dim_device_rhythms select * replace ('tank-daily' as device_id)
            from dim_device_rhythms where device_id = 'tank-gone'
        """)
    with serving(marts) as address:
        board = reading(address)
        board.open("devices")
        board.choose("Type", "tank")
        # tank-gone is in the latest export, which goes on without it. tank-daily's is not due yet.
        assert column(board, "silent", "Device") == ["tank-gone", "tank-unavailable"]
        board.choose("Type", "fan")
        assert column(board, "silent", "Why") == ["Its next file is overdue"]
        board.open("alerts")
        board.choose("Device", "fan-1")
        assert "No alert matches" in board.text()
        assert column(board, "overdue", "Rhythm") == ["1h"]
        board.choose("Device", "tank-2")
        assert "d" in column(board, "firing", "Held for")[0]  # the days from 2024 until now
        board.follow("firing", "tank-2")
        assert "no reading fired it" in board.text()
