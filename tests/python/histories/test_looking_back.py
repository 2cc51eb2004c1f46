"""`--as-of` and `diff`, on a small project of one added source."""

import json

import duckdb
import looking_back
import manual
import pytest
from lakes import decoded
from markdown_it import MarkdownIt

from filemart import past as history
from filemart.past import places
from filemart.workspace import Workspace
from loaders.errors import FilemartError

pytestmark = pytest.mark.slow

QUANTITIES = "select id, qty from fct_orders order by id"
MARKUP = "concat('```', chr(10), '```` | <b>@all</b>')"
TOTAL = "select sum(qty) * 1 as total from {{ ref('fct_orders') }}"


def orders(*rows):
    return "id,qty,buyer\n" + "".join(f"{id},{qty},buyer-of-{qty}\n" for id, qty in rows)


def start(home):
    """The first run loads a.csv. The second takes in b.csv and c.csv, from a commit each."""
    home.filemart(
        "add", "orders", home.drop("orders/a.csv", orders((1, 10), (2, 20))), "--key", "id"
    )
    home.write({"models/total.sql": TOTAL})
    home.filemart("run")
    home.drop("orders/b.csv", orders((2, 25)))
    home.filemart("load")
    home.drop("orders/c.csv", orders((3, 30)))
    home.filemart("run")


@pytest.fixture
def shop(made_once, tmp_path):
    made = made_once("two runs of orders", lambda home: start(home.own_project("none")))
    return made.copy(tmp_path / "home")


def ask(home, point, sql=QUANTITIES):
    with looking_back.inside(home), history.open_as_of(Workspace.here(), point, sql) as past:
        return past.db.sql(sql).fetchall()


def changes(found):
    return {name: (m.added, m.removed, m.changed) for name, m in found.marts.items() if m}


def files(home, *but):
    paths = (path for path in home.path.rglob("*") if path.is_file())
    return {p: p.stat().st_mtime_ns for p in paths if not any(each in str(p) for each in but)}


def test_the_past_is_built_beside_a_run_only_once_and_changes_nothing(shop, monkeypatch):
    def cached():
        return set(shop.path.glob("warehouse/history/cache/*.duckdb"))

    own = ("warehouse/history", ".lock", "checked-parts")
    before = files(shop, *own)
    with (
        looking_back.inside(shop),
        Workspace.here().build_lock(None),
        duckdb.connect(shop.path / "warehouse/filemart.duckdb", read_only=True),
    ):
        output = shop.filemart("query", "--json", "--as-of", 2, QUANTITIES)
    assert [tuple(json.loads(line).values()) for line in output.splitlines()] == [(1, 10), (2, 25)]
    assert (files(shop, *own), len(cached())) == (before, 1)

    log = shop.path / "warehouse/history/logs/dbt.log"
    log.unlink()
    assert ask(shop, 2) == [(1, 10), (2, 25)]
    assert {name for (name,) in ask(shop, 2, "show tables")} == set(shop.marts())
    with pytest.raises(duckdb.Error, match="total was not built"):
        ask(shop, 2, "from query_table('to' || 'tal')")
    assert not log.exists()

    monkeypatch.setattr(places, "CACHE_BYTES", 0)
    shop.edit("models/total.sql", "* 1", "* 2")
    outdated = cached()
    assert ask(shop, 2, "from total") == [(70,)]
    assert len(cached() - outdated) == len(cached()) == 1


def test_the_manuals_examples(shop):
    output = manual.follow(shop, "history.md")
    assert "total: 1 added, 1 removed, 0 changed\n  It has no tested key" in output
    assert duckdb.sql(f"from '{shop.path}/june/fct_orders.parquet'").fetchall() == []
    assert "No file had been loaded by then." in output
    document = json.loads(next(line for line in output.splitlines() if line.startswith("{")))
    assert (document["start"]["position"], document["files"][0]["path"]) == (2, "c.csv")
    mart = document["marts"]["fct_orders"]
    assert (mart["added"], mart["removed"], mart["changed"], mart["load_ids"]) == (1, 0, 0, [3])


def test_diff_of_a_branch_leaves_out_later_files_and_keeps_text_as_text(shop):
    shop.drop("orders/d.csv", orders((4, 40)))
    shop.filemart("load")
    shop.edit("models/staging/orders/stg_orders__rows.sql", "buyer,", f"{MARKUP} as buyer,")
    (shop.path / "models/total.sql").unlink()
    shop.write({"models/nothing.sql": "from {{ ref('fct_orders') }} where false"})
    own = ("warehouse/history", ".lock", "checked-parts")
    before = files(shop, *own)
    parsed = MarkdownIt("js-default").parse(shop.filemart("diff", "--target", "dev"))
    assert files(shop, *own) == before

    cells = [each.content for each in parsed if each.type == "inline" and each.level > 1]
    assert [cells[at : at + 5] for at in range(5, len(cells), 5)] == [
        ["`fct_orders`", "0", "0", "3", ""],
        ["`total`", "0", "1", "0", "No longer published"],
        ["`nothing`", "0", "0", "0", "New mart"],
    ]
    assert {each.type for each in parsed if "@all" in each.content} == {"fence"}

    shop.write({"tests/few.sql": "from {{ ref('fct_orders') }}"})
    options = ("--target", "dev", "--mart", "fct_orders", "--json")
    output = shop.filemart("diff", *options, status=1)
    failed = json.loads(next(line for line in output.splitlines() if line.startswith("{")))
    assert (failed["marts"], "few" in failed["failures"][0]) == ({}, True)


