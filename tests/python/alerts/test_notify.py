"""What is sent, given a succession of published fct_alerts."""

from datetime import UTC, datetime, timedelta

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from filemart.notify import Announcer, never_send_published
from filemart.notify.channels import open_channels
from filemart.notify.notifier import Notifier
from filemart.workspace import Workspace
from loaders.errors import FilemartError

TEN = datetime(2026, 1, 1, 10)


@pytest.fixture(autouse=True)
def clock(time_machine):
    time_machine.move_to(TEN.replace(hour=14, tzinfo=UTC))
    return time_machine


def alert(status, since, until, device="pump", start=TEN):
    """One of the classic rule, met and held between these minutes after the start."""
    minutes = (since, since + 30, until)
    times = (start + timedelta(minutes=each) for each in minutes)
    return ("classic", device, "critical", status, *times)


@pytest.fixture
def run(bare_home, webhook, monkeypatch):
    monkeypatch.setenv("FILEMART_HOME", str(bare_home.path))
    monkeypatch.setenv("FILEMART_NOTIFY", f"json://me:hunter2@{webhook.address}/hunter2")
    Workspace.here().published_path.parent.mkdir()

    def publish_and_notify(*alerts, position=0, demo=False):
        """The statuses in the webhook's new message, if it got one."""
        with duckdb.connect(Workspace.here().published_path) as db:
            db.execute(
                "create or replace table fct_alerts (rule_id text, device_id text, severity text, "
                "status text, met_since timestamp, fired_at timestamp, held_until timestamp)"
            )
            for row in alerts:
                db.execute("insert into fct_alerts values (?, ?, ?, ?, ?, ?, ?)", row)
        ledger, before = bare_home.ledger(), len(webhook.posts)
        ledger.position = position
        if demo:
            never_send_published(ledger)
        Announcer(ledger).finish()
        [lines] = [post["message"].splitlines() for post in webhook.posts[before:]] or [[]]
        return [line.partition(":")[0] for line in lines]

    return publish_and_notify


def test_one_message_has_the_most_urgent_first(run, webhook):
    run(alert("recovered", 0, 40), alert("firing", 50, 90), alert("no_data", 0, 35, "fan"))
    [post] = webhook.posts
    assert post["title"] == "filemart alerts: 1 firing, 1 no_data, 1 recovered"
    assert post["message"].splitlines() == [
        "firing: classic (critical) on pump, since 2026-01-01 11:20:00 UTC",
        "no_data: classic (critical) on fan, fired 2026-01-01 10:30:00, "
        "silent after 2026-01-01 10:35:00 UTC",
        "recovered: classic (critical) on pump, fired 2026-01-01 10:30:00, "
        "ended 2026-01-01 10:40:00 UTC",
    ]


def test_each_change_of_status_is_sent_once(run):
    assert run() == []
    assert run(alert("firing", 0, 40)) == ["firing"]
    assert run(alert("firing", 0, 50)) == []
    assert run(alert("no_data", 0, 50)) == ["no_data"]
    assert run(alert("firing", 0, 70)) == ["firing"]
    assert run(alert("recovered", 0, 75)) == ["recovered"]
    assert run(alert("recovered", 0, 75), alert("recovered", 76, 120)) == ["recovered"]


@pytest.mark.parametrize(
    ("before", "after", "sent"),
    [
        ([("firing", 0, 40)], [("firing", -60, 40)], []),
        ([("firing", 0, 40)], [("firing", 25, 60)], []),
        ([("recovered", 0, 40)], [("recovered", -60, 35)], []),
        ([("no_data", 0, 40), ("firing", 60, 95)], [("firing", 0, 95)], []),
        ([("firing", 0, 95)], [("recovered", 0, 40), ("firing", 45, 95)], ["firing", "recovered"]),
        ([("firing", 0, 40)], [("recovered", -90, -50), ("firing", 0, 40)], ["recovered"]),
    ],
    ids=["earlier start", "later start", "both ends", "joined", "split", "an older alert"],
)
def test_a_late_file(run, before, after, sent):
    run(*(alert(*each) for each in before))
    assert run(*(alert(*each) for each in after)) == sent
    assert run(*(alert(*each) for each in after)) == []


