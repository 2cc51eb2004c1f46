"""Chromium, and one server on a home whose files are awkward on purpose."""

import importlib
import re
import shutil
import signal
from contextlib import contextmanager
from pathlib import Path

import pytest
from dashboards.reader import Reader

# Without these, Chromium itself calls out.
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    """Not for the session: while Playwright runs, no other test can run an event loop."""
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="session")
def awkward(made_once):
    """A project with the files of each awkward_*.py. Read it, or copy its marts."""
    pytest.importorskip("dbt_charts")

    def make(home):
        home.own_project()
        for module in sorted(Path(__file__).parent.glob("awkward_*.py")):
            importlib.import_module(f"dashboards.{module.stem}").drop(home)
        home.filemart("run", status=None)
        assert home.rows("select mart, reason from fct_stale_marts") == []

    return made_once("awkward", make)


@pytest.fixture(scope="session")
def serving():
    """serving(home) gives its server's address. It must end on Ctrl-C, and log nothing."""

    @contextmanager
    def serve(home):
        home.env["TZ"] = "Asia/Tokyo"  # times must stay UTC
        with home.start("dashboard", "--serve", "--port", 0) as server:
            try:
                yield re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
            finally:
                server.send_signal(signal.SIGINT)
            assert (server.stdout.read(), server.wait()) == ("", 0)

    return serve


@pytest.fixture(scope="session")
def address(awkward, serving):
    with serving(awkward) as address:
        yield address


@pytest.fixture
def reading(browser):
    """reading(address) gives a Reader. No page may log an error, open a dialog or call out."""
    trouble, requested, addresses = [], [], []

    def read(address):
        addresses.append(address)
        return Reader(page, address)

    def is_trouble(said):
        return said.type == "error" and not re.search("status of 4|_REFUSED", said.text)

    with browser.new_page() as page:
        page.set_default_timeout(120_000)
        page.on("request", lambda request: requested.append(request.url))
        page.on("console", lambda said: is_trouble(said) and trouble.append(said.text))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        yield read
    assert trouble + [url for url in requested if not url.startswith(tuple(addresses))] == []


@pytest.fixture
def board(reading, address):
    return reading(address)


@pytest.fixture
def marts(awkward, bare_home):
    """A home with nothing but a copy of the awkward marts, for a test to change."""
    (bare_home.path / "published").mkdir()
    shutil.copy(awkward.path / "published" / "marts.duckdb", bare_home.path / "published")
    return bare_home
