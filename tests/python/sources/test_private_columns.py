"""`drop`, `hash` and `keep_originals`, as far as the lake shows them."""

import hmac
import json
from datetime import timedelta

import pytest
from harness import zipped
from lakes import Lake, open_ledger, quietly

from filemart.lake import entries, purge
from filemart.lake.ingest import amend, former_sources
from filemart.lake.purge.erasing import erase_rows
from loaders.errors import FilemartError, UsageError

HEAD = "id,E-Mail,born,amount\n"
ANN, BO = "1,ann@ashby.org,01/02/1961,10\n", "2,bo@birch.org,03/04/1972,20\n"
PRIVATE = {"hash": ["E-Mail"], "drop": ["born"]}


def digest(text, key="secret"):
    return hmac.new(key.encode(), text.encode(), "sha256").hexdigest()


@pytest.fixture
def lake(project, monkeypatch):
    project.env["FILEMART_HASH_KEY"] = "secret"
    return Lake(project, monkeypatch)


def in_lake(lake, *values):
    found = [key for value in values for key in lake.holding(value)]
    return [key for key in found if not key.startswith(("archive/t/", "quarantine/t/"))]


def emails(lake):
    """Those that count, in the order of their ids."""
    reads = {load.read_id for load in open_ledger().loads(status=["loaded"])}
    rows = sorted(lake.stored("t"), key=lambda row: row["id"])
    return [row["e_mail"] for row in rows if row["read_id"] in reads]


def test_a_dropped_column_is_in_no_model_and_a_hashed_one_is_an_hmac(project, lake):
    project.add(HEAD + ANN, **PRIVATE)
    assert "born" not in project.text("fct_t.sql") + project.text("fct_t.yml")
    project.load(**{"a.csv": HEAD + ANN + "3,,,1\n", "b.csv": "id,E-Mail,amount\n2, x ,2\n"})
    assert emails(lake) == [digest("ann@ashby.org"), digest("x"), None]
    assert in_lake(lake, "ashby", "1961") == []


def test_a_number_hashes_as_its_text_in_any_format_and_in_a_list(project, lake):
    record = json.dumps({"id": 7, "buyer": {"name": "Ann", "age": 61}, "seats": [{"holder": 7}]})
    project.add(record, "a.jsonl", hash=["id", "holder"], drop=["buyer"], key=["id"])
    project.load(**{"a.jsonl": record})
    assert lake.live("t", "id") == lake.live("t__seats", "holder") == [(1, digest("7"))]
    assert lake.live("t", "buyer_name") == lake.live("t", "buyer_age") == [(1, None)]


def test_clean_and_check_see_the_plain_value(project, lake):
    clean = {"e_mail": {"clean": "lower(e_mail)"}}
    project.add(HEAD + ANN, **PRIVATE, column_settings=clean, check=["e_mail like '%@%'"])
    project.load(**{"a.csv": HEAD + ANN.upper() + BO + "3,ashby.org,,1\n"})
    assert emails(lake)[0] == digest("ann@ashby.org")
    assert [each["reason"] for each in lake.stored("lake_rejects")] == [
        "fails the check e_mail like '%@%'"
    ]
    assert in_lake(lake, "ashby") == []


def test_rejects_and_reasons_quote_no_value_wherever_it_stands(project, lake):
    project.add(HEAD + ANN, **PRIVATE, key=["id"])
    bad = ["3,,01/02/1961,ann@ashby.org\n", "4,ann@ashby.org,x\n", '5,x,y,O\'Ashby "A"\n']
    files = {
        "some.csv": HEAD + BO * 3 + "".join(bad),
        "most.csv": HEAD + bad[0],
        "headless.csv": ANN,
        "zeros.csv": HEAD + "01711961000,a,b,1\n",
        "letters.csv": (HEAD + "1,Ашби ashby Ашбиев,,1\n").encode("cp1251"),
    }
    result = project.load(**files)
    assert [each.status for each in result.entries] == ["loaded", *["quarantined"] * 4]
    assert lake.stored("lake_rejects")[0]["reason"] == "amount is ..., not a whole number"
    assert in_lake(lake, "ashby", "Ashby", "1961", "1711961", "Ашби") == []


@pytest.mark.parametrize(
    "content",
    [
        HEAD + ANN + BO + "3,zoë@ashby.org,1961,1\n",
        HEAD + ANN + BO + "ann@ashby.org\n",
        "1,ann@ashby.org,Ashby,1961\n2,b,c,3\n",
        HEAD + ANN + BO + "\nother,table\nann@ashby.org,1\nAshby,2\n",
    ],
)
def test_add_prints_and_writes_no_value(project, content):
    project.save("a.csv", content.encode("cp1252"))
    printed = project.filemart(
        "add", "t", "a.csv", "--hash", "E-Mail", "--drop", "born", status=(0, 2)
    )
    assert "Usage:" not in printed
    written = "".join(path.read_text() for path in project.path.glob("models/*/t/*"))
    assert [word for word in ("shby", "1961", "zoë") if word in printed + written] == []


def test_a_line_that_may_be_private_needs_a_pattern_of_the_users_own(project):
    project.save("a.csv", HEAD + ANN + BO + "ann@ashby.org\n")
    add = ("add", "t", "a.csv", "--hash", "E-Mail", "--drop", "born")
    assert "a pattern of your own" in project.filemart(*add, status=2)
    assert "Read 2 rows" in project.filemart(*add, "--skip", "^[^,]*$")


