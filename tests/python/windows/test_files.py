"""Loading, where open files cannot be deleted, names are limited and links are scarce."""

import gzip
import os
import stat
import sys
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from harness import zipped
from lakes import open_ledger, quietly
from saved_tables import workbook
from sources import servers
from windows import rules

from filemart.api.verify import verify
from filemart.build.marts.export import Format, export
from filemart.errors import explained
from filemart.lake import purge
from filemart.lake.ingest.amend import reload
from filemart.lake.ingest.inbox import folder_and_pattern
from filemart.lake.purge.erasing import erase_rows
from filemart.lake.storage import LocalStorage, disk
from filemart.workspace import Workspace
from loaders.errors import FilemartError
from loaders.formats.structured import flatten
from loaders.formats.text import spelt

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
        time.sleep(0.05)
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
def test_an_export_that_excel_has_open_is_named(shop):
    with duckdb.connect() as db, shop.save("out/t.csv", "old").open("rb"):
        db.execute("create table t as select 1 as id")
        with pytest.raises(FilemartError, match=r"out.t\.csv: "), explained():
            export(db, ["t"], shop.path / "out", Format.CSV)
    assert [each.read_text() for each in (shop.path / "out").iterdir()] == ["old"]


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


@pytest.mark.skipif(sys.platform == "win32", reason="only a server's file can have such a name")
@pytest.mark.parametrize("name", ["10:30.csv", 'a"b|c?.csv', "aux.csv", "NUL", "a.csv.", "a.csv "])
def test_an_original_is_kept_under_a_name_that_windows_allows(project, monkeypatch, name):
    project.save(f"exports/{name}", rows(1))
    project.add(rows(1), key=["id"], inbox=["exports"])
    assert loaded(project.load()) == [(name, "loaded")]
    [kept] = project.path.glob("archive/t/*/*")
    rules.impose(monkeypatch.setattr)
    assert kept.read_text() == rows(1)
    assert_sound()


@pytest.mark.skipif(sys.platform == "win32", reason="its archive never had such a name")
def test_an_original_keeps_the_name_that_an_earlier_release_gave_it(project, monkeypatch):
    project.add(rows(1), key=["id"])
    with monkeypatch.context() as patch:
        patch.setattr("filemart.lake.ingest.reading.original_name", str)
        project.load(**{"10:30.csv": rows(1)})
    assert loaded(reload(open_ledger(), quietly, [])) == [("10:30.csv", "loaded")]
    assert [each.name for each in project.path.glob("archive/t/*/*")] == ["10:30.csv"]


@pytest.mark.slow
def test_a_servers_file_is_closed_before_its_download_is_deleted(shop, tmp_path, monkeypatch):
    pytest.importorskip("paramiko")
    pytest.importorskip("asyncssh")
    server = servers.Sftp(tmp_path)
    (server.root / "a.csv").write_text(rows(1))
    shop.add(rows(1), inbox=[f"sftp://reader@127.0.0.1:{server.port}/*.csv"])
    monkeypatch.setenv("FILEMART_SFTP_KNOWN_HOSTS", str(server.known_hosts))
    monkeypatch.setenv("FILEMART_SFTP_PASSWORD", servers.PASSWORD)
    try:
        assert loaded(shop.load()) == [("a.csv", "loaded")]
    finally:
        server.stop()


def test_one_original_serves_for_names_that_differ_in_case(shop):
    shop.load(**{"a.csv": rows(1)})
    shop.load(**{"A.csv": rows(1)})
    *others, kept = sorted(shop.path.glob("archive/t/*/*"), reverse=True)
    for each in others:  # as a disk that ignores case has it
        each.replace(kept)
    assert_sound()


def test_rows_are_erased_and_a_file_is_taken_out_of_its_zip(shop):
    shop.load(**{"a.zip": zipped({"a.csv": rows(1, 2), "b.csv": rows(3)})})
    ledger = open_ledger()
    assert erase_rows(ledger, "t", "id = 2", is_trial=False).rows.total() == 1
    purge.erase(ledger, ledger.last_purge)
    [kept] = shop.path.glob("archive/t/*/*")
    with zipfile.ZipFile(kept) as archive:
        assert archive.namelist() == ["b.csv"]
    assert_sound()


def parquet(table):
    pq.write_table(table, content := pa.BufferOutputStream())
    return content.getvalue().to_pybytes()


def test_times_with_a_zone_need_no_list_of_zones(project, monkeypatch):
    storable = flatten._storable

    def in_an_unknown_zone(values):  # as UTC is to Arrow where Windows lacks that list
        values = storable(values)
        is_zoned = getattr(values.type, "tz", None)
        return values.cast(pa.timestamp("us", "Nowhere/Land")) if is_zoned else values

    monkeypatch.setattr(flatten, "_storable", in_an_unknown_zone)
    times = pa.array([3_600_000_000], pa.timestamp("us", "Europe/Berlin"))
    content = parquet(pa.table({"id": [1], "seen": times}))
    assert project.add(content, "a.parquet", key=["id"])["seen"] == "timestamp"
    assert project.read(content, "a.parquet")["t"] == [(1, 1, datetime(1970, 1, 1, 1))]
    assert spelt(times).to_pylist() == ["1970-01-01 01:00:00.000000Z"]


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.csv", lambda: rows(*range(30)).encode()),
        ("a.csv.gz", lambda: gzip.compress(rows(1).encode())),
        ("a.zip", lambda: zipped({"a.csv": rows(1), "b.zip": zipped({"b.csv": "other\n1\n"})})),
        ("a.json", lambda: b'[{"id": 1, "n": 1}]'),
        ("a.jsonl", lambda: b'{"id": 1, "n": 1}\n{"id": 2, "n": 1}\n'),
        ("a.xml", lambda: b"<a><r><id>1</id><n>1</n></r><r><id>2</id><n>1</n></r></a>"),
        ("a.parquet", lambda: parquet(pa.table({"id": [1], "n": [1]}))),
        ("a.xlsx", lambda: workbook(sheet=[["id", "n"], [1, 1]])),
    ],
)
def test_a_large_file_is_closed_whether_read_cut_or_quarantined(shop, monkeypatch, name, make):
    monkeypatch.setattr("loaders.formats.containers._IN_MEMORY_BYTES", 8)
    shop.edit('name: "n",', "name: missing,")
    assert {each.status for each in shop.load(**{name: make()}).entries} == {"quarantined"}
    shop.edit("name: missing,", 'name: "n",')
    shop.load(**{f"cut-{name}": make()[:-9]})
    assert open_ledger().loads()[0].status == "loaded"
    assert list((shop.path / "warehouse/scratch").iterdir()) == []


def test_a_large_file_is_not_moved_while_a_slow_disk_takes_it(shop, monkeypatch):
    monkeypatch.setattr("loaders.formats.containers._IN_MEMORY_BYTES", 8)
    monkeypatch.setattr(disk, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(os, "fsync", lambda descriptor: time.sleep(0.05))
    assert loaded(shop.load(**{"a.csv": rows(1)})) == [("a.csv", "loaded")]
