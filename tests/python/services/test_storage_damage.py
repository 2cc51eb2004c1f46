"""Damage is seen before a build can use it, and `verify --repair` mends it from the archive."""

import os
import time
from datetime import datetime

import pytest
from harness import flights, zipped
from lakes import FOLDER_ONLY, open_ledger

from filemart.api.housekeeping import tidy
from filemart.lake import checking, commits, ledger
from filemart.lake.ingest import amend
from filemart.lake.parts import DamageError
from filemart.notify.memory import Memory, Told
from loaders.errors import FilemartError

ALL_FLIGHTS = [(1, 1), (2, 2), (3, 3), (5, 5)]


@pytest.fixture
def filled(lake):
    """Commit 1 has three loads, 2 has one, 3 withdraws it, and 4 has two more."""
    first = {"a.csv": flights(1), "b.csv": flights(2)}
    lake.load(
        {"flights/1.zip": zipped(first), "flights/2.csv": flights(3) + "x,AA,9,OMA,Omaha,0\n"}
    )
    lake.load({"flights/3.csv": flights(4)})
    amend.withdraw(open_ledger(), "3.csv")
    lake.setting("FILEMART_DATE_ORDER", "dmy")
    lake.load(
        {"flights/x/4.csv": flights(5), "telemetry/eu.csv": "m,eu,1,1,1,01/06/2024 10:00:00\n"}
    )
    lake.setting("FILEMART_DATE_ORDER", "mdy")
    lake.before = history(lake)
    assert lake.flights() == ALL_FLIGHTS
    return lake


def history(lake):
    return [(e.load_id, e.area, e.path, e.status, e.loaded_at) for e in open_ledger().loads()]


def first_part(table="flights_on_time"):
    return next(part.key for part in open_ledger().parts.values() if part.table == table)


def assert_whole(lake):
    tidy(open_ledger())
    assert history(lake) == lake.before
    assert lake.flights() == ALL_FLIGHTS
    assert lake.live("lake_rejects", "line_number") == [(3, 3)]
    assert lake.live("telemetry_messages", "enqueued_at") == [(6, datetime(2024, 6, 1, 10))]
    assert lake.verify().exit_status == 0


@pytest.mark.parametrize("how", ["damaged", "cut short", "missing"])
def test_no_build_uses_a_spoilt_part_and_repair_restores_its_loads(filled, how):
    tidy(open_ledger())
    keys = [first_part(), first_part("telemetry_messages")]
    for key in keys:
        if how == "missing":
            filled.storage.remove(key)
        elif how == "cut short":
            filled.storage.put(key, filled.read(key)[:-9])
        else:
            filled.flip_a_bit(key)

    with pytest.raises(DamageError, match=f"{how}. .*verify --repair"):
        tidy(open_ledger())
    found = filled.verify()
    assert found.exit_status == 1
    assert all(f"{filled.storage.url(key)} is {how}." in found.faults for key in keys)
    assert [fault.split(",")[0] for fault in found.faults[:4]] == [
        f"Load {n}" for n in (1, 2, 3, 6)
    ]

    assert filled.verify(repair=True).exit_status == 0
    assert_whole(filled)


@FOLDER_ONLY
def test_a_run_reads_only_parts_that_changed_or_were_last_read_long_ago(filled, monkeypatch):
    read, checksum = [], checking.checksum
    monkeypatch.setattr(checking, "checksum", lambda s, p: read.append(p.key) or checksum(s, p))

    def read_by_a_run(**options):
        read.clear()
        tidy(open_ledger(), **options)
        return set(read)

    everything = set(open_ledger().parts)
    assert read_by_a_run() == everything
    assert read_by_a_run() == set()
    os.utime(filled.storage.url(first_part()))
    assert read_by_a_run() == {first_part()}
    assert read_by_a_run(check_every_part=True) == everything

    # A disk that rots changes no file's times. Each run then takes its share of the parts.
    later = time.time() + checking.RECHECK_AFTER_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    monkeypatch.setattr(checking, "RECHECK_BYTES", 1)
    assert sorted(key for _ in everything for key in read_by_a_run()) == sorted(everything)


@FOLDER_ONLY
def test_a_merge_does_not_give_damage_a_new_checksum(filled, monkeypatch):
    monkeypatch.setattr("filemart.lake.upkeep.MERGE_FROM_PARTS", 2)
    filled.flip_a_bit(first_part())
    with pytest.raises(DamageError):
        tidy(open_ledger())
    assert first_part() in filled.verify().faults[-1]


@FOLDER_ONLY
def test_any_flipped_bit_in_a_commit_is_seen(filled):
    key = commits.key_of(3)
    content = filled.read(key)
    for at in range(0, len(content), 7):
        filled.storage.put(
            key, content[:at] + bytes([content[at] ^ 1 << at % 8]) + content[at + 1 :]
        )
        with pytest.raises(DamageError, match="is damaged"):
            commits.read(filled.storage, key)


