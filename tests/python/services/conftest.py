import pytest
from services import azurite as emulator

from loaders.storage import open_storage


@pytest.fixture(scope="session")
def azurite(tmp_path_factory):
    pytest.importorskip("azure.storage.blob")
    if not emulator.PROGRAM:
        pytest.skip("azurite-blob is not on the PATH")
    server = emulator.Azurite(tmp_path_factory.mktemp("azurite"))
    yield server
    server.stop()


@pytest.fixture
def container(azurite):
    return azurite.new_container()


@pytest.fixture
def proxy(azurite):
    with emulator.Proxy(azurite.port) as server:
        yield server
        server.shutdown()


@pytest.fixture
def blob_home(bare_home, azurite, container):
    """A home whose storage is a new container."""
    bare_home.env["FILEMART_STORAGE"] = f"az://{container.container_name}/site a/marts"
    bare_home.env["AZURE_STORAGE_CONNECTION_STRING"] = emulator.connection_string(azurite.port)
    return bare_home


@pytest.fixture
def storage_of(monkeypatch):
    """storage_of(home) opens, in this process, the storage that the home's commands use."""

    def open_for(home):
        with monkeypatch.context() as patch:
            patch.setattr("os.environ", {**home.env, "FILEMART_HOME": str(home.path)})
            storage = open_storage()
        monkeypatch.setenv("FILEMART_HOME", str(home.path))
        return storage

    return open_for
