"""Plain dbt reads a local lake by SQL alone, and sees what a run sees."""

import json
import shutil

import duckdb
import pytest
from filelock import FileLock

from filemart.lake import checkpoints, commits
from filemart.lake.ledger import Change

pytestmark = pytest.mark.slow

ORDER = json.dumps({"id": 1, "items": [{"sku": "a"}]}) + "\n"


@pytest.fixture
def home(made_once, tmp_path):
    """Its lake has a checkpoint and later commits."""

    def make(home):
        home.own_project("none").write({"orders.jsonl": ORDER})
        home.filemart("add", "orders", "orders.jsonl", "--mode", "append", "--overlap", "skip")
        home.drop("orders/a.jsonl", ORDER)
        home.filemart("load")
        ledger = home.ledger()
        whole = commits.Commit(ledger.position, ledger.entries, [*ledger.parts.values()], {})
        ledger.storage.create(checkpoints.key_of(ledger.position), commits.encode(whole))
        home.drop("orders/b.jsonl", ORDER + ORDER.replace("1", "2"))
        home.filemart("run")

    return made_once("plain dbt", make).copy(tmp_path / "it's home")


def raw_tables(path):
    names = """select table_name from information_schema.tables
        where table_schema = 'raw' and table_name not like 'filemart%'"""
    with duckdb.connect(path) as db:
        found = {}
        for (name,) in db.sql(names).fetchall():
            columns = ", ".join(sorted(db.sql(f"from raw.{name}").columns))
            rows = db.sql(f"select {columns} from raw.{name} order by all")
            found[name] = rows.columns, rows.types, rows.fetchall()
        return found


def test_it_sees_the_newest_lake_as_a_run_does_even_while_one_holds_the_lock(home):
    home.drop("orders/c.jsonl", ORDER.replace("1", "3"))
    home.filemart("load")
    home.env["FILEMART_HOME"] = str(home.path)
    with FileLock(home.path / "warehouse/build.lock"):
        home.dbt("run", "--target", "dev", "--select", "+fct_orders")
    home.filemart("run")
    development = home.path / "warehouse/dev/filemart.duckdb"
    assert raw_tables(development) == raw_tables(home.path / "warehouse/filemart.duckdb")
    with duckdb.connect(development) as db:
        assert db.sql("select id from dev.fct_orders order by id").fetchall() == [(1,), (2,), (3,)]


def spoil(path):
    content = bytearray(path.read_bytes())
    content[10] ^= 1
    path.write_bytes(content)


def test_it_refuses_a_damaged_lake(home):
    def refusal():
        return home.dbt("run", "--select", "stg_lake__entries", status=(1, 2))

    part = next(home.path.glob("lake/parts/orders*/*.parquet"))
    newest = max(home.path.glob("lake/ledger/*/*.parquet"))
    spoil(part)
    assert f"{part.name} is missing or damaged" in refusal()
    spoil(part)
    spoil(newest)
    assert f"{newest.name} is damaged" in refusal()
    newest.unlink()
    assert "the archive has a copy" in refusal()
    for folder in ("lake", "archive"):
        shutil.rmtree(home.path / folder)
    assert "lacks commits that this home has seen" in refusal()


def test_a_load_whose_rows_the_lake_lacks_fails_every_run_and_not_only_the_first(home):
    ledger = home.ledger()
    lost = ledger.loads()[-1]._replace(load_id=3, read_id="lost", file_key="lost", series_id=3)
    ledger.commit(lambda: Change(entries=[lost]))
    for _ in range(2):
        assert "ledger_counts_match_the_lake failed" in home.filemart("run", status=1)


def test_tests_run_from_both_folders_and_a_new_findings_model_is_never_left_out(home):
    findings = """select 'a' as area, 'mine' as kind, 1 as load_id, 'b' as detail, 'c' as advice
        from {{ ref('fct_orders') }} where id = 2"""
    failing = "{{ config(severity='warn') }} select 1 as n"
    home.write({"models/staging/my__findings.sql": findings})
    home.write({"tests/at_the_top.sql": failing, "tests/data/as_before.sql": failing})
    output = home.filemart("run", status=3)
    assert "at_the_top" in output
    assert "as_before" in output
    assert home.rows("select kind from fct_findings") == [("mine",)]

    assert "list my__findings" in home.dbt("run", "--select", "fct_findings", status=1)
    home.filemart("upgrade")
    assert "my__findings" in home.dbt("ls", "--select", "+fct_findings")