def test_a_missing_or_changed_key_stops_the_load(project, lake, monkeypatch):
    project.add(HEAD + ANN, **PRIVATE)
    project.load(**{"a.csv": HEAD + ANN})
    lake.setting("FILEMART_HASH_KEY", "")
    assert project.load().exit_status == 0, "whoever only builds needs no key"
    for key, said in [("", "is not set"), ("other", "is not the key that t was hashed with")]:
        lake.setting("FILEMART_HASH_KEY", key)
        result = project.load(**{"b.csv": HEAD + BO})
        assert (result.exit_status, result.entries, len(result.left)) == (1, [], 1)
        assert said in result.left[0].reason
        assert lake.reload().exit_status == 1

    assert amend.change_key(open_ledger(), quietly).exit_status == 0
    project.load()
    assert emails(lake) == [digest("ann@ashby.org", "other"), digest("bo@birch.org", "other")]
    assert in_lake(lake, "secret", "other") == []


def test_a_renamed_source_is_not_hashed_twice(project, lake):
    project.add(HEAD + ANN, **PRIVATE, keep_originals="0d")
    project.load(**{"a.csv": HEAD + ANN})
    project.edit("- name: t\n    description", "- name: u\n    description")
    former_sources.rename(open_ledger(), "t", "u")
    assert project.load(**{"u/b.csv": HEAD + BO}).exit_status == 0
    assert emails(lake) == [digest("ann@ashby.org"), digest("bo@birch.org")]


def test_declaring_them_later_rewrites_all_that_is_stored(project, lake):
    project.add(HEAD + ANN, date_order="dmy")
    files = {"a.csv": HEAD + ANN, "gone.csv": HEAD + BO + "3,c@ashby.org,,x\n"}
    project.load(**files, **{"out.csv": HEAD + "4,d@ashby.org,,1\n"})
    project.load(**{"held.csv": HEAD + "5,,,e@ashby.org\n"})
    amend.withdraw(open_ledger(), "out.csv")
    lake.storage.remove(next(key for key in lake.keys("archive/t") if "gone" in key))
    for private in ({"hash": ["e_mail"]}, {"drop": ["born"]}):
        project.add(HEAD + ANN, **private)
        assert not [each for each in project.load().left if each.is_failure]
    purge.erase(ledger := open_ledger(), ledger.last_purge)
    assert emails(lake) == [digest("ann@ashby.org"), digest("bo@birch.org")]
    assert in_lake(lake, "ashby", "birch", "1961", "1972") == []


def test_a_hashed_column_is_erased_by_its_plain_value(project, lake):
    project.add(HEAD + ANN, **PRIVATE)
    project.load(
        **{"a.csv": HEAD + ANN + BO, "b.csv": HEAD + "3,c,,3\n4,d,,4\n1,ann@ashby.org,,x\n"}
    )
    with pytest.raises(UsageError, match=r"Write e_mail = hashed\('VALUE'\)"):
        erase_rows(open_ledger(), "t", "e_mail = 'ann@ashby.org'", is_trial=True)
    erase_rows(ledger := open_ledger(), "t", "e_mail = hashed('ann@ashby.org')", is_trial=False)
    purge.erase(ledger, ledger.last_purge)
    assert emails(lake)[0] == digest("bo@birch.org")
    assert lake.holding("ashby") + lake.holding(digest("ann@ashby.org")) == []


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"drop": ["id"], "key": ["id"]}, "rows are known by it"),
        ({"hash": ["mial"]}, "no column mial"),
        ({"hash": ["amount"], "key": ["id"], "deleted_when": "amount = '0'"}, "needs its values"),
        ({"keep_originals": "3 months"}, "as in 90d"),
    ],
)
def test_what_cannot_work_is_refused(project, options, said):
    with pytest.raises(FilemartError, match=said):
        project.add("id,amount\n1,2\n", **options)


def days_later(monkeypatch, days):
    then = entries.now() + timedelta(days=days)
    for module in ("ingest.discarding", "ledger"):
        monkeypatch.setattr(f"filemart.lake.{module}.now", lambda: then)


def test_originals_are_deleted_at_their_age_and_their_rows_stay(project, lake, monkeypatch):
    project.add("n\n1\n", keep_originals="90d")
    project.load(**{"a.csv": "n\n1\n", "b.zip": zipped({"b.csv": "n\n2\n", "held.csv": "m\n1\n"})})
    days_later(monkeypatch, 89)
    assert project.load().exit_status == 0
    assert len(lake.keys("archive/t", "quarantine")) == 3

    days_later(monkeypatch, 90)
    [left] = project.load().left
    assert left.needs_a_look
    assert "still quarantined when it was deleted, at the age of 90d" in left.reason
    assert lake.keys("archive/t", "quarantine") == []
    position = open_ledger().position
    assert (project.load().exit_status, open_ledger().position) == (0, position)
    assert lake.verify().exit_status == 0
    assert ["for its age" in each.reason for each in lake.reload().left] == [True, True]
    assert lake.live("t", "n") == [(1, 1), (2, 2)]


def test_an_edit_carries_over_the_loads_that_have_no_original(project, lake):
    def order(number):
        return json.dumps({"n": number, "note": "kept", "items": [{"sku": "a"}]}) + "\n"

    project.add(order(1), "a.jsonl", keep_originals="0d")
    project.load(**{"a.jsonl": order(1) + order(2)})
    project.add(order(1.5), "a.jsonl", overlap="skip")
    assert project.load(**{"b.jsonl": order(2) + order(3)}).exit_status == 0
    first, repeated, again, last = (each for _, each in lake.live("t", "filemart_hash"))
    assert len({first, repeated, again, last}) == 3
    assert project.load().entries == []

    project.edit("          - {name: note, data_type: varchar}\n", "")
    project.load()
    assert lake.live("t", "note") == [(1, "kept")] * 2 + [(2, "kept")] * 2
    assert lake.verify().exit_status == 0
