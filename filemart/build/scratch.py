"""One of the project's dbt targets, moved to a database that is thrown away afterwards."""

import json
import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import yaml

from filemart.build.dbt_runner import Dbt
from filemart.build.graph import Graph
from filemart.database import connect, identifier, write_tables
from filemart.progress import Progress
from filemart.project.files import default_target, rendered, settings, targets
from filemart.workspace import Workspace
from loaders.errors import FilemartError
from loaders.project import bundled_project

_LAKE_PLUGIN = "filemart.build.blob_plugin"  # it would show the lake as it is now
_PARSED = "partial_parse.msgpack"


class ScratchTarget:
    """Under the same name, since a model may ask for that. Any other engine gives way to DuckDB."""

    def __init__(self, workspace: Workspace, name: str | None, folder: Path) -> None:
        self.workspace, self.folder = workspace, folder
        known = targets(workspace.dbt_root)
        self.given_name = name if name in known else None
        self.name = self.given_name or default_target(workspace.dbt_root)
        own = known.get(self.name, {})
        self.is_duckdb = own.get("type") == "duckdb"
        candidates = [own, *known.values(), *targets(bundled_project()).values()]
        self._settings = next(each for each in candidates if each.get("type") == "duckdb")

    @property
    def warehouse(self) -> Path:
        return Path(rendered(self._settings.get("path", "filemart.duckdb")))

    @property
    def database(self) -> Path:
        """Of the same name, which sources may spell out. A fixed path keeps dbt's parse cache."""
        return self.folder / "database" / self.warehouse.name

    @contextmanager
    def opened(self, runs_hooks: bool = True) -> Iterator["ScratchDbt"]:
        """dbt, with a profile of this target alone. Only one may be open in a folder."""
        output = {name: each for name, each in self._settings.items() if name != "database"}
        plugins = [e for e in output.get("plugins") or [] if e.get("module") != _LAKE_PLUGIN]
        output |= {
            "path": str(self.database),
            "plugins": plugins,
            "attach": [each | {"read_only": True} for each in output.get("attach") or []],
        }
        for name in output.keys() & {"settings", "config_options"}:  # a run may be spilling there
            output[name] = {k: v for k, v in (output[name] or {}).items() if k != "temp_directory"}
        profile = settings(self.workspace.dbt_root / "dbt_project.yml").get("profile")
        text = yaml.safe_dump({profile: {"target": self.name, "outputs": {self.name: output}}})
        shutil.rmtree(self.database.parent, ignore_errors=True)  # what a killed command left
        profiles = self.database.with_name("profile")
        profiles.mkdir(mode=0o700, parents=True)  # the settings may hold a secret
        try:
            (profiles / "profiles.yml").write_text(text)
            yield ScratchDbt(self, profiles, runs_hooks)
        finally:
            shutil.rmtree(self.database.parent)

    @contextmanager
    def borrowed(self, tables: Collection[tuple[str, ...]]) -> Iterator[Path]:
        """A file with copies of warehouse tables, each named `schema.table`.

        DuckDB lets no one read a file that is being built, so this takes turns with runs.
        """
        with self.workspace.scratch() as scratch:
            path = scratch / "borrowed.duckdb"
            if tables:
                relations = {".".join(each): ".".join(map(identifier, each)) for each in tables}
                with (
                    self.workspace.build_lock(lambda: None),
                    connect(self.warehouse, read_only=True) as db,
                ):
                    write_tables(db, path, relations)
            yield path


class ScratchDbt(Dbt):
    """It writes in a folder of its own, so that a build may go on meanwhile."""

    def __init__(self, target: ScratchTarget, profiles: Path, runs_hooks: bool) -> None:
        super().__init__(target.workspace, target.given_name, target.folder, profiles)
        self.variables: dict[str, Any] = {}  # for macros, beside those that the parser saw
        self._target, self._runs_hooks = target, runs_hooks

    def parse(self) -> Any:
        """Another profile would cost a whole parse, so the project's own is used if it will do."""
        manifest = None
        if self._target.is_duckdb:
            if not (cache := self.target_path() / _PARSED).exists():
                with suppress(FileNotFoundError):
                    shutil.copy(
                        self.workspace.work_dir() / cache.relative_to(self._target.folder), cache
                    )
            manifest = Dbt(self.workspace, self.target, self._target.folder).parse()
        manifest = self._invoke("parse", manifest=manifest)  # dbt now has the scratch profile
        _contain(Graph(self.workspace, manifest), self._runs_hooks)
        return manifest

    def credentials(self, manifest: Any) -> Any:
        found = super().credentials(manifest)
        if Path(found.path) != self._target.database:
            raise FilemartError(f"dbt would build in {found.path}, which is no scratch database.")
        return found

    def compile(self, selection: Sequence[str], manifest: Any = None) -> list[Any]:
        return super().compile(selection, manifest or self.parse())

    def build(
        self,
        manifest: Any,
        options: Sequence[str],
        progress: Progress,
        variables: Mapping[str, Any] | None = None,
    ) -> list[Any]:
        return super().build(manifest, options, progress, {**(variables or {}), **self.variables})

    def logged_by(self, manifest: Any, macro: str, **arguments: object) -> list[str]:
        """Run a macro. dbt hands on what it logs, but not what it returns."""
        logged: list[str] = []

        def listen(event: Any) -> None:
            if event.info.name == "JinjaLogDebug":
                logged.append(event.data.msg)

        options = [macro, "--args", json.dumps(arguments)]
        options += ["--vars", json.dumps({**self._variables, **self.variables})]
        [result] = self._invoke("run-operation", options, manifest, [listen]).results
        if result.status != "success":
            raise FilemartError(result.message)
        return logged


def _contain(graph: Graph, runs_hooks: bool) -> None:
    """Keep a build from writing files and from announcing itself. dbt has no option for either."""
    packages = {node.package_name for node in graph.nodes.values()}
    for id, node in list(graph.manifest.nodes.items()):
        if node.resource_type == "operation":
            if not runs_hooks or "on-run-end" in node.tags or node.package_name not in packages:
                del graph.manifest.nodes[id]
        elif node.resource_type in ("model", "seed"):
            if node.config.materialized == "external":
                node.config.materialized = "table"
            if not runs_hooks:
                node.config.pre_hook, node.config.post_hook = [], []
