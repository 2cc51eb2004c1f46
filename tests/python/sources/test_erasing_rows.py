"""What `erase` takes from the lake, in each mode, and what it leaves. Nothing is built here."""

import json

import pytest
from harness import zipped
from lakes import Lake, open_ledger, quietly
from saved_tables import parquet, workbook

from filemart.lake import purge
from filemart.lake.ingest import amend
from filemart.lake.purge.erasing import erase_rows, forget
from filemart.past.rewinding import rewind
from loaders.errors import UsageError

HEAD = "id,name,amount\n"
ANN, BO, CY = "1,Ann Ashby,10\n", "2,Bo Birch,20\n", "3,Cy Cole,30\n"


@pytest.fixture
def lake(project, monkeypatch):
    return Lake(project, monkeypatch)


def erase(where="name = 'Ann Ashby'", area="t"):
    found = erase_rows(ledger := open_ledger(), area, where, is_trial=False)
    purge.erase(ledger, ledger.last_purge)
    return found


def names(lake):
    return [name for _, name in lake.live("t", "name")]


def assert_gone(lake, *values):
    assert [key for value in values or ["Ashby"] for key in lake.holding(value)] == []
    verdict = lake.verify()
    assert verdict.faults + verdict.notes == []


def test_a_trial_counts_and_changes_nothing(project, lake):
    project.add(HEAD + ANN)
    project.load(**{"a.csv": HEAD + ANN + BO})
    before = lake.backup("lake", "archive")
    found = erase_rows(open_ledger(), "t", "id = 1", is_trial=True)
    assert (found.rows, [e.path for e in found.erased_from]) == ({"matches": 1}, ["a.csv"])
    assert lake.backup("lake", "archive") == before


def test_rows_leave_every_load_and_only_their_originals_go(project, lake):
    project.add(HEAD + ANN, overlap="keep")
    project.load(**{"a.csv": HEAD + ANN + BO, "b.csv": HEAD + CY, "old.csv": HEAD + ANN})
    project.load(**{"copy.zip": zipped({"a.csv": HEAD + ANN + BO, "d.csv": HEAD + "4,Di,4\n"})})
    amend.withdraw(open_ledger(), "old.csv")
    erase()
    assert names(lake) == ["Bo Birch", "Cy Cole", "Di"]
    assert_gone(lake)
    assert {key.rpartition("/")[2] for key in lake.keys("archive/t")} == {"b.csv", "copy.zip"}
    assert [e.rows_erased for e in open_ledger().loads()] == [1, None, 1, 0, None]

    result = lake.reload()
    assert [each.path for each in result.entries] == ["b.csv", "copy.zip/d.csv"]
    assert [each.reason for each in result.left] == [
        "its original held erased rows, and was deleted"
    ]


@pytest.mark.parametrize("mode", ["merge", "snapshot"])
def test_no_other_version_of_a_key_is_left(project, lake, mode):
    project.add(HEAD + ANN, mode=mode, key=["id"])
    project.load(**{"2024-06-01.csv": HEAD + "1,Ann Maiden,5\n" + BO})
    project.load(**{"2024-06-02.csv": HEAD + ANN + BO})
    assert erase().rows == {"matches": 1, "version": 1}
    assert names(lake) == ["Bo Birch"] * 2
    assert_gone(lake, "Ashby", "Maiden")


def test_a_period_that_is_emptied_does_not_get_its_replaced_rows_back(project, lake):
    project.add(HEAD + ANN, mode="replace", per=["id"])
    project.load(**{"2024-06-02.csv": HEAD + ANN + "2,Ann Ashby,1\n" + BO})
    project.load(**{"2024-06-01.csv": HEAD + "1,Corrected Away,9\n2,Also Replaced,9\n"})
    assert erase().rows == {"matches": 2, "outdated": 1}
    assert names(lake) == ["Bo Birch", "Also Replaced"]


def test_a_copy_in_a_file_without_the_column_is_erased_too(project, lake):
    wider = "id,name,amount,email\n1,Ann Ashby,10,ann@a.org\n2,Bo Birch,20,bo@b.org\n"
    project.add({"a.csv": HEAD + ANN, "b.csv": wider}, overlap="skip")
    project.load(**{"a.csv": HEAD + ANN, "b.csv": wider})
    erase("email = 'ann@a.org'")
    assert names(lake) == ["Bo Birch"]


