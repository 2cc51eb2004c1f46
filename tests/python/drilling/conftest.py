import shutil

import pytest


@pytest.fixture(scope="session")
def run_once(made_once):
    """run_once(name, files) gives a home in which those files were dropped and run."""

    def get(name, files, status):
        def make(home):
            built = made_once("built", lambda home: home.filemart("run"))
            shutil.copytree(built.path, home.path, dirs_exist_ok=True)
            for path, content in files.items():
                home.drop(f"drilling/{path}", content)
            home.filemart("run", status=status)

        return made_once(f"drilling-{name}", make)

    return get
