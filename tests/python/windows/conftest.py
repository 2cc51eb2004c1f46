import pytest
from sources.conftest import project  # noqa: F401
from windows import rules


@pytest.fixture
def shop(project, monkeypatch):  # noqa: F811
    """A project with the source `t`, driven in this process under Windows' rules."""
    rules.impose(monkeypatch.setattr)
    monkeypatch.setattr("filemart.lake.storage.disk.PATIENCE_SECONDS", 0.2)
    project.add("id,n\n1,1\n", key=["id"])
    return project
