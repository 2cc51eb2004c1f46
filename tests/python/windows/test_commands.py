"""Commands as Windows starts them: arguments, encodings, line ends, drives and no links."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import manual
import pytest
import typer.core
import yaml
from harness import ROOT
from project.test_host import HOST
from windows import rules
from windows.rules import AsOnWindows

from filemart import cli
from filemart.api.targets import Target
from filemart.project import host, init, shipped
from filemart.project.files import digest
from filemart.workspace import PROJECT_NOTE, Workspace


@pytest.fixture
def typed(shop, monkeypatch, capsys):
    """Run a command in this process, with arguments that no shell has expanded."""
    monkeypatch.setattr(typer.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(cli, "tune", lambda: None)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(shop.path))

    def run(*arguments, status=0):
        monkeypatch.setattr("sys.argv", ["filemart", *arguments])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        printed = "".join(capsys.readouterr())
        assert stop.value.code == status, printed
        return printed

    return run


def test_only_paths_are_expanded(shop, typed):
    shop.save("exports/a.csv", "id~price\n1~$HOME\n")
    shop.save("exports/b.csv", "id~price\n2~3\n")
    options = ["--inbox", "exports/*.csv", "--delimiter", "~", "--missing", "$HOME"]
    assert "in 2 files" in typed("add", "u", "~/exports/*.csv", "--key", "id", *options)
    [source] = yaml.safe_load(shop.text("_u__sources.yml"))["sources"]
    meta = source["config"]["meta"] | source["tables"][0]["config"]["meta"]
    assert (meta["inbox"], meta["delimiter"]) == ("exports/*.csv", "~")
    assert "$HOME" in meta["missing"]


def test_load_takes_patterns(shop, typed):
    for number, name in enumerate(["a.csv", "b.csv", "[c].csv"]):
        shop.save(f"exports/{name}", f"id,n\n{number},1\n")
    assert "from 1 file" in typed("load", "t", "exports/[c].csv")
    assert "from 2 files" in typed("load", "t", "~/exports/?.csv")
    assert "no such file" in typed("load", "t", "exports/*.json", status=2)


def test_a_load_may_be_named_with_backslashes(shop, typed):
    shop.load(**{"t/east/a.csv": "id,n\n1,1\n", "t/west/a.csv": "id,n\n2,1\n"})
    assert "t/west/a.csv" in typed("withdraw", r"west\a.csv")


def test_with_nul_as_its_input_add_prints_the_answers(shop, typed, monkeypatch):
    shop.save("a.csv", "id,day\n1,01/02/2024\n")
    with open(os.devnull) as nul:
        monkeypatch.setattr(
            "sys.stdin", SimpleNamespace(isatty=lambda: True, readline=nul.readline)
        )
        assert "--date-order dmy`" in typed("add", "u", "a.csv", status=2)


def test_a_source_cannot_have_the_name_of_a_device(typed):
    assert "Windows allows no folder" in typed("add", "aux", "samples/sample.csv", status=2)


def test_settings_that_powershell_wrote_in_utf_16_are_named(shop, typed):
    shop.save(".env", "FILEMART_WORKERS=1\r\n".encode("utf-16"))
    assert ".env is not in UTF-8" in typed("load", status=2)


@pytest.mark.parametrize(
    ("line", "encoding"), [("{}\r\n", "utf-16"), ("{}\r\n", "utf-8-sig"), ("'{}' \r\n", "utf-8")]
)
def test_any_shells_echo_gives_a_home_to_a_project(shop, tmp_path, line, encoding):
    (tmp_path / PROJECT_NOTE).write_bytes(line.format(shop.path).encode(encoding))
    Workspace(tmp_path, shop.path).check_project()
    with pytest.raises(cli.FilemartError, match="is the home of"):
        Workspace(tmp_path, ROOT).check_project()


def test_output_to_a_pipe_is_utf_8_whatever_the_code_page(bare_home):
    script = """import sys
