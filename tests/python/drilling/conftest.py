import pytest
from drilling import aliases, feeds, operations, reports
from harness import zipped


@pytest.fixture(scope="session")
def run_once(made_once):
    """run_once(name, files) gives a home, of this area alone, in which those files were run."""

    def get(name, files, status, known_depths=""):
        def make(home):
            home.own_project("drilling")
            home.add_to_seed("drilling_known_depths", known_depths)
            for path, content in files.items():
                home.drop(f"drilling/{path}", content)
            home.filemart("run", status=status)

        return made_once(f"drilling-{name}", make)

    return get


@pytest.fixture(scope="session")
def cases(run_once):
    """One build for the files of feeds.py, operations.py, reports.py and aliases.py."""
    faulty = {name: content for name, (content, *_) in operations.FAULTY.items()}
    files = feeds.FILES | aliases.FILES | reports.FILES | faulty
    files["clean.zip"] = zipped(operations.CLEAN)
    return run_once("cases", files, status=3, known_depths=feeds.KNOWN)
