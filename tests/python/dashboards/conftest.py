"""Headless Chromium, and a home that holds nothing but a copy of the demo's marts."""

import shutil

import pytest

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
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def tab(browser):
    """A page that notes its requests, and as trouble its console errors, exceptions and dialogs."""
    with browser.new_page() as page:
        page.requested, page.trouble = [], []
        page.on("request", lambda request: page.requested.append(request.url))
        page.on("console", lambda said: said.type == "error" and page.trouble.append(said.text))
        page.on("pageerror", lambda error: page.trouble.append(error))
        page.on("dialog", lambda dialog: (page.trouble.append(dialog.message), dialog.dismiss()))
        yield page


@pytest.fixture
def marts(demo, bare_home):
    pytest.importorskip("dbt_charts")
    (bare_home.path / "published").mkdir()
    shutil.copy(demo.path / "published" / "marts.duckdb", bare_home.path / "published")
    return bare_home
