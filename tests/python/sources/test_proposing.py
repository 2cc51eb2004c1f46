"""What `filemart add` says of a mode, and what it asks when samples cannot simply be appended."""

import re
import shlex

import pytest

from filemart.workspace import Workspace
from loaders.errors import UsageError

DAYS = "day,shop,amount\n2024-06-01,a,1\n2024-06-01,b,2\n2024-06-02,a,3\n"


def added(project, samples, *options, status=0):
    paths = [project.save(f"samples/{name}", text) for name, text in samples.items()]
    return project.filemart("add", "t", *paths, *options, status=status)


@pytest.mark.parametrize(
    ("later", "offered"),
    [
        ("day,shop,amount\n2024-06-02,a,3\n2024-06-03,a,4\n", "--overlap skip"),
        ("day,shop,amount\n2024-06-02,a,30\n2024-06-03,a,4\n", "--key day,shop"),
    ],
    ids=["overlap", "restate"],
)
def test_samples_that_repeat_each_other_are_asked_about(project, later, offered):
    samples = {"a.csv": DAYS, "b.csv": later}
    answers = re.findall("`(--.*?)`", " ".join(added(project, samples, status=2).split()))
    others = ["--mode snapshot --key day,shop", "--mode replace --per day", "--overlap keep"]
    assert answers == [offered, *others]
    assert not list(project.path.glob("models/*/t"))
    added(project, samples, *shlex.split(answers[2]))
    assert Workspace.here().sources["t"].records.spec.per == ("day",)


def test_at_a_terminal_the_answer_becomes_a_setting(project):
    samples = {"a.csv": DAYS, "b.csv": DAYS + "2024-06-03,a,4\n"}
    project.add(samples, choose=lambda doubt: doubt.fixes[0])
    assert "overlap: skip" in project.text()


def test_samples_of_other_days_are_appended_with_no_question(project):
    samples = {f"{n}.csv": f"shop,day,amount\na,2024-06-0{n},1\nb,2024-06-0{n},2\n" for n in (1, 2)}
    assert "The next file's rows are added. It is quarantined if it repeats" in added(
        project, samples
    )


def test_snapshots_that_look_like_parts_get_the_option_that_names_them(project):
    samples = {"east.csv": "sku,n\nE1,1\n", "west.csv": "sku,n\nW1,1\n"}
    output = " ".join(added(project, samples, "--mode", "snapshot", "--key", "sku").split())
    option = re.search("FILE (--from-path .*?)`", output)[1]
    assert "replaces all the rows of its part" in added(project, samples, *shlex.split(option))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"mode": "replace"}, "needs --per"),
        ({"per": ("week",)}, "no column week"),
        ({"mode": "snapshot", "per": ("day",)}, "day is in the rows of t. Use the mode replace"),
        ({"deleted_when": "amount = 0"}, "deleted_when is for merge"),
        ({"key": ("day", "shop"), "same_name": "adds"}, "same_name is for append"),
        ({"key": ("day", "shop"), "deleted_when": "op = 'D'"}, '"op" (was )?not found'),
    ],
)
def test_settings_that_do_not_fit_the_mode_are_refused(project, settings, message):
    with pytest.raises(UsageError, match=message):
        project.add(DAYS, **settings)


def test_a_period_is_worked_out_from_a_date_and_a_row_without_one_is_rejected(project):
    month = ("--from-sql", "month=strftime(day, '%Y-%m')", "--per", "month")
    assert re.search(r"month +varchar +2024-06 +from: sql", added(project, {"a.csv": DAYS}, *month))
    read = project.read(DAYS + "2024-07-31,a,4\n,a,5\n")
    assert [row[-1] for row in read["t"]] == ["2024-06"] * 3 + ["2024-07"]
    assert read["rejects"] == [(6, 'fails the check "month" is not null')]


def test_a_column_from_the_path_is_shown_and_can_be_given_another_pattern(project):
    samples = {"north-depot/a.csv": DAYS}
    assert re.search(
        r"site +varchar +depot", added(project, samples, "--from-path", r"site=(\w+)/a")
    )
    added(project, samples, "--from-path", "site=([^/]+)/a")
    assert project.read(DAYS, folders=("south-depot",))["t"][0][-1] == "south-depot"
    with pytest.raises(UsageError, match="has a column shop"):
        project.add(DAYS, from_path={"shop": "(.*)"})


def test_a_period_is_not_offered_as_the_key(project):
    assert "The key may be" not in added(
        project, {"a.csv": "month,n\nMay,1\nJune,2\n"}, "--per=month"
    )
