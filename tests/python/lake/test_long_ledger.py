"""A ledger of several checkpoints, each of several pages, says what its commits say."""

import json
import os
import shutil

import pyarrow.parquet as pq
import pytest
from harness import flights
from lakes import quietly

from filemart.api.verify import verify
from filemart.lake import checkpoints, commits, ledger, upkeep
from filemart.lake.entries import Entry
from filemart.lake.ingest import amend
from filemart.lake.ingest.load import load_landing
from filemart.lake.parts import DamageError
from filemart.lake.totals import last_problems, totals
from filemart.workspace import Workspace


@pytest.fixture
def long(bare_home, monkeypatch):
    """Loads 1 to 12, of which 2 is withdrawn, 3 reloaded, 4 and 9 bad, and 5 has a bad row."""
    monkeypatch.setenv("FILEMART_HOME", str(bare_home.path))
    monkeypatch.setattr(ledger, "CHECKPOINT_EVERY", 2)
    monkeypatch.setattr(checkpoints, "FULL_ENTRIES", 4)
    monkeypatch.setattr(commits, "PAGE_ENTRIES", 3)
    kept = bare_home.ledger()
    for number in range(1, 13):
        content = flights(*range(number * 100, number * 100 + 30))
        content += "never,AA\n" * (number == 5)
        bare_home.drop(
            f"flights/{number}.csv", f"a,b\n{number},2\n" if number in (4, 9) else content
        )
        load_landing(kept, quietly)
        if number == 7:
            amend.withdraw(kept, "2.csv")
            amend.reload(kept, quietly, ["3.csv"])
    assert [each.head.position for each in checkpoints.chain(kept.storage, 13)] == [4, 9, 13]
    return bare_home


def test_checkpoints_give_what_the_commits_give(long):
    checkpointed = long.ledger()
    shutil.rmtree(long.path / commits.CHECKPOINTS)
    plain = long.ledger()
    assert (checkpointed.entries, checkpointed.parts) == (plain.entries, plain.parts)
    assert [(load.load_id, load.ledger_position) for load in checkpointed.loads()] == [
        *((1, 1), (2, 8), (3, 9), (4, 4), (5, 5), (6, 6), (7, 7)),
        *((number, number + 2) for number in range(8, 13)),
    ]
    assert checkpointed.loads(file_name=["2.csv"], status=["loaded"]) == []
    assert checkpointed.ever("load_id", ledger_position=range(7, 11)) == {7, 2, 3, 8}


def test_totals_count_each_load_as_it_now_stands(long):
    found = totals(long.ledger())["flights"]
    assert found.files == {"loaded": 9, "withdrawn": 1, "quarantined": 2}
    assert (found.rows_loaded, found.rows_rejected, found.files_with_rejects) == (270, 1, 1)
    assert found.last_loaded_at == long.ledger().loads()[-1].loaded_at
    assert [load.file_name for load in last_problems(long.ledger(), 1)] == ["5.csv", "9.csv"]


def test_only_content_that_still_counts_makes_a_duplicate(long):
    for number in (1, 2):
        long.drop(f"flights/{number}b.csv", flights(*range(number * 100, number * 100 + 30)))
    assert [e.status for e in load_landing(long.ledger(), quietly).entries] == [
        "duplicate",
        "loaded",
    ]


def test_the_sweep_keeps_what_the_newest_checkpoint_follows(long):
    before = long.ledger().entries
    for path in (long.path / commits.CHECKPOINTS).iterdir():
        os.utime(path, (0, 0))
    upkeep.sweep(long.ledger())
    assert sorted(commits.listed(long.ledger().storage, commits.CHECKPOINTS)) == [4, 9, 11, 13]
    assert long.ledger().entries == before


def test_a_lost_checkpoint_that_others_follow_is_refused_and_mended(long):
    before = long.ledger().entries
    (long.path / checkpoints.key_of(9)).unlink()
    for root in (commits.COMMITS, commits.COPIES):
        (long.path / commits.key_of(2, root)).unlink()
    with pytest.raises(DamageError, match=r"000009\.parquet is missing"):
        long.ledger()
    verify(Workspace.here(), quietly, repair=True)
    assert long.ledger().entries == before
    assert commits.read(long.ledger().storage, commits.key_of(2)).entries == before.slice(1, 1)


def test_a_checkpoint_of_format_1_is_read_but_never_followed(long):
    before = long.ledger()
    shutil.rmtree(long.path / commits.CHECKPOINTS)
    (long.path / commits.CHECKPOINTS).mkdir()
    facts = {"format_version": 1, "position": 14, "parts": [*before.parts.values()], "retired": {}}
    old = before.select(*Entry._fields[: Entry._fields.index("recorded_at")])
    old = old.replace_schema_metadata({"filemart": json.dumps(facts)})
    pq.write_table(old, long.path / checkpoints.key_of(14))
    for number in (13, 14):
        long.drop(f"flights/{number}.csv", flights(number))
        load_landing(long.ledger(), quietly)
    assert [each.head.position for each in checkpoints.chain(before.storage, 16)] == [16]
    assert totals(long.ledger())["flights"].rows_loaded == 272
