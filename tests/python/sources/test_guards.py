"""Files that do not fit with the loaded ones are quarantined. Each way offered lets them in."""

import gzip
import json
import re
from datetime import datetime

import pytest
import time_machine
from lakes import open_ledger

from filemart.api.purge.choosing import chosen
from filemart.lake.ingest import amend
from loaders.errors import UsageError

LOG = "day,n\r\n2024-06-01,17\r\n2024-06-02,25\r\n"


def load(project, name, content):
    [entry] = project.load(**{f"t/{name}": content}).entries
    return entry


def statuses(project, **files):
    return [each.status for each in project.load(**files).entries]


def counting():
    """The appended loads that count."""
    loads = open_ledger().loads(status=["loaded"])
    return sorted({each.series: each.load_id for each in loads}.values())


def declare(project, held, setting):
    """Follow a way that the reason offers."""
    assert f"`{setting}`" in held.reason
    project.edit("            mode:", f"            {setting}\n            mode:")
    return statuses(project)


def accept(name):
    return [each.status for each in amend.accept(open_ledger(), lambda *_: None, name).entries]


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        ("log.csv", LOG, LOG + "2024-06-03,1\r\n"),
        ("log.csv", LOG[:-3], LOG),
        ("log.csv", "day,n\n", LOG),
        ("log.csv", LOG.replace("17", "x") + "2024-06-03,1\n", LOG + "2024-06-03,1\n"),
        ("log.gz", gzip.compress(LOG[:-3].encode()), gzip.compress(LOG.encode())),
        (
            "log.json",
            '[{"day": "2024-06-01", "n": 1}]',
            '[{"day": "2024-06-01", "n": 1}, {"day": "2024-06-02", "n": 2}]',
        ),
    ],
    ids=["longer", "cut in mid-line", "empty", "a rejected row mended", "packed", "a JSON list"],
)
def test_a_file_that_has_grown_replaces_the_one_under_its_path(project, name, first, second):
    project.add(LOG)
    assert [load(project, name, each).status for each in (first, second)] == ["loaded"] * 2
    assert counting() == [2]
    assert load(project, name, first).status == "duplicate"
    amend.withdraw(open_ledger(), "2")
    assert counting() == [1]


@pytest.mark.parametrize(
    "second",
    [
        LOG.replace("17", "18"),
        LOG.replace("25", "26"),
        LOG[:-3],
        LOG.replace("n\r\n", "n\n2024-05-31,9\n"),
    ],
    ids=["corrected", "last row corrected", "cut", "longer at the top"],
)
@pytest.mark.parametrize(("way", "counts"), [("adds", [1, 2]), ("replaces", [2])])
def test_other_content_under_a_loaded_path_is_held_until_declared(project, second, way, counts):
    project.add(LOG, overlap="keep")
    load(project, "log.csv", LOG)
    held = load(project, "log.csv", second)
    assert (held.status, counting()) == ("quarantined", [1])
    with pytest.raises(UsageError, match="cannot be accepted as it is, since load 1 has the same"):
        accept("2")
    assert declare(project, held, f"same_name: {way}") == ["loaded"] * 2
    assert counting() == counts


def test_one_correction_can_take_the_place_of_its_original(project):
    project.add(LOG)
    load(project, "log.csv", LOG)
    held = load(project, "log.csv", LOG.replace("17", "18"))
    assert "run `filemart withdraw 1`, then `filemart reload 2`" in held.reason
    project.filemart("withdraw", 1)
    project.filemart("reload", 2)
    assert counting() == [2]


def test_a_replaced_file_that_is_put_back_counts_again(project):
    project.add(LOG, same_name="replaces")
    for content in LOG, LOG.replace("17", "18"), LOG:
        assert load(project, "log.csv", content).status == "loaded"
    assert counting() == [3]


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("way", ["overlap: skip", "overlap: keep", "accept"])
def test_rows_that_an_earlier_file_has_are_held_until_declared(project, together, way):
    project.add("item,amount\ncoffee,3\n")
    files = {
        "t/east/sales_2024-06-01.csv": "item,amount\ncoffee,3\ntea,\nlaptop,900\n",
        "t/west/sales_2024-06-02.csv": "amount,item\n4,cake\n,tea\n3,coffee\n",
        "t/north/sales.csv": "item,amount\ncake,4\ncoffee,4\n",
    }
    for some in [files] if together else ({name: text} for name, text in files.items()):
        project.load(**some)
    assert counting() == [1, 3]
    [held] = open_ledger().loads(status=["quarantined"])
    assert "sales_2024-06-01.csv (load 1) has 2 of its rows too, the first on line 3" in held.reason
    if way == "accept":
        assert accept("2") == ["loaded"]
        project.add("item,amount,note\ncoffee,3,x\n")  # every file is read and judged again
        assert statuses(project) == ["loaded", "loaded", "quarantined"]
    else:
        declare(project, held, way)
        assert counting() == [1, 2, 3]