@pytest.mark.parametrize("where", ["name = 'Ann Ashby'", "pet = 'Rex'"])
def test_a_record_goes_with_all_its_items(project, lake, where):
    def person(name, *pets):
        return json.dumps({"name": name, "pets": [{"pet": pet} for pet in pets]}) + "\n"

    content = person("Ann Ashby", "Rex", "Tibbles") + person("Bo Birch", "Spot")
    project.add(content, "a.jsonl")
    project.load(**{"a.jsonl": content})
    assert erase(where).rows == {"matches": 1, "item": 2}
    assert lake.live("t__pets", "pet") == [(1, "Spot")]
    assert_gone(lake, "Ashby", "Tibbles")

    amend.withdraw(open_ledger(), "a.jsonl")
    project.load(**{"again.jsonl": content})
    assert lake.live("t__pets", "pet") == [(2, "Spot")]
    assert_gone(lake, "Ashby", "Tibbles")


def test_rows_that_a_reload_replaced_are_erased(project, lake, tmp_path):
    from filemart.lake.dropping import drop_replaced

    project.add("day,name\n2024-06-01,x\n")
    project.load(**{"a.csv": "day,name\n2024-06-01,Ann Ashby\n2024-06-01,Bo Birch\n"})
    lake.reload()
    erase()
    drop_replaced(ledger := open_ledger(), ledger.position, tmp_path)
    assert names(lake) == ["Bo Birch"]
    assert_gone(lake)


def test_the_same_file_and_later_exports_do_not_bring_them_back(project, lake):
    project.add(HEAD + ANN, overlap="skip")
    first = HEAD + ANN + "1,Ann Ashby,oops\n" + BO
    project.load(**{"a.csv": first})
    erase()
    assert project.load(**{"a.csv": first}).exit_status == 0
    assert_gone(lake)

    later = project.load(**{"b.csv": HEAD + CY + first.removeprefix(HEAD)})
    assert later.exit_status == 3
    assert "Ask its sender to erase them too" in later.left[0].reason
    assert (later.entries[0].rows_loaded, later.entries[0].rows_erased) == (3, 1)
    assert names(lake) == ["Bo Birch", "Bo Birch", "Cy Cole"]
    project.load(**{"b again.csv": HEAD + CY + first.removeprefix(HEAD)})
    assert_gone(lake)

    assert forget(open_ledger(), "t", is_trial=False)
    project.load(**{"c.csv": HEAD + ANN})
    assert "Ann Ashby" in names(lake)


@pytest.mark.parametrize(
    ("value", "wider"),
    [("10", "10.25"), ("1.50", "1.125"), ("1.50", "1e-9"), ("2025-01-02", "2025-01-03 04:05")],
)
def test_a_repeat_stays_out_after_a_type_is_widened(project, lake, value, wider):
    ann = f"1,Ann Ashby,{value}\n"
    before = project.add(HEAD + ann, key=("id",))
    project.load(**{"a.csv": f"{HEAD}{ann}2,Bo Birch,{value}\n"})
    erase()
    assert project.add(f"{HEAD}3,Cy Cole,{wider}\n") != before
    project.load(**{"b.csv": f"{HEAD}{ann}3,Cy Cole,{wider}\n"})
    assert names(lake) == ["Bo Birch", "Cy Cole"]


def test_a_file_that_grows_goes_on_after_an_erasure(project, lake):
    project.add(HEAD + ANN)
    project.load(**{"log.csv": HEAD + ANN + BO})
    erase()
    [grown] = project.load(**{"log.csv": HEAD + ANN + BO + CY}).entries
    assert (grown.status, grown.series) == ("loaded", 1)
    assert_gone(lake)


def test_an_inbox_that_still_offers_the_file_brings_nothing_back(project, lake):
    project.add(HEAD + ANN, inbox=["in/*.csv"])
    offered = project.save("in/a.csv", HEAD + ANN + BO)
    project.load()
    erase()
    offered.touch()
    project.load()
    assert names(lake) == ["Bo Birch"]
    assert_gone(lake)


