"""What DuckDB's parser can prove of a view or of an analyst's by_group model."""

import random

import duckdb
import pytest
from harness import Rows

from filemart.build.engines.changed_rows.group_inputs import group_queries
from filemart.build.engines.changed_rows.passing_views import passing_views

TABLE, INNER, VIEW = (f'"memory"."main"."{name}"' for name in ("t", "inner as", "v"))


@pytest.fixture
def db():
    with duckdb.connect() as db:
        db.execute("create table t (id int, day int, amount int, note varchar)")
        db.execute("create table rates (day int, rate int)")
        yield db


@pytest.mark.parametrize(
    ("sql", "lost"),
    [
        ("-- a comment\nselect ID, day, amount, note from {t}", []),
        ("select * exclude (note) from {t} as t", ["note"]),
        ("with a as (from {t}), b as (select a.id, a.day from a) from b", ["amount", "note"]),
        ("select id as day, day as id, amount, note from (from {t})", ["id", "day"]),
        ("select key as id, day from {inner}", ["amount", "note"]),
        ("select id + 0 as id from {t}", None),
        ("select * replace (0 as amount) from {t}", None),
        ("select id, current_date from {t}", None),
        ("select note as id, id from {t}", None),
        ("select id from {t} where amount > 0", None),
        ("select distinct id from {t}", None),
        ("select id from {t} group by all", None),
        ("select id from {t} limit 5", None),
        ("select id from {t} using sample 5", None),
        ("select id from {t} qualify row_number() over () = 1", None),
        ("select id from {t} as t (day, id)", None),
        ("select id from {t} union all select id from {t}", None),
        ("select id from {t} inner join rates using (day)", None),
        ("with a as (from {t} where id > 1) from a", None),
        ("select day from memory.main.rates", None),
    ],
)
def test_a_view_passes_a_table_on_only_if_it_just_picks_columns(db, sql, lost):
    db.execute(f"create view {INNER} as select id as key, day from {TABLE}")
    db.execute(f"create view v as {sql.format(t=TABLE, inner=INNER)}")
    found = [each for each in passing_views(db, [TABLE, INNER, VIEW]) if each.view == VIEW]
    assert found == ([] if lost is None else [(VIEW, TABLE, lost)])


@pytest.mark.parametrize(
    "sql",
    [
        "select day, sum(amount) as amount from t where amount > 1 group by day having amount > 2",
        "select day, count(*) from t group by all",
        "select day % 3 as day, max(note) from t group by 1",
        "select cast(note as int) as day, id from t where note <> 'x'",
        "select *, sum(amount) over (partition by day) from t",
        "select day, to_json(t) from t",
        "select t.day, amount * rate from t left join rates on t.id = rates.day",
        "select day, amount from t where amount in (select rate from rates)",
        "select day, count(*) from (select distinct * from t) group by day",
        "with a as (from t), b as (select day as d, sum(id) as n from a group by d) "
        "select d as day, n from b",
        "with a as (select day, sum(amount) over (order by id) as so_far from t) from a",
        "with a as (from t order by id limit 5) select day, count(*) from a group by day",
        "with a as (select day, id from t union all select day, rate from rates) from a",
        "with t as (select day, amount + 1 as n from main.t), u as (from t) select u.* from u",
    ],
)
def test_redoing_the_groups_whose_input_changed_equals_building_them_all(db, sql):
    rng, queries = random.Random(sql), group_queries(db, sql, "day")
    db.execute(f"create table built as {sql}; create table seen as {queries['digests']}")
    for _ in range(12):
        id, day, number = rng.randrange(8), rng.randrange(4), rng.randrange(5)
        db.execute(f"""
            delete from t where id in ({id}, {rng.randrange(20)});
            insert into t values ({id}, {day}, {number}, '{rng.choice("12x")}');
            delete from rates where day = {id % 4}; insert into rates values ({id % 4}, {day});
            create or replace table now as {queries["digests"]};
            create or replace table filemart_changed_groups as
                (from now except from seen) union (from seen except from now);
            create or replace table seen as from now;
            delete from built where day in (select changed_group from filemart_changed_groups);
            insert into built from ({queries["rows"]})""")
        assert Rows(db.sql("from built").fetchall()) == Rows(db.sql(sql).fetchall())


def test_a_column_that_a_model_does_not_use_is_not_compared(db):
    sql = "with a as (from t), b as (select day, sum(amount) from a group by day) from b"
    digests = group_queries(db, sql, "day")["digests"]
    before = db.execute("insert into t values (1, 1, 1, 'a')").sql(digests).fetchall()
    assert db.execute("update t set note = 'b'").sql(digests).fetchall() == before


@pytest.mark.parametrize(
    "sql",
    [
        "select id from t",
        "select day, sum(amount) over (order by day) from t",
        "select day, amount / (select sum(amount) from t) from t",
        "select day from t qualify rank() over (partition by id order by day) = 1",
        "select day, count(*) from t group by rollup (day)",
        "select distinct on (id) day from t",
        "select day from t order by amount limit 3",
        "select count(*) as day from t",
        "select max(day) as day from t group by id",
        "select day from t union all select day from rates",
    ],
)
def test_a_last_select_that_reaches_across_groups_has_no_queries(db, sql):
    assert group_queries(db, sql, "day") is None
