"""The project that this release ships. An area is the folders and files of its name."""

from collections.abc import Collection
from functools import cache
from pathlib import Path, PurePosixPath

import yaml

from filemart.project import unions
from filemart.project.files import files_under
from loaders.errors import UsageError
from loaders.project import bundled_project

Files = dict[str, bytes]  # by their paths in the project

_CONTENTS = (
    "dbt_project.yml profiles.yml .sqlfluff "
    "charts macros models seeds snapshots templates tests/data"
)
_ALERTS = "alerts"


@cache
def _all_files() -> Files:
    root = bundled_project()
    found = files_under(root, _CONTENTS.split())
    # Git on Windows may have checked them out with its own line ends.
    return {
        path.relative_to(root).as_posix(): path.read_bytes().replace(b"\r\n", b"\n")
        for path in found
    }


@cache
def areas() -> list[str]:
    """Those that a user can choose."""
    folders = {name.split("/")[2] for name in _all_files() if name.startswith("models/staging/")}
    return sorted(folders - {_ALERTS})


def checked(names: Collection[str]) -> set[str]:
    if unknown := [name for name in names if name not in areas()]:
        raise UsageError(f"filemart ships no area {unknown[0]!r}. It has {', '.join(areas())}.")
    return set(names)


def files_of(chosen: Collection[str]) -> Files:
    """A project with these areas. Alerts come with any area that has readings for them."""
    wanted = {None, *chosen}
    if any(n.endswith("__alert_readings.sql") and area_of(n) in chosen for n in _all_files()):
        wanted.add(_ALERTS)
    files = {name: content for name, content in _all_files().items() if area_of(name) in wanted}
    return files | {unions.LIST: unions.listing(map(PurePosixPath, files))}


def area_of(name: str) -> str | None:
    """None for what every project has."""
    path = PurePosixPath(_described_in().get(name, name)).with_suffix("")
    return next((part for part in path.parts[1:] if part in (*areas(), _ALERTS)), None)


@cache
def _described_in() -> dict[str, str]:
    """A seed is named for what it lists, and belongs to the area whose YAML describes it."""
    return {
        f"seeds/{seed['name']}.csv": name
        for name, content in _all_files().items()
        if name.startswith("seeds/") and name.endswith(".yml")
        for seed in yaml.safe_load(content)["seeds"]
    }


def areas_in(project: Path) -> list[str]:
    return [name for name in areas() if any((project / "models/staging" / name).glob("*.sql"))]
