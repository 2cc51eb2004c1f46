"""Seeds as people save them."""

import csv
from pathlib import Path

import pytest
from harness import flights

from filemart.build.seeds import tidy_seeds
from filemart.workspace import Workspace
from loaders.errors import FilemartError

CLEAN = "name,factor,note\nAñasco,0.5,\nb,2,\n"


@pytest.fixture
def tidied(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FILEMART_HOME", ".")
    Path("dbt_project.yml").touch()
    Path("seeds").mkdir()
    Path("seeds/units.yml").write_text(
        "seeds: [{name: units, config: {column_types: {name: text, factor: text, note: text}}}]"
    )

    def tidy(content):
        Path("seeds/units.csv").write_bytes(content)
        with Path(tidy_seeds(Workspace.here(), Path("tidied")) or "seeds", "units.csv").open(
            encoding="utf-8", newline=""
        ) as file:
            return list(csv.DictReader(file))

    return tidy


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "sep=;\r\nName;Factor;Note\r\nAñasco;0,5;\r\n;;\r\nb;2;\r\n".encode("cp1252"),
        "Our units, by name\n\n FACTOR ,name,\n0.5,Añasco\r\n2,b,\n".encode(),
    ],
)
def test_dbt_gets_the_clean_table(tidied, saved):
    assert tidied(saved) == list(csv.DictReader(CLEAN.splitlines()))
    assert Path("seeds/units.csv").read_bytes() == saved


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (b"name,factor,note\na,0,5,x\n", "units.csv, line 2: it has too many cells"),
        (b'name,factor,note\na,1,\n"b,2,\n', "line 3: a quote is opened"),
        (b"a,0.5\n", "no header with name"),
    ],
)
def test_a_doubtful_seed_is_refused_with_its_line(tidied, saved, message):
    with pytest.raises(FilemartError, match=message):
        tidied(saved)


@pytest.mark.slow
def test_run_builds_from_a_spreadsheets_seed_and_plain_dbt_says_why_it_cannot(home_with):
    home = home_with("flights")
    saved = "Carriers;\r\nCarrier Code;Carrier Name\r\nAA;Aérea\r\n"
    (home.path / "seeds" / "carriers.csv").write_text(saved, encoding="utf-8-sig")
    home.drop("flights/a.csv", flights(1))
    home.filemart("run")
    assert home.rows("from dim_carriers") == [("AA", "Aérea")]
    assert "use `filemart run`" in home.dbt("seed", "--select", "carriers", status=1)
