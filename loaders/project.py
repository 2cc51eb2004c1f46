"""Where the dbt project is, whose sources and seeds say how files are read."""

from pathlib import Path

# In someone's own dbt project, filemart's is a package in a folder of this name.
PACKAGE = "filemart"


def bundled_project() -> Path:
    root = Path(__file__).parents[1]
    # An editable install leaves a stale copy of the project, so the checkout's comes first.
    return root if is_dbt_project(root) else root / "filemart" / "bundled"


def project_dir() -> Path:
    """The folder of filemart's models, seeds and boards."""
    return next(filter(is_dbt_project, [Path.cwd() / PACKAGE, Path.cwd()]), bundled_project())


def dbt_root() -> Path:
    """The project that dbt is run on: that folder, or the one that hosts it."""
    own = project_dir()
    return own.parent if own.name == PACKAGE and is_dbt_project(own.parent) else own


def is_dbt_project(folder: Path) -> bool:
    return (folder / "dbt_project.yml").exists()


def is_ours(folder: Path) -> bool:
    # `filemart upgrade` moves the models of the lake from where earlier releases had them.
    return any((folder / "models" / each / "lake").is_dir() for each in (PACKAGE, "staging"))


def has_filemart(folder: Path) -> bool:
    """Whether it is a project of filemart's, or one that hosts it."""
    return is_ours(folder) or is_ours(folder / PACKAGE)
