"""The examples of the manual's general pages. An area's tests run those of its own page."""

import os
import re
import shlex
import struct
import sys

import manual
import pytest
import typer
import yaml
from devices.reading import capture
from harness import ROOT, Home, flights

from filemart.cli.app import app, register_commands

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def block(page, language):
    return next(each.code for each in manual.examples(page) if each.language == language)


def commands_shown():
    for page in PAGES:
        for example in manual.examples(os.path.relpath(page, ROOT / "docs")):
            if example.language in ("sh", "powershell", "console", "cron", "yaml"):
                code = example.code.replace("\\\n", "")
                shown = re.findall(r"(?m)(?:^|[$|&:] |/|^\w+=\S+ )filemart (\w.*)", code)
                yield from (re.split(r" (?:&&|>>|<) ", each)[0] for each in shown)


@pytest.mark.parametrize("line", sorted(set(commands_shown())))
def test_each_command_has_the_options_shown(line):
    """Also those that need a service, such as Azure, which no test has."""
    register_commands([])
    name, *arguments = shlex.split(line, comments=True)
    command = typer.main.get_command(app).commands[name]
    known = {option for each in command.params for option in (*each.opts, *each.secondary_opts)}
    assert {each for each in arguments if each.startswith("--")} <= known


def test_a_page_that_shows_other_output_fails():
    manual.assert_shows("Loaded 12 rows\nfrom  a.csv", "Loaded ... from a.csv")
    with pytest.raises(AssertionError):
        manual.assert_shows("Loaded 12 rows", "Loaded 13 ...")


@pytest.mark.slow
def test_an_incremental_model_follows_a_row_to_another_group(home_with):
    home = home_with("none")
    first = home.drop("orders/a.csv", "order_id,customer\n1,Ann\n2,Ann\n")
    home.filemart("add", "orders", first, "--key", "order_id")
    model = block("extending.md", "sql").replace("flight_date", "customer")
    home.write({"models/by_customer.sql": model.replace("_flights", "_orders")})
    home.filemart("run")
    home.drop("orders/b.csv", "order_id,customer\n2,Bo\n")
    assert "by_customer is rebuilt whole" not in home.filemart("run")
    assert home.rows("from by_customer order by 1") == [("Ann", 1), ("Bo", 1)]


@pytest.mark.slow
def test_the_readme_gives_a_mart(bare_home):
    sample = manual.examples("first-hour.md")[0]
    (bare_home.path / "exports").mkdir()
    (bare_home.path / sample.file).write_text(sample.code)
    bare_home.env["HOME"] = str(bare_home.path)
    after_installing = block("../README.md", "sh").partition("\n")[2]
    assert "250.00" in manual.in_shell(bare_home, after_installing)


@pytest.mark.slow
def test_a_project_is_made_extended_run_by_cron_and_read(bare_home):
    manual.in_shell(bare_home, block("projects.md", "sh"))
    home = Home(bare_home.path / "my-marts")
    home.write({"models/private.sql": block("projects.md", "sql") + "from {{ ref('daily') }}"})
    (home.path / "models/daily.sql").write_text(block("extending.md", "sql"))
    home.drop("flights/a.csv", flights(1, 2))
    home.drop("telemetry/a.csv", block("telemetry.md", "csv"))
    home.filemart("run")
    (home.path / ".venv").symlink_to(sys.prefix)
    job = block("operating.md", "cron").split(maxsplit=5)[5]
    manual.in_shell(home, job.replace("/srv/my-marts", "."))
    assert "The marts are up to date" in (home.path / "filemart.log").read_text()

    assert home.value("select flights from daily") == 2
    assert ("private",) not in home.rows("show tables")
    assert home.rows("select device_id from fct_telemetry_readings order by 1") == [
        ("007",),
        ("test",),
    ]
    assert "runs" in manual.in_shell(home, block("telemetry.md", "sh"))
    assert "on_time_pct" in manual.follow(home, "bi.md")
    assert {"fct_flights.csv", "fct_flights.parquet"} <= set(os.listdir(home.path / "exports"))


@pytest.mark.slow
def test_a_source_with_its_own_loader_is_added(home_with):
    home = home_with("none")
    home.write({each.file: each.code for each in manual.examples("extending.md") if each.file})
    home.filemart("run")
    assert home.rows("select rain_mm from fct_rainfall order by observed_on") == [(12.5,), (0,)]


def test_filemart_joins_a_dbt_project(bare_home):
    host = bare_home.path / "my-dbt-project"
    host.mkdir()
    (host / "dbt_project.yml").write_text("name: shop\nprofile: shop\n")
    outputs = {"dev": {"type": "duckdb", "path": "shop.duckdb"}}
    (host / "profiles.yml").write_text(yaml.dump({"shop": {"target": "dev", "outputs": outputs}}))
    [script] = [e.code for e in manual.examples("projects.md") if "my-dbt-project" in e.code]
    manual.in_shell(bare_home, script)
    assert (host / "filemart/models/marts/flights/fct_flights.sql").exists()


@pytest.mark.slow
def test_device_files_are_converted(bare_home):
    files = {
        "capture.avro": capture(b'{"heat": 1}'),
        "readings.json": b'[{"rpm": 900}]',
        "oven.log": b"2024-06-01T10:00:00Z DATA fan=1400\n",
        "fan.bin": struct.pack("<Ihf", 7, 410, 2.5),
    }
    for name, content in files.items():
        (bare_home.path / name).write_bytes(content)
    printed = manual.in_shell(bare_home, block("devices.md", "sh"))
    assert re.search(r'"Body.heat": 1.*rpm\n900.*"1400".*"key2": 2.5', printed, re.S)
