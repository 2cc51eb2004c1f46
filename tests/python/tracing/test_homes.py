"""Tracing in a home that has moved on since its marts were published."""

import json
import shutil

import duckdb
import looking_back
import manual
import pytest
from filelock import FileLock
from tracing.conftest import flights, orders
from tracing.test_trace import CORRECTED_FLIGHT
from tracing.tracer import tracer_of

pytestmark = pytest.mark.slow


@pytest.fixture
def home(traced_home, tmp_path):
    return traced_home.copy(tmp_path / "home")


def test_marts_are_traced_as_they_were_built_whatever_came_since(home):
    home.drop("flights/newer.csv", flights("ARR_DELAY", (3, 8)))
    home.filemart("load")
    home.filemart("withdraw", "corrected.csv")
    behind = [
        ("counts", "corrected.csv", 3, "withdrawn"),
        ("pending", "newer.csv", 2, "loaded"),
        ("replaced", "first.csv", 2, "loaded"),
        ("withdrawn", "wrong.csv", 2, "withdrawn"),
    ]
    with tracer_of(home) as trace:
        warehouse = home.path / "warehouse"
        with FileLock(warehouse / "build.lock"), duckdb.connect(warehouse / "filemart.duckdb"):
            assert trace.lines("fct_flights", "flight_number = 3", "status") == behind
        assert trace("fct_flights")["notes"] == [
            "Files loaded or taken out since fct_flights was built: 2."
        ]

        home.edit("models/marts/flights/delays.sql", "select", "select error('broken'),")
        home.drop("orders/wednesday.jsonl", orders(("c3", "new"), sku="y"))
        home.filemart("run", status=1)
        assert "~ id=c3, list_position=1: sku z -> y" in home.filemart("diff")
        shutil.rmtree(warehouse)
        assert trace.lines("fct_flights", "flight_number = 3", "status") == behind
        assert trace("fct_flights")["notes"][0].startswith("fct_flights is stale since")


def test_diff_and_as_of_follow_each_mode(home):
    marts = ["fct_visits", "fct_orders", "fct_orders__items", "fct_sales", "fct_stock"]
    before = looking_back.Published.now(home)
    home.drop("visits/more.csv", "page,ms\ncart,3\ncart,4\n")
    home.drop("orders/thursday.jsonl", orders(("b2", "gone"), ("d4", "back"), ("c3", "paid")))
    home.drop("sales/january.csv", "month,shop,sum\n1,a,11\n")
    home.drop("stock/2024-06-04.csv", "sku,price\npot,19\n")
    home.filemart("load")
    found = looking_back.diff(home, before.position, marts=marts)
    assert {name: (m.added, m.removed, m.changed) for name, m in found.marts.items()} == {
        "fct_visits": (1, 0, 0),
        "fct_orders": (1, 1, 1),
        "fct_orders__items": (1, 1, 1),
        "fct_sales": (0, 1, 1),
        "fct_stock": (0, 1, 1),
    }
    looking_back.forget_published_files(home)
    looking_back.assert_same(
        looking_back.as_of(home, before.position, marts), {e: before.marts[e] for e in marts}
    )


def test_what_cannot_be_searched_is_not_shown_but_is_said(home):
    home.filemart("purge", "wrong.jsonl", "--yes")
    with duckdb.connect(home.path / "published/marts.duckdb") as db:
        db.execute("alter table fct_orders add column analysts_own integer")
    with tracer_of(home) as trace:
        assert [line[0] for line in trace.lines("fct_orders", "id = 'a1'")] == [
            "counts",
            "replaced",
        ]
        assert trace("fct_orders")["notes"] == ["Purged files, which can no longer be searched: 1."]
        assert "Deleted keys were not" in trace("fct_orders", "analysts_own = 1")["notes"][-1]
        assert trace.lines("fct_file_loads", "status = 'purged'", "original") == [
            ("counts", "wrong.jsonl", None, None)
        ]


def test_the_manual(home_with):
    manual.follow(home_with("flights"), "trace.md")


def test_project_that_builds_on_a_server_is_traced_without_it(home):
    home.edit("profiles.yml", "target: duckdb", "target: sqlserver")
    shutil.rmtree(home.path / "warehouse")
    process = home.start(
        "trace", "fct_flights", "--where", "flight_number = 3", "--json", stderr=None
    )
    [row] = json.loads(process.communicate()[0])["rows"]
    assert [(e["role"], e["file"][8:], e["line_number"]) for e in row["lines"]] == CORRECTED_FLIGHT
