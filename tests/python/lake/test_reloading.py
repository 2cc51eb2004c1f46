"""A file is read the same way for ever, unless a reload names it."""

from datetime import datetime

import first_release
import pytest
from harness import flights, zipped
from lakes import Lake, open_ledger

from filemart.api.housekeeping import tidy
from filemart.lake.dropping import drop_replaced

JUNE_1, JANUARY_6 = datetime(2024, 6, 1, 10), datetime(2024, 1, 6, 10)
FEBRUARY_7, JULY_2 = datetime(2024, 2, 7, 10), datetime(2024, 7, 2, 10)
EU, US = "m1,eu,1,1,1,01/06/2024 10:00:00\n", "m1,us,1,1,1,02/07/2024 10:00:00\n"


@pytest.fixture
def lake(bare_home, monkeypatch):
    return Lake(bare_home, monkeypatch)


@pytest.fixture(params=["today", "0.1.0"])
def two_orders(lake, request):
    """eu.csv was read with dmy, and us.csv with mdy."""
    if request.param == "0.1.0":
        first_release.unpack(lake.home)
        return lake
    lake.load({"telemetry/eu.csv": EU})
    lake.setting("FILEMART_DATE_ORDER", "dmy")
    lake.reload(only_quarantined=True)
    lake.setting("FILEMART_DATE_ORDER", "mdy")
    lake.load({"telemetry/us.csv": US})
    return lake


def times(lake):
    ids = [id for id, path, _ in lake.states() if path in ("eu.csv", "us.csv")]
    return [at for id, at in lake.live("telemetry_messages", "enqueued_at") if id in ids]


@pytest.mark.parametrize(("today", "differing"), [("", 2), ("mdy", 1), ("dmy", 1)])
def test_a_plain_reload_keeps_each_files_date_order_and_says_so(two_orders, today, differing):
    two_orders.setting("FILEMART_DATE_ORDER", today)
    for _ in range(2):
        result = two_orders.reload(only_area="telemetry")
        assert times(two_orders) == [JUNE_1, FEBRUARY_7]
        assert list(result.kept_settings.values()) == [["date_order"]] * differing
        assert not result.left


def test_naming_a_file_or_its_folder_takes_todays_settings_and_keeps_those(two_orders):
    two_orders.setting("FILEMART_DATE_ORDER", "dmy")
    two_orders.reload("us.csv")
    two_orders.setting("FILEMART_DATE_ORDER", "mdy")
    two_orders.reload(only_area="telemetry")
    assert times(two_orders) == [JUNE_1, JULY_2]
    two_orders.reload("landing/telemetry/")
    assert times(two_orders) == [JANUARY_6, FEBRUARY_7]


def test_a_reload_that_fails_leaves_the_earlier_rows_counting(two_orders):
    two_orders.setting("FILEMART_DATE_ORDER", "")
    quarantined = two_orders.keys("quarantine")
    result = two_orders.reload("eu.csv")
    [left] = result.left
    assert result.exit_status == 3
    assert "set `FILEMART_DATE_ORDER=dmy`" in left.reason
    assert "--quarantined" not in left.reason, "which would not read it"
    assert times(two_orders) == [JUNE_1, FEBRUARY_7]
    assert two_orders.keys("quarantine") == quarantined

    def doubts():
        return [load.path for load in open_ledger().loads(status=["loaded"]) if load.reason]

    assert (result.entries, doubts()) == ([], ["eu.csv"])
    two_orders.reload(only_area="telemetry")
    assert (times(two_orders), doubts()) == ([JUNE_1, FEBRUARY_7], [])


def test_a_repair_asks_for_a_date_order_that_only_the_lost_rows_showed(lake):
    first_release.unpack(lake.home)
    [eu] = open_ledger().loads(file_name=["eu.csv"])
    [part] = [
        part
        for part in open_ledger().parts.values()
        if (part.table, part.ledger_position) == ("telemetry_messages", eu.ledger_position)
    ]
    lake.storage.remove(part.key)
    lake.setting("FILEMART_DATE_ORDER", "mdy")
    assert f"`filemart reload {eu.load_id}`" in lake.verify(repair=True).faults[0]

    lake.setting("FILEMART_DATE_ORDER", "dmy")
    lake.reload(str(eu.load_id))
    assert lake.verify(repair=True).exit_status == 0
    assert times(lake) == [JUNE_1, FEBRUARY_7]


def test_a_first_release_lake_gets_its_checksums_and_copies_whatever_kills_it(lake):
    first_release.unpack(lake.home)
    loads, parts = open_ledger().loads(), set(open_ledger().parts)
    for _ in lake.each_kill(lambda: tidy(open_ledger())):
        tidy(open_ledger())
        assert open_ledger().loads() == loads
        assert {key for key, part in open_ledger().parts.items() if part.sha256} == parts
        assert len(lake.keys("archive/_ledger")) == open_ledger().position
    lake.flip_a_bit(lake.keys("lake/ledger")[0], at=40)  # it has no checksum of its own
    assert "000001.parquet is damaged" in lake.verify(repair=True).mended[0]
    assert open_ledger().loads() == loads


def test_a_changed_original_is_not_read_in_place_of_the_true_one(lake):
    lake.load({"flights/a.csv": flights(1), "flights/b.zip": zipped({"b.csv": flights(2)})})
    for key in lake.keys("archive/flights"):
        lake.storage.put(key, lake.read(key).replace(b"AA,1", b"AA,3")[:-1])
    assert ["damaged or was changed" in left.reason for left in lake.reload().left] == [True, True]
    assert lake.flights() == [(1, 1), (2, 2)]


def test_replaced_rows_go_once_a_build_has_seen_that_they_were_replaced(lake):
    def stored_after_a_build_at(position):
        drop_replaced(open_ledger(), position, lake.home.path)
        return sorted(row["reporting_flight_number"] for row in lake.stored("flights_on_time"))

    lake.load({"flights/a.csv": flights(1), "flights/b.csv": flights(2)})
    lake.reload("a.csv")
    lake.reload("b.csv")
    assert stored_after_a_build_at(1) == [1, 1, 2, 2]
    assert stored_after_a_build_at(2) == [1, 2, 2]
    assert stored_after_a_build_at(4) == stored_after_a_build_at(5) == [1, 2]
    assert open_ledger().ever("dropped_up_to", load_id=[0]) == {2, 3}
    assert lake.flights() == [(1, 1), (2, 2)]


def test_the_whole_first_release_home_reads_again_but_not_under_a_new_time_zone(lake):
    first_release.unpack(lake.home)
    loaded = {each for each in lake.states() if "loaded" in each}
    assert lake.reload().left == []
    assert loaded <= set(lake.states())

    lake.restore({}, "lake", "archive", "warehouse")
    first_release.unpack(lake.home)
    before = lake.live("devices_fields", "reading_at")
    seed = lake.home.own_project("devices").path / "seeds/device_types.csv"
    seed.write_text("device_type,time_zone\nmeter,Europe/Berlin\n")
    output = lake.home.filemart("reload", "--area", "devices", status=3)
    [pump] = open_ledger().loads(file_name=["pump.csv"])
    assert f"pump.csv (load {pump.load_id}) as it was: its settings were not recorded" in output
    assert {row for row in lake.live("devices_fields", "reading_at") if row[0] == pump.load_id} == {
        row for row in before if row[0] == pump.load_id
    }
