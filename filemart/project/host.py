"""Add filemart to someone's own dbt project, as a local package.

A package has its own macros, settings and vars, so neither side can change the other's SQL.
"""

import re
from contextlib import suppress
from pathlib import Path

import yaml

from filemart.lake.storage import LocalStorage
from filemart.project.files import (
    files_under,
    folders,
    packages_dir,
    read_by_dbt,
    relative,
    settings,
    targets,
)
from filemart.project.shipped import Files
from filemart.project.yaml_text import with_item
from loaders.errors import UsageError
from loaders.project import PACKAGE

_ENGINES = ("duckdb", "postgres", "sqlserver")
_ENABLED = f'+enabled: "{{{{ (target.type in {_ENGINES}) | as_bool }}}}"'


def as_package(files: Files) -> Files:
    """The host's profile serves, and filemart keeps to schemas of its own."""
    project = files["dbt_project.yml"].decode()
    project = re.sub(r"(?m)^profile: .*\n|^flags:\n(  .*\n)*\n", "", project)
    project = re.sub(r"(?m)^( +#.*Delta.*\n)? +\+(enabled|file_format): .*\n", "", project)
    project = project.replace("+schema: ", f"+schema: {PACKAGE}_")
    project = project.replace(
        "+materialized: table\n", f"+materialized: table\n    +schema: {PACKAGE}\n"
    )
    project = project.replace(f"\n  {PACKAGE}:\n", f"\n  {PACKAGE}:\n    {_ENABLED}\n")
    kept = files.keys() - {"profiles.yml", ".sqlfluff", "macros/filemart/adapters/spark.sql"}
    return {name: files[name] for name in kept} | {"dbt_project.yml": project.encode()}


def check_fits(host: Path, files: Files) -> None:
    kinds = _kinds_of_target(host)
    if kinds and kinds.isdisjoint(_ENGINES):
        raise UsageError(
            f"filemart can join a project on DuckDB, PostgreSQL or SQL Server, and this one is on "
            f"{', '.join(sorted(kinds))}. Give `filemart init` a new folder."
        )
    # dbt would resolve filemart's ref or source to the host's.
    ours = {Path(n).stem for n in files if re.fullmatch(r"(models/.*\.sql|seeds/.*\.csv)", n)}
    sources = {each for name in files if name.endswith(".yml") for each in _sources(files[name])}
    for path in files_under(host, folders(host, "model-paths", "seed-paths", "snapshot-paths")):
        taken = [str(path)] if path.suffix in (".sql", ".py", ".csv") and path.stem in ours else []
        if path.suffix in (".yml", ".yaml"):
            taken = [
                f"The source {n} in {path}" for n in _sources(path.read_bytes()) if n in sources
            ]
        if taken:
            raise UsageError(
                f"{taken[0]} has the name of one of filemart's, so nothing was written. "
                "Rename it, or leave that area out with --areas."
            )


def edits(host: Path) -> tuple[dict[Path, str], list[str]]:
    """The host's files with the lines that filemart needs, and what is left for the user to add."""
    project, by_hand = settings(host / "dbt_project.yml"), []
    new: dict[Path, str] = {}

    def add(path: Path, key: str, item: str) -> None:
        text = path.read_bytes().decode() if path.exists() else ""
        try:
            new[path] = with_item(text, key, item)
        except yaml.YAMLError as error:
            raise UsageError(f"{path} is not valid YAML, so nothing was written: {error}") from None

    listed = host / "dependencies.yml"
    listed = listed if "packages" in settings(listed) else host / "packages.yml"
    add(listed, "packages", f"{{local: {PACKAGE}}}")

    # dbt takes an adapter's macros from a package only if told to. They leave the host's SQL alone.
    order = f"{{macro_namespace: dbt, search_order: [{project.get('name')}, {PACKAGE}, dbt]}}"
    if not (kinds := _kinds_of_target(host)) or kinds & {"postgres", "sqlserver"}:
        if any(each.get("macro_namespace") == "dbt" for each in project.get("dispatch") or []):
            by_hand.append(f"In dbt_project.yml, put {PACKAGE} before dbt in dispatch's order.")
        else:
            add(host / "dbt_project.yml", "dispatch", order)
    return new, by_hand


def has_packages(host: Path) -> bool:
    return any(settings(host / n).get("packages") for n in ("packages.yml", "dependencies.yml"))


def link(host: Path) -> Path:
    """What `dbt deps` does for a local package, but by a relative path, which survives a move.

    Windows lets few users make links. There dbt reads a copy, which each call brings up to date.
    """
    package, path = host / PACKAGE, packages_dir(host) / PACKAGE
    # Git on Windows checks out a link as a file that names its target.
    if path.is_file() or (path.is_symlink() and path.resolve() != package.resolve()):
        path.unlink()
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with suppress(OSError):
            path.symlink_to(relative(package, path.parent), target_is_directory=True)
    if path.resolve() != package.resolve():
        _mirror(package, path)
    return path


def _mirror(package: Path, copy: Path) -> None:
    """File by file, since another command may be reading it."""
    wanted, had = (
        {path.relative_to(root).as_posix(): path.read_bytes() for path in read_by_dbt(root)}
        for root in (package, copy)
    )
    storage = LocalStorage(copy)
    for name in had.keys() - wanted.keys():
        storage.remove(name)
    for name, content in wanted.items() - had.items():
        storage.put(name, content)


def _sources(content: bytes) -> list[str]:
    """The tables that a YAML file declares. What is wrong with it, dbt says better."""
    with suppress(yaml.YAMLError, AttributeError, KeyError, TypeError):
        declared = yaml.safe_load(content)["sources"] if b"sources" in content else []
        return [f"{s['name']}.{table['name']}" for s in declared for table in s.get("tables", [])]
    return []


def _kinds_of_target(host: Path) -> set[str]:
    return {str(target.get("type")) for target in targets(host).values()}
