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
    assert "The next file's rows are added. It is held if it repeats" in added(project, samples)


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
