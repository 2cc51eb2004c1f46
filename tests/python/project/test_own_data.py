"""Histories of one small source, in which nothing may be lost, left behind or left unsaid."""

import shutil

import duckdb
import pyarrow.parquet as pq
import pytest

from filemart.lake import commits, ledger
from filemart.lake.blanking import Blanking

pytestmark = pytest.mark.slow

ORDERS = "select id, qty from fct_orders order by id"
FINDING = """select 'orders' as area, 'large' as kind, load_id,
    concat('Order ', id, ' is large.') as detail, 'Call them.' as advice
from {{ ref('fct_orders') }} where qty > 100"""
SNAPSHOT = """snapshots:
  - name: snap_orders
    relation: ref('fct_orders')
    config: {unique_key: id, strategy: check, check_cols: [qty]}"""


@pytest.fixture
def shop(made_once, tmp_path):
    """The source `orders`, built after two loads."""

    def make(home):
        home.own_project("none").write({"a.csv": "id,qty\n1,10\n2,20\n"})
        home.filemart("add", "orders", "a.csv", "--key", "id")
        home.filemart("load", "orders", "a.csv")
        home.drop("orders/b.csv", "id,qty\n2,25\n3,30\n")
        home.filemart("run")

    return made_once("two loads of orders", make).copy(tmp_path / "home")


def spoil(path, marker):
    content = path.read_bytes()
    assert marker in content
    path.write_bytes(content.replace(marker, marker.swapcase()))


def test_dbts_settings_neither_thin_a_build_nor_skip_its_tests(shop, tmp_path):
    del shop.env["DBT_EXCLUDE_RESOURCE_TYPES"]
    shop.env |= {
        "DBT_EMPTY": "true",
        "DBT_SINGLE_THREADED": "true",  # with which dbt closes the connection that it still needs
        "DBT_ENGINE_EXCLUDE_RESOURCE_TYPES": "test",
        "DBT_DEFER_TO_STATE": "true",
        "DBT_ENGINE_STATE": "no-such-folder",
        "DBT_ENGINE_EVENT_TIME_START": "2001-01-01",
        "HOME": str(tmp_path),
    }
    (tmp_path / ".dbt").mkdir()
    (tmp_path / ".dbt/user_settings.yml").write_text("flags: {empty: true}")
    shop.edit("dbt_project.yml", "\nflags:\n", "\nflags:\n  indirect_selection: empty\n")
    shop.drop("orders/c.csv", "id,qty\n4,40\n")
    dated = "{{ config(event_time='day') }} select date '2001-01-01' as day"
    shop.write(
        {
            ".env": "DBT_ENGINE_EMPTY=true\nDBT_SAMPLE='1 day'\nDBT_RESOURCE_TYPES=model\n",
            "models/days.sql": dated,
            "models/seen.sql": "select '{{ env_var('DBT_SAMPLE') }}' from {{ ref('days') }}",
            "models/wrong.sql": "select 1 as n",
            "tests/data/never.sql": "select * from {{ ref('wrong') }}",
        }
    )
    assert "never (tests/data/never.sql): failed" in shop.filemart("run", status=1)
    assert shop.rows(ORDERS) == [(1, 10), (2, 25), (3, 30), (4, 40)]
    assert shop.rows("from seen") == [("1 day",)], "the project can still read a variable"


def test_a_finding_is_told_once_even_from_private_marts_and_goes_with_its_cause(shop):
    for mart in ("fct_file_loads", "fct_findings", "fct_rejected_rows"):
        shop.make_private(mart)
    shop.write({"models/intermediate/large__findings.sql": FINDING})
    shop.drop("orders/may/c.csv", "id,qty\n4,400\n")
    assert "orders/may/c.csv: Order 4 is large." in shop.filemart("run", status=3)
    assert ("fct_findings",) not in shop.rows("show tables")
    again = shop.filemart("run")
    assert "1 earlier finding" in again
    assert "is large" not in again
    assert "Call them." in shop.filemart("status")

    shop.filemart("withdraw", "c.csv")
    assert "finding" not in shop.filemart("run")

    (shop.path / "models/filemart/audit/fct_findings.yml").unlink()
    shop.write({"models/filemart/audit/fct_findings.sql": "select 1 as reshaped"})
    assert "filemart cannot read fct_findings" in shop.filemart("run", status=1)


