"""The files that make up a project."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from filemart.workspace import Workspace
from loaders.project import PACKAGE, is_ours

_FOLDERS = {
    "model-paths": "models",
    "macro-paths": "macros",
    "seed-paths": "seeds",
    "snapshot-paths": "snapshots",
    "test-paths": "tests",
}
_SETTING = re.compile(rb"env_var\(\s*['\"](\w+)")


def files_under(root: Path, names: Iterable[str]) -> Iterator[Path]:
    """These files, and those in these folders. Editors' hidden files are not among them."""
    for name in names:
        inside = (
            each for each in (root / name).rglob("*") if not each.name.startswith((".", "~$"))
        )
        yield from filter(Path.is_file, [root / name, *sorted(inside)])


def profiles_dir(root: Path) -> Path:
    """The one that dbt would use, except that a project of filemart's keeps to its own."""
    named = os.environ.get("DBT_ENGINE_PROFILES_DIR") or os.environ.get("DBT_PROFILES_DIR")
    if (root / "profiles.yml").exists() and (not named or is_ours(root)):
        return root
    return Path(named or Path.home() / ".dbt").resolve()


def packages_dir(root: Path) -> Path:
    named = settings(root / "dbt_project.yml").get("packages-install-path")
    return root / str(named or "dbt_packages")


def targets(root: Path) -> dict[str, dict[str, Any]]:
    """The targets of the project's profile, as far as they can be told without dbt."""
    name = settings(root / "dbt_project.yml").get("profile")
    with suppress(AttributeError, KeyError, TypeError, ValueError):
        outputs = settings(profiles_dir(root) / "profiles.yml")[name]["outputs"]
        return {target: dict(each) for target, each in outputs.items()}
    return {}


def duckdb_files(workspace: Workspace) -> dict[str, Path]:
    """The database of each DuckDB target of the project in use, whether or not it exists."""
    return {
        name: Path(rendered(each["path"])).resolve()
        for name, each in targets(workspace.dbt_root).items()
        if each.get("type") == "duckdb" and "path" in each
    }


def default_target(root: Path) -> str:
    """The one that dbt would choose."""
    if named := os.environ.get("DBT_ENGINE_TARGET") or os.environ.get("DBT_TARGET"):
        return named
    name = settings(root / "dbt_project.yml").get("profile")
    profile = settings(profiles_dir(root) / "profiles.yml").get(name)
    return rendered(profile.get("target", "default") if isinstance(profile, dict) else "default")


def rendered(setting: object) -> str:
    """As far as it can be without dbt, which is slow to import and says better what is wrong."""
    if "{{" not in str(setting):
        return str(setting)
    from jinja2 import Environment, TemplateError

    jinja = Environment()
    jinja.filters |= dict.fromkeys(("as_text", "as_native", "as_number", "as_bool"), str)
    jinja.globals |= {"env_var": os.environ.get, "var": lambda name, default="": default}
    try:
        return jinja.from_string(str(setting)).render()
    except TemplateError:
        return str(setting)


def settings(path: Path) -> dict[Any, Any]:
    """One of dbt's YAML files. What is wrong with it, dbt says better."""
    with suppress(OSError, yaml.YAMLError, ValueError, TypeError):
        return dict(yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader)))
    return {}


def read_by_dbt(root: Path) -> set[Path]:
    files = {*root.glob("*.yml"), *files_under(root, folders(root, *_FOLDERS))}
    # pytest may share dbt's folder of tests.
    return files - {f for f in files_under(root, folders(root, "test-paths")) if ".py" in f.suffix}


def relative(path: Path, start: Path) -> str:
    """The way from a folder to a path, or the whole path if it is on another of Windows' drives."""
    try:
        return os.path.relpath(path, start)
    except ValueError:
        return str(path)


def digest(workspace: Workspace) -> str:
    """Changes with any file that dbt reads, and with any variable that those files name."""
    files = {profiles_dir(workspace.dbt_root) / "profiles.yml"}
    installed = packages_dir(workspace.dbt_root).glob("*")
    packages = (each.resolve() for each in installed if each.name != PACKAGE)  # it may be a copy
    for root in {workspace.dbt_root, workspace.project, *packages}:
        files |= read_by_dbt(root)
    total = hashlib.sha256()
    for path in sorted(filter(Path.is_file, files)):
        content = path.read_bytes()
        names = [name.decode() for name in _SETTING.findall(content)]
        if path.name == "profiles.yml":  # a password changes no row, and its digest can be guessed
            names = [name for name in names if not re.search("PASS|SECRET", name)]
        named = [relative(path, workspace.dbt_root), *map(os.environ.get, names)]
        total.update(repr(named).encode(errors="replace") + content)
    return total.hexdigest()


def folders(root: Path, *kinds: str) -> list[str]:
    """The folders that dbt_project.yml names for these kinds of file, such as model-paths."""
    declared = settings(root / "dbt_project.yml")
    listed = [(declared.get(kind) or [_FOLDERS[kind]], _FOLDERS[kind]) for kind in kinds]
    return [usual if "{{" in name else name for names, usual in listed for name in names]
