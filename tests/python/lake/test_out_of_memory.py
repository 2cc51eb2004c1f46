"""A file that takes more memory than there is gets named, and the others load."""

import pytest
from harness import ROOT, Home

LAKE = "models/filemart/lake/_lake__sources.yml"
SOURCE = """
sources:
  - name: notes
    loader: own_loader
    schema: raw
    tables:
      - {name: lines, identifier: notes_lines, columns: [{name: word, data_type: varchar}]}
"""
LOADER = """import os
from loaders.formats import delimited
from loaders.sources import source
def read(file):
    yield from delimited.read(file, source("notes", "lines"))
    if file.name == "huge.csv":
        {}
"""


def home_whose_loader(path, statement):
    home = Home(path)
    home.write(
        {
            "dbt_project.yml": "",
            "macros/filemart/builds/.keep": "",
            LAKE: (ROOT / LAKE).read_text(),
            "models/notes_sources.yml": SOURCE,
            "own_loader.py": LOADER.format(statement),
        }
    )
    for name in "a", "huge", "z":
        home.drop(f"notes/{name}.csv", f"word\n{name}\n")
    return home


def check(home, cause):
    assert f"huge.csv: {cause}" in home.filemart("load", status=1)
    assert [load.path for load in home.ledger().loads()] == ["a.csv", "z.csv"]
    assert [each.name for each in home.path.glob("landing/notes/*.csv")] == ["huge.csv"]


def test_memory_that_is_refused(tmp_path):
    check(home_whose_loader(tmp_path, "bytes(1 << 60)"), "reading it ran out of memory")


@pytest.mark.slow
def test_a_reader_that_is_killed(tmp_path):
    home = home_whose_loader(tmp_path, "os.kill(os.getpid(), 9)")
    home.filemart("load", status=-9)  # so short a load is read in the command's own process
    for _ in range(2):
        check(home, "the process that read it was killed")

    home.drop("notes/long.csv", "word\n" + "a long word\n" * 800_000)
    (home.path / "warehouse/reading").unlink()
    home.env["FILEMART_WORKERS"] = "2"
    assert "huge.csv: the process" in home.filemart("load", status=1)
    assert home.ledger().loads()[-1].rows_loaded == 800_000
