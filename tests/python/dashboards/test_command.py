"""`filemart dashboard` and its server."""

import http.client
import re
from urllib.parse import urlsplit

import duckdb
import pytest
from harness import ROOT

from filemart.workspace import Workspace

MANUAL = (ROOT / "docs" / "dashboards.md").read_text()

HUGE = """
charts:
  dots:
    type: custom
    query: select * from range(6000)
    svg: '{% for row in rows %}<text>WORD</text>{% endfor %}'
rows: [dots]
""".replace("WORD", "x" * 900)

EVERY_CONTROL = """
title: Mine
variables:
  days: {input: daterange}
  carriers: {input: multiselect, column: agg_carrier_months.carrier_code}
  delay: {input: number, default: 0}
  late: {input: checkbox}
queries:
  found: |
    select flight_date, count(*) as flights from fct_flights
    where {{ filter_date_range('flight_date', days) }} and {{ filter('carrier_code', carriers) }}
        and {{ filter('arrival_delay_minutes', delay, '>=') }} and (is_late = 1 or not {{ late }})
    group by all
  total: select sum(flights) as flights from {{ queries.found }}
charts:
  total: {type: kpi, query: total, value: flights, label: Flights}
  by_day: {type: line, query: found, x: flight_date, y: flights}
tabs:
  items:
    - {title: Total, rows: [total]}
    - {title: Daily, cols: [total, by_day]}
"""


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
def test_an_analyst_adds_breaks_and_removes_a_board(marts):
    charts, pages = (
        marts.own_project("none").path / "charts",
        marts.path / "published" / "dashboards",
    )
    for shipped in set(charts.rglob("*.yml")) - {charts / "meta.yml"}:
        shipped.unlink()
    assert "has no boards" in marts.filemart("dashboard", status=1)

    board = re.search(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)[1]
    (charts / "routes.yml").write_text(board)
    (charts / "old.yml").write_text(board)
    marts.filemart("dashboard")
    assert 'href="routes.html"' in (pages / "index.html").read_text()
    assert "The ten busiest routes" in (good := (pages / "routes.html").read_text())

    (charts / "old.yml").unlink()
    (pages / "mine.html").write_text("Not filemart's")
    (charts / "routes.yml").write_text(board.replace("agg_route_months", "agg_rout_months"))
    (charts / "typo.yml").write_text(board.replace("type: bar", "type: bra"))
    (charts / "torn.yml").write_text("title: [")
    (charts / "ansi.yml").write_text(board.replace("Routes", "Köln"), encoding="cp1252")
    (charts / "huge.yml").write_text(HUGE)
    (charts / "sound.yml").write_text(board)
    output = marts.filemart("dashboard", status=1)
    assert re.search(r"charts/routes.yml.*agg_rout_months", output)
    assert re.search(r"charts/typo.yml, line \d+.*bra", output)
    assert "charts/huge.yml: its page is over 10 MB" in output
    assert "charts/torn.yml" in output
    assert re.search("charts/ansi.yml.*UTF-8", output)
    assert {page.stem for page in pages.glob("*.html")} == {"index", "mine", "routes", "sound"}
    assert (pages / "routes.html").read_text() == good


@pytest.mark.slow
def test_an_analysts_filters_and_edits_are_served(marts, serving, reading):
    def flights(where):
        return str(marts.value(f"select count(*) from fct_flights where {where}"))

    (mine := marts.own_project("flights").path / "charts" / "mine.yml").write_text(EVERY_CONTROL)
    with serving(marts) as address:
        board = reading(address)
        board.open("mine")
        board.dates("Days", "2024-01-03", "")
        board.choose("Carriers", "07", "DL")
        where = "flight_date >= '2024-01-03' and carrier_code in ('07', 'DL')"
        assert board.kpi("total")[0] == flights(where)
        board.tick("Late")
        assert board.kpi("total")[0] == flights(f"{where} and is_late = 1")
        board.type("Delay", "50")
        with board.page.expect_navigation():
            board.page.locator("svg a", has_text="Daily").click()
        assert board.kpi("total")[0] == flights(f"{where} and arrival_delay_minutes >= 50")
        assert board.marks("by_day")

        with board.page.expect_navigation():
            mine.write_text(EVERY_CONTROL.replace("type: line", "type: lien"))
        assert re.search(r"cannot be drawn charts/mine.yml, line \d+.*lien", board.text())
        mine.write_text(EVERY_CONTROL)
        for query, message in [
            ("days=2024-02-30&days=", "Days must be a day such as 2024-03-15, not “2024-02-30”."),
            ("days=2024-02-02&days=2024-02-01", "ends on 2024-02-01, before it starts"),
            ("days=2024-02-02", "Days takes a first and a last day"),
            ("delay=nan", "Delay must be a number"),
            ("late=maybe", "Late must be true or false"),
        ]:
            assert board.open(f"mine?{query}").status == 400
            assert message in board.text()


@pytest.mark.slow
def test_a_drawing_does_not_see_a_build_published_meanwhile(marts, monkeypatch):
    from dbt_charts.agent_api import ProjectSession

    from filemart.dashboard.boards import Project
    from filemart.dashboard.site import one_build

    monkeypatch.setenv("FILEMART_HOME", str(marts.path))
    flights = marts.value("select count(*) from fct_flights")
    with (
        ProjectSession.from_project(Project(Workspace(Workspace.here().home, ROOT))) as session,
        one_build(Workspace.here()),
    ):
        duckdb.connect(marts.path / "empty.duckdb").close()
        (marts.path / "empty.duckdb").replace(marts.path / "published" / "marts.duckdb")
        answer = session.execute_query("select count(*) as n from fct_flights", source="marts")
    assert answer.data == [{"n": flights}]


@pytest.mark.slow
def test_the_server_answers_this_machine_alone(awkward, address):
    port = urlsplit(address).port
    asked = http.client.HTTPConnection("127.0.0.1", port)
    asked.request("GET", "/flights/", headers={"Host": "example.com"})
    assert asked.getresponse().status == 400
    busy = awkward.filemart("dashboard", "--serve", "--port", port, status=1)
    assert "Choose another with --port" in busy
