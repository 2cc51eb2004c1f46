"""A home remembers its project, and refuses any other."""

import os
import shutil
import subprocess

import pytest
from harness import Home, flights

from filemart.workspace import Workspace
from loaders.errors import UsageError


@pytest.fixture
def use(tmp_path, monkeypatch):
    """use(home, folder) does what a command does with that home, when it is run in that folder."""

    def run(home, folder):
        (tmp_path / folder).mkdir(exist_ok=True)
        monkeypatch.chdir(tmp_path / folder)
        monkeypatch.setenv("FILEMART_HOME", str(tmp_path / home))
        Workspace.here().check_project()
        Workspace.here().remember_project()

    for project in ("site/ours", "theirs", "host/filemart"):
        (tmp_path / project / "models/filemart/lake").mkdir(parents=True)
        (tmp_path / project / "dbt_project.yml").touch()
    (tmp_path / "host/dbt_project.yml").touch()
    return run


@pytest.mark.parametrize("project", ["site/ours", "host"])
@pytest.mark.parametrize("elsewhere", ["cron", "theirs"])
def test_a_home_that_is_a_project_takes_no_other(use, project, elsewhere):
    with pytest.raises(UsageError, match=f"the project in .*{project}. Run this from"):
        use(project, elsewhere)
    use(project, project)


def test_a_home_and_its_project_may_be_moved_or_copied_together_or_apart(use, tmp_path):
    use("site/data", "site/ours")
    shutil.copytree(tmp_path / "site", tmp_path / "copy")
    use("copy/data", "copy/ours")
    os.rename(tmp_path / "site/data", tmp_path / "moved")
    use("moved", "site/ours")
    for home, folder in [("copy/data", "site/ours"), ("moved", "theirs"), ("moved", "cron")]:
        with pytest.raises(UsageError):
            use(home, folder)

    os.rename(tmp_path / "site/ours", tmp_path / "deployed")
    with pytest.raises(UsageError):
        use("moved", "cron")
    use("moved", "deployed")


def test_a_home_of_the_bundled_project_takes_one_that_is_made_round_it(use, tmp_path):
    use("site/ours/demo", "cron")
    use("site/ours/demo", "anywhere")
    with pytest.raises(UsageError, match="bundled project"):
        use("site/ours/demo", "theirs")
    use("site/ours/demo", "site/ours")
    with pytest.raises(UsageError):
        use("site/ours/demo", "cron")


@pytest.mark.parametrize("folder", ["theirs", "cron"])
def test_the_refusal_says_how_to_change_the_project(use, folder):
    use("my data", "site/ours")
    with pytest.raises(UsageError) as refusal:
        use("my data", folder)
    subprocess.run(str(refusal.value).partition("run: ")[2], shell=True, check=True)
    use("my data", folder)


def test_a_run_from_another_folder_touches_nothing(bare_home, tmp_path):
    waiting = bare_home.own_project("flights").drop("flights/a.csv", flights(1))
    cron = Home(tmp_path / "cron")
    cron.env["FILEMART_HOME"] = str(bare_home.path)
    assert f"the project in {bare_home.path}" in cron.filemart("run", status=2)
    assert waiting.exists()
    assert not (bare_home.path / "published").exists()


def test_a_dotenv_file_holds_for_loads_as_it_does_for_dbt(bare_home):
    del bare_home.env["FILEMART_HOME"]
    (bare_home.path / ".env").write_text("FILEMART_HOME=data")
    Home(bare_home.path / "data").drop("flights/a.csv", flights(1))
    assert "Loaded 1 row" in bare_home.filemart("load")