def test_a_purge_drops_only_filemarts_tables_and_leaves_no_header(shop, monkeypatch):
    hidden = "{{ config(schema='own', alias='copied') }} select * from {{ ref('fct_orders') }}"
    shop.write({"models/gone.sql": hidden, "models/dim_targets.sql": "select 1 as n"})
    shop.filemart("run")
    for model in ("gone", "dim_targets"):
        (shop.path / f"models/{model}.sql").unlink()
    own = ["mine.dim_budget", "mine.fct_orders", "main.dim_carriers", "main.dim_targets"]
    shop.in_warehouse("create schema mine")
    for table in own:
        shop.in_warehouse(f"create or replace table {table} as select 7 as budget")

    monkeypatch.setattr(ledger, "CHECKPOINT_EVERY", 1)
    shop.ledger().checkpoint()
    places = ["lake/ledger", "lake/checkpoints", "archive/_ledger"]
    files = [path for place in places for path in (shop.path / place).rglob("*.parquet")]
    unpurged = {path: path.read_bytes() for path in files}

    def quoting():
        """The places whose entries of the second load name one of its columns."""
        return {
            place
            for place in places
            for path in (shop.path / place).rglob("*.parquet")
            if "qty" in str(pq.read_table(path, filters=[("load_id", "=", 2)]).to_pylist())
        }

    assert quoting() == set(places)
    shop.filemart("purge", "b.csv", "--yes")
    assert quoting() == set()
    assert [shop.in_warehouse(f"from {table}") for table in own] == [[(7,)]] * len(own)
    assert shop.in_warehouse("from duckdb_tables() where table_name = 'copied'") == []
    assert shop.rows(ORDERS) == [(1, 10), (2, 20)]

    # As release 0.2.0 left a purge: noted as done, with the headers still in the ledger.
    for path, content in unpurged.items():
        path.write_bytes(content)
        commit = commits.read(shop.ledger().storage, path.relative_to(shop.path).as_posix())
        monkeypatch.setattr("filemart.lake.blanking.QUOTING", ("reason", "facts"))
        blanked = commit._replace(entries=Blanking([2], {}).applied(commit.entries))
        path.write_bytes(commits.encode(blanked))
    (shop.path / "warehouse/purges-done.json").rename(shop.path / "warehouse/purged.json")
    assert quoting() == set(places)
    shop.filemart("run")
    assert quoting() == set()
    shop.filemart("verify")


def test_a_renamed_source_is_reported_and_then_keeps_its_history(shop):
    shop.write({"in/wrong.csv": "id,qty\n9,90\n"})
    shop.filemart("add", "orders", "a.csv", "--inbox", "in")
    shop.filemart("load")
    shop.filemart("withdraw", "wrong.csv")
    assert "still has the source orders" in shop.filemart("retire", "orders", status=2)
    shop.filemart("add", "sales", "a.csv", "--key", "id")
    for folder in shop.path.glob("models/*/orders"):
        shutil.rmtree(folder)
    shop.drop("sales/again.csv", "id,qty\n2,25\n3,30\n")
    output = shop.filemart("run", status=3)
    assert "no source orders, so no mart has the rows of its 2 loaded files" in output
    assert "`filemart rename orders NEW_NAME`" in output

    assert "former sources are orders" in shop.filemart("rename", "order", "sales", status=2)
    shop.drop("orders/waiting.csv", "id,qty\n5,50\n")
    assert "the 3 loads of orders" in shop.filemart("rename", "orders", "sales")
    shop.filemart("add", "sales", "a.csv", "--inbox", "in")
    shop.filemart("run")
    sales = "select id, qty, load_id from fct_sales order by id"
    assert shop.rows(sales) == [(1, 10, 1), (2, 25, 2), (3, 30, 2), (5, 50, 5)]
    statuses = shop.rows("select status from fct_file_loads where area = 'sales' order by load_id")
    assert statuses == [("loaded",), ("loaded",), ("withdrawn",), ("duplicate",), ("loaded",)]
    assert shop.rows("from fct_findings") == []
    past = shop.filemart("query", "select sum(qty) from fct_sales", "--as-of", "1")
    assert "30" in past.split()
    shop.filemart("verify")


