"""The ledger and its upkeep, on a real folder."""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor

import pyarrow.parquet as pq
import pytest
from harness import flights
from lakes import quietly

from filemart.lake import upkeep
from filemart.lake.entries import ENTRY_SCHEMA
from filemart.lake.ingest.arrivals import in_landing
from filemart.lake.ingest.load import load_landing
from filemart.lake.ingest.reading import Reader
from filemart.lake.ingest.recording import record
from filemart.lake.ledger import CHECKPOINT_EVERY
from filemart.workspace import Workspace
from loaders.errors import FilemartError
from loaders.sources import source


@pytest.fixture
def lake(bare_home, monkeypatch):
    monkeypatch.setenv("FILEMART_HOME", str(bare_home.path))
    return bare_home


def load_each(home, numbers):
    ledger = home.ledger()
    for number in numbers:
        home.drop(f"flights/{number}.csv", flights(number))
        load_landing(ledger, quietly)


def read_landing(home):
    """What a loader holds just before it commits."""
    storage = home.ledger().storage
    return Reader(Workspace.here(), storage, home.path, {}).read(
        list(in_landing(Workspace.here(), storage, ["flights"]))
    )


def live_flights(home):
    ledger = home.ledger()
    live = {load.read_id for load in ledger.loads(status=["loaded"])}
    rows = [row for key in ledger.parts for row in pq.read_table(home.path / key).to_pylist()]
    return sorted(row["reporting_flight_number"] for row in rows if row["read_id"] in live)


def age(paths):
    for path in paths:
        os.utime(path, (time.time() - upkeep.SWEEP_AFTER_SECONDS - 60,) * 2)


def test_the_sources_yaml_describes_exactly_what_the_ledger_stores():
    declared = {field.name: field.type for field in source("lake", "ledger").schema}
    del declared["line_number"]
    assert declared == {field.name: field.type for field in ENTRY_SCHEMA}


def test_loaders_that_read_the_same_drop_record_it_once(lake):
    lake.drop("flights/a.csv", flights(1))
    racers = [(lake.ledger(), read_landing(lake)) for _ in range(6)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda racer: record(*racer), racers))
    assert [load.status for load in lake.ledger().loads()] == ["loaded"]
    assert live_flights(lake) == [1]


def test_a_crash_between_commit_and_removal_does_not_undo_a_withdrawal(lake):
    path = lake.drop("flights/a.csv", flights(1))
    record(lake.ledger(), read_landing(lake))
    lake.filemart("withdraw", "a.csv")
    lake.filemart("load")
    assert not path.exists()
    assert live_flights(lake) == []


def test_a_slow_loader_commits_after_a_checkpoint_and_a_compaction(lake):
    lake.drop("flights/slow.csv", flights(0))
    stale, reading = lake.ledger(), read_landing(lake)
    (lake.path / "landing/flights/slow.csv").unlink()
    load_each(lake, range(1, CHECKPOINT_EVERY + 2))
    upkeep.compact(lake.ledger(), lake.path)
    upkeep.sweep(lake.ledger())
    assert len(list((lake.path / "lake/checkpoints").iterdir())) == 1

    record(stale, reading)

    assert len(lake.ledger().parts) == 2
    assert live_flights(lake) == list(range(CHECKPOINT_EVERY + 2))


def test_two_compactions_at_once_double_no_row(lake):
    load_each(lake, range(upkeep.MERGE_FROM_PARTS))
    for ledger in [lake.ledger(), lake.ledger()]:
        upkeep.compact(ledger, lake.path)
    assert len(lake.ledger().parts) == 1
    assert live_flights(lake) == list(range(upkeep.MERGE_FROM_PARTS))


def test_the_sweep_takes_only_what_crashes_left_over_a_day_ago(lake):
    def parts():
        return set((lake.path / "lake/parts").rglob("*.parquet"))

    load_each(lake, range(upkeep.MERGE_FROM_PARTS))
    lake.drop("flights/crashed.csv", flights(99))
    [old_orphan] = read_landing(lake).parts
    unfinished = lake.path / "archive" / ".unfinished-1"
    unfinished.touch()
    age([*parts(), unfinished])
    read_landing(lake)  # a loader still at work
    upkeep.compact(lake.ledger(), lake.path)  # a build may still be reading what this merged
    before = parts()

    upkeep.sweep(lake.ledger())

    assert before - parts() == {lake.path / old_orphan.key}
    assert not unfinished.exists()


def test_a_loader_paused_until_its_parts_could_be_swept_does_not_commit(lake):
    lake.drop("flights/a.csv", flights(1))
    reading = read_landing(lake)
    reading.started -= upkeep.SWEEP_AFTER_SECONDS
    with pytest.raises(FilemartError, match="paused"):
        record(lake.ledger(), reading)


@pytest.mark.parametrize("lost", [[2], [2, 3], [1, 2, 3]])
def test_a_gap_in_the_ledger_is_reported_not_filled(lake, lost):
    load_each(lake, range(4))
    for position in lost:
        next(lake.path.glob(f"lake/ledger/*/{position:012}.parquet")).unlink()
    with pytest.raises(FilemartError, match=f"{lost[0]}.parquet is missing"):
        lake.ledger()


def test_a_lake_of_a_later_format_is_refused(lake):
    load_each(lake, [1])
    [commit] = (lake.path / "lake/ledger").rglob("*.parquet")
    later = {"filemart": json.dumps({"format_version": 999})}
    pq.write_table(pq.read_table(commit).replace_schema_metadata(later), commit)
    with pytest.raises(FilemartError, match="Upgrade filemart"):
        lake.ledger()


def test_a_lake_that_goes_away_in_mid_load_gets_no_commit(lake):
    load_each(lake, [1])
    lake.drop("flights/a.csv", flights(2))
    ledger, reading = lake.ledger(), read_landing(lake)
    (lake.path / "lake").rename(lake.path / "unmounted")
    with pytest.raises(FilemartError, match="is missing"):
        record(ledger, reading)
    assert not (lake.path / "lake").exists()
