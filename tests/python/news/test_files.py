"""What channels hear of quarantined files and rejects. The ledger tells these with no build."""

import time
from datetime import timedelta

import duckdb
import pytest
from lakes import open_ledger

from filemart.lake.ingest import amend
from filemart.lake.ledger import Change
from filemart.notify import Announcer, forget_what_has_gone, next_news
from filemart.notify.memory import memories
from filemart.notify.notices import without_cells
from loaders.errors import UsageError


@pytest.fixture
def run(project, webhook, monkeypatch):
    project.add("n,day,amount\n1,2024-01-13,2.50\n")
    monkeypatch.setenv("FILEMART_NOTIFY", f"json://{webhook.address}")

    def load_and_tell(**files):
        """The lines of the new message, if there is one."""
        before, ledger = len(webhook.posts), open_ledger()
        announcer = Announcer(ledger)
        project.load(**{f"{name}.csv": content for name, content in files.items()})
        ledger.refresh()
        announcer.finish()
        [lines] = [post["message"].splitlines() for post in webhook.posts[before:]] or [[]]
        return lines

    return load_and_tell


def unfit(number):
    return f"other\n{number}\n"


def with_a_reject(number):
    return f"n,day,amount\n{number},2024-01-13,1.00\n{number},2024-01-14,hush\n"


def places(lines):
    return [": ".join(line.split(": ")[:2]) for line in lines]


def test_a_backfill_in_one_run_is_one_short_message_that_hides_no_other_kind(run, webhook):
    lines = run(**{f"a{n:02}": unfit(n) for n in range(40)}, z=with_a_reject(1))
    assert webhook.posts[0]["title"] == "filemart: 40 quarantined files, 1 file with rejected rows"
    assert lines[10] == "quarantined: t: 30 more like these are in fct_file_loads."
    assert places(lines[9:]) == ["quarantined: t/a09.csv", "quarantined: t", "rejected: t/z.csv"]
    assert run() == []


def test_a_backfill_in_many_runs_is_a_message_an_hour_and_loses_nothing(run, time_machine):
    time_machine.move_to(time.time())
    sent = [run(**{f"a{n}": unfit(n)}) for n in range(6)]
    assert list(map(len, sent)) == [1, 1, 2, 0, 0, 0]
    assert "will wait" in sent[2][1]
    assert next_news(open_ledger(), time.time()) == pytest.approx(time.time() + 3600, abs=120)
    time_machine.shift(timedelta(hours=1))
    assert places(run())[:3] == [
        "quarantined: t/a3.csv",
        "quarantined: t/a4.csv",
        "quarantined: t/a5.csv",
    ]
    assert run(a6=unfit(6)) == []
    assert places(run(b=with_a_reject(1)))[:2] == ["quarantined: t/a6.csv", "rejected: t/b.csv"]
    time_machine.shift(timedelta(days=1))
    assert [len(run(**{f"c{n}": unfit(f"c{n}")})) for n in range(2)] == [1, 1]


def test_a_channel_gets_its_kinds_and_a_change_of_them_repeats_nothing(run, webhook, monkeypatch):
    url = f"json://{webhook.address}/hook"
    monkeypatch.setenv("FILEMART_NOTIFY", f"{url}?kinds=late,quarantined")
    assert places(run(a=unfit(1), b=with_a_reject(1))) == ["quarantined: t/a.csv"]
    monkeypatch.setenv("FILEMART_NOTIFY", url)
    assert places(run()) == ["rejected: t/b.csv"]
    monkeypatch.setenv("FILEMART_NOTIFY", f"{url}?kinds=quarantined,lat")
    with pytest.raises(UsageError, match=r"URL 1 .* choices are alerts, build, findings, late"):
        run()


def test_files_that_are_read_again_are_no_news(run, project):
    assert len(run(a=unfit(1), b=with_a_reject(1))) == 2
    project.edit("data_type: bigint", "data_type: double")
    assert run() == []
    assert len(open_ledger().select(load_id=[2])) == 2


@pytest.mark.parametrize(
    "cell",
    [
        "hush",
        "it's hush",
        '"""hush"" it\'s"',
        "`hush`",
        "' hush '",
        "hush\\",
        '"a\nhush"',
        "hush" * 30,
    ],
)
def test_the_reason_for_quarantining_a_file_has_no_value(run, cell):
    [line] = run(a=f"n,day,amount\n1,2024-01-13,{cell}\n")
    assert "hush" in open_ledger().loads()[0].reason
    assert "on line 2: amount is ..., not a" in line
    assert "hush" not in line


@pytest.mark.parametrize(
    ("reason", "sent"),
    [
        ("its dates, such as 1/2/1980, could have", "its dates, such as ..., could have"),
        ("nothing tells whether 1,234 has decimals", "nothing tells whether ... has decimals"),
        ("zip is 01234, which as a number", "zip is ..., which as a number"),
        (
            "give the table's meta `footer: [Ann*]`, and",
            "give the table's meta `footer: [...]`, and",
        ),
        ("fails the check kind in ('a', 'b')", "fails the check kind in ('a', 'b')"),
        ("a is 'fails the check hush', not a date", "a is ..., not a date"),
        ('the table\'s meta `delimiter: ";"`', 'the table\'s meta `delimiter: ";"`'),
    ],
)
def test_each_way_of_quoting_a_cell_is_left_out(reason, sent):
    assert without_cells(reason) == sent


def publish(project, *findings):
    (project.path / "published").mkdir(exist_ok=True)
    with duckdb.connect(project.path / "published/marts.duckdb") as db:
        db.execute("""create or replace table fct_findings
            (area text, kind text, load_id int, detail text, advice text, finding_number int)""")
        for load_id, detail in findings:
            db.execute(
                "insert into fct_findings values ('t', 'k', ?, ?, null, 1)", (load_id, detail)
            )


def test_a_finding_that_comes_back_is_news_and_its_text_is_never_stored(run, project):
    run(a=unfit(1))
    publish(project, (None, "Ann owes 5."))
    assert [run(), run()] == [["finding: t: Ann owes 5."], []]
    [file] = (project.path / "lake/notified").iterdir()
    assert b"Ann" not in file.read_bytes()
    publish(project)
    Announcer(open_ledger()).finish(is_whole=False)  # as after --select
    publish(project, (None, "Ann owes 5."))
    assert run() == []
    publish(project)
    assert run() == []
    publish(project, (None, "Ann owes 5."))
    assert run() == ["finding: t: Ann owes 5."]

    publish(project)
    amend.withdraw(open_ledger(), "a.csv")
    forget_what_has_gone(open_ledger())
    assert [each.told().notices for each in memories(open_ledger().storage).values()] == [{}]


def test_the_first_run_after_an_upgrade_tells_only_of_what_it_brings(run, project, webhook):
    """Its first loads are recorded as by release 0.2.0, which counted no skipped lines."""
    project.load(**{"old.csv": unfit(1), "older.csv": with_a_reject(1)})
    old = [each._replace(rows_skipped=None) for each in open_ledger().loads()]
    open_ledger().commit(lambda: Change(old))
    publish(project, (2, "Old words."), (None, "Old words."))
    announcer = Announcer(ledger := open_ledger())
    project.load(**{"new.csv": unfit(2)})
    ledger.refresh()
    publish(project, (2, "New words."), (None, "New words."), (3, "Of the new file."))
    announcer.finish()
    assert places(webhook.posts[0]["message"].splitlines()) == [
        "quarantined: t/new.csv",
        "finding: t/new.csv",
    ]
    assert places(run(newer=unfit(3))) == ["quarantined: t/newer.csv"]