for each in (sys.stdout, sys.stderr): each.reconfigure(encoding="cp1252")
from filemart.cli import as_command, output
as_command(lambda: output.say("\\u0416") or output.complain("\\u0142"))"""
    bare_home.env.pop("PYTHONIOENCODING", None)
    done = bare_home.complete([sys.executable, "-c", script])
    assert (done.stdout + done.stderr).decode().split() == ["Ж", "ł"]


@pytest.fixture
def joined(tmp_path, monkeypatch):
    """A dbt project that filemart joined from a checkout with CRLF, with no right to link."""
    home, checkout = AsOnWindows(tmp_path / "shop"), tmp_path / "checkout"
    for name, content in shipped.files_of([]).items():
        (checkout / name).parent.mkdir(parents=True, exist_ok=True)
        (checkout / name).write_bytes(content.replace(b"\n", b"\r\n"))
    with monkeypatch.context() as patch:
        rules.impose(patch.setattr)
        patch.setattr(shipped, "bundled_project", lambda: checkout)
        patch.setattr(shipped, "_all_files", shipped._all_files.__wrapped__)
        home.write(HOST)
        home.told = init.init(home.path, [])
    return home


def test_a_package_from_a_crlf_checkout_keeps_to_its_own_schemas(joined):
    settings = yaml.safe_load((joined.path / "filemart/dbt_project.yml").read_bytes())
    assert "profile" not in settings
    assert settings["models"]["filemart"]["+schema"] == "filemart"
    assert "target.type" in settings["models"]["filemart"]["+enabled"]


@pytest.mark.skipif(sys.platform != "linux", reason="links cannot be forbidden here")
def test_without_links_a_copy_follows_the_package_and_stays_out_of_git(joined, monkeypatch):
    rules.impose(monkeypatch.setattr)
    assert any("Copied the package" in line for line in joined.told)
    workspace, copy = Workspace(joined.path, joined.path / "filemart"), "dbt_packages/filemart"
    joined.write({"filemart/models/old.sql": "select 1"})
    host.link(joined.path)
    (joined.path / "filemart/models/old.sql").rename(joined.path / "filemart/models/new.sql")
    before = digest(workspace)
    host.link(joined.path)
    assert [each.name for each in (joined.path / copy).glob("models/*.sql")] == ["new.sql"]
    assert digest(workspace) == before
    subprocess.run(["git", "init", "-q"], cwd=joined.path, check=True)
    assert copy not in joined.call(["git", "status", "--short", "--untracked-files"])


def test_a_link_that_git_checked_out_as_a_file_is_mended(joined):
    path = joined.path / "dbt_packages/filemart"
    path.unlink() if path.is_symlink() else shutil.rmtree(path)
    path.write_text("../filemart")
    assert (host.link(joined.path) / "dbt_project.yml").is_file()


def test_the_profile_may_be_on_another_drive(joined, tmp_path, monkeypatch):
    rules.with_drive(monkeypatch.setattr, joined.path)
    monkeypatch.setenv("DBT_PROFILES_DIR", str(tmp_path))
    profile = Path(shutil.move(joined.path / "profiles.yml", tmp_path))
    workspace = Workspace(joined.path, joined.path / "filemart")
    before = digest(workspace)
    profile.write_text(HOST["profiles.yml"].replace("shop.duckdb", "other.duckdb"))
    assert digest(workspace) != before


def test_the_bundled_project_may_be_on_another_drive(tmp_path, monkeypatch):
    rules.with_drive(monkeypatch.setattr, tmp_path)
    monkeypatch.chdir(tmp_path)
    assert str(ROOT / "filemart.yml") in Target(Workspace(tmp_path, ROOT), "duckdb").rule


@pytest.mark.slow
def test_the_first_hour(tmp_path):
    home = AsOnWindows(tmp_path / "home")
    manual.follow(home, "first-hour.md", statuses=(0, 3))
    assert home.value("select count(*) from fct_findings") == 0


@pytest.mark.slow
def test_a_host_is_built_edited_looked_back_on_and_purged(joined):
    home = joined
    home.drop("people/a.csv", "id,name\n1,Żaneta\n")
    home.filemart("add", "people", "landing/people/a.csv", "--key", "id")
    home.edit("filemart/filemart.yml", "[prod]", "[dev]")
    home.filemart("run")
    home.drop("people/b.csv", "id,name\n2,Mistake\n")
    home.write(
        {"filemart/models/how_many.sql": "select count(*) as n from {{ ref('fct_people') }}"}
    )
    home.filemart("run")
    assert home.value("from how_many") == 2
    assert "1 added" in home.filemart("diff")
    home.filemart("purge", "b.csv", "--yes")
    assert json.loads(home.filemart("query", "--json", "select name from fct_people")) == {
        "name": "Żaneta"
    }
    assert "up to date" in home.filemart("run")
    files = [path for path in home.path.rglob("*") if path.is_file()]
    assert [path for path in files if b"Mistake" in path.read_bytes()] == []


@pytest.mark.skipif(sys.platform == "win32", reason="only a console can send Ctrl-C")
def test_without_process_groups_ctrl_c_lets_a_watched_run_finish(bare_home):
    script = """import multiprocessing, os, signal
from filemart.api.watch.runner import _serve
del os.setpgid
ours, theirs = multiprocessing.Pipe()
ours.send(None)
def run():
    signal.raise_signal(signal.SIGINT)
    print("finished")
    raise EOFError
_serve(run, theirs)"""
    assert bare_home.script(script) == "finished\n"