def test_the_items_of_a_list_are_part_of_its_record(project):
    def sale(*skus):
        return json.dumps([{"till": "A", "items": [{"sku": sku}]} for sku in skus])

    project.add(sale("tea"), "a.json")
    files = {"a.json": sale("tea"), "b.json": sale("tv"), "c.json": sale("jam", "tea")}
    assert statuses(project, **files) == ["loaded", "loaded", "quarantined"]
    assert "has the same name and other rows" in load(project, "b.json", sale("bun", "pen")).reason


def table(rows, first=0, month="2024-05"):
    return "id,month\n" + "".join(f"{row},{month}\n" for row in range(first, first + rows))


SNAPSHOT, REPLACE = {"mode": "snapshot", "key": ("id",)}, {"mode": "replace", "per": ("month",)}


@pytest.mark.parametrize(
    ("mode", "name", "content", "cause"),
    [
        (SNAPSHOT, "2024-06-03.csv", table(0), "it is empty"),
        (SNAPSHOT, "2024-06-03.csv", table(10), "it has 10 rows in place of 15"),
        (REPLACE, "2024-06-03.csv", table(10), "it has 10 rows in place of 15"),
        (REPLACE, "2024-06-03.csv", table(30, month="2024-06") + "1,2024-05\n", "1 rows in place"),
        (SNAPSHOT, "2024-06-03.csv", table(15) + "x,2024-05\n", "on line 17, id is 'x'"),
        (REPLACE, "2024-06-03.csv", table(15) + "x,2024-05\n", "on line 17, id is 'x'"),
        (SNAPSHOT, "2024-06-02_part2.csv", table(15, 100), "shares no key with 2024-06-02.csv"),
        (SNAPSHOT, "2024-06-01.csv", table(15, 100), "shares no key"),
        ({"mode": "snapshot"}, "2024-06-03.csv", table(15, month="2024-06"), "shares no row"),
        (SNAPSHOT, "2099-06-01.csv", table(16), "dated 2099-06-01, in the future"),
        ({"key": ("id",)}, "2099-06-01.csv", table(16), "in the future"),
        (REPLACE, "final.csv", table(16), "its name has no date"),
        (SNAPSHOT, "2024-06_restated_2024-07-10.csv", table(16), "has 2 dates, where the source"),
    ],
)
def test_a_file_that_may_take_rows_away_is_held_until_accepted(project, mode, name, content, cause):
    project.add(table(15), **mode)
    load(project, "2024-06-02.csv", table(15))
    held = load(project, name, content)
    assert cause in held.reason
    assert held.reason.endswith("`filemart accept 2`.")
    assert project.load().entries == []
    assert accept(name) == ["loaded"]
    with pytest.raises(UsageError, match="is not quarantined: it is loaded"):
        accept(name)


@pytest.mark.parametrize("mode", [SNAPSHOT, REPLACE], ids=str)
def test_a_slightly_smaller_or_an_older_file_is_not_held(project, mode):
    project.add(table(15), **mode)
    sizes = {"06-02": 15, "06-03": 11, "06-04": 7, "06-05": 3, "06-01": 1}
    files = {f"2024-{day}.csv": table(rows) for day, rows in sizes.items()}
    assert statuses(project, **files) == ["loaded"] * 5


def test_accepting_a_file_does_not_accept_the_next_of_its_name(project):
    project.add(table(20), **SNAPSHOT)
    found = [load(project, "stock.csv", table(rows)).status for rows in (20, 3)]
    project.filemart("accept", "stock.csv")
    found += [load(project, "stock.csv", table(rows)).status for rows in (30, 2)]
    assert found == ["loaded", "quarantined", "loaded", "quarantined"]


