"""A watcher that is left running. FILEMART_TEST_DROPS=500 with `pytest -s` is the long trial."""

import os
import random
import signal

import psutil
import pytest
from harness import flights, read_until, wait_for

pytestmark = pytest.mark.slow

DROPS = int(os.environ.get("FILEMART_TEST_DROPS", "12"))
DROPS_PER_RUN = max(3, DROPS // 80)
HOURS = "models/marts/telemetry/agg_telemetry_hours.sql"


def messages(draw, number):
    """Mostly new ones, with copies and corrections of earlier ones at other times."""
    lines = []
    for _ in range(20):
        is_new = draw.random() < 0.8
        id = f"{number}-{len(lines)}" if is_new else f"{draw.randrange(number + 1)}-0"
        minute = 3 * number + draw.randrange(-90, 3) + 90
        at = f"2024-03-{1 + minute // 1440:02} {minute // 60 % 24:02}:{minute % 60:02}:00"
        lines.append(f"{id},d{draw.randrange(3)},{draw.choice([20, 20, 45, 80])},5,5,{at}\n")
    return "".join(lines)


class Watcher:
    def __init__(self, home):
        self.process = home.start("run", "--watch", "--interval", "0.2")
        self.home, self.dropped, self.draw = home, 0, random.Random(1)

    def drop(self, until="Built"):
        """Drop a few files, and wait until a run has loaded the last of them and said this."""
        for _ in range(DROPS_PER_RUN):
            content = messages(self.draw, self.dropped)
            draft = self.home.drop(f"telemetry/{self.dropped}.csv.part", content)
            last = draft.rename(draft.with_suffix(""))
            self.dropped += 1
        wait_for(lambda: not last.exists() or self.process.poll() is not None, seconds=600)
        read_until(self.process, until)

    def megabytes(self):
        own = psutil.Process(self.process.pid)
        return sum(each.memory_info().rss for each in [own, *own.children(True)]) >> 20


def test_a_watcher_outlasts_edits_a_failure_and_a_withdrawal(home_with, webhook):
    home = home_with("telemetry")
    home.env["FILEMART_NOTIFY"] = f"json://{webhook.address}?kinds=build"
    watcher, memory = Watcher(home), []
    try:
        home.add_to_seed("alert_rules", "hot,telemetry,temperature,>,50,0,20,\n")
        watcher.drop()
        home.edit(HOURS, "avg(light)", "avg(lihgt)")
        watcher.drop(until="That run failed")
        home.edit(HOURS, "avg(lihgt)", "10 * avg(light)")
        home.filemart("withdraw", "1.csv")
        watcher.drop()
        while watcher.dropped < DROPS:
            watcher.drop()
            memory.append(watcher.megabytes())
        watcher.process.send_signal(signal.SIGTERM)
        watcher.process.communicate(timeout=300)
    finally:
        watcher.process.kill()

    assert watcher.process.returncode == 0
    assert home.value("select count(*) from fct_file_loads") == watcher.dropped
    assert home.rows("select distinct avg_light from agg_telemetry_hours") == [(50,)]
    assert [post["title"] for post in webhook.posts] == [
        "filemart: the build is failing",
        "filemart: the build passes again",
    ]
    home.assert_equals_full_refresh()
    print(f"\nMB after every tenth run: {memory[::10]}")
    if quarter := len(memory) // 40 * 10:
        assert max(memory[-quarter:]) < 1.1 * max(memory[:-quarter])


def test_watch_builds_on_each_change_outlives_a_failure_and_stops_cleanly(home_with):
    home = home_with("flights")
    (home.path / "models/passed_on.sql").write_text(
        "{{ config(materialized='ephemeral') }} from {{ ref('fct_flights') }}"
    )
    (home.path / "models/mine.sql").write_text("select count(*) as n from {{ ref('passed_on') }}")
    # So long an interval that only a glance at the landing folder can notice the files.
    watcher = home.start("run", "--watch", "--interval", "600")
    try:
        read_until(watcher, "The marts are in")
        home.drop("flights/a.csv", flights(1))
        read_until(watcher, "Built")
        assert home.value("from mine") == 1

        home.edit("models/mine.sql", "count(*)", "10 * count(nothing)")
        home.drop("flights/b.csv", flights(2))
        read_until(watcher, "That run failed")
        assert (home.value("select count(*) from fct_flights"), home.value("from mine")) == (2, 1)
        watcher.send_signal(signal.SIGTERM)
        watcher.communicate(timeout=300)
        assert watcher.returncode == 0

        home.edit("models/mine.sql", "nothing", "*")
        watcher = home.start("run", "--watch", "--interval", "0.2")
        home.drop("flights/c.csv", flights(3))
        read_until(watcher, "Loaded 1 row")
        watcher.send_signal(signal.SIGTERM)
        watcher.communicate(timeout=300)
    finally:
        watcher.kill()
    assert (watcher.returncode, home.value("from mine")) == (0, 30)
