"""Loading, where open files cannot be deleted, names are limited and links are scarce."""

import os
import stat
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
from lakes import open_ledger, quietly
from windows import rules

from filemart.api.verify import verify
from filemart.errors import explained
from filemart.lake.ingest.inbox import folder_and_pattern
from filemart.lake.storage import LocalStorage, disk
from filemart.workspace import Workspace
from loaders.errors import FilemartError

ONLY_LINUX_AND_WINDOWS = pytest.mark.skipif(sys.platform == "darwin", reason="macOS cannot tell")


def rows(*ids):
    return "id,n\n" + "".join(f"{each},{each}\n" for each in ids)


def loaded(result):
    assert result.left == []
    return [(entry.path, entry.status) for entry in result.entries]


def assert_sound():
    verdict = verify(Workspace.here(), quietly, False)
    assert (verdict.faults, verdict.notes) == ([], [])


def test_the_rules_hold(shop):
    with (shop.path / "a.txt").open("w") as file:
        file.write("é\n")
        if sys.platform != "darwin":
            with pytest.raises(PermissionError):
                os.unlink(file.name)
    assert sys.platform == "darwin" or Path(file.name).read_bytes() == b"\xe9\r\n"


@pytest.mark.parametrize(
    "address",
    [r"exports\*.csv", r".\exports\**\*.csv", "exports\\", r"exports\a.csv", r"{}\exports\*.csv"],
)
def test_an_inbox_may_have_backslashes(shop, address):
    shop.save("exports/a.csv", rows(1))
    shop.add(rows(1), inbox=[address.format(str(shop.path).replace("/", "\\"))])
    assert loaded(shop.load()) == [("a.csv", "loaded")]


@pytest.mark.parametrize(
    ("address", "folder", "pattern"),
    [
        (r"\\server\share\in\*.csv", "//server/share/in/", "*.csv"),
        (r"\\server\c$\*\orders.csv", "//server/c$/", "*/orders.csv"),
        (r"D:\*.csv", "D:/", "*.csv"),
        (r"\\?\D:\in", "D:/in", ""),
        ("/D:/in/*.csv", "D:/in/", "*.csv"),  # what is left of file:///D:/in/*.csv
        ("/*.csv", "/", "*.csv"),
        ("*.csv", "", "*.csv"),
    ],
)
def test_an_inbox_may_be_a_share_or_a_drive(address, folder, pattern):
    assert folder_and_pattern(address) == (folder, pattern)


def test_a_folder_that_is_not_there_fails_the_run(shop):
    shop.add(rows(1), inbox=[r"nowhere\*.csv"])
    result = shop.load()
    assert result.exit_status == 1
    assert "cannot be read" in result.left[0].reason


def test_a_path_may_be_longer_than_260_characters(shop):
    name = f"{'folder ' * 20}x/{'name ' * 40}.csv"
    LocalStorage(shop.path).put(f"landing/t/{name}", rows(1).encode())
    assert loaded(shop.load()) == [(name, "loaded")]
    assert list(LocalStorage(shop.path).list("landing")) == []
    assert_sound()


@pytest.mark.parametrize(
    ("path", "spelt"),
    [(r"C:\home\a", r"\\?\C:\home\a"), (r"\\server\share\a", r"\\?\UNC\server\share\a")],
)
def test_the_spelling_for_long_paths_stays_out_of_errors(path, spelt):
    assert disk.extended(path) == disk.extended(spelt) == spelt
    with pytest.raises(FilemartError) as told, explained():
        raise PermissionError(13, "Access is denied", spelt)
    assert str(told.value).startswith(f"{path}: Access is denied.")


def test_a_lake_needs_no_hard_links(shop, monkeypatch):
    rules.without_hard_links(monkeypatch.setattr)
    assert loaded(shop.load(**{"a.csv": rows(1)})) == [("a.csv", "loaded")]
    assert loaded(shop.load(**{"b.csv": rows(1)})) == [("b.csv", "duplicate")]
    assert open_ledger().position == 2
    assert_sound()


def test_without_hard_links_one_of_racing_writers_wins(tmp_path, monkeypatch):
    rules.without_hard_links(monkeypatch.setattr)
    rename, together = os.rename, threading.Barrier(4)

    def slowly(*paths):  # so that all four would find the name free
        threading.Event().wait(0.05)
        rename(*paths)

    def create(number):
        together.wait()
        return LocalStorage(tmp_path).create("commit", bytes([number]))

    monkeypatch.setattr(os, "rename", slowly)
    with ThreadPoolExecutor(4) as threads:
        won = list(threads.map(create, range(4)))
    assert [number for number in range(4) if won[number]] == [*(tmp_path / "commit").read_bytes()]


def test_a_read_only_file_leaves_the_landing_zone(shop):
    shop.drop("t/a.csv", rows(1)).chmod(stat.S_IREAD)
    assert loaded(shop.load()) == [("a.csv", "loaded")]
    assert list(LocalStorage(shop.path).list("landing")) == []


def test_a_file_that_a_scanner_has_open_for_a_moment_is_waited_for(shop, monkeypatch):
    monkeypatch.setattr(disk, "PATIENCE_SECONDS", 30)
    storage = LocalStorage(shop.path)
    storage.put("note", b"old")
    threading.Timer(0.2, storage.open("note").close).start()
    storage.put("note", b"new")
    assert (shop.path / "note").read_bytes() == b"new"


@ONLY_LINUX_AND_WINDOWS
def test_a_file_that_stays_open_is_loaded_once_and_removed_later(shop):
    with shop.drop("t/a.csv", rows(1)).open("rb"):
        result = shop.load()
    assert [each.status for each in result.entries] == ["loaded"]
    assert "read, but not removed" in result.left[0].reason
    assert loaded(shop.load()) == []
    assert list((shop.path / "landing/t").iterdir()) == []


@ONLY_LINUX_AND_WINDOWS
def test_a_file_with_a_writer_waits_and_is_then_deleted_at_once(shop):
    with shop.drop("t/a.csv", rows(1)).open("ab"):
        result = shop.load()
    assert (result.entries, result.left[0].reason) == ([], "still being written")
    assert loaded(shop.load()) == [("a.csv", "loaded")]
    assert list((shop.path / "landing/t").iterdir()) == []


class Junction:
    """A link to a folder as Windows lists a junction: as a folder, and as no link."""

    def __init__(self, entry):
        self.name, self.path = entry.name, entry.path

    def is_dir(self, follow_symlinks=True):
        return True

    def is_symlink(self):
        return False

    is_file = is_symlink

    def stat(self, follow_symlinks=True):
        return SimpleNamespace(st_reparse_tag=0xA0000003)


def test_files_behind_a_junction_stay_where_they_are(project, tmp_path, monkeypatch):
    project.add(rows(1), key=["id"])
    theirs = project.save(tmp_path / "share/a.csv", rows(1))
    link, scandir = project.path / "landing/t/share", os.scandir
    if sys.platform == "win32":
        project.call(["cmd", "/c", "mklink", "/j", link, theirs.parent])
    else:
        link.symlink_to(theirs.parent)
        monkeypatch.setattr(
            "filemart.lake.storage.local.os",
            SimpleNamespace(
                **vars(os)
                | {
                    "scandir": lambda path: [
                        Junction(e) if e.is_symlink() else e for e in scandir(path)
                    ]
                }
            ),
        )
    assert loaded(project.load()) == [("share/a.csv", "loaded")]
    assert theirs.exists()
