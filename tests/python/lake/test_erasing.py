"""What must not be found afterwards: in the published file, and after a purge in the whole home."""

import os
import re
import signal
import subprocess
import sys

import first_release
import pytest
from first_release import firing, well
from harness import flights, zipped
from lakes import Lake, holding, open_ledger

from filemart.api.purge import choosing

pytestmark = pytest.mark.slow

DELAYS = "FL_DATE,OP_UNIQUE_CARRIER,OP_CARRIER_FL_NUM,ORIGIN,DEST,ARR_DELAY\n"


@pytest.fixture(scope="module")
def amended(made_once):
    """Flights, after a correction, the old file again, a withdrawal and a reload."""

    def make(home):
        home.own_project("flights")
        for name, delay in [("v1", 5), ("v2", 500), ("v3", 5)]:
            home.drop(f"flights/{name}.csv", f"{DELAYS}2024-01-06,AA,1,JFK,LAX,{delay}\n")
        for name, rows in [("a", [2]), ("longer", [2, 3]), ("unrelated", [4]), ("a_again", [2])]:
            home.drop(f"flights/{name}.csv", flights(*rows))
        home.drop("flights/wrong.csv", flights(9).replace("Omaha", "TOPSECRETMARKER"))
        home.drop("flights/dates.csv", flights(5, day="01/02/2024"))
        home.env["FILEMART_DATE_ORDER"] = "dmy"
        (home.path / "first.txt").write_text(home.filemart("run", status=3))
        assert holding(home.path / "published", "TOPSECRETMARKER")
        assert (
            home.value("select arrival_delay_minutes from fct_flights where flight_number = 1")
            == 500
        )

        home.filemart("withdraw", "wrong.csv")
        for command in re.findall(
            "`filemart (.*?)`", home.value("select advice from fct_findings")
        )[:2]:
            home.filemart(*command.split())
        # The flight moves to another date, and its old row is gone before a build sees that.
        home.env["FILEMART_DATE_ORDER"] = "mdy"
        home.filemart("reload", "dates.csv")
        [part] = [p for p in home.ledger().parts.values() if p.ledger_position == 1]
        (home.path / part.key).unlink()
        home.filemart("verify", "--repair")
        home.filemart("run")

    return made_once("amended", make)


def test_only_an_old_file_that_was_corrected_is_a_finding(amended):
    findings = (amended.path / "first.txt").read_text().partition("New findings:")[2]
    assert re.findall(r"flights/(\S+):", findings) == ["v3.csv"]
    assert "load 1, which load 2 has since corrected" in findings


def test_the_findings_commands_restore_the_older_values(amended):
    assert (
        amended.value("select arrival_delay_minutes from fct_flights where flight_number = 1") == 5
    )
    assert amended.rows("from fct_findings") == []


def test_no_model_resumes_from_before_rows_left_the_lake(amended):
    dates = "select cast(flight_date as varchar) from fct_flights where flight_number = 5"
    assert amended.rows(dates) == [("2024-01-02",)]


def test_the_published_file_holds_no_withdrawn_row_and_nothing_unpublished(amended):
    assert (
        holding(amended.path / "published", "TOPSECRETMARKER", "stg_flights", "lake_ledger") == []
    )


def test_the_published_file_opens_in_duckdb_1_4(amended):
    if not (folder := os.environ.get("FILEMART_TEST_OLD_DUCKDB")):
        pytest.skip("FILEMART_TEST_OLD_DUCKDB is not set")
    script = """import duckdb
db = duckdb.connect("published/marts.duckdb", read_only=True)
rows = {name: db.table(name).fetchall() for (name,) in db.sql("show tables").fetchall()}
print(duckdb.__version__[:3], len(rows["fct_flights"]))"""
    env = amended.env | {"PYTHONPATH": folder}
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=amended.path, env=env)
    assert printed.split() == [b"1.4", b"5"]


def test_a_purge_that_is_killed_and_repeated_leaves_no_value_in_the_home(
    bare_home, webhook, monkeypatch
):
    home, secrets = (
        bare_home,
        ["Confidential Buyer", "Unnamed Partner", "hush-device", "hush-reject"],
    )
    first_release.unpack(home)  # whose snapshot has the first of those, and names no loads
    home.own_project("devices,drilling").env["FILEMART_NOTIFY"] = f"json://{webhook.address}"
    delivery = {
        "readings.csv": firing("hush-device") + "hush-device,hush-reject,1,1\n",
        "other.csv": firing("open-device"),
    }
    home.drop("devices/meter/delivery.zip", zipped(delivery))
    home.drop("drilling/partner.xml", well("Demo-B2", "Unnamed Partner"))
    report = home.path / "models/report.sql"  # whose table outlives it
    report.write_text("select device_id from {{ ref('fct_device_readings') }}")
    home.filemart("run", status=3)
    report.unlink()
    home.in_warehouse("create table mine (id int primary key); insert into mine values (1)")
    for trace in ("published/dashboards/devices.html", "logs/dbt.log", "target/run/a.sql"):
        (home.path / trace).parent.mkdir(parents=True)
        (home.path / trace).write_text("hush-device")
    history = "select well_uid, operator_name, dbt_valid_from from main_snapshots.snap_wells"
    before = home.in_warehouse(history)
    places = {name.split("/")[0] for name in holding(home.path, *secrets)}
    assert places == {"archive", "lake", "logs", "published", "target", "warehouse"}
    assert any("notified" in name for name in holding(home.path, "hush-device"))

    Lake(home, monkeypatch)
    for name in ("sold.xml", "partner.xml"):
        choosing.record(open_ledger(), name)
    killed_with_a_second_warehouse_on_disk = """import os, signal
from filemart.cli import main
from filemart.build import purging as warehouse
warehouse.put_in_place = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
main()"""
    command = [sys.executable, "-c", killed_with_a_second_warehouse_on_disk]
    home.call([*command, "purge", "readings.csv", "--yes"], (-signal.SIGKILL,))
    assert any(home.path.glob("warehouse/*.purging"))
    assert "Built" in home.filemart("run", status=None)  # any run finishes it

    assert holding(home.path, *secrets) == []
    others = [row for row in before if row[1] not in secrets]
    assert len(others) == len(before) - 2
    assert set(others) <= set(home.in_warehouse(history))
    assert home.in_warehouse("from mine") == [(1,)]
    assert ("open-device",) in home.rows("select device_id from fct_alerts")
    assert home.value("select count(purged_at) from fct_file_loads where len(sha256) = 64") == 3
    assert len(webhook.posts) == 1, "nothing is sent again"
    home.filemart("verify")
