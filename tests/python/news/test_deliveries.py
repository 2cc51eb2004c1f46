"""When a source with `expect` is late. Nothing is built: the ledger's last note tells."""

import time
from datetime import datetime

import pytest
from lakes import open_ledger

from filemart.build.marts import findings
from filemart.lake.ingest import amend
from filemart.notify import next_news
from filemart.notify.deliveries import note_deliveries, notes_by_source
from loaders.errors import UsageError

WEEKDAYS = "0 7 * * 1-5"  # 2 March 2026 is a Monday


@pytest.fixture
def run(project, time_machine):
    def at(moment, file=None):
        """Look at this time in UTC, with a new file if True. Returns the time that is missed."""
        time_machine.move_to(datetime.fromisoformat(f"2026-{moment}Z"))
        started, number = time.time(), open_ledger().last_load_id + 1
        if file:
            project.load(**{f"{number}.csv": f"n\n{number}\n" if file is True else file})
        note_deliveries(open_ledger(), started)
        notes = notes_by_source(open_ledger())["t"]
        return notes[-1].reason if notes else None

    return at


def expect(project, cron=WEEKDAYS, **settings):
    project.add("n\n1\n", expect=cron, **settings)


def test_a_punctual_source_adds_nothing_to_the_ledger(project, run):
    expect(project)
    for day in ("05", "06", "09"):
        assert [run(f"03-{day} 06:00", file=True), run(f"03-{day} 07:00")] == [None, None]
    assert run("03-10 06:59") is None
    assert open_ledger().position == 3
    assert run("03-10 07:00") == "2026-03-10 07:00 UTC"
    assert run("03-20 12:00") == "2026-03-10 07:00 UTC"
    assert open_ledger().position == 4


@pytest.mark.parametrize("hour", ["07:00:01", "10:00"])
def test_a_file_that_waited_for_the_days_only_run_does_not_excuse_the_next(project, run, hour):
    expect(project)
    assert [run(f"03-0{day} {hour}", file=True) for day in (2, 3)] == [None, None]
    assert run(f"03-04 {hour}") == "2026-03-04 07:00 UTC"
    assert run(f"03-05 {hour}", file=True) is None
    assert run(f"03-06 {hour}") == "2026-03-06 07:00 UTC"


def test_a_file_that_comes_a_day_ahead_counts_for_the_next_time(project, run):
    expect(project)
    for day in (2, 3, 4):
        assert [run(f"03-0{day} 07:00"), run(f"03-0{day} 07:05", file=True)] == [None, None]
    assert [run("03-05 07:00"), run("03-06 07:00")] == [None, "2026-03-06 07:00 UTC"]


def test_a_source_that_never_had_a_file_is_late_at_the_first_time_after_a_run(project, run):
    expect(project)
    assert [run("03-02 12:00"), run("03-03 06:00")] == [None, None]
    assert run("03-03 07:30") == "2026-03-03 07:00 UTC"
    assert run("03-03 08:00", file=True) is None


def test_only_a_file_that_brings_rows_is_a_delivery(project, run):
    expect(project)
    run("03-02 06:00", file=True)
    run("03-03 05:00", file="n\n1\n")
    run("03-03 06:00", file="other\n1\n")
    assert [each.status for each in open_ledger().loads()] == ["loaded", "duplicate", "quarantined"]
    assert run("03-03 07:00") == "2026-03-03 07:00 UTC"
    assert run("03-03 08:00", file=True) is None
    amend.withdraw(open_ledger(), "4.csv")
    assert run("03-03 09:00") == "2026-03-03 07:00 UTC"


@pytest.mark.parametrize(
    ("cron", "loaded", "in_time", "late", "missed"),
    [
        ("0 7 * * *", "10-24 04:00", "10-25 05:59", "10-25 06:00", "2026-10-25 07:00 CET"),
        ("30 2 * * *", "10-24 23:00", "10-26 01:29", "10-26 01:30", "2026-10-26 02:30 CET"),
        ("30 2 * * *", "10-25 01:10", "10-27 01:29", "10-27 01:30", "2026-10-27 02:30 CET"),
        ("0 * * * *", "10-24 23:30", "10-25 00:59", "10-25 01:00", "2026-10-25 02:00 CET"),
        ("30 2 * * *", "03-28 01:00", "03-29 00:59", "03-29 01:00", "2026-03-29 03:00 CEST"),
    ],
    ids=["a long day", "before the hour that repeats", "in its second pass", "hourly", "spring"],
)
def test_the_clocks_change(project, run, cron, loaded, in_time, late, missed):
    expect(project, cron, time_zone="Europe/Berlin")
    assert [run(loaded, file=True), run(in_time), run(late)] == [None, None, missed]


@pytest.mark.parametrize(
    "seed",
    [
        "holiday,source,note\n2026-03-03,,\n2026-03-13,T,x\n",
        "\ufeffHoliday;Source\r\n03.03.2026;t\r\n13.03.2026\r\n",
        "holiday,source\n3/3/2026,\n3/13/2026,\n",
    ],
)
def test_a_holiday_ends_a_miss_and_wakes_no_watcher(project, run, seed):
    expect(project)
    run("03-02 06:00", file=True)
    assert run("03-03 08:00")
    project.save("seeds/delivery_holidays.csv", seed)
    assert run("03-03 09:00") is None
    assert run("03-04 07:00") == "2026-03-04 07:00 UTC"
    run("03-12 08:00")
    assert next_news(open_ledger(), time.time()) - time.time() == pytest.approx(95 * 3600, abs=60)
    assert findings.standing(open_ledger()) == []
    assert not any("came" in each.noted for each in notes_by_source(open_ledger())["t"])


def test_a_holiday_that_cannot_be_read_is_a_finding(project):
    expect(project)
    project.save(
        "seeds/delivery_holidays.csv", "holiday,source\n3/4/2026,\nEaster,\n2026-01-01,x\n"
    )
    assert [each.detail.partition(", ")[2] for each in findings.standing(open_ledger())] == [
        "line 2: '3/4/2026' could have the day or the month first. Write it as 2026-12-25.",
        "line 3: 'Easter' is no date. Write it as 2026-12-25.",
        "line 4: there is no source 'x'. Correct its name.",
    ]


def test_a_source_of_which_nothing_is_expected_any_more_is_not_late(project, run):
    expect(project)
    run("03-02 06:00", file=True)
    assert run("03-03 08:00")
    project.edit(f'expect: "{WEEKDAYS}"', "")
    assert run("03-03 09:00") is None


def test_expect_reads_no_file_again_and_sets_freshness_in_an_edited_source(project):
    project.add("n\n1\n")
    project.load(**{"a.csv": "n\n1\n"})
    assert "{count: 7, period: day}" in project.text()
    project.edit('description: ""', "description: Ours.")
    assert not (project.path / "seeds").exists()
    expect(project, "0 */6 * * *")
    seed = project.path / "seeds/delivery_holidays.csv"
    seed.write_text(ours := seed.read_text() + "2026-12-25,,\n")
    expect(project, "0 */6 * * *")
    assert seed.read_text() == ours
    assert "{count: 12, period: hour}" in project.text()
    assert project.load().entries == []


@pytest.mark.parametrize("cron", ["daily", "0 25 * * *", "0 0 31 2 *", "0 0 7 * * *", "0 7 * * Mo"])
def test_a_bad_expression_is_refused_with_an_example(project, cron):
    with pytest.raises(UsageError, match=r'expect of the source is .*as in "0 7 \* \* 1-5"'):
        expect(project, cron)
