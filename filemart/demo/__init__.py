"""Land the demo's generated files, and show how a user's own are added."""

import importlib
import importlib.util
import os
import shlex
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from filemart.demo.samples import own_files
from filemart.lake.entries import Status
from filemart.lake.ledger import Ledger
from filemart.workspace import Workspace
from loaders.errors import FilemartError, UsageError
from loaders.project import is_dbt_project


def land_samples(ledger: Ledger) -> int:
    """Put each area's generated files in the landing zone, and return how many."""
    storage = ledger.storage
    with TemporaryDirectory() as scratch:
        for name in ledger.workspace.area_names:
            if importlib.util.find_spec(f"filemart.demo.samples.{name}"):
                Path(scratch, name).mkdir()
                importlib.import_module(f"filemart.demo.samples.{name}").write(Path(scratch, name))
        files = filter(Path.is_file, sorted(Path(scratch).rglob("*")))
        samples = {f"landing/{file.relative_to(scratch).as_posix()}": file for file in files}

        present = {file.key for file in storage.list("landing") if "/." not in file.key}
        for load in ledger.loads(status=[Status.LOADED]):
            delivery = load._replace(file_name=load.delivered_as)
            present.add(f"landing/{load.area}/{delivery.path}")
        if real := present - samples.keys():
            raise UsageError(
                f"Generated rows would mix with your own ({storage.url(min(real))}). "
                "Run the demo with FILEMART_HOME and FILEMART_STORAGE unset, or set to a new place."
            )
        for key, file in samples.items():
            storage.put(key, file.read_bytes())  # written anew, so that they load in this order
    return len(samples)


def own_files_project(workspace: Workspace) -> Path:
    """Where a source is added, since the demo's project may be read-only."""
    return workspace.home / "own_files"


def run_own_files(workspace: Workspace) -> str:
    """Add a source and build it, as a user would. Returns the commands and their result."""
    project = own_files_project(workspace)
    project.mkdir(exist_ok=True)
    settings = {k: v for k, v in os.environ.items() if not k.startswith(("FILEMART_", "DBT_"))}
    # Set, so that a .env file cannot set them.
    settings |= {"FILEMART_HOME": ".", "FILEMART_STORAGE": "", "FILEMART_NOTIFY": ""}
    settings["PYTHONIOENCODING"] = "utf-8"

    def filemart(*arguments: str) -> str:
        command = [sys.executable, "-m", "filemart", *arguments]
        done = subprocess.run(
            command, cwd=project, env=settings, capture_output=True, encoding="utf-8"
        )
        if done.returncode:
            raise FilemartError(f"In {project}, {arguments[0]} failed: {done.stdout}{done.stderr}")
        return done.stdout

    if not is_dbt_project(project):
        filemart("init", ".", "--areas", "none")
    (project / "exports").mkdir(exist_ok=True)
    own_files.write(project / "exports")
    steps = [
        shlex.split("add stock exports --mode snapshot --key sku --inbox exports"),
        ["run"],
        ["query", "from fct_stock_history order by sku, valid_from"],
        ["trace", "fct_stock", "--where", "sku = '002'"],
    ]
    *_, history, trace = [filemart(*step) for step in steps]
    typed = "".join(f"  filemart {subprocess.list2cmdline(step)}\n" for step in steps)
    closing = "After the next file and run, `filemart diff` there shows what it changed."
    return f"{typed}\n{history}\n{trace.rstrip()}\n\n{closing}"