@pytest.mark.parametrize("lost", ["the newest", "the withdrawal", "all"])
def test_lost_commits_are_refused_on_any_machine_until_they_are_restored(filled, lost):
    gone = {"the newest": [commits.key_of(4)], "the withdrawal": [commits.key_of(3)]}
    for key in gone.get(lost) or filled.keys("lake"):
        filled.storage.remove(key)
    (filled.home.path / "warehouse/has-lake").unlink()

    with pytest.raises(DamageError, match="verify --repair"):
        open_ledger()
    assert "is missing" in filled.verify().faults[0]

    assert filled.verify(repair=True).exit_status == 0
    assert_whole(filled)


def test_an_older_lake_is_brought_forward_from_the_archive(filled):
    backup = filled.backup("lake")
    filled.load({"flights/5.csv": flights(6)})
    amend.withdraw(open_ledger(), "2.csv")
    filled.restore(backup, "lake")
    with pytest.raises(DamageError, match="gone backwards"):
        filled.load({"flights/6.csv": flights(7)})

    filled.verify(repair=True)
    filled.load({})

    assert filled.flights() == [(1, 1), (2, 2), (5, 5), (7, 6), (8, 7)]


def test_a_loss_that_the_archive_shares_is_refused_and_then_named(filled):
    channel = Memory(filled.storage, "mail")
    channel.keep_told(Told([], ledger_position=4))
    for root in (commits.COMMITS, commits.COPIES):
        filled.storage.remove(commits.key_of(4, root))
    with pytest.raises(DamageError, match="gone backwards"):
        open_ledger()

    repaired = filled.verify(repair=True)

    assert repaired.exit_status == 3
    assert [note.split(" is in no load")[0][-6:] for note in repaired.notes[1:]] == [
        "/4.csv",
        "eu.csv",
    ]
    assert channel.told().ledger_position == 3, "or it would hear of nothing"
    assert filled.flights() == ALL_FLIGHTS[:3]


@FOLDER_ONLY
def test_a_gap_with_no_copy_is_closed_and_said_to_be_a_loss(filled):
    for root in (commits.COMMITS, commits.COPIES):
        filled.storage.remove(commits.key_of(1, root))
    assert "Commit 1 has no sound copy" in filled.verify(repair=True).notes[0]
    assert filled.flights() == [(5, 5)]


@FOLDER_ONLY
def test_a_damaged_checkpoint_copy_and_commit_are_each_mended(filled, monkeypatch):
    monkeypatch.setattr(ledger, "CHECKPOINT_EVERY", 2)
    open_ledger().checkpoint()
    keys = [*filled.keys(commits.CHECKPOINTS), commits.key_of(1, commits.COPIES), commits.key_of(2)]
    for key in keys:
        filled.flip_a_bit(key)
    assert filled.verify(repair=True).mended == [
        f"{filled.storage.url(k)} is damaged." for k in keys
    ]
    assert_whole(filled)


@FOLDER_ONLY
def test_the_archive_of_another_lake_is_not_taken_for_this_ones(filled):
    archive = filled.backup("archive")
    filled.restore({}, "lake", "archive", "warehouse")
    filled.load({"flights/other.csv": flights(9)})
    filled.restore(archive, "archive")
    own = filled.backup("lake")
    with pytest.raises(FilemartError, match="of another lake"):
        filled.verify(repair=True)
    assert filled.backup("lake") == own


def test_a_load_whose_original_is_damaged_too_holds_up_builds_until_it_is_dropped_again(filled):
    [original] = [key for key in filled.keys("archive") if key.endswith("/2.csv")]
    content = filled.read(original)
    filled.storage.put(original, content.replace(b"AA,3", b"AA,8"))
    filled.storage.remove(first_part())

    faults = "\n".join(filled.verify(repair=True).faults)

    assert "2.csv, the original of load 3, is damaged" in faults
    assert "run `filemart withdraw 3`" in faults
    with pytest.raises(DamageError):
        tidy(open_ledger())
    filled.load({"flights/2.csv": content})
    assert filled.verify(repair=True).exit_status == 0
    assert filled.flights() == ALL_FLIGHTS


@FOLDER_ONLY
def test_a_zip_that_is_kept_twice_is_mended_from_its_sound_copy(lake):
    lake.load({"flights/mixed.zip": zipped({"good.csv": flights(1), "bad.csv": "a,b\n1,2\n"})})
    [key] = lake.keys("archive/flights")
    lake.flip_a_bit(key)
    assert len(lake.verify(repair=True).mended) == 1
    assert lake.read(key) == lake.read(*lake.keys("quarantine"))


@FOLDER_ONLY
def test_a_repair_may_be_killed_at_any_write(filled):
    for key in (first_part(), commits.key_of(3), commits.key_of(4)):
        filled.storage.remove(key)
    for _ in filled.each_kill(lambda: filled.verify(repair=True)):
        assert filled.verify(repair=True).exit_status == 0
        assert_whole(filled)


@FOLDER_ONLY
def test_the_command_names_the_fault_and_the_next_step(filled):
    filled.flip_a_bit(first_part())
    assert f"{first_part()} is damaged" in filled.home.filemart("run", status=1)
    assert "`filemart verify --repair` restores" in filled.home.filemart("verify", status=1)
    assert "Mended: Load 1, flights/1.zip/a.csv" in filled.home.filemart("verify", "--repair")
    assert_whole(filled)
