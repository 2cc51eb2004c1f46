"""`filemart dashboard`, its server, and the end of the demo."""

import http.client
import re
import shutil
import signal

import duckdb
import pytest
from harness import ROOT, Home

MANUAL = (ROOT / "docs" / "dashboards.md").read_text()

# An address, one of its charts, and what the filter leaves in it and takes out.
FILTERED = [
    ("racecar/?outing=practice&lap=3", "shown", "Lap 3", "Lap 2"),
    ("telemetry/?device=0005", "hours", "Device 0005", "Device 0003"),
    ("drilling/?wellbore=demo-b2 / b-1&mnemonic=ROP", "time_logs", "ROP (ft/h)", "WOB"),
    ("devices/?device_type=demo_oven&metric=fan_speed", "trace", "fan_speed (rpm)", "press"),
    ("alerts/?rule=classic&device=press-02", "history", "press-02", "press-01"),
    ("loads/?area=flights", "freshness", "flights", "drilling"),
]


def without_the_extra(home):
    """Hides a part of the package: dbt imports the top of every dbt_* one that it can list."""
    (home.path / "site").mkdir()
    (home.path / "site/sitecustomize.py").write_text(
        "import sys; sys.modules['dbt_charts.cli'] = None"
    )
    home.env["PYTHONPATH"] += f":{home.path / 'site'}"
    return home


def test_a_missing_extra_is_one_line(bare_home):
    [line] = without_the_extra(bare_home).filemart("dashboard", status=1).splitlines()
    assert "[dashboards]" in line


@pytest.mark.slow
def test_the_demo_ends_with_the_index_or_with_how_to_get_it(demo, tmp_path):
    pytest.importorskip("dbt_charts")
    home = Home(shutil.copytree(demo.path, tmp_path / "home"))
    assert home.filemart("demo").splitlines()[-1].endswith(" published/dashboards/index.html")
    assert "What each area holds" in (home.path / "published/dashboards/index.html").read_text()
    assert "[dashboards]" in without_the_extra(home).filemart("demo").splitlines()[-1]


@pytest.mark.slow
def test_an_analyst_adds_breaks_and_removes_a_board(marts):
    charts, pages = marts.own_project().path / "charts", marts.path / "published" / "dashboards"
    for shipped in set(charts.iterdir()) - {charts / "meta.yml"}:
        shipped.unlink()
    assert "has no boards" in marts.filemart("dashboard", status=1)

    board = re.search(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)[1]
    (charts / "routes.yml").write_text(board)
    (charts / "old.yml").write_text(board)
    marts.filemart("dashboard")
    assert 'href="routes.html"' in (pages / "index.html").read_text()
    assert "The busiest routes" in (good := (pages / "routes.html").read_text())

    (charts / "old.yml").unlink()
    (pages / "mine.html").write_text("Not filemart's")
    (charts / "routes.yml").write_text(board.replace("agg_route_months", "agg_rout_months"))
    (charts / "typo.yml").write_text(board.replace("type: bar", "type: bra"))
    (charts / "torn.yml").write_text("title: [")
    (charts / "ansi.yml").write_text(board.replace("Routes", "Köln"), encoding="cp1252")
    (charts / "sound.yml").write_text(board)
    output = marts.filemart("dashboard", status=1)
    assert re.search(r"charts/routes.yml.*agg_rout_months", output)
    assert re.search(r"charts/typo.yml, line \d+.*bra", output)
    assert "charts/torn.yml" in output
    assert re.search("charts/ansi.yml.*UTF-8", output)
    assert {page.stem for page in pages.glob("*.html")} == {"index", "mine", "routes", "sound"}
    assert (pages / "routes.html").read_text() == good


@pytest.mark.slow
def test_served_filters_work_on_loopback_alone(marts, tab):
    with duckdb.connect(marts.path / "published" / "marts.duckdb") as db:
        db.execute("update agg_carrier_months set carrier_code = '07' where carrier_code = 'DL'")
        db.execute("update fct_flights set is_on_time = null where flight_month = 1")
    late = marts.value("select 100 * avg(is_late) from fct_flights where flight_month > 1")
    with marts.start("dashboard", "--serve", "--port", 0) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:(\d+)/", server.stdout.readline())
            tab.set_default_timeout(60_000)
            for address, chart, shown, hidden in FILTERED:
                tab.goto(url[0] + address)
                text = tab.locator(f'[data-chart-id="{chart}"]').first.text_content()
                assert (shown in text, hidden in text) == (True, False), address
                assert "ERR-" not in tab.locator("[data-dbt-board]").inner_text(), address

            tab.goto(f"{url[0]}flights/")
            assert f"{late:.1f}" in tab.locator('[data-chart-id="late"]').first.text_content()
            tab.locator('[data-dbt-variable="carrier"]').get_by_text("All").click(force=True)
            tab.get_by_role("option", name="07").click()
            flights = marts.value("select count(*) from fct_flights where carrier_code = 'DL'")
            tab.locator('[data-chart-id="flights"]', has_text=f"{flights:,}").first.wait_for()
            assert tab.trouble == []
            assert [each for each in tab.requested if not each.startswith(url[0])] == []

            asked = http.client.HTTPConnection("127.0.0.1", url[1])
            asked.request("GET", "/flights/", headers={"Host": "example.com"})
            assert asked.getresponse().status == 400
            busy = marts.filemart("dashboard", "--serve", "--port", url[1], status=1)
            assert "Choose another with --port" in busy
        finally:
            server.send_signal(signal.SIGINT)
        assert (server.stdout.read(), server.wait()) == ("", 0)