def test_rejects_that_may_hold_them_are_blanked(project, lake):
    project.add(HEAD + ANN)
    project.load(**{"a.csv": HEAD + ANN, "b.csv": HEAD + BO + CY + "7,ANN ASHBY,x\n8,Di,y\n"})
    assert erase("id = 1").rejects == 1
    rejects = [(each["reason"][:6], each["raw_text"]) for each in lake.stored("lake_rejects")]
    assert rejects == [("erased", ""), ("amount", "8,Di,y")]
    assert_gone(lake, "Ashby", "ASHBY")


def test_an_original_goes_if_a_reject_does_not_show_its_whole_line(project, lake):
    project.add(HEAD + ANN)
    project.load(**{"a.csv": "id,name,amount,note\n2,Bo,2,\n3,Cy,3,\n4,,x,Ann Ashby\n"})
    assert [each.path for each in erase().erased_from] == ["a.csv"]
    assert_gone(lake)


def test_held_files_go_only_if_they_show_the_person(project, lake):
    project.add(HEAD + ANN)
    project.load(**{"a.csv": HEAD + "1,Zoë Ashby,10\n5,Eve,5\n" + BO})
    held = {
        "overlap.csv": HEAD + "1,Zoë Ashby,10\n",
        "bad.csv": HEAD + "9,x,Zoë Ashby\n",
        "other.json": json.dumps([{"who": "zoë ashby"}]),
        "other.parquet": parquet(who=["Zoë Ashby"]),
        "other.xlsx": workbook(a=[["who"], ["Zoë Ashby"]]),
        "others.csv": "who\nZoë Ashbyson\n",
        "scan.pdf": b"%PDF-1.4\n\0\0\0",
    }
    assert {each.status for each in project.load(**held).entries} == {"quarantined"}
    found = erase("name = 'Zoë Ashby'")
    assert [each.path for each in found.purged] == list(held)[:5]
    assert [(each.path, why) for each, why in found.doubtful] == [
        ("scan.pdf", "it cannot be searched")
    ]
    assert [key.rpartition("/")[2] for key in lake.holding("Ashby")] == ["others.csv"]
    assert all(each.reason for each in open_ledger().loads(status=["quarantined"]))

    assert project.load(**{"bad.csv": held["bad.csv"]}).exit_status == 3
    assert [key.rpartition("/")[2] for key in lake.holding("Ashby")] == ["others.csv"]


def test_a_short_id_alone_does_not_delete_a_held_file(project, lake):
    project.add(HEAD + ANN)
    project.load(**{"a.csv": HEAD + ANN + BO, "b.csv": "n\n1\n", "c.csv": "n,m\n1,Ann Ashby\n"})
    found = erase("id = 1")
    assert [each.path for each in found.purged] == ["c.csv"]
    assert [each.path for each, _ in found.doubtful] == ["b.csv"]


def test_the_ledger_loses_the_cells_that_it_quoted(project, lake):
    project.add(HEAD + ANN, key=["id"])
    project.load(**{"a.csv": HEAD + BO + CY + "1,x,Ann Ashby\n"})
    assert not any("ledger" in key for key in lake.holding("Ashby"))
    project.load(**{"held.csv": HEAD + "1,x,Ann Ashby\n"})
    project.edit("amount, data_type: bigint", "amount, data_type: varchar")
    assert [each.status for each in project.load().entries] == ["loaded"] * 2
    assert any("ledger" in key for key in lake.holding("Ashby"))
    erase("id = 1")
    assert_gone(lake)


def test_kills_lose_no_other_row_and_a_second_try_finishes(project, lake):
    project.add(HEAD + ANN, key=["id"])
    project.load(**{"a.csv": HEAD + ANN + BO + "1,Ann Ashby,x\n", "held.csv": "who\nAnn Ashby\n"})
    project.load(**{"b.csv": HEAD + CY})
    for _ in lake.each_kill(erase):
        assert names(lake) in (["Ann Ashby", "Bo Birch", "Cy Cole"], ["Bo Birch", "Cy Cole"])
        erase()
        assert names(lake) == ["Bo Birch", "Cy Cole"]
        assert_gone(lake)


