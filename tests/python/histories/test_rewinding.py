"""Points, and the rows that counted at them. Nothing here needs dbt."""

import os
from datetime import UTC, date, datetime, timedelta, timezone
from pathlib import Path
from tempfile import mkdtemp

import duckdb
import first_release
import pytest
from harness import flights
from lakes import Lake, open_ledger

from filemart.api.housekeeping import tidy
from filemart.api.purge import choosing
from filemart.lake import ledger as ledger_module
from filemart.lake import purge as purging
from filemart.lake import upkeep
from filemart.lake.commits import key_of
from filemart.lake.dropping import drop_replaced
from filemart.lake.ingest import amend
from filemart.past.as_of import tables_in
from filemart.past.points import Timeline
from filemart.past.rewinding import rewind
from filemart.past.runs import all_runs
from filemart.workspace import Workspace
from loaders.errors import UsageError

JUNE_1, JANUARY_6 = datetime(2024, 6, 1, 10), datetime(2024, 1, 6, 10)


@pytest.fixture
def lake(bare_home, monkeypatch):
    return Lake(bare_home, monkeypatch)


def counted(lake, position, table="flights_on_time", column="reporting_flight_number"):
    past = rewind(open_ledger(), position, [table.split("_")[0]], Path(mkdtemp(dir=lake.home.path)))
    assert (past.lost, past.notes) == ([], [])
    files = [lake.storage.url(p.key) for p in past.ledger.parts.values() if p.table == table]
    files += past.reread.get(table, [])
    reads = [load.read_id for load in past.ledger.loads(status=["loaded"])]
    sql = (
        f"select {column} from read_parquet(?, union_by_name = true) where read_id in ? order by 1"
    )
    return [value for (value,) in duckdb.execute(sql, [files, reads]).fetchall()] if files else []


def position_at(when):
    return Timeline(open_ledger()).point(when).position


