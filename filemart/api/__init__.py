"""The Python API. Each function does what its command would do in the project's folder.

`project` is by default the home, if that holds one, else the current folder. `home` is by default
FILEMART_HOME, else the project.
`env` adds settings, such as FILEMART_NOTIFY, to the caller's environment for that call alone.
"""

import os
from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import TypeVar, cast

from filemart.api.child import Call, PathName
from filemart.results import (
    Answer,
    EraseReport,
    IncompleteError,
    Load,
    LoadReport,
    RunReport,
    StatusReport,
)
from loaders.errors import FilemartError

Report = TypeVar("Report", bound=LoadReport)


def run(
    home: PathName | None = None,
    project: PathName | None = None,
    *,
    select: str | Sequence[str] | None = None,
    target: str | None = None,
    full_refresh: bool = False,
    env: Mapping[str, str] | None = None,
) -> RunReport:
    """Load the landing zone, build and test the marts, publish them and send alerts.

    A failure raises an error. What only needs a look, such as a quarantined file, does not.
    """
    words = [select] if isinstance(select, str) else list(select or ())
    call = Call("filemart.api.running:run_quietly", home, project, env)
    return _complete(cast(RunReport, call(target, full_refresh, words)))


def load(
    area: str | None = None,
    paths: PathName | Sequence[PathName] | None = None,
    *,
    folder: str = "",
    home: PathName | None = None,
    project: PathName | None = None,
    env: Mapping[str, str] | None = None,
) -> LoadReport:
    """Stage the landing zone in the lake, or these files and folders, which stay in place."""
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    found = None if given is None else [Path(each).absolute() for each in given]
    call = Call("filemart.api.loading:load", home, project, env)
    return _complete(cast(LoadReport, call(area, found, folder)))


def status(
    home: PathName | None = None,
    project: PathName | None = None,
    *,
    every_load: bool = False,
    env: Mapping[str, str] | None = None,
) -> StatusReport:
    """What is loaded, rejected, quarantined, stale and firing."""
    return cast(StatusReport, Call("filemart.api.overview:status", home, project, env)(every_load))


def withdraw(
    file: str | int,
    *,
    home: PathName | None = None,
    project: PathName | None = None,
    env: Mapping[str, str] | None = None,
) -> list[Load]:
    """Take out a load or a whole zip, by name or load id. The marts follow at the next run."""
    return cast(list[Load], Call("filemart.api.loading:withdraw", home, project, env)(str(file)))


def erase(
    source: str,
    where: str,
    *,
    yes: bool = False,
    target: str | None = None,
    home: PathName | None = None,
    project: PathName | None = None,
    env: Mapping[str, str] | None = None,
) -> EraseReport:
    """Say which of a source's rows meet a condition and, with `yes`, erase them for good."""
    call = Call("filemart.api.erasing:erase_quietly", home, project, env)
    if (report := cast(EraseReport, call(source, where, yes, target))).error:
        raise FilemartError(report.error)
    return report


def query(
    sql: str,
    *,
    as_of: int | str | date | None = None,
    home: PathName | None = None,
    project: PathName | None = None,
    env: Mapping[str, str] | None = None,
) -> Answer:
    """Ask the published marts, or the marts as of a ledger position or a time."""
    call = Call("filemart.api.asking:answer", home, project, env, reads_project=as_of is not None)
    return cast(Answer, call(sql, as_of))


def _complete(report: Report) -> Report:
    if report.error:
        raise IncompleteError(report)
    return report
