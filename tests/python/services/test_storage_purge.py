"""What a purge erases from the lake, the archive and the quarantine, and what it leaves."""

import gzip
import io
import zipfile

import pytest
from harness import flights, zipped
from lakes import FOLDER_ONLY, open_ledger

from filemart.api.purge import choosing
from filemart.lake import ledger
from filemart.lake.ingest import amend
from filemart.lake.ingest.arrivals import in_landing
from filemart.lake.ingest.reading import Reader
from filemart.lake.ingest.recording import record
from filemart.lake.purge import erase
from filemart.workspace import Workspace
from loaders.errors import FilemartError, UsageError

SECRET = "Hushville"
WITH_SECRET = flights(7, 8).replace("Omaha", SECRET) + f"never,AA,9,OMA,{SECRET},0\n"


def purge(name):
    choosing.record(open_ledger(), name)
    lake = open_ledger()
    erase(lake, max(lake.ever("ledger_position", status=["purged"])))


def read_landing(lake):
    """What a loader holds just before it commits."""
    reader = Reader(Workspace.here(), lake.storage, lake.home.path, {}, open_ledger().position)
    return reader.read(list(in_landing(Workspace.here(), lake.storage, ["flights"])))


@pytest.fixture
def filled(lake):
    """The secret file shares a part and a nested zip with others, and came twice more."""
    inner = zipped({"in/secret.csv": WITH_SECRET, "in/b.csv": flights(2)})
    outer = zipped(
        {"a.csv": flights(1), "inner.zip.gz": gzip.compress(inner), "z.csv": "a,b\n1,2\n"}
    )
    lake.load({"flights/1.zip": outer, "flights/2.csv": flights(3)})
    lake.load(
        {"flights/copy.csv": WITH_SECRET, "flights/rezipped.zip": zipped({"c.csv": WITH_SECRET})}
    )
    lake.reload("secret.csv")
    assert len(lake.holding(SECRET)) == 8
    return lake


def assert_erased(lake):
    assert lake.holding(SECRET) == []
    assert lake.flights() == [(1, 1), (2, 2), (5, 3)]
    assert [id for id, _, status in lake.states() if status == "purged"] == [3, 6, 7]
    assert lake.verify().exit_status == 0


def test_every_copy_goes_and_the_other_files_can_still_be_read_again(filled):
    [before] = open_ledger().loads(load_id=[3])
    purge("secret.csv")
    assert_erased(filled)
    [after] = open_ledger().loads(load_id=[3])
    assert after.sha256 == before.sha256
    assert after.recorded_at > before.recorded_at

    assert filled.reload().left == []
    assert_erased(filled)
    purge("a.csv")  # from the zip as it first was, and as the reload kept it
    assert filled.holding("AA,1,OMA") == []


@FOLDER_ONLY
def test_a_purge_may_be_killed_at_any_write(filled):
    for _ in filled.each_kill(lambda: purge("secret.csv")):
        assert set(filled.flights()) >= {(1, 1), (2, 2), (5, 3)}
        purge("secret.csv")
        assert_erased(filled)


def test_what_the_ledger_quotes_of_a_quarantined_file_goes_with_its_rows(lake, monkeypatch):
    monkeypatch.setattr(ledger, "CHECKPOINT_EVERY", 1)
    mostly_bad = flights(7).replace("Omaha", SECRET) + f"{SECRET},AA,9,OMA,Omaha,0\n" * 2
    lake.load({"flights/a.csv": flights(1), "flights/bad.csv": mostly_bad})
    places = {key.rsplit("/", 2)[0] for key in lake.holding(SECRET)}
    assert places >= {"lake", "lake/ledger", "archive/_ledger", "quarantine/flights"}

    purge("bad.csv")

    assert lake.holding(SECRET) == []
    assert lake.flights() == [(1, 1)]
    assert lake.verify().exit_status == 0


def test_what_crashes_left_goes_too_and_a_loader_at_work_starts_again(lake):
    lake.storage.put("landing/flights/secret.csv", WITH_SECRET.encode())
    read_landing(lake)  # died before its commit
    record(open_ledger(), read_landing(lake))  # died before it cleared the landing zone
    lake.storage.put("archive/flights/.unfinished-1", WITH_SECRET.encode())
    lake.storage.put("landing/flights/z.csv", flights(1).encode())
    at_work = read_landing(lake)

    purge("secret.csv")

    with pytest.raises(FilemartError, match="A purge ran"):
        record(open_ledger(), at_work)
    lake.load({})
    assert lake.holding(SECRET) == []
    assert lake.flights() == [(2, 1)]


@FOLDER_ONLY
def test_withdrawn_rows_stay_until_they_are_purged_and_a_new_drop_loads_anew(lake):
    lake.load(
        {"flights/a.csv": flights(1).replace("Omaha", "Elsewhere"), "flights/b.csv": WITH_SECRET}
    )
    for name in ("a.csv", "b.csv"):
        amend.withdraw(open_ledger(), name)
    purge("b.csv")
    assert (len(lake.holding("Elsewhere")), lake.holding(SECRET)) == (2, [])

    lake.load({"flights/b.csv": WITH_SECRET})
    purge("a.csv")
    assert lake.flights() == [(3, 7), (3, 8)]
    assert lake.verify().exit_status == 0


@FOLDER_ONLY
def test_the_same_bytes_from_another_device_stay_unless_they_are_named(lake):
    readings = "timestamp,temperature\n2024-06-01 10:00:00,20\n"
    lake.load(
        {f"devices/{path}": readings for path in ("a.csv", "pump/one/a.csv", "pump/two/a.csv")}
    )
    chosen = choosing.chosen(open_ledger(), "one/a.csv")
    assert [load.load_id for load in choosing.twins(open_ledger(), chosen)] == [3]
    purge("one/a.csv")
    assert [status for *_, status in lake.states()] == ["purged", "purged", "loaded"]
    assert lake.verify().exit_status == 0


@FOLDER_ONLY
def test_a_name_of_two_files_is_refused_and_without_yes_nothing_changes(lake):
    for number in (1, 2):
        lake.load({"flights/same.csv": flights(number)})
    with pytest.raises(UsageError, match="Purge one of these"):
        purge("same.csv")
    before = lake.backup("lake", "archive")
    output = lake.home.filemart("purge", "2")
    assert "load 2, flights/same.csv (loaded, 1 row, 0 rejected)" in output
    assert "exports, backups" in output
    assert lake.backup("lake", "archive") == before


@FOLDER_ONLY
def test_members_that_cannot_be_read_keep_their_bytes_and_names(lake):
    members = {"locked.csv": flights(1), "N..rburg.csv": flights(2), "secret.csv": WITH_SECRET}
    content = bytearray(zipped(members).replace(b"N..rburg", "Nürburg".encode()))
    content[content.index(b"PK\x01\x02") + 8] |= 1  # encrypted
    lake.load({"flights/a.zip": bytes(content)})
    purge("secret.csv")
    repacked = lake.read(*lake.keys("archive/flights"))
    kept = zipfile.ZipFile(io.BytesIO(content)).getinfo("secret.csv").header_offset
    assert repacked[:kept] == content[:kept]
    assert repacked.count("Nürburg".encode()) == 2
    assert lake.holding(SECRET) == []
    assert lake.reload().left == []
