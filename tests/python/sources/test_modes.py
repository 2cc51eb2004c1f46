"""The four modes, from `filemart add` to published marts, in one build."""

import re
import shutil
from datetime import datetime
from decimal import Decimal

import pytest
from harness import Home
from sources.drafted import draft_all


@pytest.fixture(scope="module")
def built(made_once):
    def make(home):
        draft_all(home.own_project("none")).filemart("run", status=3)

    return made_once("drafted", make)


def pages(built, users):
    return sorted(built.rows(f"select user, page from fct_visits where contains('{users}', user)"))


def finding(built, file_name):
    found = "select detail, advice from fct_findings where area || '/' || file_name like '%{}'"
    return built.rows(found.format(file_name))


def test_the_later_row_wins_by_the_declared_column_and_a_deleted_key_stays_deleted(built):
    rows = built.rows('select "order", amount, paid, buyer_name from fct_orders order by 1')
    assert rows == [
        (1, Decimal("19.99"), 1, "Zoë"),
        (2, Decimal("0.20"), 1, "Zoë"),
        (4, 6, 0, "Zoë"),
    ]
    assert built.rows("select file_name, reason from fct_rejected_rows") == [
        ("late.jsonl", "no version")
    ]
    assert "The correction stands" in finding(built, "c again.jsonl")[0][0]


def test_keys_are_merged_as_cleaned_and_a_tie_goes_by_the_files_date(built):
    tickets = built.rows("select id, area from fct_tickets order by 1")
    assert tickets == [("AB1", "shipped"), ("AB2", "second")]
    assert "Each key's last line counts" in finding(built, "tickets/2024-06-03.csv")[0][0]


def test_the_items_of_a_list_follow_the_row_that_wins(built):
    items = built.rows('select "order", list_position, sku from fct_orders__items order by 1')
    assert items == [(1, 1, "w"), (2, 1, "z")]
    taxes = 'select "order", parent_position, sum(rate) from fct_orders__items__taxes group by all'
    assert sorted(built.rows(taxes)) == [(1, 1, Decimal("0.15")), (2, 1, Decimal("0.15"))]


def test_a_file_that_has_grown_counts_once_and_one_that_starts_anew_adds_its_rows(built):
    assert pages(built, "abc") == [*[("a", 1)] * 4, ("b", 2), ("c", 3)]
    assert pages(built, "vw") == [("v", 1), ("w", 25)]


def test_files_that_merely_start_alike_keep_all_their_rows(built):
    assert [user for user, _ in pages(built, "defgh")] == list("ddeefgh")


def test_skipping_overlaps_counts_a_record_as_often_as_the_file_that_has_it_most(built):
    """Its items are part of it. A column that only one of two files has is not."""
    sold = "select sku, note from fct_fees join fct_fees__items using (load_id, line_number)"
    assert built.rows(f"{sold} order by all") == [
        ("bun", None),
        ("jam", None),
        ("pen", "new"),
        ("pen", "other"),
        ("tea", None),
        ("tea", None),
        ("tv", None),
    ]


def test_each_period_has_the_rows_of_the_latest_file_that_has_it(built):
    by_day = built.rows("select day(day), amount from fct_postings order by all")
    assert by_day == [(1, 1), (2, 20), (3, 30), (4, 40)]
    by_month = built.rows("select month, sum(amount) from fct_invoices group by 1 order by 1")
    assert by_month == [("2026-01", 27), ("2026-02", 4)]


def test_a_corrected_snapshot_that_comes_again_is_a_finding(built):
    assert "still stands" in finding(built, "03 again.csv")[0][0]
    assert finding(built, "seats.csv") == []


@pytest.mark.slow
def test_edits_of_staging_see_the_current_rows_and_every_later_file(built, tmp_path):
    home = Home(shutil.copytree(built.path, tmp_path / "home"))
    tickets, postings = (f"models/staging/{n}/stg_{n}__rows.sql" for n in ("tickets", "postings"))
    home.edit(tickets, "    id,", "    lower(id) as id,")
    home.edit(tickets, "') }}", "') }} where area <> 'cancelled'")
    home.edit(postings, "') }}", "') }} semi join {{ ref('fct_invoices') }} using (amount)")
    home.filemart("run")
    home.drop(
        "tickets/2024-06-04.csv", "id,area,updated_at\nab1,cancelled,2024-06-04\nab3,x,2024-06-04\n"
    )
    home.drop("invoices/2026-03.csv", "invoice,amount\nC1,30\n")
    home.drop("invoices/2026-02.csv", "invoice,amount\n")
    assert "filemart accept" in home.filemart("load", status=3)
    home.filemart("accept", "2026-02.csv")
    home.filemart("run", status=3)  # for the file with no rows
    assert home.rows("select id from fct_tickets order by 1") == [("ab2",), ("ab3",)]
    assert home.rows("select amount from fct_postings") == [(30,)]
    assert home.rows("select distinct month from fct_invoices order by 1") == [
        ("2026-01",),
        ("2026-03",),
    ]


def test_each_part_of_a_table_has_snapshots_of_its_own(built):
    current = "select shop, sku, n from fct_shelves order by all"
    assert built.rows(current) == [("east", "a", 1), ("west", "a", 5)]
    gone = "select shop, sku, valid_to from fct_shelves_history where valid_to is not null"
    assert built.rows(gone) == [("east", "b", datetime(2024, 6, 2))]


def test_late_and_corrected_snapshots_fall_into_place(built):
    def june(day):
        return day and datetime(2024, 6, day)

    versions = [
        ("a", 1, 1, 3),
        ("a", 1, 4, None),
        ("b", 2, 1, 2),
        ("b", 3, 2, 4),
        ("b", 2, 4, None),
    ]
    history = "select key, level, valid_from, valid_to from fct_stock_history order by 1, 3"
    assert built.rows(history) == [(*row[:2], june(row[2]), june(row[3])) for row in versions]
    assert built.rows("select key, level from fct_stock order by 1") == [("a", 1), ("b", 2)]


def test_the_demo_shows_a_source_that_was_added(demo):
    output = (demo.path / "output.txt").read_text()
    assert re.search(r"002 +Teapot +21.00 .* 2024-06-01 00:00:00 +2024-06-02 00:00:00", output)


def test_snapshots_with_no_date_or_key_go_by_arrival_and_by_whole_rows(built):
    """The third is the first again."""
    current = built.rows("select hall, seat from fct_seats order by 1")
    assert current == [("A", 1), ("A", 1), ("B", 2)]
    history = "select hall, seat, count(valid_to), count(*) from fct_seats_history group by all"
    assert sorted(built.rows(history)) == [("A", 1, 1, 3), ("B", 2, 1, 2), ("B", 3, 1, 1)]


@pytest.mark.slow
def test_rows_that_predate_their_period_stay_until_they_are_withdrawn(home_with):
    home = home_with("none")
    home.filemart(
        "add", "t", home.drop("t/old.csv", "day,n\n2024-05-01,1\n"), "--keep-originals=0d"
    )
    home.filemart("load")
    month = ("--from-sql", "month=month(day)", "--per", "month")
    home.filemart("add", "t", home.drop("t/new.csv", "day,n\n2024-06-01,2\n"), *month)
    home.filemart("run", status=3)
    assert home.rows("select month, n from fct_t order by n") == [(None, 1), ("6", 2)]
    home.filemart("withdraw", "old.csv")
    home.filemart("run")
    assert home.rows("select month, n from fct_t") == [("6", 2)]