def test_diff_shows_the_last_run_that_changed_anything(shop):
    shop.filemart("reload")
    shop.filemart("run")
    found = looking_back.diff(shop, marts=["fct_orders"])
    assert (found.start.position, found.end.position) == (1, 3)
    assert changes(found) == {"fct_orders": (1, 0, 1)}

    shop.edit("models/total.sql", "* 1", "* 2")
    shop.filemart("run")
    found = looking_back.diff(shop)
    assert (changes(found), found.project_edited, found.files) == ({"total": (1, 1, 0)}, True, [])
    looking_back.forget_published_files(shop)
    found = looking_back.diff(shop)
    assert (changes(found), found.project_edited) == ({}, True)
    assert "no longer kept" in found.notes[0]


def test_a_purge_reaches_the_past_and_its_caches(shop):
    def holding():
        paths = files(shop)
        return [path for path in paths if b"buyer-of-25" in decoded(path.read_bytes())]

    assert ask(shop, 2) == [(1, 10), (2, 25)]
    assert {path.parent.name for path in holding()} >= {"cache", "published"}
    shop.filemart("purge", "b.csv", "--yes")
    assert [(e.path, e.new_status) for e in looking_back.diff(shop, marts=["total"]).files] == [
        ("b.csv", "purged")
    ]
    output = shop.filemart("export", "then", "--as-of", 2, "--mart", "FCT_ORDERS")
    assert "Wrote 1 mart" in output
    assert "Purged files are left out" in output
    exported = duckdb.sql(f"select id, qty from '{shop.path}/then/fct_orders.parquet' order by id")
    assert (exported.fetchall(), holding()) == ([(1, 10), (2, 20)], [])


def test_what_fails_a_test_or_reads_a_snapshot_is_refused_and_the_rest_given(shop):
    shop.write(
        {
            "tests/data/not_35.sql": "from {{ ref('total') }} where total = 35",
            "snapshots/seen.yml": "snapshots: [{name: seen, relation: ref('fct_orders'), "
            "config: {unique_key: id, strategy: check, check_cols: all}}]",
            "models/versions.sql": "from {{ ref('seen') }}",
            "models/feed.sql": "{{ config(materialized='external', location='f.csv') }}" + TOTAL,
        }
    )
    with pytest.raises(FilemartError, match="the dbt snapshot seen"):
        ask(shop, 2, "from versions")
    found = looking_back.diff(shop, 1, 2, marts=["total", "feed"])
    assert (changes(found), found.exit_status) == ({"feed": (1, 1, 0)}, 1)
    assert "total as of position 2" in found.failures[0]
    assert "not_35" in found.failures[0]
    assert not (shop.path / "f.csv").exists()


def test_a_withdrawn_file_is_read_as_its_source_is_declared_today(shop):
    shop.filemart("withdraw", "b.csv")
    for path in shop.path.glob("models/*/orders/*"):
        path.write_text(path.read_text().replace("buyer", "client"))
    declared = "client, data_type: varchar"
    aliased = declared + ", config: {meta: {aliases: [buyer]}}"
    shop.edit("models/staging/orders/_orders__sources.yml", declared, aliased)
    shop.filemart("load")
    assert ask(shop, 2, "select client from fct_orders order by id") == [
        ("buyer-of-10",),
        ("buyer-of-25",),
    ]


def test_a_host_project_lends_its_tables_and_any_engine_gives_way_to_duckdb(bare_home):
    home, dev = bare_home, "dev: {type: duckdb, path: shop.duckdb}"
    hook = "on-run-end: ['copy (select 1) to \"ended.csv\"']"
    home.write({"dbt_project.yml": f"name: shop\nprofile: shop\n{hook}\n"})
    home.write({"profiles.yml": f"shop:\n  target: dev\n  outputs:\n    {dev}\n"})
    home.write({"models/erp.yml": "sources: [{name: erp, schema: main, tables: [{name: prices}]}]"})
    with duckdb.connect(home.own_project("none").path / "shop.duckdb") as db:
        db.execute("create table prices as select 2 as price")
    takings = "select sum(qty * price) from {{ ref('fct_orders') }}, {{ source('erp', 'prices') }}"
    home.filemart("add", "orders", home.drop("orders/a.csv", orders((1, 10))), "--key", "id")
    home.write({"filemart/models/takings.sql": takings})
    home.filemart("load")
    home.drop("orders/b.csv", orders((1, 15)))
    home.filemart("load")
    assert ask(home, 1, "from takings") == [(20,)]
    assert not (home.path / "ended.csv").exists()

    mine = "select id, qty, load_id, line_number from {{ ref('fct_orders') }}"
    home.write({"models/mine.sql": "{{ config(meta={'published': true}) }}" + mine})
    home.filemart("run")
    assert "replaced     1  orders/a.csv" in home.filemart("trace", "mine")
    home.edit("models/mine.sql", "qty,", "qty + 1 as qty,")
    assert "| `mine` | 1 | 1 | 0 |" in home.filemart("diff", "--target", "dev")

    home.write({"profiles.yml": "shop: {target: prod, outputs: {prod: {type: sqlserver}}}"})
    assert ask(home, 1) == [(1, 10)]
    with pytest.raises(FilemartError, match="prices, which only the target's engine has"):
        ask(home, 1, "from takings")
