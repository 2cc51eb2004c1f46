"""The models that union_of() gathers by the endings of their names, such as __findings.

dbt tells a model nothing of the others while it parses. So a run passes their names, and for plain
dbt the commands that change a project list them in a macro.
"""

import re
from collections.abc import Iterable
from pathlib import Path, PurePath

from filemart.project.changes import Changes
from filemart.project.files import files_under, folders

LIST = "macros/filemart/unioned_models.sql"

_MACRO = """\
{#- For plain dbt, the models that union_of() gathers. `filemart upgrade` lists them anew. -#}
{% macro unioned_models() -%}
    {{- return([
NAMES
    ]) -}}
{%- endmacro %}
"""
_MEMBER = re.compile(r"\w+__(findings|summary|alert_readings|alert_deliveries|alert_changes)\.sql")


def members(project: Path) -> list[str]:
    return _among(_models(project))


def listing(files: Iterable[PurePath]) -> bytes:
    names = "".join(f"        '{name}',\n" for name in _among(files))
    return _MACRO.replace("NAMES\n", names).encode()


def renewing(project: Path, changes: Changes) -> Changes:
    """The change, if any, that lists the models which the project has after these others."""
    files = {*_models(project), *changes} - {path for path, new in changes.items() if new is None}
    path, content = project / LIST, listing(files)
    is_current = path.exists() and path.read_bytes().splitlines() == content.splitlines()
    return {} if is_current else {path: content}


def _models(project: Path) -> Iterable[Path]:
    return files_under(project, folders(project, "model-paths"))


def _among(files: Iterable[PurePath]) -> list[str]:
    return sorted(path.stem for path in files if _MEMBER.fullmatch(path.name))
