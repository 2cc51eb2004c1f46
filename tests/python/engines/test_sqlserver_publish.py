"""`filemart publish --to sqlserver`, on a live server."""

import shutil
import threading
from contextlib import closing
from datetime import date, datetime
from decimal import Decimal

import duckdb
import pyarrow as pa
import pytest
from engines.parity import differences, published
from harness import Home

from filemart.build.engines import Mart
from loaders.errors import FilemartError

pytestmark = [pytest.mark.slow, pytest.mark.sqlserver]


def publish(lake=1, kept=(), **selects):
    """Marts whose key is id, and whose code has at most 4 characters."""
    from filemart.build.engines import sqlserver

    with duckdb.connect() as db:
        for name, select in selects.items():
            db.execute(f"create table {name} as {select}")
        marts = [Mart(name, name, {"code": "varchar(4)"}, ("id",)) for name in selects]
        return sqlserver.publish(lake, marts, db, kept)[1]


def test_every_mart_arrives_with_its_types_and_key(database, on_duckdb, tmp_path):
    home = Home(shutil.copytree(on_duckdb.path, tmp_path / "home"))
    assert "Published 1 mart" in home.filemart("publish", "--to", "sqlserver", "DELAYS")
    assert database.served(["delays"])
    assert "no mart named dela" in home.filemart("publish", "--to", "sqlserver", "dela", status=2)
    home.filemart("publish", "--to", "sqlserver")

    expected = published(home)
    assert differences(database.served(expected), expected) == []
    assert database.rows(
        "select lower(column_name), data_type, character_maximum_length "
        "from information_schema.columns where table_name = 'delays' order by ordinal_position"
    ) == [("origincityname", "nvarchar", 50), ("weatherdelay", "float", None)]
    keys = database.rows(
        "select lower(object_name(i.object_id)), lower(col_name(i.object_id, c.column_id)) "
        "from sys.indexes as i inner join sys.index_columns as c "
        "on i.object_id = c.object_id and i.index_id = c.index_id "
        "where i.is_primary_key = 1"
    )
    assert [column for mart, column in keys if mart == "delays"] == ["origincityname"]
    assert {name.lower() for name in expected} - {mart for mart, _ in keys} == {
        "dialect_cases",
        "fct_stale_marts",
    }


def test_an_analysts_other_types_arrive_too(database):
    publish(
        mart="select 1::tinyint as id, true as flag, 1.25::decimal(38, 2) as price, "
        "sum(2) as total, date '1500-01-02' as day, 'a'::enum('a') as kind, "
        "timestamptz '2024-01-01 12:00:00+02' as moment, null::double as nothing"
    )
    moment = datetime(2024, 1, 1, 10)
    assert database.rows("select * from dbo.mart") == [
        (1, True, Decimal("1.25"), 2, date(1500, 1, 2), "a", moment, None)
    ]


def test_a_reader_sees_the_old_rows_or_the_new(database):
    def version(number):
        rows = f"select range as id, {number} as version from range(2000)"
        publish(first=rows, second=rows)

    def read():
        with closing(database.connect()) as connection:
            while not done.is_set():
                try:
                    seen.add(tuple(connection.execute(both).fetchone()))
                except Exception as error:
                    seen.add(str(error))

    both = (
        "select count(*), min(a.version), max(b.version) "
        'from dbo."first" as a inner join dbo."second" as b on a.id = b.id'
    )
    seen, done, reader = set(), threading.Event(), threading.Thread(target=read)
    version(1)
    reader.start()
    try:
        for number in (2, 3, 4):
            version(number)
    finally:
        done.set()
        reader.join()
    assert len(seen) > 1
    assert seen <= {(2000, number, number) for number in (1, 2, 3, 4)}


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ("select 1 as id, 'too long' as code", "bad.code holds 4 characters"),
        ("select 1 as id union all select 1", "(?i)duplicate key"),
        ("select 1 as id, [1] as list", "bad.list is a list"),
    ],
    ids=["overlong", "duplicate_key", "no_such_type"],
)
def test_one_bad_mart_leaves_all_as_they_were(database, bad, message):
    publish(good="select 1 as id")
    with pytest.raises(FilemartError, match=message):
        publish(good="select 2 as id", bad=bad)
    assert database.served(["good"]) == {"good": (["id"], [(1,)])}


def test_a_table_that_someone_else_made_is_not_replaced(database):
    publish(mart="select 1 as id")
    database.rows("drop table dbo.mart")
    database.rows("create table dbo.mart (theirs int)")
    with pytest.raises(FilemartError, match=r"dbo\.mart was not made by filemart"):
        publish(mart="select 2 as id")
    assert database.served(["mart"]) == {"mart": (["theirs"], [])}


def test_only_this_lakes_former_marts_are_dropped(database):
    row = "select 1 as id"
    publish(gone=row, kept_aside=row, unnamed=row, remade=row, shared=row, spelt=row)
    assert publish(lake=12, of_another_lake=row, shared=row) == []
    database.rows("exec sp_rename 'dbo.kept_aside', 'archive', 'OBJECT'")
    database.rows("drop table dbo.remade")
    for name in ("remade", "kept_aside"):
        database.rows(f"create table dbo.{name} (theirs int)")
    dropped = publish(kept=["unnamed", "SPELT"], new=row)
    assert dropped == ["Dropped dbo.gone, which is no longer published."]
    left = "archive kept_aside new of_another_lake remade shared spelt unnamed"
    assert sorted(database.table_ids()) == left.split()


def test_readers_keep_their_grants(database):
    publish(mart="select 1 as id")
    database.rows("create role analysts")
    database.rows("grant select on dbo.mart to analysts")
    publish(mart="select 2 as id")
    assert database.rows(
        "select permission_name, user_name(grantee_principal_id) from sys.database_permissions "
        "where class = 1 and major_id = object_id('dbo.mart')"
    ) == [("SELECT", "analysts")]


def test_only_the_marts_that_changed_are_moved(database):
    publish(same="select 1 as id", row="select 1 as id", kind="select 1 as id")
    before = database.table_ids()
    publish(same="select 1 as id", row="select 2 as id", kind="select 1::bigint as id")
    assert dict(before.items() & database.table_ids().items()).keys() == {"same"}


def test_drafts_are_committed_before_they_are_filled_and_none_outlives_a_run(database):
    """On SQL Server an uncommitted table would block the other connection's list of tables."""
    from filemart.build.engines.sqlserver import serving
    from filemart.build.engines.sqlserver.connection import Server

    def fill(draft):
        listed.append(set(database.table_ids()))
        server.execute(f"insert into {draft} values (1)")

    def change(name):
        table = serving.served_table(Mart(name, name, {}, ()), pa.schema({"id": pa.int32()}))
        return serving.Change(table, "1", fill)

    listed = []
    with closing(Server()) as server:
        serving._filled_draft(server, change("killed"))
        serving.swap_in(server, [change("a"), change("b")])
    assert listed[1:] == [{"a__filemart_new"}, {"a__filemart_new", "b__filemart_new"}]
    assert database.served(["a", "b"]) == {"a": (["id"], [(1,)]), "b": (["id"], [(1,)])}
