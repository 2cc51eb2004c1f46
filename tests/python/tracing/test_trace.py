"""Tracing flights, added sources and an analyst's own marts."""

import hashlib
import zipfile
from pathlib import Path

import pytest

CORRECTED_FLIGHT = [
    ("counts", "corrected.csv", 3),
    ("replaced", "first.csv", 2),
    ("withdrawn", "wrong.csv", 2),
]
CORRECTED_ORDER = [
    ("counts", "tuesday.jsonl", 2),
    ("replaced", "monday.jsonl", 1),
    ("withdrawn", "wrong.jsonl", 1),
]


def test_flight_merged_from_two_files_names_both_and_what_the_earlier_gives(trace):
    assert trace.lines("fct_flights", "flight_number = 1", "note") == [
        ("counts", "tails.zip/2024/tails.csv", 2, None),
        ("counts", "delays.csv", 2, "gives arr_delay, arr_delay_new, arr_del15, weather_delay"),
        ("duplicate", "again.csv", 2, "the same bytes as load 1"),
    ]


def test_flight_names_the_lines_that_it_replaced_and_tells_a_copy_from_a_correction(trace):
    assert trace.lines("fct_flights", "flight_number = 3") == CORRECTED_FLIGHT
    assert trace.lines("fct_flights", "flight_number = 4") == [
        ("counts", "corrected.csv", 2),
        ("copy", "first.csv", 3),
    ]
    assert trace.lines("fct_flights", "flight_number = 5") == [("counts", "corrected.csv", 4)]


def test_twin_flights_keep_their_own_lines(trace):
    where = "flight_number = 7 and hour(scheduled_departure_at) = "
    assert trace.lines("fct_flights", f"{where} 8") == [("counts", "twins.csv", 2)]
    assert trace.lines("fct_flights", f"{where} 15") == [
        ("counts", "twin.csv", 2),
        ("replaced", "twins.csv", 3),
    ]


def test_every_line_leads_to_an_original_with_its_checksum(trace):
    lines = [line for row in trace("fct_flights")["rows"] for line in row["lines"]]
    assert {line["member"] for line in lines} == {None, "2024/tails.csv"}
    for line in lines:
        path, member = Path(line["original"]), line["member"]
        content = (zipfile.Path(path, member) if member else path).read_bytes()
        assert hashlib.sha256(content).hexdigest() == line["sha256"]


def test_merged_source_is_traced_by_its_key_as_its_source_cleans_it(trace):
    assert trace.lines("fct_orders", "id = 'a1'") == CORRECTED_ORDER
    assert trace.lines("fct_orders", "id = 'b2'") == [
        ("counts", "tuesday.jsonl", 1),
        ("copy", "monday.jsonl", 2),
    ]


def test_key_that_came_back_names_the_line_that_deleted_it(trace):
    assert trace.lines("fct_orders", "id = 'e5'", "note") == [
        ("counts", "reopened.jsonl", 1, None),
        ("replaced", "closed.jsonl", 2, "deletes the key"),
        ("replaced", "opened.jsonl", 2, None),
    ]


def test_deleted_key_has_no_row_and_names_the_line_that_deleted_it(trace):
    found = trace("fct_orders", "id = 'd4'")
    [deletion] = found["deleted"]
    assert (found["matched"], deletion["values"]["id"]) == (0, "d4")
    assert [(line["role"], line["file"], line["note"]) for line in deletion["lines"]] == [
        ("counts", "orders/closed.jsonl", "deletes the key"),
        ("replaced", "orders/opened.jsonl", None),
    ]


def test_restated_period_names_its_own_earlier_lines_and_no_other_periods(trace):
    assert trace.lines("fct_sales", "month = 2 and shop = 'a'") == [
        ("counts", "restated.csv", 3),
        ("replaced", "first.csv", 4),
    ]
    assert trace.lines("fct_sales", "month = 2 and shop = 'b'")[1] == ("copy", "first.csv", 5)
    assert trace.lines("fct_sales", "month = 1 and shop = 'a'") == [("counts", "first.csv", 2)]


def test_unpivoted_row_is_traced_apart_from_the_others_of_its_line(trace):
    first = ("counts", "two.csv", 2)
    assert trace.lines("fct_plans", "quarter = 'q1'") == [first, ("copy", "three.csv", 2)]
    assert trace.lines("fct_plans", "value = 2") == [first]


def test_item_of_a_list_is_traced_as_its_record(trace):
    assert trace.lines("fct_orders__items", "id = 'a1'") == CORRECTED_ORDER
    assert trace.lines("fct_orders__items", "id = 'c3'") == [
        ("counts", "tuesday.jsonl", 3),
        ("replaced", "monday.jsonl", 3),  # which differs in this item alone
    ]


