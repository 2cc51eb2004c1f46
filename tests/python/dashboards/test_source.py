"""A source's board says whether its latest file looks normal."""

import pytest

pytestmark = pytest.mark.slow


def sales(number, month, price, bad=""):
    rows = (f"{number}{n},2026-{month:02}-0{n + 1},{n + 1},{price:.2f}\n" for n in range(4))
    return "receipt_no,sold_on,units,amount\n" + "".join(rows) + bad


def stock(level):
    return "sku,level\n" + "".join(f"s{n},{level}\n" for n in range(3))


@pytest.fixture(scope="module")
def shop(made_once, serving):
    def make(home):
        home.own_project("none")
        first = home.drop("sales/1.csv", sales(1, 1, 10))
        home.filemart("add", "sales", first, "--expect", "0 7 * * *")
        home.drop("sales/2.csv", sales(2, 1, 9, bad="29,2026-01-09,1,unknown\n"))
        home.drop("sales/3.csv", sales(3, 2, 11))
        home.drop("sales/<b>4.csv", sales(4, 2, 320))
        home.drop("sales/wrong.csv", stock(1))
        for day, level in enumerate((5, 7, 6), 1):
            last = home.drop(f"stock/2026-01-0{day}.csv", stock(level))
        home.filemart("add", "stock", last, "--mode", "snapshot", "--key", "sku")
        home.filemart("load", status=3)
        later = "import time, time_machine; time_machine.travel(time.time() + 3 * 86400).start()"
        home.script(f"{later}\nfrom filemart.cli import main\nmain()", "run", status=3)

    pytest.importorskip("dbt_charts")
    with serving(made_once("shop", make)) as address:
        yield address


def cells(board, chart, *columns):
    return [[row[each] for each in columns] for row in board.table(chart)]


def test_a_file_with_32_times_the_usual_total_stands_out(reading, shop):
    board = reading(shop)
    board.open("sales")
    assert cells(board, "open", "What") == [["late"], ["quarantined"]]
    assert "<b>4.csv came on" in board.text("latest")
    assert cells(board, "latest", "Measure", "This file", "Usual", "Looks") == [
        ["Total of amount", "1,280", "40", "32 times the usual"],
        ["Rows", "4", "4", "normal"],
        ["Total of units", "10", "10", "normal"],
    ]
    assert cells(board, "by_file_1", "File", "Rejected", "amount") == [
        ["<b>4.csv", "0", "1,280.00"],
        ["3.csv", "0", "44.00"],
        ["2.csv", "1", "36.00"],
        ["1.csv", "0", "40.00"],
    ]
    assert cells(board, "by_month_1", "Month", "Rows", "Rejected", "amount") == [
        ["February 2026", "8", "0", "1,324.00"],
        ["January 2026", "8", "1", "76.00"],
    ]
    assert cells(board, "rejects", "File", "Line") == [["2.csv", "6"]]
    board.choose("Months by", "Arrival of the file")
    assert cells(board, "by_month_1", "Rows", "Rejected", "amount") == [["16", "1", "1,400.00"]]


def test_snapshots_that_were_replaced_keep_their_totals(reading, shop):
    board = reading(shop)
    board.open("stock")
    assert cells(board, "by_file_1", "level") == [["18"], ["21"], ["15"]]
    assert cells(board, "latest", "Looks") == [["normal"], ["normal"]]