def test_of_alerts_that_vanish_and_return_only_the_firing_are_news(run):
    alerts = alert("recovered", 0, 40), alert("firing", 50, 90)
    run(*alerts)
    assert run() == ["retracted"]
    assert run() == []
    assert run(*alerts) == ["firing"]


def test_a_failed_channel_or_recipient_alone_is_tried_again(run, webhook, mailbox, monkeypatch):
    urls = f"{mailbox.start().url},boss@example.com json://{webhook.address}"
    monkeypatch.setenv("FILEMART_NOTIFY", urls)
    mailbox.refused = {"boss@example.com"}
    assert run(alert("firing", 0, 40)) == ["firing"]
    assert [mail["To"] for mail in mailbox.messages] == ["ops@example.com"]
    mailbox.refused = set()
    assert run(alert("firing", 0, 40)) == []
    assert [mail["To"] for mail in mailbox.messages] == ["ops@example.com", "boss@example.com"]


def test_a_machine_with_an_older_build_says_nothing(run):
    assert run(alert("recovered", 0, 45), position=2) == ["recovered"]
    assert run(alert("firing", 0, 40), position=1) == []


def test_generated_alerts_stay_unsent_when_their_status_changes(run):
    assert run(alert("firing", 0, 40), demo=True) == []
    assert run(alert("no_data", 0, 40), alert("firing", 500, 540)) == ["firing"]


def test_the_memory_holds_no_secret_and_its_damage_is_named(run, bare_home):
    run(alert("firing", 0, 40))
    [file] = (bare_home.path / "lake" / "notified").iterdir()
    stored = duckdb.sql(f"from '{file}'").fetchall()
    assert "hunter2" not in f"{file.name} {stored} {file.read_bytes()}"
    file.write_bytes(file.read_bytes()[:-20])
    with pytest.raises(FilemartError, match=f"{file.name} is damaged"):
        run(alert("firing", 0, 40))


def test_history_in_many_runs_is_one_message_a_day_and_none_of_it_is_lost(run, clock):
    old = [alert("recovered", 0, 40, start=datetime(2020, 1, day)) for day in range(1, 6)]
    assert [run(*old[:count]) for count in (1, 2, 3)] == [["recovered"], [], []]
    assert run(*old[:3], alert("firing", 0, 40)) == ["firing", "recovered", "recovered"]
    assert run(*old[:4], alert("firing", 0, 40)) == []
    clock.shift(timedelta(days=2))
    assert run(*old[:4], alert("firing", 0, 40)) == ["recovered"]
    assert run(*old, alert("recovered", 0, 45)) == ["recovered", "recovered"]


def test_a_project_with_no_alerts_sends_and_keeps_nothing(run, bare_home, webhook):
    run(alert("firing", 0, 40))
    with duckdb.connect(Workspace.here().published_path) as db:
        db.execute("drop table fct_alerts")
    never_send_published(bare_home.ledger())
    assert Announcer(bare_home.ledger()).finish().failures == []
    assert len(webhook.posts) == len(list((bare_home.path / "lake/notified").iterdir())) == 1


def test_a_run_sends_the_alarms_that_a_worker_could_not(run, bare_home, webhook):
    webhook.status, failures = 500, []
    worker = Notifier(bare_home.ledger().storage, open_channels(), failures.append)
    worker.raise_alarm(["did: 007"])
    assert (worker.unsent, len(failures)) == (1, 1)
    webhook.status = 200
    assert [run(), run()] == [["did"], []]


def test_what_the_first_release_stored_is_neither_sent_again_nor_lost(run, bare_home):
    [channel], firing = open_channels(), alert("firing", 0, 40)
    names = ["rule_id", "device_id", "severity", "status", "met_since", "fired_at", "held_until"]
    told = pa.table([[each] for each in firing], names, metadata={"ledger_position": "0"})
    unsent = bare_home.path / "lake" / "unsent" / channel.key / "1-a.json"
    for folder in (unsent.parent, bare_home.path / "lake" / "notified"):
        folder.mkdir(parents=True)
    pq.write_table(told, bare_home.path / "lake" / "notified" / f"{channel.key}.parquet")
    unsent.write_text('["did: 007"]')
    assert [run(firing), run(firing)] == [["did"], []]
