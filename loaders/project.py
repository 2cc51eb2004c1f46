"""Where the dbt project is, whose sources and seeds say how files are read."""

from contextvars import Context, ContextVar, copy_context
from pathlib import Path

# In someone's own dbt project, filemart's is a package in a folder of this name.
PACKAGE = "filemart"

_READING_FOR: ContextVar[Path] = ContextVar("reading_for")


def bundled_project() -> Path:
    root = Path(__file__).parents[1]
    # An editable install leaves a stale copy of the project, so the checkout's comes first.
    return root if is_dbt_project(root) else root / "filemart" / "bundled"


def project_dir() -> Path:
    """The folder of filemart's models, seeds and boards, as found from the current folder."""
    return next(filter(is_dbt_project, [Path.cwd() / PACKAGE, Path.cwd()]), bundled_project())


def reading_for(project: Path) -> Context:
    """A context to run a loader in. A loader is given only its file, and asks for the rest."""
    context = copy_context()
    context.run(_READING_FOR.set, project)
    return context


def loaders_project() -> Path:
    """The project that a loader reads for. If it is called directly, the current folder's."""
    return _READING_FOR.get(None) or project_dir()


def dbt_root(own: Path) -> Path:
    """The project that dbt is run on: that folder, or the one that hosts it."""
    return own.parent if own.name == PACKAGE and is_dbt_project(own.parent) else own


def is_dbt_project(folder: Path) -> bool:
    return (folder / "dbt_project.yml").exists()


def is_ours(folder: Path) -> bool:
    # `filemart upgrade` moves the models of the lake from where earlier releases had them.
    return any((folder / "models" / each / "lake").is_dir() for each in (PACKAGE, "staging"))


def has_filemart(folder: Path) -> bool:
    """Whether it is a project of filemart's, or one that hosts it."""
    return is_ours(folder) or is_ours(folder / PACKAGE)
