"""The slips of an analyst who adds a source, or installs from a git URL."""

import json

import pytest
from harness import flights

from loaders.errors import FilemartError, needs_extra

SOURCE = """
sources:
  - name: energy
    loader: energy_loader.py
    schema: raw
    tables:
      - name: bills
        identifier: energy_bills
        config: {meta: {needs: [{what: meter, columns: meter_id}]}}
        columns:
          - {name: meter_id, data_type: varchar, config: {meta: {aliases: Meter No}}}
          - {name: kwh, data_type: double}
"""
LOADER = """from loaders.formats import delimited
from loaders.sources import source
def read(file):
    yield from delimited.read(file, source("energy", "bills"))
"""


def with_energy(home, slip=("", "")):
    home.own_project("flights,drilling")
    (home.path / "models/energy_sources.yml").write_text(SOURCE.replace(*slip))
    (home.path / "energy_loader.py").write_text(LOADER.replace(*slip))
    return home.drop("energy/bills.csv", "Meter No,kWh\n007,400\n")


def test_a_lone_name_needs_no_brackets_and_a_misplaced_file_is_pointed_out(bare_home):
    with_energy(bare_home)
    bare_home.drop("energy/no_meter.csv", "Site,kWh\nA,400\n")
    bare_home.drop("energy/flights.csv", flights(1))
    bare_home.drop("drilling/bills.csv", "Meter No,kWh\n007,400\n")
    output = bare_home.filemart("load", status=3)
    assert "Loaded 1 row from 1 file" in output
    assert "no_meter.csv: no meter. It needs a column named meter_id." in output
    assert "(meter_id, kwh). Check its header and its folder." in output
    assert "Did not read 1 file: `filemart status --all`" in output


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (("energy_bills", "flights_on_time"), "have the identifier"),
        (('"bills"', '"bill"'), "energy.bill, which is not declared. The sources are energy.bills"),
        (("def read", "oops\ndef read"), "name 'oops' is not defined (line 3)"),
    ],
)
def test_a_slip_in_the_project_is_named_and_not_blamed_on_the_file(bare_home, slip, message):
    dropped = with_energy(bare_home, slip)
    assert message in bare_home.filemart("load", status=1)
    assert dropped.exists()


def test_a_missing_engine_is_named_before_anything_loads(bare_home):
    (bare_home.path / "sitecustomize.py").write_text("import sys; sys.modules['pyspark'] = None")
    bare_home.env["PYTHONPATH"] += f":{bare_home.path}"
    dropped = bare_home.drop("flights/a.csv", flights(1))
    [line] = bare_home.filemart("run", "--target", "spark", status=1).splitlines()
    assert "spark extra" in line
    assert dropped.exists()


@pytest.mark.parametrize(
    ("installer", "url", "commit", "advice"),
    [
        (
            "uv",
            "https://example.com/f",
            "1a",
            "uv pip install 'filemart[x] @ git+https://example.com/f@1a'",
        ),
        ("pip", "file:///f", "1a", "pip install 'filemart[x] @ git+file://localhost/f@1a'"),
        ("pip", "file:///f", None, "pip install '.[x]' in filemart's checkout."),
    ],
)
def test_an_extra_is_installed_as_filemart_was(
    tmp_path, monkeypatch, installer, url, commit, advice
):
    record = tmp_path / "filemart-1.dist-info"
    record.mkdir()
    origin = {"vcs_info": {"vcs": "git", "commit_id": commit}} if commit else {"dir_info": {}}
    (record / "direct_url.json").write_text(json.dumps({"url": url, **origin}))
    (record / "INSTALLER").write_text(f"{installer}\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(FilemartError) as raised, needs_extra("x"):
        raise ModuleNotFoundError
    assert str(raised.value) == f"This needs the x extra: run {advice}"


@pytest.mark.slow
def test_a_broken_contract_is_shown_without_dbts_macros(home_with):
    home = home_with("none")
    home.edit("models/filemart/audit/agg_areas.yml", "bigint", "integer")
    output = home.filemart("run", status=1)
    assert "data type mismatch" in output
    assert "macro" not in output
