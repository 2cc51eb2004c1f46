"""Bytes that reach a landing file after it was loaded are never lost."""

import os
import subprocess
import sys

import pytest
from harness import COMMAND, flights
from lakes import open_ledger

from filemart.api.purge import choosing
from filemart.lake import purge as lake
from filemart.lake.ingest import landing
from filemart.lake.ingest.load import load_landing

NOBODY = 65534
ROW = flights(2).splitlines(keepends=True)[1]


def retained(home):
    return [each for each in home.path.glob("landing/**/.filemart-loaded/**/*") if each.is_file()]


def rows_by_load(home):
    return [(load.path, load.rows_loaded) for load in home.ledger().loads()]


@pytest.fixture
def load(bare_home, monkeypatch):
    """Load in this process, on a file system that says nothing of writers, as a share's."""
    monkeypatch.chdir(bare_home.path)
    monkeypatch.setenv("FILEMART_HOME", str(bare_home.path))
    monkeypatch.setattr("filemart.lake.ingest.arrivals.SETTLE_SECONDS", 0)
    monkeypatch.setattr("filemart.lake.storage.writers._is_local", lambda descriptor: False)
    return lambda: load_landing(open_ledger(), lambda done, total: None)


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="it needs a second user")
def test_another_users_later_rows_are_loaded(bare_home):
    folder = bare_home.path / "landing/flights/east"
    folder.mkdir(parents=True)
    folder.chmod(0o777)
    script = 'exec 3> a.csv; while IFS= read -r line; do echo "$line" >&3; echo; done'
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    # Root may take a lease on any file, unless it gives that right up.
    as_ordinary_user = ["setpriv", "--bounding-set=-lease", *COMMAND, "load"]

    with subprocess.Popen(["sh", "-c", script], cwd=folder, user=NOBODY, **pipes) as writer:
        for text in flights(1), ROW:
            for line in text.splitlines(keepends=True):
                writer.stdin.write(line)
                writer.stdout.readline()
            bare_home.call(as_ordinary_user, 0)
            assert not (folder / "a.csv").exists()
    assert rows_by_load(bare_home) == [("east/a.csv", 1), ("east/a.csv", 2)]
    assert [each.stat().st_uid for each in retained(bare_home)] == [NOBODY]

    assert "No new files" in bare_home.filemart("load")
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize("name", ["a.csv", "ä" * 125 + ".csv"], ids=["short", "longest"])
def test_a_late_write_and_a_new_file_of_the_same_name_are_both_read(bare_home, load, name):
    with bare_home.drop(f"flights/{name}", flights(1)).open("a") as writer:
        load()
        assert load().entries == []
        writer.write(ROW)
    bare_home.drop(f"flights/{name}", flights(3, 4, 5))
    load()
    assert sorted(rows_by_load(bare_home)) == [(name, 1), (name, 2), (name, 3)]
    assert (load().entries, len(retained(bare_home))) == ([], 2)


def test_a_write_just_before_the_file_is_moved_is_read(bare_home, load, monkeypatch):
    path, rename = bare_home.drop("flights/a.csv", flights(1)), os.rename

    def write_first(source, target):
        if source == str(path):
            with path.open("a") as writer:
                writer.write(ROW)
        rename(source, target)

    with monkeypatch.context() as patch:
        patch.setattr("filemart.lake.storage.writers._is_local", lambda descriptor: True)
        patch.setattr("os.rename", write_first)
        load()
    load()
    assert rows_by_load(bare_home) == [("a.csv", 1), ("a.csv", 2)]


def test_a_quiet_file_takes_the_place_of_its_archived_copy(bare_home, load, monkeypatch):
    with bare_home.drop("flights/a.csv", flights(1)).open("a") as writer:
        load()
        monkeypatch.setattr(landing, "WATCHED_SECONDS", -1)
        load()
        assert list((bare_home.path / "landing/flights").iterdir()) == []
        bare_home.filemart("verify")
        writer.write(ROW)
    [original] = bare_home.path.glob("archive/flights/*/a.csv")
    assert original.read_text() == flights(1) + ROW
    assert "a.csv" in bare_home.filemart("verify", status=1)


def test_a_purge_erases_the_retained_file(bare_home, load):
    bare_home.drop("flights/a.csv", flights(1))
    bare_home.drop("flights/b.csv", flights(2))
    load()
    choosing.record(ledger := open_ledger(), "a.csv")
    lake.erase(ledger, ledger.last_purge)
    assert [each.read_text() for each in retained(bare_home)] == [flights(2)]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can tell that it has no writer")
def test_a_retained_file_that_cannot_be_deleted_is_named(bare_home, load):
    bare_home.drop("flights/a.csv", flights(1))
    load()
    [file] = retained(bare_home)
    file.parent.chmod(0o555)
    # Root may delete anywhere, unless it gives that right up.
    obedient = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    said = bare_home.call([*obedient, *COMMAND, "load"], 3)
    assert "a.csv: it was read, but cannot be deleted: Permission denied" in said

    file.parent.chmod(0o755)
    bare_home.filemart("load")
    assert (retained(bare_home), rows_by_load(bare_home)) == ([], [("a.csv", 1)])
