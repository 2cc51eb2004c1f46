"""What a storage account's owner may have turned on, and what an idle watcher costs there."""

import pytest
from harness import flights, wait_for, zipped
from lakes import Lake, open_ledger
from services.azurite import PREFIX, connection_string

from filemart.api.purge import choosing
from filemart.lake.purge import erase

pytestmark = pytest.mark.slow


@pytest.fixture
def lake(blob_home, monkeypatch):
    return Lake(blob_home, monkeypatch)


def send_to_archive_tier(lake, container):
    for key in lake.keys("archive"):
        container.get_blob_client(PREFIX + key).set_standard_blob_tier("Archive")


def test_a_file_whose_original_is_in_the_archive_tier_can_be_dropped_again(lake, container):
    lake.load({"flights/a.csv": flights(1)})
    send_to_archive_tier(lake, container)
    with pytest.raises(PermissionError, match="archive tier"):
        lake.storage.put(*lake.keys("archive/flights"), b"")

    assert lake.load({"flights/a.csv": flights(1), "flights/b.csv": flights(2)}).exit_status == 0

    assert [status for *_, status in lake.states()] == ["loaded", "duplicate", "loaded"]
    verdict = lake.verify()
    assert verdict.faults == []
    assert ["was not checked" in note for note in verdict.notes] == [True]


def test_a_purge_reaches_the_archive_tier_but_a_shared_zip_must_be_rehydrated(lake, container):
    bad = flights() + "Hushville,AA,9,OMA,Omaha,0\n"
    lake.load({"flights/bad.csv": bad, "flights/z.zip": zipped({"a": flights(1), "b": flights(2)})})
    send_to_archive_tier(lake, container)
    choosing.record(open_ledger(), "bad.csv")
    erase(open_ledger(), open_ledger().position)
    assert not lake.keys("quarantine")
    assert lake.read("archive/_ledger/000000000/000000000001.parquet") == lake.read(
        "lake/ledger/000000000/000000000001.parquet"
    )

    choosing.record(open_ledger(), "z.zip/a")
    with pytest.raises(PermissionError, match="rehydrate"):
        erase(open_ledger(), open_ledger().position)


def test_a_landing_blob_with_a_snapshot_is_loaded_and_removed(lake, container):
    blob = container.upload_blob(f"{PREFIX}landing/flights/a.csv", flights(1))
    blob.create_snapshot()
    assert lake.load({}).exit_status == 0
    assert not list(container.list_blobs(f"{PREFIX}landing/", include=["snapshots"]))


def test_an_idle_watcher_makes_two_requests_for_each_look(blob_home, container, proxy, start):
    requests = []
    proxy.fault = lambda request: requests.append(request.path)
    container.upload_blob(f"{PREFIX}landing/readme.txt", b"This one is never loaded.")
    blob_home.env["AZURE_STORAGE_CONNECTION_STRING"] = connection_string(proxy.port)
    start(blob_home.own_project("none"), "run", "--watch", "--interval", "0.1")

    def only_looks():
        last = requests[-20:]
        listings = sum("comp=list" in path and "landing" in path for path in last)
        return listings == sum("lake/ledger" in path for path in last) == 10

    wait_for(only_looks, seconds=600)
