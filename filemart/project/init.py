"""Make a project, or add a shipped area to one. Nothing of the user's is overwritten."""

from collections.abc import Collection
from pathlib import Path

from filemart.project import changes, gitignore, host, publishing, shipped, stamp, unions
from filemart.project.files import packages_dir
from filemart.project.shipped import Files
from filemart.workspace import DEMO_HOME, DEV_FOLDER, FOLDERS, Workspace
from loaders.errors import UsageError
from loaders.project import PACKAGE, has_filemart, is_dbt_project

_HOME = sorted([*FOLDERS, DEMO_HOME])


def init(folder: Path, areas: Collection[str]) -> list[str]:
    """Returns what it changed, for people to read."""
    files = shipped.files_of(shipped.checked(areas))
    changes.finish_interrupted(folder)
    if has_filemart(folder):
        raise UsageError(
            f"A filemart project exists already in {folder}. There, `filemart add AREA` adds an "
            "area, and `filemart upgrade` brings it up to this release."
        )
    if is_dbt_project(folder):
        told = _join(folder.resolve(), host.as_package(files))
    else:
        ignored = [gitignore.SECRETS, *(f"/{name}/" for name in (*_HOME, "logs", "target"))]
        changes.apply(folder, {**_installing(folder, files), **gitignore.adding(folder, ignored)})
        told = []
        Workspace(folder, folder).work_dir(DEV_FOLDER)
    for name in areas:
        (folder / "landing" / name).mkdir(parents=True, exist_ok=True)
    return told


def add_area(workspace: Workspace, name: str) -> str:
    """Returns what it did, for people to read."""
    project = own_project(workspace)
    present = shipped.areas_in(project)
    if name in present:
        return f"This project has {name} already."
    before, after = shipped.files_of(present), shipped.files_of(shipped.checked([*present, name]))
    new = {path: content for path, content in after.items() if path not in before}
    if workspace.is_hosted:
        host.check_fits(workspace.dbt_root, new)
    created = creating(project, new)
    stamped = stamp.stamping(project, stamp.read(project) | new | {unions.LIST: after[unions.LIST]})
    changes.apply(project, {**created, **unions.renewing(project, created), **stamped})
    (workspace.home / "landing" / name).mkdir(parents=True, exist_ok=True)
    return f"Added {name}, in {len(new)} files. Drop its files in landing/{name}/."


def own_project(workspace: Workspace) -> Path:
    """The project in the current folder, for a command that changes it."""
    if not is_dbt_project(Path.cwd()):
        raise UsageError("There is no project in this folder. `filemart init DIR` makes one.")
    return workspace.project


def creating(folder: Path, files: Files) -> changes.Changes:
    """The change that adds these files, none of which may exist."""
    if taken := [folder / name for name in files if (folder / name).exists()]:
        raise UsageError(f"{taken[0]} exists already, so nothing was written.")
    return {folder / name: content for name, content in files.items()}


def _installing(project: Path, files: Files) -> changes.Changes:
    return {**creating(project, files), **stamp.stamping(project, files)}


def _join(folder: Path, files: Files) -> list[str]:
    host.check_fits(folder, files)
    edits, by_hand = host.edits(folder)
    link = (packages_dir(folder) / PACKAGE).relative_to(folder)
    # A folder of the host's that has one of these names stays in its version control.
    ignored = [gitignore.SECRETS, *(f"/{name}/" for name in _HOME if not (folder / name).exists())]
    if not host.has_packages(folder):  # so its CI has no `dbt deps`, and needs the link committed
        above, own_place = link.parent.as_posix(), link.as_posix()
        # The last pattern matches a copy, and no link.
        ignored += [f"!/{above}/", f"/{above}/*", f"!/{own_place}", f"/{own_place}/"]
    told = [
        f"Added {PACKAGE}/, a dbt package of {len(files)} files that are yours to edit.",
        *(f"{'Added to' if p.exists() else 'Added'} {p.relative_to(folder)}." for p in edits),
        "Added .env and filemart's data folders to .gitignore.",
    ]
    own = {path: text.encode() for path, text in edits.items()}
    package = folder / PACKAGE
    own |= publishing.declaring(package, names := publishing.proposed(folder))
    told.append(publishing.rule(package.relative_to(folder), names))
    changes.apply(
        package, {**_installing(package, files), **own, **gitignore.adding(folder, ignored)}
    )
    if host.link(folder).is_symlink():
        return [*told, f"Linked {link} to the package, as `dbt deps` would.", *by_hand]
    copied = (
        f"Copied the package to {link}, since no link can be made here. Edit {PACKAGE}/, and "
        "`filemart run` renews the copy. Before plain dbt, `dbt deps` does."
    )
    return [*told, copied, *by_hand]
