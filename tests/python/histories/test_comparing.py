"""How two tables differ."""

import random

import duckdb
import pytest
from looking_back import EVERY_ROW, applied, bag, read

from filemart.past.comparing import compare
from filemart.past.results import Example


@pytest.fixture(scope="module")
def db():
    with duckdb.connect() as connection:
        yield connection


def compared(db, old, new, key=("id",), columns="id, x", identity=()):
    return compare(db, *(f"(from (values {v}) t({columns}))" for v in (old, new)), key, 3, identity)


def counts(diff):
    return diff.added, diff.removed, diff.changed


def test_rows_are_matched_by_key_and_a_change_shows_only_its_columns(db):
    old = "(1, 'a', 1), (2, 'b', 1), (3, null, 1), (4, 'd', 1)"
    diff = compared(
        db, old, "(1, 'a', 1), (3, '', 1), (4, 'D', 2), (5, 'e', 1)", ["ID"], "id, x, y"
    )
    assert (counts(diff), diff.key, diff.columns) == ((1, 1, 2), ["id"], {"x": 2, "y": 1})
    assert diff.examples == [
        Example("added", {"id": 5}, None, {"id": 5, "x": "e", "y": 1}),
        Example("removed", {"id": 2}, {"id": 2, "x": "b", "y": 1}, None),
        Example("changed", {"id": 3}, {"x": None}, {"x": ""}),
        Example("changed", {"id": 4}, {"x": "d", "y": 1}, {"x": "D", "y": 2}),
    ]


@pytest.mark.parametrize("key", [["id"], []])
@pytest.mark.parametrize(
    ("old", "new", "is_change"),
    [
        ("(0.1e0 + 0.2e0) + 0.3e0", "0.1e0 + (0.2e0 + 0.3e0)", False),
        ("0e0", "0.1e0 + 0.2e0 - 0.3e0", False),
        ("'nan'::double", "'nan'::double", False),
        ("1234567.89e0", "1234567.9e0", True),
        ("1717236000000e0", "1717236000001e0", True),
        ("'inf'::double", "0.5e0", True),
        ("null::double", "0e0", True),
    ],
)
def test_a_float_that_differs_by_summing_order_has_not_changed(db, key, old, new, is_change):
    diff = compared(db, f"(1, {old})", f"(1, {new})", key)
    assert counts(diff) == ((0, 0, is_change) if key else (is_change, is_change, 0))


@pytest.mark.parametrize("key", [[], ["id"], ["lower(x)"]])
def test_without_a_key_that_holds_whole_rows_are_counted(db, key):
    diff = compared(db, "(1, 'a'), (1, 'a'), (1, 'a'), (2, 'b')", "(1, 'a'), (2, 'c')", key)
    assert (counts(diff), diff.key) == ((1, 3, 0), [])


def test_a_row_that_is_sent_again_has_moved_and_one_that_is_corrected_has_changed(db):
    old = "(1, 1, 'a', 0), (1, 2, 'b', 0), (1, 3, 'c', 1), (1, 4, 'c', 2), (1, 5, null, 0)"
    new = "(2, 1, 'a', 0), (2, 2, 'b', 9), (1, 3, 'c', 1), (2, 4, 'c', 9), (2, 5, null, 9)"
    key, columns = ["load_id", "line_number"], "load_id, line_number, flight, delay"
    diff = compared(db, old, new, key, columns, identity=["flight"])
    assert (counts(diff), diff.moved, diff.columns) == ((2, 2, 1), 1, {"load_id": 1, "delay": 1})
    assert [each.key for each in diff.examples if each.kind == "changed"] == [{"flight": "b"}]
    assert counts(compared(db, old, new, key, columns)) == (3, 3, 0)


def test_an_edit_may_add_drop_and_retype_columns(db):
    old, new = "(select 1 as id, 2 as n, 3 as gone)", '(select 1 as id, 2e0 as n, 4 as "it\'s")'
    diff = compare(db, old, new, ["id"], 3)
    assert (counts(diff), diff.columns_added, diff.columns_removed) == (
        (0, 0, 0),
        ["it's"],
        ["gone"],
    )


def test_columns_may_have_any_name_and_type(db):
    columns = '"old", "new", side, twin, h1, "select"'
    diff = compared(db, "(1, [1], {a: 1}, 1, 1, 1)", "(1, [2], {a: 1}, 2, 1, 1)", ["old"], columns)
    assert diff.columns == {"new": 1, "twin": 1}


@pytest.mark.parametrize("y", ["y", "load_id"])
@pytest.mark.parametrize(("key", "identity"), [(["id"], []), ([], []), (["id"], ["z"])])
def test_applying_a_diff_gives_the_other_table(db, key, identity, y):
    rng = random.Random(0)

    def fill(name):
        ids = rng.sample(range(300), 200) if key else rng.choices(range(20), k=200)
        cells = (["null", "1.5e0", "2e0"], range(3), range(200 if key else 2))
        values = ",".join(f"({id}, {', '.join(str(rng.choice(e)) for e in cells)})" for id in ids)
        db.execute(f"create or replace table {name} as from (values {values}) t(id, x, {y}, z)")
        return read(db, [name])[name]

    before, after = fill("before"), fill("after")
    diff = compare(db, "before", "after", key, EVERY_ROW, identity)
    assert bag(applied(diff, before)) == bag(after)
    assert diff.removed + diff.changed + diff.moved == (bag(before) - bag(after)).total()
