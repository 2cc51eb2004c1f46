"""Which target publishes in a home, and which sends alerts."""

from pathlib import Path

import pytest
import yaml

from filemart.api.targets import Target
from filemart.workspace import Workspace
from loaders.errors import UsageError


@pytest.fixture
def profile(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FILEMART_HOME", ".")
    Path("dbt_project.yml").write_text("profile: ours")

    def write(names, default="duckdb", **settings):
        outputs = {name: {"type": "duckdb", **settings.get(name, {})} for name in names.split()}
        Path("profiles.yml").write_text(
            yaml.dump({"ours": {"target": default, "outputs": outputs}})
        )

    return write


def publish(name):
    Target(Workspace.here(), name).take_home()
    Workspace.here().published_path.parent.mkdir(exist_ok=True)
    Workspace.here().published_path.touch()


@pytest.mark.parametrize(
    ("first", "then", "publishes"),
    [
        ("duckdb", "spark", True),
        ("duckdb", "dev", False),
        ("duckdb", "alice", False),
        ("duckdb", "prod", True),
        ("alice", "alice", True),
        ("alice", "duckdb", False),
        ("prod", "duckdb", False),
        ("dev", "alice", True),
        ("dev", "ci", False),
    ],
)
def test_who_publishes_after_whom(profile, first, then, publishes):
    profile("duckdb spark dev ci alice prod")
    publish(first)
    assert (
        Target(Workspace.here(), then).publishes,
        Target(Workspace.here(), then).is_development,
    ) == (publishes, not publishes)
    if not publishes:
        with pytest.raises(UsageError, match=f"{first} publishes in this home"):
            publish(then)


def test_a_development_target_is_silent_in_its_own_home_unless_it_is_the_only_one(profile):
    profile("dev prod")
    assert (
        Target(Workspace.here(), "dev").publishes,
        Target(Workspace.here(), "dev").is_development,
    ) == (True, True)
    profile("dev")
    assert not Target(Workspace.here(), "dev").is_development


def test_a_renamed_target_keeps_its_home(profile):
    profile("old")
    publish("old")
    profile("new")
    assert Target(Workspace.here(), "new").publishes


def test_the_default_is_the_one_that_dbt_would_take(profile, monkeypatch):
    profile("dev prod", default="{{ env_var('STAGE', 'dev') }}")
    assert Target(Workspace.here(), None).name == "dev"
    monkeypatch.setenv("STAGE", "prod")
    assert Target(Workspace.here(), None).name == "prod"
    monkeypatch.setenv("DBT_TARGET", "dev")
    assert Target(Workspace.here(), None).name == "dev"


def test_development_may_not_serve_from_productions_database(profile):
    server = {"type": "sqlserver", "host": "{{ env_var('NO_SUCH', 'db.test') }}", "database": "a"}
    profile("dev prod", "dev", dev=server | {"schema": "mine"}, prod=server)
    with pytest.raises(UsageError, match="dev and prod share a database"):
        Target(Workspace.here(), None).check_publishes()
    profile("dev prod", "dev", dev=server | {"database": "b"}, prod=server)
    Target(Workspace.here(), None).check_publishes()
