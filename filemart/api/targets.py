"""The profile's targets, and what keeps one for development away from production's readers.

One target publishes in a home: the first that did, until one of a higher rank takes over.
"""

import shlex
from pathlib import Path

from filemart.build.engines import engine_class
from filemart.project.files import default_target, rendered, targets
from filemart.workspace import Workspace
from loaders.errors import UsageError

_RANKS = {"dev": -1, "development": -1, "ci": -1, "test": -1, "prod": 1, "production": 1}
_ENGINES = {"duckdb", "sqlserver", "spark"}  # the shipped targets: one project on three engines
_UNNOTED = "duckdb"  # the target of a home that has marts and no note


class Target:
    """One of the profile's; by default, the one that dbt would choose."""

    def __init__(self, workspace: Workspace, name: str | None) -> None:
        self._workspace = workspace
        self._known = targets(workspace.dbt_root)
        self.name = name or default_target(workspace.dbt_root)
        if name and self._known and name not in self._known:
            known = ", ".join(self._known)
            raise UsageError(f"There is no target {name}. The profile has {known}.")
        if name and (kind := self._setting(name, "type")) in ("sqlserver", "spark"):
            engine_class(kind)  # an extra that is missing is named before any file moves

    @property
    def is_development(self) -> bool:
        """If so, it sends no alerts. A profile's only target is all that its owner has."""
        return not self.publishes or (_rank(self.name) < 0 and len(self._known) > 1)

    @property
    def publishes(self) -> bool:
        owner = publisher(self._workspace)
        return (
            owner == self.name
            or owner not in self._known
            or {owner, self.name} <= _ENGINES
            or _rank(self.name) > _rank(owner)
        )

    def check_publishes(self) -> None:
        if not self.publishes:
            raise UsageError(not_published(self._workspace, self.name))
        self.check_database()

    def check_database(self) -> None:
        """From a home of its own, it would replace what production serves from a server."""
        if self.publishes and self.is_development and (other := self._sharing_its_database()):
            raise UsageError(
                f"The targets {self.name} and {other} share a database, which holds one lake and "
                f"one set of served marts. Give {self.name} a database of its own."
            )

    def take_home(self) -> None:
        """Note that it publishes here. Call it under the build lock."""
        self.check_publishes()
        if self.name == _UNNOTED:
            _note(self._workspace).unlink(missing_ok=True)
        elif self.name != publisher(self._workspace):
            _note(self._workspace).parent.mkdir(parents=True, exist_ok=True)
            _note(self._workspace).write_text(f"{self.name}\n", encoding="utf-8")

    def _sharing_its_database(self) -> str | None:
        def place(name: str) -> list[str]:
            keys = ("type", "host", "server", "database")
            return [self._setting(name, key).lower() for key in keys]

        if self._setting(self.name, "type") != "sqlserver":
            return None
        others = (name for name in self._known if _rank(name) >= 0)
        return next((name for name in others if place(name) == place(self.name)), None)

    def _setting(self, name: str, key: str) -> str:
        return rendered(self._known.get(name, {}).get(key, ""))


def publisher(workspace: Workspace) -> str | None:
    if _note(workspace).exists():
        return _note(workspace).read_text("utf-8", "replace").strip()
    return _UNNOTED if workspace.published_path.exists() else None


def not_published(workspace: Workspace, name: str) -> str:
    return (
        f"The target {publisher(workspace)} publishes in this home, so {name} does not. "
        "To hand the home over for good, run: "
        f"echo {shlex.quote(name)} > {shlex.quote(str(_note(workspace)))}"
    )


def _rank(name: str) -> int:
    return _RANKS.get(name.lower(), 0)


def _note(workspace: Workspace) -> Path:
    return workspace.published_path.with_name("target.txt")
