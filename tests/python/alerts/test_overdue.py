"""Files stop coming. Time passes because each command is started with its clock set."""

import time
from datetime import datetime, timedelta

import pytest
from harness import WITH_CLOCK, read_until, wait_for

RULES = "hot,telemetry,temperature,>,80,0,90,\ndead,,,silent,,,,warning\n"


def at(hour):
    return datetime(2026, 3, 2) + timedelta(hours=hour)


def filemart_at(home, hour, *arguments):
    return home.script(WITH_CLOCK, f"{at(hour)}Z", *arguments)


def imports_dbt(home, hour):
    return "dbt" in home.imported_by("-c", WITH_CLOCK, f"{at(hour)}Z", "run")


def deliver(home, hour, *devices):
    """Its readings are a month old, which says nothing of when the next file is due."""
    taken = at(hour) - timedelta(days=30)
    lines = "".join(f"{hour},{device},90,1,1,{taken}\n" for device in devices)
    home.drop(f"telemetry/{hour}.csv", lines)


def alerts(home):
    return home.rows("select rule_id, device_id, status from fct_alerts order by all")


@pytest.mark.slow
def test_a_device_that_stops_is_noticed_by_its_own_rhythm(home_with, webhook):
    home = home_with("telemetry")
    home.env["FILEMART_NOTIFY"] = f"json://{webhook.address}"
    home.add_to_seed("alert_rules", RULES)
    deliver(home, -1, "once")
    for hour in (0, 1, 2):
        deliver(home, hour, "hourly")
        filemart_at(home, hour, "load" if hour < 2 else "run")
    position = home.ledger().position
    assert not imports_dbt(home, 3.9)
    assert home.ledger().position == position

    output = filemart_at(home, 4.1, "run")
    assert "No new files." in output
    assert "hourly" in output.partition("Overdue devices:")[2]
    assert alerts(home) == [
        ("dead", "hourly", "firing"),
        ("hot", "hourly", "no_data"),
        ("hot", "once", "firing"),
    ]
    assert [post["title"] for post in webhook.posts] == [
        "filemart alerts: 2 firing",
        "filemart alerts: 1 firing, 1 no_data",
    ]

    assert not imports_dbt(home, 99)
    assert home.ledger().position == position + 1
    assert home.rows("select load_id from fct_file_loads order by 1") == [(1,), (2,), (3,), (4,)]
    assert "clock" not in home.filemart("status", "--all")


@pytest.mark.slow
def test_a_silence_ends_with_a_file_and_a_rebuild_tells_the_same_story(home_with):
    home = home_with("devices")
    home.add_to_seed("alert_rules", "dead,pump,,silent,,,,\n")
    home.add_to_seed("delivery_rhythms", "Pump,,60\npump,spare,never\n")

    def send_log(device, last_hour):
        rows = "".join(f"{device},{at(hour)},20\n" for hour in range(last_hour + 1))
        home.drop(f"devices/pump/{device}.csv", f"device_id,timestamp,temperature\n{rows}")

    for device in ("back", "spare", "waited"):
        send_log(device, 0)
    filemart_at(home, 0, "load")
    send_log("waited", 1)  # it lay in the landing zone while filemart was stopped
    filemart_at(home, 9, "run")
    send_log("back", 10)
    filemart_at(home, 10, "run")

    assert home.rows("""
        select device_id, hour(fired_at), hour(ended_at), status from fct_alerts
    """) == [("back", 2, 10, "recovered")]
    before = home.marts()
    filemart_at(home, 10.5, "run", "--full-refresh")
    assert home.marts() == before


@pytest.mark.slow
def test_a_dead_device_in_a_growing_export_falls_overdue_and_its_silence_goes_on(home_with):
    home = home_with("devices")
    home.add_to_seed("alert_rules", "dead,pump,,silent,,,,\n")
    for hour in range(8):
        rows = "".join(f"alive,{at(n)},20\ndead,{at(min(n, 2))},20\n" for n in range(hour + 1))
        home.drop("devices/pump/export.csv", f"device_id,timestamp,temperature\n{rows}")
        filemart_at(home, hour, "run" if hour in (5, 7) else "load")
    assert home.rows("select device_id from dim_device_rhythms where is_overdue = 1") == [("dead",)]
    [(device, fired_at, held_until)] = home.rows(
        "select device_id, fired_at, held_until from fct_alerts where status = 'firing'"
    )
    assert device == "dead"
    assert abs(fired_at - at(4)) < timedelta(minutes=5)
    assert abs(held_until - at(7)) < timedelta(minutes=5)


@pytest.mark.slow
def test_a_watcher_wakes_for_an_overdue_device_even_if_its_marts_are_private(home_with, webhook):
    home = home_with("telemetry")
    home.env["FILEMART_NOTIFY"] = f"json://{webhook.address}"
    home.add_to_seed("alert_rules", "dead,,,silent,,,,\n")
    for mart in ("fct_alerts", "dim_device_rhythms"):
        home.make_private(mart)
    deliver(home, 0, "quick")
    home.filemart("run")
    # Declared now, so that it falls due some seconds after the watcher's first run began.
    loaded_ago = time.time() - home.value("select epoch(loaded_at) from fct_file_loads")
    home.add_to_seed("delivery_rhythms", f"telemetry,,{(loaded_ago + 5) / 120:.3f}\n")
    with home.start("run", "--watch", "--interval", 0.2) as watcher:
        try:
            wait_for(lambda: webhook.posts, seconds=300)
            read_until(watcher, "Overdue devices:")
            read_until(watcher, "quick")
        finally:
            watcher.terminate()
    assert webhook.posts[0]["message"].startswith("firing: dead on quick")
    assert len(home.ledger().ever("ledger_position", status=["clock"])) == 1
    assert ("fct_alerts",) not in home.rows("show tables")
