"""Loads, the overview, and the board of an added source."""

import duckdb
import pytest
from dashboards.awkward_files import MARKUP, SCRIPT
from dashboards.reader import squeezed

pytestmark = pytest.mark.slow

PATH = "concat_ws('/', area, nullif(folder, ''), file_name)"


def files(home, where="true"):
    found = home.rows(
        f"""select {PATH}, replace(status, '_', ' '), strftime(loaded_at, '%Y-%m-%d %H:%M:%S UTC'),
            coalesce(reason, '—')
        from fct_file_loads where {where} order by load_id desc"""
    )
    return [list(map(squeezed, row)) for row in found]


def listed(board, chart="every_file", columns=("File", "Status", "Arrived", "Reason")):
    return [[squeezed(row[name]) for name in columns] for row in board.table(chart)]


def test_every_file_and_finding_is_named_in_full(board, awkward):
    board.open("loads")
    assert listed(board) == files(awkward)
    assert awkward.value("select max(length(reason)) from fct_file_loads") > 300
    assert awkward.value("select bool_or(contains(reason, chr(10))) from fct_file_loads")
    assert SCRIPT in board.text("latest_rejects")
    findings = awkward.rows("select detail, advice from fct_findings order by finding_number")
    assert listed(board, "findings", ["What was found", "Next step"]) == [
        list(map(squeezed, row)) for row in findings
    ]


def test_files_are_found_by_area_status_and_text(board, awkward):
    board.open("loads")
    board.choose("Area", "orders")
    assert board.options("Status") == ["loaded", "quarantined"]
    assert [board.kpi(name)[0] for name in ("files", "loaded", "rejected")] == ["1", "200", "0"]
    board.choose("Status", "quarantined")
    assert listed(board) == files(awkward, "folder = 'from/finance'")
    board.type("Search", "[1]")
    assert board.text() == "Nothing matches No rows meet all of these filters."
    with board.page.expect_navigation():
        board.page.get_by_role("link", name="Clear filters").click()
    board.type("Search", " 2024/ALL ")
    assert listed(board) == files(awkward, "file_name = 'all.csv' or reason like '%2024/all%'")


def test_100_000_files_and_a_stale_mart(marts, serving, reading):
    with duckdb.connect(marts.path / "published" / "marts.duckdb") as db:
        db.execute(
            """create or replace table fct_file_loads as
            select one.* replace (n + 1 as load_id, concat('f', n, chr(10), '.csv') as file_name)
            from (from fct_file_loads where status = 'loaded' limit 1) as one,
                range(100000) as t(n);
            insert into fct_stale_marts (mart, area, stale_since, reason)
            values ('fct_flights', 'flights', '2024-06-01', 'It broke.')"""
        )
    with serving(marts) as address:
        board = reading(address)
        board.open("loads")
        assert "150 of 100,000" in board.text("every_file")
        assert listed(board, "stale", ["Marts", "Reason"]) == [["fct_flights", "Itbroke."]]
        assert "fct_flights. It broke." in board.page.get_by_role("status").text_content()
        board.choose("Files", "99,901 to 100,000")
        assert [row["Load"] for row in board.table("every_file")] == [*map(str, range(100, 0, -1))]
        board.type("Search", "F54321")
        assert [row["Load"] for row in board.table("every_file")] == ["54322"]


def test_the_overview_leads_to_an_added_sources_rows(board, awkward):
    board.open()
    areas = {row["Area"]: row for row in board.table("areas")}
    assert ["Overview", *areas, "Loads"] == board.page.locator("#filemart a").all_inner_texts()
    assert (
        areas["Flights"]["Holds"] == f"{awkward.value('select count(*) from fct_flights')} flights"
    )
    assert (areas["Orders"]["Holds"], areas["Orders"]["Needs a look"]) == (
        "200 rows",
        "1 quarantined",
    )

    board.follow("areas", "Orders")
    assert "150 of 200, from the latest file back. Columns 1 to 6 of 11." in board.text("sample")
    assert [*board.table("sample_2")[0].values()][:3] == ["d", "e", "f"]
    assert [*board.table("sample")[0].values()][:3] == ["0", "007", "12345.25"]
    counts = awkward.rows("select customer, count(*)::varchar from fct_orders group by all")
    assert {tuple(row.values()) for row in board.table("commonest")} == set(counts)
    assert {SCRIPT, MARKUP} < dict(counts).keys()
    board.choose("Count by", "amount")
    assert "12 of 200 values" in board.text("commonest")
    board.type("Search", "[1]")
    assert board.kpi("rows")[0] == dict(counts)["[1]"]


def test_a_seed_row_in_a_reason_is_copied_by_a_click(board, awkward):
    reason = awkward.value("select reason from fct_file_loads where file_name = 'two_times.csv'")
    offered = [line.strip() for line in reason.splitlines() if line.strip().startswith("pump,")]
    board.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    board.open("loads?search=two_times")
    board.page.get_by_text("Rows to copy (2)").click()
    assert board.page.locator(".to-copy code").all_text_contents() == offered
    board.page.get_by_role("button", name="Copy").last.click()
    board.page.get_by_role("button", name="Copied").wait_for()
    assert board.page.evaluate("navigator.clipboard.readText()") == offered[-1]


def test_freshness_lists_an_area_that_has_no_loaded_file(board):
    board.open("loads?status=quarantined")
    assert {(row["Rows"], row["Latest file"]) for row in board.table("freshness")} == {("0", "—")}
