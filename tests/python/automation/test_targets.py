"""Which targets publish and send alerts."""

import pytest
import yaml

from filemart.api.targets import Target
from filemart.workspace import Workspace
from loaders.errors import UsageError


@pytest.fixture
def target(tmp_path):
    (tmp_path / "dbt_project.yml").write_text("profile: ours")
    outputs = {name: {"type": "duckdb"} for name in ("duckdb", "spark", "dev", "prod")}
    profile = {"target": "{{ env_var('STAGE', 'dev') }}", "outputs": outputs}
    (tmp_path / "profiles.yml").write_text(yaml.dump({"ours": profile}))
    return lambda name: Target(Workspace(tmp_path, tmp_path), name)


def test_only_the_listed_targets_publish(target, tmp_path):
    def publishing():
        return [name for name in ("duckdb", "spark", "dev", "prod") if target(name).publishes]

    assert publishing() == ["duckdb", "spark"]
    (tmp_path / "filemart.yml").write_text("publishing_targets: [prod]")
    assert publishing() == ["prod"]
    with pytest.raises(UsageError, match=r"duckdb does not publish.*filemart.yml.*: prod\."):
        target("duckdb").check_publishes()


@pytest.mark.parametrize("text", ["", "publishing_targets: prod", "publishing: [prod]", "a: ["])
def test_a_list_that_cannot_be_read_is_refused(target, tmp_path, text):
    (tmp_path / "filemart.yml").write_text(text)
    with pytest.raises(UsageError, match="must have a list of targets"):
        target("prod")


def test_the_default_is_the_one_that_dbt_would_take(target, monkeypatch):
    assert target(None).name == "dev"
    monkeypatch.setenv("STAGE", "prod")
    assert target(None).name == "prod"
    monkeypatch.setenv("DBT_TARGET", "dev")
    assert target(None).name == "dev"
