"""The target that a command builds on."""

from pathlib import Path

from filemart.build.engines import SERVERS, engine_class
from filemart.project import publishing
from filemart.project.files import default_target, relative, rendered, targets
from filemart.workspace import Workspace
from loaders.errors import UsageError


class Target:
    """One of the profile's; by default, the one that dbt would choose."""

    def __init__(self, workspace: Workspace, name: str | None) -> None:
        known = targets(workspace.dbt_root)
        self.name = name or default_target(workspace.dbt_root)
        if name and known and name not in known:
            raise UsageError(f"There is no target {name}. The profile has {', '.join(known)}.")
        kind = rendered(known.get(self.name, {}).get("type", ""))
        if name and kind in (*SERVERS, "spark"):
            engine_class(kind)  # an extra that is missing is named before any file moves
        listed = publishing.publishing_targets(workspace.project)
        self.publishes = self.name in listed
        self.rule = publishing.rule(Path(relative(workspace.project, Path.cwd())), listed)

    def check_publishes(self) -> None:
        if not self.publishes:
            raise UsageError(f"The target {self.name} does not publish. {self.rule}")