def test_a_load_that_lands_meanwhile_is_searched_too(project, lake, monkeypatch):
    from filemart.lake.erasures import Erasure

    project.add(HEAD + ANN, overlap="keep")
    project.load(**{"a.csv": HEAD + ANN + BO})
    commit, waiting = Erasure.commit, [{"b.csv": HEAD + "1,Ann Ashby,11\n" + CY}]

    def after_a_load(*arguments):
        if waiting:
            project.load(**waiting.pop())
        return commit(*arguments)

    monkeypatch.setattr(Erasure, "commit", after_a_load)
    erase()
    assert names(lake) == ["Bo Birch", "Cy Cole"]
    assert_gone(lake)


def test_a_repair_says_that_it_lacks_the_original(project, lake):
    project.add(HEAD + ANN)
    project.load(**{"a.csv": HEAD + ANN + BO})
    erase()
    lake.flip_a_bit(next(key for key in lake.keys("lake/parts/t")))
    assert "its original held erased rows" in lake.verify(repair=True).faults[0]
    amend.withdraw(open_ledger(), "a.csv")
    assert lake.verify(repair=True).faults == []
    project.load(**{"a.csv": HEAD + ANN + BO})
    assert names(lake) == ["Bo Birch"]


@pytest.mark.parametrize(
    ("where", "said"),
    [
        ("nmae = 'x'", "The columns of t are id, name, amount"),
        ("name = ", "--where"),
        ("id = 'x'", "--where"),
        ("true); drop table reads; select (1", "--where"),
    ],
)
def test_a_bad_condition_is_a_wrong_call(project, where, said):
    project.add(HEAD + ANN)
    project.load(**{"a.csv": HEAD + ANN})
    with pytest.raises(UsageError, match=said):
        erase(where)


def test_only_the_matching_cells_of_an_unpivoted_line_go(project, lake):
    wide = "name,2023,2024\nAnn,1,2\nBo,3,4\n"
    project.add(wide, unpivot="year=^20")
    project.load(**{"a.csv": wide})
    erase("name = 'Ann' and value = 1")
    amend.withdraw(open_ledger(), "a.csv")
    project.load(**{"a.csv": wide})
    assert [value for _, value in lake.live("t", "value")] == [2, 3, 4]


@pytest.mark.parametrize(
    ("where", "line"),
    [
        ("name like '%ashby' or name ilike '%ASHBY'", "9,Zed Ashby,x"),
        ("id in (1, 987654)", "987654,,x"),
        ("lower(name) = lower('O''Neil, Ann')", '9,"O\'Neil, Ann",x'),
    ],
)
def test_the_conditions_values_are_looked_for_where_no_row_has_them(project, where, line):
    project.add(HEAD + ANN)
    project.load(**{"a.csv": f"{HEAD}{BO}{CY}{line}\n11,Ashbyson,9876543x\n"})
    assert erase(where).rejects == 1


def test_a_shipped_area_is_erased_from(bare_home, monkeypatch):
    from harness import flights

    lake = Lake(bare_home, monkeypatch)
    lake.load({"flights/a.csv": flights(1, 2)})
    erase("reporting_flight_number = 1", "flights")
    lake.load({"flights/b.csv": flights(1, 3)})
    assert lake.flights() == [(1, 2), (2, 3)]
    assert lake.verify().faults == []
    amend.reload(open_ledger(), quietly)
    assert lake.flights() == [(1, 2), (2, 3)]


def test_the_past_has_an_erasure_at_the_time_that_it_was_made(project, lake, tmp_path):
    def erasures(ledger):
        entries = ledger.select("rows_erased", "recorded_at").drop_null()
        return entries["rows_erased"].unique().to_pylist(), min(entries["recorded_at"].to_pylist())

    project.add(HEAD + ANN)
    project.load(**{"a.csv": HEAD + ANN + BO})
    erase()
    ledger = open_ledger()
    for position in (1, ledger.position):
        assert erasures(rewind(ledger, position, ["t"], tmp_path).ledger) == erasures(ledger)