def test_a_removed_source_is_retired_and_can_come_back(shop, tmp_path):
    shutil.copytree(shop.path / "models", tmp_path / "models")
    for folder in shop.path.glob("models/*/orders"):
        shutil.rmtree(folder)
    shutil.rmtree(shop.path / "landing/orders")
    assert "`filemart retire orders`" in shop.filemart("run", status=3)
    shop.filemart("retire", "orders")
    assert "finding" not in shop.filemart("run")
    shop.filemart("purge", "a.csv", "--yes")

    shutil.copytree(tmp_path / "models", shop.path / "models", dirs_exist_ok=True)
    shop.filemart("run")
    assert shop.rows(ORDERS) == [(2, 25), (3, 30)]


def test_a_damaged_warehouse_is_named_and_all_that_is_sound_is_saved(shop):
    warehouse = shop.path / "warehouse/filemart.duckdb"
    shop.write({"snapshots/orders.yml": SNAPSHOT})
    shop.filemart("run")
    history = shop.in_warehouse("from main_snapshots.snap_orders order by id")
    shop.in_warehouse("""create table kept (id int primary key, twice as (2 * id));
        insert into kept values (1); create view mine as from kept; checkpoint""")
    shop.in_warehouse("""set force_compression = 'uncompressed';
        create table spoilt as select 'a marker' || range as note from range(40000)""")
    with duckdb.connect(warehouse):
        assert "was not checked" in shop.filemart("verify", "--repair", status=3)

    spoil(warehouse, b"a marker20000")
    damaged = warehouse.read_bytes()
    assert "filemart.duckdb is damaged" in shop.filemart("verify", status=1)
    assert "if no build makes them: main.spoilt." in shop.filemart("verify", "--repair", status=3)
    [kept] = warehouse.parent.glob("*.damaged-*")
    assert kept.read_bytes() == damaged
    assert kept.name in shop.filemart("purge", "a.csv")
    assert shop.in_warehouse("from main_snapshots.snap_orders order by id") == history
    assert shop.in_warehouse("from mine") == [(1, 2)]

    warehouse.write_bytes(warehouse.read_bytes()[:100])
    assert "`filemart verify --repair`" in shop.filemart("run", status=1)
    (shop.path / "published/marts.duckdb").write_bytes(b"not a database")
    assert "`filemart verify --repair`" in shop.filemart("status", status=1)
    output = shop.filemart("verify", "--repair", status=3)
    assert "restore dbt's snapshots" in output
    assert "marts.duckdb is damaged" in output
    shop.filemart("run")
    assert shop.rows(ORDERS) == [(1, 10), (2, 25), (3, 30)]
    assert "Nothing is damaged" in shop.filemart("verify")


def test_a_damaged_log_costs_the_warehouse_only_its_last_changes(bare_home):
    warehouse = bare_home.own_project("none").path / "warehouse/filemart.duckdb"
    warehouse.parent.mkdir(exist_ok=True)
    bare_home.in_warehouse("create table kept as select 1; checkpoint")
    bare_home.in_warehouse("""pragma disable_checkpoint_on_shutdown;
        create table late as select 'a marker'; create table later as select 2""")
    spoil(warehouse.with_suffix(".duckdb.wal"), b"a marker")
    assert "duckdb.wal could not be read" in bare_home.filemart("verify", "--repair", status=3)
    assert bare_home.in_warehouse("from kept") == [(1,)]
    assert len(list(warehouse.parent.glob("*.damaged-*"))) == 2
