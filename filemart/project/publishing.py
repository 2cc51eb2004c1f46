"""Only the targets that filemart.yml lists as publishing_targets publish and send alerts."""

from collections.abc import Collection
from pathlib import Path

import yaml

from filemart.project.files import default_target, targets
from loaders.errors import UsageError

FILE, _KEY = "filemart.yml", "publishing_targets"
SHIPPED = ["duckdb", "postgres", "sqlserver", "spark"]  # for a project without the file


def publishing_targets(project: Path) -> list[str]:
    if not (path := project / FILE).exists():
        return SHIPPED
    try:
        names = yaml.safe_load(path.read_bytes())[_KEY]
    except (yaml.YAMLError, KeyError, TypeError):
        names = None
    if not isinstance(names, list):
        raise UsageError(f"{path} must have a list of targets, as in `{_KEY}: [prod]`.")
    return list(map(str, names))


def production_targets(root: Path) -> list[str]:
    return [name for name in targets(root) if name.lower() in ("prod", "production")]


def proposed(host: Path) -> list[str]:
    """For a project that filemart joins: its target for production, or else its default one."""
    return production_targets(host) or [default_target(host)]


def declaring(project: Path, names: Collection[str]) -> dict[Path, bytes]:
    listed = yaml.safe_dump({_KEY: list(names)}, default_flow_style=None)
    return {project / FILE: f"# Only these targets publish and send alerts.\n{listed}".encode()}


def rule(project: Path, names: Collection[str]) -> str:
    listed = ", ".join(names) or "none"
    return f"Only the {_KEY} of {project / FILE} publish and send alerts: {listed}."
