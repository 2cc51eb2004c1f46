"""The project's own dbt target, moved to a scratch database, for the past and for traces."""

import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from filemart.database import connect, identifier, write_tables
from filemart.project.files import default_target, settings, targets
from filemart.workspace import Workspace
from loaders.project import bundled_project

_LAKE_PLUGIN = "filemart.build.blob_plugin"  # it would show the lake as it is now


class ScratchTarget:
    """Under the same name, since a model may ask for that. Any other engine gives way to DuckDB."""

    def __init__(self, workspace: Workspace, name: str | None, folder: Path) -> None:
        self._workspace = workspace
        self._scratch = folder / "database"
        self._profile = settings(workspace.dbt_root / "dbt_project.yml").get("profile")
        known = targets(workspace.dbt_root)
        self.name = name if name and name in known else default_target(workspace.dbt_root)
        own = known.get(self.name, {})
        self.is_duckdb = own.get("type") == "duckdb"
        candidates = [own, *known.values(), *targets(bundled_project()).values()]
        self._settings = next(each for each in candidates if each.get("type") == "duckdb")

    @property
    def warehouse(self) -> Path:
        return Path(_rendered(self._settings.get("path", "filemart.duckdb")))

    @property
    def database(self) -> Path:
        """Of the same name, which sources may spell out. A fixed path keeps dbt's parse cache."""
        return self._scratch / self.warehouse.name

    @contextmanager
    def profiles(self) -> Iterator[Path]:
        """A folder with a profile of this target alone. Only one may be open in a folder."""
        output = {name: each for name, each in self._settings.items() if name != "database"}
        plugins = [e for e in output.get("plugins") or [] if e.get("module") != _LAKE_PLUGIN]
        output |= {
            "path": str(self.database),
            "plugins": plugins,
            "attach": [each | {"read_only": True} for each in output.get("attach") or []],
        }
        for name in output.keys() & {"settings", "config_options"}:  # a run may be spilling there
            output[name] = {k: v for k, v in (output[name] or {}).items() if k != "temp_directory"}
        profile = {self._profile: {"target": self.name, "outputs": {self.name: output}}}
        shutil.rmtree(self._scratch, ignore_errors=True)  # what a killed command left
        folder = self._scratch / "profile"
        folder.mkdir(mode=0o700, parents=True)  # the settings may hold a secret
        try:
            (folder / "profiles.yml").write_text(yaml.safe_dump(profile))
            yield folder
        finally:
            shutil.rmtree(self._scratch)

    @contextmanager
    def borrowed(self, tables: Collection[tuple[str, ...]]) -> Iterator[Path]:
        """A file with copies of warehouse tables, each named `schema.table`.

        DuckDB lets no one read a file that is being built, so this takes turns with runs.
        """
        with TemporaryDirectory(dir=self._workspace.work_dir("scratch")) as scratch:
            path = Path(scratch, "borrowed.duckdb")
            if tables:
                relations = {".".join(each): ".".join(map(identifier, each)) for each in tables}
                with (
                    self._workspace.build_lock(lambda: None),
                    connect(self.warehouse, read_only=True) as db,
                ):
                    write_tables(db, path, relations)
            yield path


def _rendered(setting: Any) -> str:
    """By dbt itself, since a path must be exactly the one that it opens."""
    if "{" not in str(setting):
        return str(setting)
    from dbt.config.renderer import ProfileRenderer
    from dbt_common.context import set_invocation_context

    set_invocation_context(os.environ)
    return str(ProfileRenderer({}).render_value(setting))
