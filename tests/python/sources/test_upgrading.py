"""Sources that release 0.2.0 drafted, and an analyst edited, keep their rows through `upgrade`."""

import shutil

import looking_back
import pytest
import second_release
from harness import Rows

MODELS = "models/staging/{0}/stg_{0}__rows.sql"


def marts(home):
    own = tuple(f"fct_{name}" for name in second_release.SOURCES)
    return {name: rows for name, rows in home.marts().items() if name.startswith(own)}


@pytest.fixture
def old(bare_home):
    second_release.unpack(bare_home)
    return bare_home


@pytest.mark.slow
def test_the_marts_have_the_same_rows_but_for_those_that_were_dropped_wrongly(old):
    before, position, [log] = marts(old), old.ledger().position, old.ledger().loads(load_id=[9])
    said = " ".join(old.filemart("upgrade").split())
    assert "tills: 3 of the rows of east/sales.csv (load 5) were left out, and come back" in said
    assert "bank: declared `same_name: adds`, `overlap: skip`" in said
    assert "already" in old.filemart("upgrade")
    assert (
        "freshness: {warn_after"
        in (old.path / "models/staging/bank/_bank__sources.yml").read_text()
    )
    old.filemart("run")
    east = [("coffee", 3, 5, 2), ("tea", 2, 5, 3), ("laptop", 900, 5, 4)]
    before["fct_tills"] = Rows([*before["fct_tills"].elements(), *east])
    assert marts(old) == before
    # A source whose settings are the same is not read again.
    assert (log.path, old.ledger().loads(load_id=[9])[0].read_id) == ("log.csv", log.read_id)
    looking_back.forget_published_files(old)
    then = looking_back.as_of(old, position)
    assert {name: looking_back.bag(then[name]) for name in before} == before

    old.drop("orders/d.jsonl", '{"id": "aB2", "status": "paid", "items": []}\n')
    old.drop("visits/log.csv", "user,page\na,1\na,1\nb,2\nd,4\n")
    old.filemart("run")
    assert old.rows("select id, status from fct_orders order by 1") == [
        ("AB1", "paid"),
        ("AB2", "paid"),
    ]
    assert old.value("select sum(page) from fct_visits") == 110


def test_with_no_marts_to_go_by_a_file_that_repeats_rows_is_held_and_not_doubled(old):
    shutil.rmtree(old.path / "published")
    old.filemart("upgrade")
    assert "export.csv (load 4) has 2 of its rows too" in " ".join(
        old.filemart("load", status=3).split()
    )


def test_an_edit_that_cannot_be_carried_over_is_named(old):
    old.edit(MODELS.format("parcels"), "    id,", "    length(id) as id,")
    old.edit(MODELS.format("bank"), "{{ live_rows(source('bank', 'bank')) }}", "{{ ref('mine') }}")
    said = " ".join(old.filemart("upgrade", status=3).split())
    assert "parcels: rows were merged by id as stg_parcels__rows gives it" in said
    assert "bank: stg_bank__rows does not read live_rows" in said
