"""The manual's pages by task give the output that they show. news/ runs late-files.md."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import manual
import pytest
from harness import COMMAND, ROOT, Home
from lakes import holding

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("page", ["restated-month", "change-feed", "bank-file"])
def test_a_task_goes_as_its_page_shows(home_with, page):
    manual.follow(home_with("none"), f"{page}.md", statuses=(0, 3) if page == "bank-file" else 0)


def test_several_senders_and_then_a_branch(home_with):
    home = home_with("none")
    manual.follow(home, "several-senders.md")
    manual.follow(home, "review-branch.md")
    assert home.value("select sum(total) from fct_sales where shop = 'lyon'") == 25.25


def test_an_erased_customer_is_nowhere_in_the_home(home_with):
    home = home_with("none")
    manual.follow(home, "erase-customer.md")
    assert holding(home.path, "Ashby", "ann@", "Ann@") == []


@pytest.fixture
def open_folder():
    """Unlike pytest's own folders, this one may be entered by any user."""
    with TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="it needs a second user")
def test_the_containers_commands_need_no_home_and_write_only_to_the_volume(open_folder):
    """With no container: the image's user and variables are given to a plain process."""
    dockerfile, ignored, orders, console = (each.code for each in manual.examples("container.md"))
    image = dict(line.split(maxsplit=1) for line in dockerfile.splitlines())
    project, volume = Home(open_folder / "project").own_project("none"), Home(open_folder / "data")
    project.filemart("add", "orders", volume.drop("orders/june.csv", orders), "--key", "order_id")
    for name in ignored.split():
        shutil.rmtree(project.path / name, ignore_errors=True)
    user = image["USER"]
    for path in (volume.path, *volume.path.rglob("*")):
        os.chown(path, int(user), int(user))

    name, value = image["ENV"].split("=")
    project.env = {"PATH": os.defpath, "PYTHONPATH": str(ROOT), "DO_NOT_TRACK": "1"}
    project.env[name] = value.replace("/data", str(volume.path))
    # The user may read root's folders, in which Python is installed, but not write to them.
    as_user = ["setpriv", f"--reuid={user}", f"--regid={user}", "--clear-groups"]
    as_user += ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
    # dbt looks in the home folder only now and then, as after a slow parse.
    looking = "from filemart.process import tune; tune(); import pathlib; pathlib.Path.home()"
    project.call([*as_user, sys.executable, "-c", looking])
    steps = re.findall(r"\$ docker run .*? my-marts (.*)\n([^$]*)", console)
    assert len(steps) == 2
    for arguments, shown in steps:
        manual.assert_shows(project.call([*as_user, *COMMAND, *shlex.split(arguments)]), shown)
    assert volume.value("select count(*) from fct_orders") == 2
