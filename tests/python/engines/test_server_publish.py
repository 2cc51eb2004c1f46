"""`filemart publish` to each kind of server."""

import threading
from contextlib import closing
from datetime import date, datetime
from decimal import Decimal

import pytest
from engines.marts import publish
from engines.parity import differences, published

from loaders.errors import FilemartError

pytestmark = pytest.mark.slow


def test_every_mart_arrives_with_its_types_and_key(database, on_duckdb, tmp_path):
    home = on_duckdb.copy(tmp_path / "home")
    home.env |= database.env
    assert "Published 1 mart" in home.filemart("publish", "--to", database.kind, "DELAYS")
    assert database.served(["delays"])
    assert "no mart named dela" in home.filemart("publish", "--to", database.kind, "dela", status=2)
    home.filemart("publish", "--to", database.kind)

    expected = published(home)
    assert differences(database.served(expected), expected) == []
    text, number = {
        "postgres": ("character varying", "double precision"),
        "sqlserver": ("nvarchar", "float"),
    }[database.kind]
    assert database.rows(
        "select lower(column_name), data_type, character_maximum_length "
        "from information_schema.columns where table_name = 'delays' order by ordinal_position"
    ) == [("origincityname", text, 50), ("weatherdelay", number, None)]
    keys = database.primary_keys()
    assert [column for mart, column in keys if mart == "delays"] == ["origincityname"]
    assert {name.lower() for name in expected} - {mart for mart, _ in keys} == {
        "dialect_cases",
        "fct_stale_marts",
    }


def test_an_analysts_other_types_arrive_too(database):
    publish(
        database,
        mart="select 1::tinyint as id, true as flag, 1.25::decimal(38, 2) as price, "
        "sum(2) as total, date '1500-01-02' as day, 'a'::enum('a') as kind, "
        "timestamptz '2024-01-01 12:00:00+02' as moment, null::double as nothing",
    )
    moment = datetime(2024, 1, 1, 10)
    assert database.rows("select * from mart") == [
        (1, True, Decimal("1.25"), 2, date(1500, 1, 2), "a", moment, None)
    ]


def test_a_reader_sees_the_old_rows_or_the_new(database):
    def version(number):
        rows = f"select range as id, {number} as version from range(2000)"
        publish(database, first=rows, second=rows)

    def read():
        with closing(database.connect()) as connection, connection.cursor() as cursor:
            while not done.is_set():
                try:
                    cursor.execute(both)
                    seen.add(tuple(cursor.fetchone()))
                except Exception as error:
                    seen.add(str(error))

    both = (
        "select count(*), min(a.version), max(b.version) "
        'from "first" as a inner join "second" as b on a.id = b.id'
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
        ("select 1 as id union all select 1", "(?i)duplicate"),
        ("select 1 as id, [1] as list", "bad.list is a list"),
    ],
    ids=["overlong", "duplicate_key", "no_such_type"],
)
def test_one_bad_mart_leaves_all_as_they_were(database, bad, message):
    publish(database, good="select 1 as id")
    with pytest.raises(FilemartError, match=message):
        publish(database, good="select 2 as id", bad=bad)
    assert database.served(["good"]) == {"good": (["id"], [(1,)])}


def test_a_table_that_someone_else_made_is_not_replaced(database):
    publish(database, mart="select 1 as id")
    database.rows("drop table mart")
    database.rows("create table mart (theirs int)")
    with pytest.raises(FilemartError, match=r"\.mart was not made by filemart"):
        publish(database, mart="select 2 as id")
    assert database.served(["mart"]) == {"mart": (["theirs"], [])}


def test_only_this_lakes_former_marts_are_dropped(database):
    row = "select 1 as id"
    publish(database, gone=row, kept_aside=row, unnamed=row, remade=row, shared=row, spelt=row)
    assert publish(database, lake=12, of_another_lake=row, shared=row) == []
    database.rename("kept_aside", "archive")
    database.rows("drop table remade")
    for name in ("remade", "kept_aside"):
        database.rows(f"create table {name} (theirs int)")
    spelt = "SPELT" if database.kind == "sqlserver" else "spelt"
    dropped = publish(database, kept=["unnamed", spelt], new=row)
    assert dropped == [f"Dropped {database.schema}.gone, which is no longer published."]
    left = "archive kept_aside new of_another_lake remade shared spelt unnamed"
    assert sorted(database.writes()) == left.split()


def test_readers_keep_their_grants(database):
    granted = {
        "postgres": "select privilege_type from information_schema.role_table_grants "
        "where table_name = 'mart' and grantee = '{}'",
        "sqlserver": "select permission_name from sys.database_permissions where class = 1 "
        "and major_id = object_id('mart') and user_name(grantee_principal_id) = '{}'",
    }[database.kind]
    publish(database, mart="select 1 as id")
    with database.new_user() as (name, _):
        database.rows(f"grant select on mart to {name}")
        publish(database, mart="select 2 as id, 3 as added")
        assert database.rows(granted.format(name)) == [("SELECT",)]


def test_only_the_marts_that_changed_are_moved(database):
    publish(database, same="select 1 as id", row="select 1 as id", kind="select 1 as id")
    before = database.writes()
    publish(database, same="select 1 as id", row="select 2 as id", kind="select 1::bigint as id")
    assert dict(before.items() & database.writes().items()).keys() == {"same"}
