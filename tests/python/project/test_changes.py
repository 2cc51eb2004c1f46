"""A command changes all of its files or none, and keeps passwords out of version control."""

import os
import signal

import pytest

# The real command, which the kernel kills just before it renames a file for the nth time.
KILLED = """import os, signal, sys
renames = iter(range(int(sys.argv.pop(1)) - 1, -99999, -1))
def hook(event, arguments):
    if event == "os.rename" and "__pycache__" not in str(arguments[0]) and not next(renames):
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(hook)
from filemart.cli import main
main()"""
ON_A_FULL_DISK = """import resource, sys
sys.dont_write_bytecode = True
resource.setrlimit(resource.RLIMIT_FSIZE, [int(sys.argv.pop(1))] * 2)
from filemart.cli import main
main()"""
HOST = {"dbt_project.yml": "name: shop\nprofile: shop\n", ".gitignore": "target/"}
ADD_COLUMN = ("add", "orders", "wider.csv")


def files(home):
    found = {p.relative_to(home.path).as_posix(): p for p in home.path.rglob("*") if p.is_file()}
    return {
        name: path.read_bytes()
        for name, path in found.items()
        if not name.startswith("warehouse/") and not name.endswith(".lock")
    }


def killed(home, rename, *arguments):
    home.script(KILLED, rename, *arguments, status=-signal.SIGKILL)


def on_a_full_disk(home, room, *arguments):
    assert "File too large" in home.script(ON_A_FULL_DISK, room, *arguments, status=1)


def is_ignored(home, name):
    home.call(["git", "init", "-q", "."])
    return name in home.call(["git", "check-ignore", name], status=(0, 1))


@pytest.fixture
def orders(made_once, tmp_path):
    def make(home):
        home.own_project("none").write({"a.csv": "id,qty\n1,2\n", "wider.csv": "id,qty,b\n1,2,x\n"})
        home.filemart("add", "orders", "a.csv", "--key", "id")

    return made_once("drafted orders", make).copy(tmp_path / "home")


def test_add_changes_nothing_on_a_full_disk_and_all_or_nothing_when_killed(orders, tmp_path):
    with next(orders.path.glob("models/marts/orders/*.yml")).open("a") as largest:
        largest.write("# A long note.\n" * 20_000)
    before, whole = files(orders), orders.copy(tmp_path / "whole")
    whole.filemart(*ADD_COLUMN)
    assert files(whole) != before

    on_a_full_disk(orders, 200_000, *ADD_COLUMN)
    assert files(orders) == before
    killed(orders, 1, *ADD_COLUMN)
    orders.filemart("load")
    assert files(orders) == before
    killed(orders, 3, *ADD_COLUMN)
    assert "up to date" in orders.filemart(*ADD_COLUMN)
    assert files(orders) == files(whole)


def test_an_edit_made_before_a_change_is_finished_is_kept(orders):
    killed(orders, 2, *ADD_COLUMN)
    [sources] = orders.path.glob("models/staging/orders/_*sources.yml")
    sources.write_text(edited := sources.read_text() + "# Mine.\n")
    assert f"{sources.name}.yours" in orders.filemart("load", status=1)
    assert sources.with_name(f"{sources.name}.yours").read_text() == edited
    orders.filemart("load")


@pytest.mark.parametrize("host", [{}, HOST], ids=["own", "host"])
def test_init_an_area_and_upgrade_are_whole_and_ignore_dotenv(bare_home, host):
    home = bare_home
    home.write(host)
    before = files(home)
    on_a_full_disk(home, 20_000, "init", ".", "--areas", "none")
    assert files(home) == before
    killed(home, 5, "init", ".", "--areas", "none")
    assert "exists already" in home.filemart("init", ".", status=2)
    assert is_ignored(home, ".env")

    killed(home, 5, "add", "flights")
    assert "has flights already" in home.filemart("add", "flights")
    assert not list(home.path.rglob("*.draft"))

    home.write({".gitignore": "/lake/"})
    os.chmod(home.path / ".gitignore", 0o600)
    output = home.filemart("upgrade")
    assert "Added .env" in output
    assert "already" in output
    assert is_ignored(home, ".env")
    assert is_ignored(home, "lake/a")
    assert (home.path / ".gitignore").stat().st_mode & 0o777 == 0o600
