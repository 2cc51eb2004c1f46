"""Whole runs, with a real webhook and mail server. Berlin's clocks go back on 25 October 2026."""

import json
import shutil
from datetime import UTC, datetime, timedelta

import manual
import pytest
from harness import wait_for

pytestmark = pytest.mark.slow

OWN = """select 'orders' as area, 'large' as kind, load_id, 'A large order.' as detail,
'Look.' as advice from {{ ref('fct_orders') }} where amount > 100"""
# filemart's key test looks only at changed rows, unless it has warned.
WARNS = "      - unique_and_not_null: {arguments: {columns: [name]}, config: {severity: warn}}\n"


def test_the_manual_on_being_told(home):
    manual.follow(home, "being-told.md", statuses=(0, 3))
    assert "ask Di" not in str(home.webhook.posts)
    assert "orders_are_at_least_50 warns" in home.filemart("status")


def test_the_manual_on_a_file_that_did_not_come(home):
    for heading, home.now, status in [
        ("Say when files are due", "2026-10-23 06:30+02:00", 0),
        ("The file is late", "2026-10-26 07:01+01:00", 3),
        ("The file comes", "2026-10-26 09:15+01:00", 0),
        ("Holidays", "2026-10-26 09:30+01:00", 0),
    ]:
        manual.follow(home, "late-files.md", heading, statuses=(0, status))
    home.now = "2026-10-28 08:00+01:00"
    home.filemart("run")
    assert home.rows("from fct_findings") == []

    home.dbt("source", "freshness")
    [result] = json.loads((home.path / "target/sources.json").read_text())["results"]
    assert result["max_loaded_at"].startswith("2026-10-26T08:15")
    assert result["criteria"]["warn_after"] == {"count": 4, "period": "day"}


def test_each_kind_is_told_once_through_a_failed_send_a_rebuild_and_autumn(home, webhook, mailbox):
    def run(at, status):
        home.now = f"2026-10-{at}"
        return home.filemart("run", status=status)

    home.env["FILEMART_NOTIFY"] += f" {mailbox.url}"  # which refuses connections
    first = home.drop("orders/a.csv", "id,name,amount\n1,Ann,500\n2,Ann,5\n")
    home.filemart("add", "orders", first, "--key=id", "--expect=30 2 * * *", "--time-zone=CET")
    home.write({"models/big__findings.sql": OWN})
    home.edit(
        "models/marts/orders/fct_orders.yml", "    data_tests:\n", f"    data_tests:\n{WARNS}"
    )
    home.drop("orders/b.csv", "id,name,amount\n3,Cy,1\n4,Di,hush\n")
    home.drop("orders/c.csv", "id,name,amount\n5,Ed,hush\n")
    assert "URL 2 of FILEMART_NOTIFY" in run("24 02:00+02:00", status=1)

    mailbox.start()
    webhook.status = 500
    assert "due by 2026-10-25 02:30 CEST" in run("25 02:40+02:00", status=1)
    webhook.status = 200
    run("25 02:10+01:00", status=0)  # half an hour later
    before = home.marts()
    for folder in ("warehouse", "published"):
        shutil.rmtree(home.path / folder)
    run("25 02:40+01:00", status=3)
    assert home.marts() == before

    home.drop("orders/d.csv", "id,name,amount\n6,Flo,1\n")
    assert "Still open: 2 earlier findings" in run("25 03:00+01:00", status=0)
    run("26 02:40+01:00", status=0)

    files = "1 quarantined file, 1 file with rejected rows, 2 findings"
    assert [post["title"] for post in webhook.posts] == [
        f"filemart: {files}",
        "filemart: 1 late source",
        "filemart: 1 late file came",
    ]
    assert [mail["Subject"] for mail in mailbox.messages] == [
        f"filemart: 1 late source, {files}",
        "filemart: 1 late file came",
    ]
    posted = "\n".join(post["message"] for post in webhook.posts)
    mailed = "\n".join(mail.get_content().strip() for mail in mailbox.messages)
    assert sorted(posted.splitlines()) == sorted(mailed.splitlines())
    assert "hush" not in posted


def test_a_watcher_wakes_when_a_file_is_due(home, webhook):
    due = (datetime.now(UTC) + timedelta(hours=1)).replace(second=0, microsecond=0)
    home.now = (due - timedelta(days=1, hours=1)).isoformat()
    first = home.drop("orders/a.csv", "id\n1\n")
    home.filemart("add", "orders", first, "--expect", f"{due.minute} {due.hour} * * *")
    home.filemart("run")
    clock = home.path / "clock/sitecustomize.py"
    clock.parent.mkdir()
    # Every process of the watcher has a clock that is ahead by as much.
    ahead = (due - datetime.now(UTC)).total_seconds() - 8
    travel = f"time_machine.travel(time.time() + {ahead}).start()"
    clock.write_text(f"import time, time_machine\n{travel}\ntime.time()  # starts it ticking")
    home.env["PYTHONPATH"] += f":{clock.parent}"
    with home.start("run", "--watch", "--interval", 3600) as watcher:
        try:
            wait_for(lambda: webhook.posts, seconds=300)
        finally:
            watcher.terminate()
    assert webhook.posts[0]["message"].startswith(
        f"late: orders: A file was due by {due:%F %R} UTC"
    )
