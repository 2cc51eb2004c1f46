"""`import filemart`."""

import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path

import psutil
import pytest
from harness import ROOT, Home, flights, wait_for

import filemart

LAKE = "models/filemart/lake/_lake__sources.yml"
SOURCE = """
sources:
  - name: notes
    loader: own_loader
    schema: raw
    tables:
      - {name: lines, identifier: notes_lines, columns: [{name: word, data_type: varchar}]}
"""
LOADER = """import os, time
from loaders.formats import delimited
from loaders.sources import source
def read(file):
    print("chatter")
    {}
    yield from delimited.read(file, source("notes", "lines"))
"""


@pytest.fixture(autouse=True)
def _no_settings(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("FILEMART_")]:
        monkeypatch.delenv(name)


def project_with_loader(path, statement):
    """The least that loads: no model is built in it."""
    files = {
        "dbt_project.yml": "",
        "macros/filemart/builds/.keep": "",
        LAKE: (ROOT / LAKE).read_text(),
        "models/notes_sources.yml": SOURCE,
        "own_loader.py": LOADER.format(statement),
    }
    Home(path).write(files)
    return path


def test_two_projects_with_loaders_of_one_name_from_two_threads(tmp_path, capfd, caplog):
    caplog.set_level("INFO", "filemart")
    project_with_loader(tmp_path / "one", "pass")
    project_with_loader(tmp_path / "two", "raise ValueError(os.environ['WHY'])")
    Path("notes.csv").write_text("word\nhello\n")
    os.utime("notes.csv", (0, 0))
    before = os.getcwd(), dict(os.environ), list(sys.path)

    def load(name):
        places = {"home": f"{name}-home", "project": name}
        return filemart.load("notes", "notes.csv", env={"WHY": "not today"}, **places)

    with ThreadPoolExecutor(2) as threads:
        one, two = threads.map(load, ["one", "two"])

    assert (one.loads[0].rows_loaded, one.needs_a_look) == (1, False)
    assert (two.loads[0].status, two.needs_a_look) == ("quarantined", True)
    assert "not today" in two.loads[0].reason
    assert (os.getcwd(), dict(os.environ), sys.path) == before
    assert capfd.readouterr() == ("", "")
    assert caplog.messages == ["chatter", "chatter"]

    [gone] = filemart.withdraw(1, home="one-home", project="one")
    assert filemart.status("one-home", "one", every_load=True).loads == [gone]
    with pytest.raises(filemart.UsageError, match="is the home of"):
        filemart.status("one-home", "two")


def test_a_folder_that_is_no_project_is_not_taken_for_the_bundled_one():
    with pytest.raises(filemart.UsageError, match="nowhere is no dbt project"):
        filemart.run(project="nowhere")


def test_no_paths_are_not_the_landing_zone(bare_home):
    waiting = bare_home.drop("flights/a.csv", flights(1))
    assert filemart.load("flights", [], home=bare_home.path).loads == []
    assert waiting.exists()


def test_a_process_that_dies_is_an_error_of_filemarts(tmp_path):
    Home(project_with_loader(tmp_path, "os._exit(9)")).drop("notes/a.csv", "word\na\n")
    with pytest.raises(filemart.FilemartError, match="unexpectedly, with status 9"):
        filemart.load()


@pytest.mark.slow
def test_the_work_ends_with_a_caller_that_is_killed(tmp_path):
    home = Home(project_with_loader(tmp_path, "open('reading', 'w'); time.sleep(100)"))
    home.drop("notes/a.csv", "word\na\n")
    script = [sys.executable, "-c", "import filemart; filemart.load()"]
    with subprocess.Popen(script, env=home.env) as caller:
        wait_for(Path("reading").exists)
        [child] = psutil.Process(caller.pid).children()
        caller.kill()
    wait_for(lambda: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE, seconds=30)


@pytest.mark.slow
def test_worker_processes_under_a_daemon_in_a_script_with_no_main_guard(bare_home):
    for day in (1, 2):  # large enough for a worker each
        bare_home.drop(f"flights/{day}.csv", flights(*range(300_000), day=f"2024-06-0{day}"))
    (bare_home.path / "script.py").write_text("""
import multiprocessing, filemart
print("started", flush=True)
def task():
    print([each.rows_loaded for each in filemart.load(env={"FILEMART_WORKERS": "2"}).loads])
worker = multiprocessing.get_context("fork").Process(target=task, daemon=True)
worker.start()
worker.join()
""")
    assert bare_home.call([sys.executable, "script.py"]) == "started\n[300000, 300000]\n"


@pytest.mark.slow
def test_a_failed_model_raises_with_what_was_done_and_the_past_can_be_asked(home_with):
    home = home_with("flights")
    home.drop("flights/a.csv", flights(1))
    (home.path / "models/marts/broken.sql").write_text("select error('no good') as a")
    call = {"home": home.path, "env": home.env}
    with pytest.raises(filemart.IncompleteError, match="no good") as raised:
        filemart.run(**call)

    report = pickle.loads(pickle.dumps(raised.value)).report  # as a task queue would
    assert (report.exit_status, [each.mart for each in report.stale]) == (1, ["broken"])
    assert "fct_flights" in report.models
    sql = "select flight_date from fct_flights"
    assert filemart.query(sql, **call) == filemart.Answer(["flight_date"], [(date(2024, 6, 1),)])
    assert filemart.query(sql, as_of=0, **call).rows == []
    with pytest.raises(filemart.FilemartError, match="nowhere"):
        filemart.query("from nowhere", **call)
