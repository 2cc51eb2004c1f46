from contextlib import ExitStack

import pytest
from lakes import Lake
from services import azurite as emulator
from services import rabbitmq as broker

from filemart.lake.storage import open_storage
from filemart.workspace import Workspace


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
    bare_home.env["FILEMART_STORAGE"] = f"az://{container.container_name}/{emulator.PREFIX}"
    bare_home.env["AZURE_STORAGE_CONNECTION_STRING"] = emulator.connection_string(azurite.port)
    return bare_home


@pytest.fixture
def storage_of(monkeypatch):
    """storage_of(home) opens, in this process, the storage that the home's commands use."""

    def open_for(home):
        with monkeypatch.context() as patch:
            patch.setattr("os.environ", {**home.env, "FILEMART_HOME": str(home.path)})
            storage = open_storage(Workspace.here())
        monkeypatch.setenv("FILEMART_HOME", str(home.path))
        return storage

    return open_for


@pytest.fixture(params=["bare_home", pytest.param("blob_home", marks=pytest.mark.slow)])
def storage(request, storage_of):
    """A folder, and then Blob Storage."""
    return storage_of(request.getfixturevalue(request.param))


@pytest.fixture(scope="session")
def rabbitmq(tmp_path_factory):
    pytest.importorskip("proton")
    pytest.importorskip("trustme")
    if not broker.PROGRAM:
        pytest.skip("RabbitMQ is not installed")
    server = broker.RabbitMQ(tmp_path_factory.mktemp("rabbitmq"), virtual_hosts=16)
    yield server
    server.stop()


@pytest.fixture
def site(bare_home, rabbitmq):
    """A home with a topic and subscriptions of its own."""
    bare_home.env["FILEMART_AMQP_URL"] = rabbitmq.new_url()
    return bare_home


@pytest.fixture
def start():
    """start(home, ...) runs a command in the background, for no longer than the test."""
    with ExitStack() as running:

        def start_in(home, *arguments, **options):
            process = running.enter_context(home.start(*arguments, **options))
            running.callback(process.kill)
            return process

        yield start_in


@pytest.fixture(params=["bare_home", pytest.param("blob_home", marks=pytest.mark.slow)])
def lake(request, monkeypatch):
    """The lake of a home in a folder, and then of one on Blob Storage."""
    return Lake(request.getfixturevalue(request.param), monkeypatch)
