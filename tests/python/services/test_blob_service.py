"""What the Blob service may do, and a folder never does."""

import gzip
import random

import pytest
from harness import free_port
from services.azurite import PREFIX, connection_string

pytestmark = pytest.mark.slow


@pytest.fixture
def storage(blob_home, proxy, storage_of, monkeypatch):
    monkeypatch.setattr("azure.core.pipeline.transport.RequestsTransport.sleep", lambda *_: None)
    blob_home.env["AZURE_STORAGE_CONNECTION_STRING"] = connection_string(proxy.port)
    return storage_of(blob_home)


def in_turn(*faults):
    remaining = iter(faults)
    return lambda request: next(remaining, None)


def test_a_listing_follows_every_page_and_skips_folder_markers(storage, container, monkeypatch):
    monkeypatch.setattr("filemart.lake.storage.blob.PAGE_SIZE", 2)
    container.upload_blob(f"{PREFIX}landing/a", b"", metadata={"hdi_isfolder": "true"})
    container.upload_blob(f"{PREFIX}landing/b", b"", metadata={"Hdi_isfolder": "True"})
    container.upload_blob(f"{PREFIX}landing/c/", b"")
    files = [f"landing/c/{number}" for number in range(5)]
    for key in files:
        storage.put(key, b"x")
    assert [file.key for file in storage.list("landing")] == files
    assert storage.stat("landing/a") is None


def test_a_busy_service_is_tried_again(storage, proxy):
    proxy.fault = in_turn("busy", "down", "busy")
    assert storage.create("lake/1", b"x")


def test_a_commit_whose_answer_is_lost_is_known_as_our_own(storage, proxy):
    proxy.fault = in_turn("lose the answer")
    assert storage.create("lake/1", b"ours")
    proxy.fault = in_turn("lose the answer")
    assert not storage.create("lake/1", b"ours")


def test_an_append_whose_answer_is_lost_is_made_once(storage, proxy):
    proxy.fault = in_turn("lose the answer", None, "lose the answer")
    storage.begin("lake/a")
    assert storage.append("lake/a", b"once", at=0)
    assert storage.stat("lake/a").size == 4


def test_a_retried_delete_spares_a_newer_blob(storage, proxy, container):
    storage.put("landing/a", b"read")
    version = storage.stat("landing/a").version
    faults = ["lose the answer"]

    def drop_again_before_the_retry(request):
        if faults:
            return faults.pop()
        container.upload_blob(f"{PREFIX}landing/a", b"unread")
        return None

    proxy.fault = drop_again_before_the_retry
    storage.remove("landing/a", version)
    assert container.download_blob(f"{PREFIX}landing/a").readall() == b"unread"


def test_a_blob_replaced_in_mid_download_is_never_a_mixture(storage, proxy, container):
    old, new = b"o" * (6 << 20), b"n" * (5 << 20)
    storage.put("landing/a", old)
    requests = []

    def replace_before_the_second_piece(request):
        requests.append(request)
        if len(requests) == 2:
            container.upload_blob(f"{PREFIX}landing/a", new, overwrite=True)

    proxy.fault = replace_before_the_second_piece
    with storage.open("landing/a") as file:
        assert file.read() == new


def test_two_uploads_of_one_large_original_both_succeed(storage, proxy, container):
    content = random.Random(2).randbytes(5 << 20)
    rivals = [content]

    def finish_first(request):
        if "comp=blocklist" in request.path and rivals:
            rival = container.get_blob_client(f"{PREFIX}archive/a")
            rival.stage_block("x" * 64, rivals.pop())
            rival.commit_block_list(["x" * 64])

    proxy.fault = finish_first
    storage.put("archive/a", content)
    assert not rivals
    assert container.download_blob(f"{PREFIX}archive/a").readall() == content


