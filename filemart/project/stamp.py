"""The shipped files that a project was given, unedited. An upgrade tells edits by them."""

import io
import re
import zipfile
from importlib.metadata import version
from pathlib import Path

from filemart.project import changes
from filemart.project.shipped import Files, areas_in, files_of
from filemart.workspace import Workspace
from loaders.errors import FilemartError, UsageError
from loaders.project import bundled_project, is_ours

STAMP = ".filemart/shipped.zip"
RELEASE = version("filemart")

_FIRST_RELEASE = Path(__file__).with_name("0.1.0.zip")  # which left no stamp


def stamping(project: Path, files: Files) -> changes.Changes:
    """The change that records these as the files which this release gave the project."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.comment = RELEASE.encode()
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name], zipfile.ZIP_DEFLATED)
    return {project / STAMP: content.getvalue()}


def read(project: Path) -> Files:
    if _is_unstamped_copy(project):
        return files_of(areas_in(project))
    with _open(project) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def release_of(project: Path) -> str:
    if _is_unstamped_copy(project):
        return RELEASE
    with _open(project) as archive:
        return archive.comment.decode()


def first_release_files() -> list[str]:
    with zipfile.ZipFile(_FIRST_RELEASE) as archive:
        return archive.namelist()


def check_can_upgrade(project: Path) -> None:
    """An upgrade by an earlier release would take the project back to that release's SQL."""
    if not is_ours(project):
        raise UsageError(f"{project} is a dbt project without filemart. `filemart init .` adds it.")
    if _numbers(release := release_of(project)) > _numbers(RELEASE):
        raise UsageError(
            f"This project is of filemart {release}, and the earlier {RELEASE} is installed. "
            f"Install {release} or later."
        )


def check_is_current(workspace: Workspace) -> None:
    """Machinery of another release would build wrongly, or fail with a misleading error."""
    changes.finish_interrupted(Path.cwd())
    if (project := workspace.project) != bundled_project():
        check_can_upgrade(project)
        if (release := release_of(project)) != RELEASE:
            raise UsageError(
                f"This project is of filemart {release}, and {RELEASE} is installed. "
                "Run `filemart upgrade`."
            )


def _numbers(release: str) -> list[int]:
    return [int(each) for each in re.findall(r"\d+", release)[:3]]


def _is_unstamped_copy(project: Path) -> bool:
    """A checkout, or a copy made without its hidden files."""
    return not (project / STAMP).exists() and (project / "macros/filemart").is_dir()


def _open(project: Path) -> zipfile.ZipFile:
    path = project / STAMP
    try:
        return zipfile.ZipFile(path if path.exists() else _FIRST_RELEASE)
    except zipfile.BadZipFile as error:
        raise FilemartError(f"{path} is damaged. Restore it from version control.") from error
