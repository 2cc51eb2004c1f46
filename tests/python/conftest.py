import json
import os
from pathlib import Path

import pytest
import webhooks
from filelock import FileLock
from mailboxes import Mailbox

pytest.register_assert_rewrite("harness", "looking_back")
from engines import postgres as postgres_servers  # noqa: E402
from harness import PARSED, Home  # noqa: E402

# Each takes minutes, and builds homes that other files would wait for.
FIRST_FILES = ["engines/test_spark.py", "dashboards/test_boards.py"]


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Start the long files first and end with the quick ones, so that workers finish together."""
    first = {Path(__file__).parent / name for name in FIRST_FILES}
    slow = {item.path for item in items if item.get_closest_marker("slow")}
    if os.environ.get("PYTEST_XDIST_WORKER"):
        items.sort(key=lambda item: (item.path not in first, item.path not in slow))


@pytest.fixture(scope="session")
def made_once(tmp_path_factory, worker_id):
    """made_once(name, make) gives a Home that `make` fills once, for all of pytest's workers."""
    base = tmp_path_factory.getbasetemp()
    shared = base if worker_id == "master" else base.parent
    shared = Path(os.environ.get("FILEMART_TEST_HOMES") or shared)

    def get(name, make):
        with FileLock(shared / f"{name}.lock"):
            home, done = Home(shared / name), shared / f"{name}.done"
            if not done.exists():
                make(home)
                done.touch()
        if name == "demo":
            Home.parsed = home.path / PARSED
        return home

    return get


@pytest.fixture
def bare_home(tmp_path):
    """An empty home, for tests that build nothing or must start from nothing."""
    return Home(tmp_path / "home")


@pytest.fixture
def home_with(tmp_path, made_once):
    """home_with("flights") is a project of only those areas, built once and with no files.

    Its seeds and models may be edited. Choose the smallest that shows the point: "none" if you can.
    """

    def copy(areas):
        built = made_once(f"only {areas}", lambda home: home.own_project(areas).filemart("run"))
        return built.copy(tmp_path / "home")

    return copy


@pytest.fixture(scope="session")
def demo(made_once):
    """The demo's home, shared by all tests: read it, or copy it first."""

    def make(home):
        del home.env["DBT_EXCLUDE_RESOURCE_TYPES"]
        with webhooks.serving() as channel:
            home.env["FILEMART_NOTIFY"] = f"json://{channel.address}"
            (home.path / "output.txt").write_text(home.filemart("demo", "--no-dashboards"))
        del home.env["FILEMART_NOTIFY"]
        (home.path / "sent.json").write_text(json.dumps(channel.posts))

    return made_once("demo", make)


@pytest.fixture(scope="session")
def postgres_server():
    """Each of pytest's workers that needs one starts its own."""
    with postgres_servers.running() as cluster:
        yield cluster


@pytest.fixture
def postgres(postgres_server):
    """An empty database. `home.env |= postgres.env` points a home's target `postgres` at it."""
    with postgres_server.new_database() as database:
        yield database


@pytest.fixture
def webhook():
    with webhooks.serving() as server:
        yield server


@pytest.fixture
def mailbox():
    box = Mailbox()
    yield box
    box.stop()


@pytest.fixture(scope="session")
def real_data():
    """The folder of real public files, which are not part of the repository."""
    if not os.environ.get("FILEMART_TEST_DATA"):
        pytest.skip("FILEMART_TEST_DATA is not set")
    return Path(os.environ["FILEMART_TEST_DATA"]).resolve()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """In CI a skipped test is a failure, unless it needs a live SQL Server."""
    report = yield
    if (
        report.skipped
        and os.environ.get("FILEMART_TEST_NO_SKIPS")
        and not item.get_closest_marker("sqlserver")
    ):
        report.outcome = "failed"
    return report