def test_snapshots_go_by_their_dates(trace):
    assert trace.lines("fct_stock", "sku = 'pot'") == [
        ("counts", "2024-06-03.csv", 2),
        ("replaced", "2024-06-02.csv", 4),
        ("replaced", "2024-06-01.csv", 3),
    ]
    assert trace.lines("fct_stock_history", "price = 21") == [
        ("counts", "2024-06-01.csv", 3),
        ("later", "2024-06-03.csv", 2),
        ("copy", "2024-06-02.csv", 4),
    ]


def test_appended_row_names_its_line_in_other_files_but_no_equal_row_that_counts(trace):
    rows = trace("fct_visits", "page in ('home', 'shop')")["rows"]
    assert sorted(
        sorted((line["file"][7:], line["line_number"]) for line in row["lines"]) for row in rows
    ) == [
        [("book.xlsx", 3), ("log.csv", 4), ("longer.csv", 4)],
        *([("log.csv", line), ("longer.csv", line)] for line in (2, 3)),
    ]


def test_row_of_a_workbook_names_its_sheet_and_its_row_there(trace):
    assert trace.lines("fct_visits", "page = 's'", "sheet", "sheet_row") == [
        ("counts", "book.xlsx", 5, "South", 2)
    ]


def test_analysts_fact_is_traced_through_the_fact_that_it_is_built_from(trace):
    assert trace.lines("fct_late", "flight_number = 3") == CORRECTED_FLIGHT
    assert trace.lines("fct_staged", "state = 'paid'") == [("counts", "tuesday.jsonl", 2)]


def test_columns_that_are_tested_in_only_some_rows_are_no_key(trace):
    assert (trace("fct_late", "false")["key"], trace("fct_orders", "false")["key"]) == ([], ["id"])


def test_analysts_macro_says_more_or_is_named_when_it_fails(trace):
    assert trace.lines("fct_told", "true", "note")[0] == ("counts", "delays.csv", 3, "300.0")
    failure = trace("fct_mistold")
    assert failure["exit_status"] == 1
    assert failure["error"].startswith("A macro that traces fct_mistold fails.")


def test_audit_facts_name_their_files(trace):
    assert trace.lines("fct_rejected_rows", "true") == [("counts", "corrected.csv", 5)]
    assert trace.lines("fct_file_loads", "file_name = 'wrong.csv'", "status") == [
        ("counts", "wrong.csv", None, "withdrawn")
    ]


@pytest.mark.parametrize(
    ("mart", "ask", "notes"),
    [
        ("agg_carrier_months", ["fct_flights"], []),
        ("DIM_Airports", ["fct_flights"], []),
        ("order_count", ["fct_orders", "fct_orders__items", "fct_staged"], []),
        ("names", [], ["names comes from the seeds alone: carriers.csv."]),
        ("fct_stale_marts", [], ["No model of this project builds fct_stale_marts."]),
    ],
)
def test_other_marts_name_the_facts_to_ask(trace, mart, ask, notes):
    found = trace(mart)
    assert (found["ask"], found["notes"], found["rows"]) == (ask, notes, [])


def test_what_is_left_out_is_counted(trace):
    found = trace("fct_flights", "flight_number in (3, 5)", rows=1, lines=1)
    assert (found["matched"], found["rows_left_out"]) == (2, 1)
    [row] = found["rows"]
    assert ([line["role"] for line in row["lines"]], row["lines_left_out"]) == (["counts"], 2)


def test_no_match_is_no_error(trace):
    found = trace("fct_flights", "flight_number = 99")
    assert (found["exit_status"], found["matched"], found["rows"]) == (0, 0, [])


def test_condition_may_read_other_marts(trace):
    where = "load_id in (select load_id from fct_file_loads where file_name = 'delays.csv')"
    assert trace("fct_flights", where)["matched"] == 1


@pytest.mark.parametrize(
    ("mart", "where", "options", "words"),
    [
        ("fct_flight", "true", {}, "Did you mean fct_flights?"),
        ("x", "true", {}, "show tables"),
        ("fct_flights", "flight_no = 1", {}, '"flight_number"'),
        ("fct_flights", "flight_number = = 1", {}, "syntax error"),
        ("fct_flights", "flight_date = 'soon'", {}, '"soon"'),
        ("fct_flights", "true; delete from fct_flights", {}, "--where is not a condition"),
        ("fct_flights", "true) order by 1; drop table delays; --", {}, "not a condition"),
        ("fct_flights", " ", {}, "--where is empty"),
        ("fct_flights", "true", {"rows": 0}, "from 1 to 10,000"),
    ],
)
def test_wrong_call_is_named_and_changes_nothing(trace, traced_home, mart, where, options, words):
    published = traced_home.path / "published" / "marts.duckdb"
    before = published.read_bytes()
    found = trace(mart, where, **options)
    assert (found["exit_status"], words in found["error"]) == (2, True), found
    assert published.read_bytes() == before