def keep_house(lake):
    """As after a build, and a day later."""
    drop_replaced(ledger := open_ledger(), ledger.position, lake.home.path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(upkeep, "MERGE_FROM_PARTS", 2)
        patch.setattr(ledger_module, "CHECKPOINT_EVERY", 1)
        tidy(open_ledger())
        patch.setattr(upkeep, "SWEEP_AFTER_SECONDS", -1)
        upkeep.sweep(open_ledger())


def test_a_point_is_a_position_or_a_time(lake, monkeypatch):
    for number, at in enumerate(["2024-06-01 10:00", "2024-06-01 23:30", "2024-06-03 08:00"]):
        monkeypatch.setattr(ledger_module, "now", lambda at=at: datetime.fromisoformat(at))
        lake.load({f"flights/{number}.csv": flights(number + 1)})
    expected = {
        0: 0,
        " 3 ": 3,
        "2024-05-31": 0,
        "2024-06-01T09:59:59": 0,
        "2024-06-01T10:00": 1,
        "2024-06-01 10:00:00 UTC": 1,
        "2024-06-02T01:00+02:00": 1,
        "2024-06-01t23:30z": 2,
        "2024-06-01": 2,
        date(2024, 6, 2): 2,
        datetime(2024, 6, 3, 3, tzinfo=timezone(timedelta(hours=-5))): 3,
        "9999-12-31": 3,
    }
    assert {when: position_at(when) for when in expected} == expected
    for when, advice in {
        "4": "the ledger ends at 3.$",
        "2024": "write 2024-12-31",
        "20240601": "write 2024-06-01",
        **dict.fromkeys(["-1", "", "1.5", "2024-06", "01/06/2024", "2024-02-30"], "is no point"),
    }.items():
        with pytest.raises(UsageError, match=advice):
            position_at(when)


def test_later_loads_withdrawals_reloads_and_upkeep_have_no_effect(lake):
    lake.load({"flights/a.csv": flights(1), "flights/b.csv": flights(2)})
    amend.withdraw(open_ledger(), "a.csv")
    lake.load({"flights/c.csv": flights(3)})
    lake.reload()
    lake.load({"flights/a.csv": flights(1)})
    keep_house(lake)
    assert len(open_ledger().parts) == 1
    assert lake.keys("lake/checkpoints")
    assert [counted(lake, at) for at in range(6)] == [[], [1, 2], [2], [2, 3], [2, 3], [1, 2, 3]]


def test_rows_that_a_reload_changed_are_kept_aside_until_a_purge(lake):
    def times():
        return [counted(lake, at, "telemetry_messages", "enqueued_at") for at in range(1, 5)]

    lake.setting("FILEMART_DATE_ORDER", "dmy")
    lake.load({"telemetry/eu.csv": "m1,confidential,1,1,1,01/06/2024 10:00:00\n"})
    lake.reload()
    lake.setting("FILEMART_DATE_ORDER", "mdy")
    lake.reload("eu.csv")
    lake.reload()
    keep_house(lake)
    assert times() == [[JUNE_1], [JUNE_1], [JANUARY_6], [JANUARY_6]]
    assert [len(lake.stored(f"{at}telemetry_messages")) for at in ("", "replaced/")] == [1, 1]
    assert lake.verify().exit_status == 0

    def purge(name):
        choosing.record(ledger := open_ledger(), name)
        purging.erase(ledger, ledger.position)

    lake.load({"flights/other.csv": flights(1)})
    purge("other.csv")
    assert times() == [[JUNE_1], [JUNE_1], [JANUARY_6], [JANUARY_6]]
    purge("eu.csv")
    assert (times(), lake.holding("confidential")) == ([[]] * 4, [])


def test_rows_that_were_lost_are_read_again_or_else_named(lake):
    lake.load({"flights/a.csv": flights(1), "flights/b.csv": flights(2)})
    amend.withdraw(open_ledger(), "a.csv")
    lake.storage.remove(*open_ledger().parts)
    lake.verify(repair=True)
    assert counted(lake, 1) == [1, 2]
    lake.storage.remove(*(key for key in lake.keys("archive") if key.endswith("a.csv")))
    past = rewind(open_ledger(), 1, ["flights"], lake.home.path)
    assert ([load.path for load in past.lost], counted(lake, 2)) == (["a.csv"], [2])


def test_a_lake_of_the_first_release_has_its_past_too(lake):
    first_release.unpack(lake.home)
    ledger = open_ledger()
    [wrong] = ledger.loads(file_name=["wrong.csv"])
    loaded, withdrawn = sorted(ledger.ever("ledger_position", load_id=[wrong.load_id]))
    assert len(counted(lake, loaded)) == len(counted(lake, withdrawn)) + 1
    assert [run.position for run in all_runs(ledger)] == [*range(ledger.position + 1)]

    # The withdrawal has no time, and copying the lake made its file's time later.
    os.utime(lake.storage.url(key_of(withdrawn)), (wrong.loaded_at.timestamp() + 99999,) * 2)
    assert position_at(wrong.loaded_at - timedelta(microseconds=1)) < loaded
    assert position_at(datetime.now(UTC) + timedelta(days=9999)) == ledger.position
    with pytest.raises(UsageError, match=f"from {withdrawn - 1} to {withdrawn}"):
        position_at(wrong.loaded_at + timedelta(seconds=1))


@pytest.mark.parametrize(
    "sql",
    [
        "with c as (from a) select delays from c join marts.B using (k)",
        "select (select 1 from \"A\") -- from delays\nfrom b where x = 'delays'",
        "describe a; summarize b",
        "pivot (from a, b) on x",
        "from query_table('a'), b",
    ],
)
def test_only_the_marts_that_a_query_reads_are_built(lake, sql):
    assert tables_in(Workspace.here(), sql) & {"a", "b", "delays"} == {"a", "b"}
