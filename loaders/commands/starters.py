"""Ways to begin: sample files to try, or a copy of the dbt project to edit."""

import importlib
import importlib.util
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from loaders.areas import area_names
from loaders.errors import UsageError
from loaders.lake.entries import Status
from loaders.lake.ledger import Ledger
from loaders.project import bundled_project, project_files

_IGNORED = "archive demo lake landing logs published quarantine target warehouse"


def land_samples(ledger: Ledger) -> int:
    """Put each area's generated files in the landing zone, and return how many."""
    storage = ledger.storage
    with TemporaryDirectory() as scratch:
        for name in area_names():
            if importlib.util.find_spec(f"loaders.samples.{name}"):
                Path(scratch, name).mkdir()
                importlib.import_module(f"loaders.samples.{name}").write(Path(scratch, name))
        files = filter(Path.is_file, sorted(Path(scratch).rglob("*")))
        samples = {f"landing/{file.relative_to(scratch).as_posix()}": file for file in files}

        present = {file.key for file in storage.list("landing") if "/." not in file.key}
        for load in ledger.loads(status=[Status.LOADED]):
            delivery = load._replace(file_name=load.file_name.partition("/")[0])
            present.add(f"landing/{load.area}/{delivery.path}")
        if real := present - samples.keys():
            raise UsageError(
                f"Generated rows would mix with your own ({storage.url(min(real))}). "
                "Run the demo with FILEMART_HOME and FILEMART_STORAGE unset, or set to a new place."
            )
        for key, file in samples.items():
            storage.put(key, file)
    return len(samples)


def init(folder: Path) -> None:
    root = bundled_project()
    copies = {folder / path.relative_to(root): path for path in project_files(root)}
    if taken := [copy for copy in copies if copy.exists()]:
        raise UsageError(f"{taken[0]} exists already. Choose a new or empty folder.")
    for copy, path in copies.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    for name in area_names():
        (folder / "landing" / name).mkdir(parents=True, exist_ok=True)
    with (folder / ".gitignore").open("a") as ignore:
        ignore.writelines(f"\n/{name}/" for name in _IGNORED.split())
        ignore.write("\n")
