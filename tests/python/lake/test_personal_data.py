"""`erase`, and a column that is dropped later, through the commands and in the whole home."""

import json
import signal
import sys

import manual
import pytest
from erasure_story import VALUES, WHERE, assert_the_others_count, spread
from harness import COMMAND
from lakes import holding

import filemart

pytestmark = pytest.mark.slow

KILLED_BEFORE_THE_LAKE_IS_CLEARED = """import os, signal
from filemart.cli import main
from filemart.lake import purge
purge.erase = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
main()"""


def test_the_manual(home_with):
    home = home_with("none")
    manual.follow(home, "personal-data.md")
    assert {name.split("/")[0] for name in holding(home.path, "ann@", "1972-04")} == {"archive"}
    assert holding(home.path, "use-your-own") == [".env"]


def test_an_erasure_leaves_no_value_in_the_home(home_with):
    home = home_with("none")
    spread(home, snapshots=["id, name, load_id, line_number", "id, points as name"])
    home.filemart("run", "--target", "dev")
    before = home.ledger().position
    assert "Maidenhair" in home.filemart("query", "from fct_people", "--as-of", "1")
    home.write({"published/dashboards/people.html": "Ashby"})
    places = {name.split("/")[0] for name in holding(home.path, *VALUES)}
    assert places == {"archive", "lake", "published", "quarantine", "warehouse"}

    trial = filemart.erase("people", WHERE, home=home.path, env=home.env)
    assert (trial.is_done, trial.rows, trial.versions, len(trial.purged)) == (False, 1, 1, 1)
    command = [sys.executable, "-c", KILLED_BEFORE_THE_LAKE_IS_CLEARED]
    home.call([*command, "erase", "people", "--where", WHERE, "--yes"], (-signal.SIGKILL,))
    done = home.complete([*COMMAND, "erase", "orders", "--where", WHERE, "--yes", "--json"])
    report = json.loads(done.stdout)
    assert [report[key] for key in ("exit_status", "rows", "items", "rejects")] == [0, 1, 1, 1]

    assert holding(home.path, *VALUES) == []
    assert_the_others_count(home)
    for snapshot in ("snap_0", "snap_1"):
        assert set(home.in_warehouse(f"select id from main_snapshots.{snapshot}")) == {(2,)}
    assert (
        home.value("select sum(rows_erased) from fct_file_loads where erased_at is not null") == 3
    )
    home.assert_equals_full_refresh()
    past = home.filemart("query", "select name from fct_people", "--as-of", str(before))
    assert "Bo Birch" in past
    assert "Ann" not in past
    assert "Erased rows are left out of the past too" in past
    assert "Load 4 is no longer kept" in home.filemart("trace", "fct_people")
    home.filemart("verify")


def test_a_column_that_is_dropped_later_leaves_the_home_with_its_originals(home_with):
    home, head = home_with("none"), "id,email,points\n"
    first = home.drop(
        "people/a.csv", f"{head}1,ann@ashby.org,1\n2,bo@ashby.org,2\n3,c@ashby.org,x\n"
    )
    home.write({"sample.csv": f"{head}1,a,1\n"})
    home.filemart("add", "people", "sample.csv", "--keep-originals", "0d")
    home.filemart("run", status=3)
    assert not first.exists()
    assert holding(home.path / "published", "ashby.org")

    home.filemart("add", "people", "sample.csv", "--drop", "email", "--mode", "snapshot")
    assert "are no longer kept" in home.filemart("run", status=3)
    assert holding(home.path, "ashby.org") == []
    assert home.rows("select id, points from fct_people_history order by 1") == [(1, 1), (2, 2)]
    assert "No new files" in home.filemart("run")