def test_a_blob_marked_as_gzip_is_read_as_stored(storage, container):
    from azure.storage.blob import ContentSettings

    packed = gzip.compress(random.Random(3).randbytes(5 << 20), 1)
    marked = ContentSettings(content_encoding="gzip")
    container.upload_blob(f"{PREFIX}landing/a.gz", packed, content_settings=marked)
    with storage.open("landing/a.gz") as file:
        assert file.read() == packed


def test_a_pending_copy_is_being_written(storage, proxy, container):
    source = container.upload_blob("elsewhere", b"content")
    container.get_blob_client(f"{PREFIX}landing/a").start_copy_from_url(source.url)
    assert not storage.is_being_written("landing/a")
    # Azurite finishes every copy at once.
    proxy.amend = lambda request, headers: headers.update({"x-ms-copy-status": "pending"})
    assert storage.is_being_written("landing/a")


def test_a_leased_blob_is_being_written(storage, container):
    lease = container.upload_blob(f"{PREFIX}landing/a", b"half").acquire_lease()
    assert storage.is_being_written("landing/a")
    lease.release()
    assert not storage.is_being_written("landing/a")


def test_a_blob_created_empty_is_given_time_to_fill(storage, container, monkeypatch):
    container.get_blob_client(f"{PREFIX}landing/a").create_append_blob()
    assert storage.is_being_written("landing/a")
    monkeypatch.setattr("filemart.lake.storage.blob.FIRST_FLUSH_SECONDS", 0)
    assert not storage.is_being_written("landing/a")


def test_an_outage_is_waited_out_once_and_never_passes_for_a_missing_file(storage, proxy):
    requests = []
    proxy.fault = lambda request: requests.append(request) or "down"
    for call in (storage.stat, storage.open, storage.remove, lambda key: list(storage.list(key))):
        with pytest.raises(ConnectionError, match="cannot be reached"):
            call("lake/a")
    assert len(requests) == 4


@pytest.mark.parametrize("size", [1000, 5 << 20])
def test_half_a_download_never_passes_for_the_file(storage, proxy, size):
    storage.put("landing/a", b"x" * size)
    proxy.fault = lambda request: "cut the answer"
    with pytest.raises(ConnectionError, match="cannot be reached"):
        storage.open("landing/a")


def test_duckdb_reads_any_range_and_small_ones_only_once(storage, proxy):
    content = random.Random(4).randbytes(1 << 20)
    storage.put("lake/part", content)
    filesystem = storage.filesystem()

    def check(start, length):
        with filesystem.open(storage.url("lake/part")) as file:
            file.seek(start)
            assert file.read(length) == content[start : start + length]

    check(7, 900_000)
    for fault in (None, "down"):
        proxy.fault = lambda request, fault=fault: fault
        for start, length in [(0, 4), (262_140, 10), (len(content) - 8, 100), (len(content), 1)]:
            check(start, length)


def test_entra_id_is_used_only_when_asked_for(blob_home, storage_of, monkeypatch):
    """A stand-in takes the credential's place, so that no source of identities is ever asked."""
    from azure.core.exceptions import ClientAuthenticationError

    scopes = []

    class NotSignedIn:
        def get_token(self, scope, **_):
            scopes.append(scope)
            raise ClientAuthenticationError("hunter2")

    monkeypatch.setattr("azure.identity.DefaultAzureCredential", NotSignedIn)
    assert storage_of(blob_home).stat("lake/a") is None
    assert not scopes

    monkeypatch.setattr("azure.core.pipeline.transport.RequestsTransport.sleep", lambda *_: None)
    endpoint = f"https://127.0.0.1:{free_port()}/account"
    blob_home.env |= {"FILEMART_AZURE_AUTH": "entra", "AZURE_STORAGE_SERVICE_ENDPOINT": endpoint}
    with pytest.raises(OSError, match="sign-in failed") as refusal:
        storage_of(blob_home).stat("lake/a")
    assert set(scopes) == {"https://storage.azure.com/.default"}
    assert "hunter2" not in str(refusal.value)