def test_a_dated_file_among_undated_ones_is_held_whatever_the_clock_says(project):
    project.add(table(3), **SNAPSHOT)
    with time_machine.travel(datetime(2020, 1, 1)):
        load(project, "stock.csv", table(3))
    assert (
        "its name has a date, and that of stock.csv"
        in load(project, "2024-06-02.csv", table(4)).reason
    )


def test_names_may_be_declared_to_hold_a_span(project):
    project.add(table(3), **REPLACE)
    held = load(project, "2024-06-01_2024-06-30.csv", table(3))
    assert declare(project, held, "dates_in_name: 2") == ["loaded"]
    assert (
        "has one date, where the source expects 2" in load(project, "2024-06.csv", table(4)).reason
    )


def test_a_snapshot_that_is_another_part_loads_once_the_part_is_named(project):
    project.add(table(2), **SNAPSHOT)
    load(project, "east.csv", table(2))
    assert "--from-path 'part=REGEX'" in load(project, "west.csv", table(2, 10)).reason
    project.add(table(2), "east.csv", from_path={"part": "(east|west)"})
    assert statuses(project) == ["loaded"] * 2


def test_an_undated_snapshot_counts_again_if_the_table_went_back_to_it(project):
    project.add(table(2), mode="snapshot")
    a, b = table(2), table(3)
    for content, status in (a, "loaded"), (b, "loaded"), (a, "loaded"), (a, "duplicate"):
        assert statuses(project, **{"t.csv": content}) == [status]
    assert statuses(project, **{"a.csv": a, "b.csv": b}) == ["duplicate"] * 2  # copied again
    project.edit("mode: snapshot", "mode: snapshot\n            ignore: [x]")
    assert statuses(project) == ["loaded"] * 3
    assert [each.load_id for each in chosen(project.ledger(), "1")] == [1, 3, 4, 5]


@pytest.mark.parametrize("mode", [SNAPSHOT, {"key": ("id",)}, REPLACE | {"key": ("id",)}], ids=str)
def test_a_key_that_repeats_in_a_file_with_nothing_to_order_it_is_a_finding(project, mode):
    project.add(table(2), **mode)
    [finding] = project.read(table(2) + "1,2024-05\n")["findings"]
    assert finding.startswith("a.csv repeats a key on 1 of its lines")


def test_a_key_may_repeat_at_other_times_and_a_row_with_no_time_is_rejected(project):
    rows = "id,updated_at\n1,2024-06-01\n1,2024-06-02\n"
    project.add(rows, key=("id",))
    found = project.read(rows + "2,\n")
    assert (found["findings"], found["rejects"]) == ([], [(4, "no updated_at")])


def test_text_orders_rows_only_while_it_keeps_one_length(project):
    with pytest.raises(UsageError, match="rev is text that may vary in length, such as v9"):
        project.add("id,rev\n1,v9\n", key=("id",), latest_by="rev")
    project.add("id,rev\n1,v09\n", key=("id",), latest_by="rev")
    assert load(project, "a.csv", "id,rev\n1,v99\n").status == "loaded"
    assert "where earlier files have 3" in load(project, "b.csv", "id,rev\n1,v100\n").reason
    assert "text of several lengths" in load(project, "c.csv", "id,rev\n1,v98\n2,v9\n").reason
    padded = {"rev": {"clean": "lpad(substr(rev, 2), 9, '0')"}}
    project.add("id,rev\n1,v9\n", column_settings=padded)
    assert statuses(project) == ["loaded"] * 3


def test_a_key_that_is_cleaned_to_nothing_rejects_its_row(project):
    project.add("id,n\na,1\n", key=("id",), column_settings={"id": {"clean": "nullif(id, 'x')"}})
    found = project.read("id,n\na,1\nx,2\n")
    assert (found["t"], found["rejects"]) == ([(2, "a", 1)], [(3, "no id")])


@pytest.mark.parametrize("sql", ["max(id)", "lag(id) over ()", "(from 'a.csv')", "nothing"])
def test_sql_in_a_sources_file_sees_only_its_own_row(project, sql):
    with pytest.raises(UsageError, match=re.escape(f"SQL `{sql}` fails")):
        project.add("id,n\na,1\n", key=("id",), column_settings={"id": {"clean": sql}})
