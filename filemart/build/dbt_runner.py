"""Run dbt in this process, quietly, and say in a few lines what failed."""

import gc
import json
import logging
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from filemart.build import flags
from filemart.build.seeds import tidy_seeds
from filemart.database import with_advice
from filemart.progress import Progress
from filemart.project import host, unions
from filemart.project.files import digest, profiles_dir
from filemart.workspace import Workspace
from loaders.errors import FilemartError, UsageError

FAILED = ("error", "fail")  # the statuses of a model and of a test

# The log has these lines, which bury the cause under the names of dbt's own macros.
_MACRO_STACK = re.compile(r"^ *> (in|called by) .*", re.MULTILINE)


class BuildFailedError(FilemartError):
    """Some models or tests failed, and dbt built what they do not reach."""

    results: Sequence[Any] = ()


class Dbt:
    """The project, on one target of its profile; by default, on the profile's own choice."""

    def __init__(
        self,
        workspace: Workspace,
        target: str | None = None,
        folder: Path | None = None,
        profiles: Path | None = None,
    ) -> None:
        """With a `folder` for its files other than warehouse/, it can work beside a build."""
        self.workspace = workspace
        self.target = target
        self.results: dict[str, Any] = {}  # of each node that it built, until someone clears them
        self.last_project = ""
        self._folder, self._profiles = folder, profiles
        self._parsed: tuple[str, Any] = ("", None)
        self._said: dict[str, list[str]] = defaultdict(list)  # what each test logged

    def project(self) -> str:
        """A digest of the project's files and settings, with the target."""
        self.last_project = f"{self.target} {digest(self.workspace)}"
        return self.last_project

    def parse(self) -> Any:
        """dbt's manifest. It keeps what it parsed, so a second call is quick."""
        manifest = self._invoke("parse")
        if _has_former_unit_test(manifest):
            return self._invoke("parse", ["--no-partial-parse"])
        return manifest

    def manifest(self, project: str) -> Any:
        """The same, kept for as long as the project has this digest."""
        if self._parsed[0] != project:
            for name in ("_options", "_variables"):  # a seed may have been saved another way
                self.__dict__.pop(name, None)
            self._parsed = project, self.parse()
        return self._parsed[1]

    def credentials(self, manifest: Any) -> Any:
        """The target's settings."""
        from dbt.adapters.factory import get_adapter_by_type

        adapter: Any = get_adapter_by_type(manifest.metadata.adapter_type)
        return adapter.config.credentials

    def rows(self, sql: str) -> dict[str, list[Any]]:
        """The result of a small query on the target, by column."""
        options = ["--inline", sql, "--limit", "-1", "--quiet", "--no-populate-cache"]
        table = self._invoke("show", options).results[-1].agate_table
        return {column.name: list(column.values()) for column in table.columns}

    def matching(self, manifest: Any, selector: str) -> set[str]:
        """The ids of the nodes that one of dbt's selectors names."""
        options = ["--select", selector, "--indirect-selection", "empty", "--no-print"]
        options += ["--output", "json", "--output-keys", "unique_id"]
        try:
            return {json.loads(each)["unique_id"] for each in self._invoke("ls", options, manifest)}
        except FilemartError as error:
            raise UsageError(f"--select {selector}: {error}") from error

    def compile(self, selection: Sequence[str], manifest: Any = None) -> list[Any]:
        options = [*selection, "--exclude", "resource_type:unit_test", "--no-populate-cache"]
        return [each.node for each in self._invoke("compile", options, manifest).results]

    def build(
        self,
        manifest: Any,
        options: Sequence[str],
        progress: Progress,
        variables: Mapping[str, Any] | None = None,
    ) -> list[Any]:
        """The result of each node. Raises BuildFailedError if any failed."""
        self._said.clear()
        if any(node.is_ephemeral for node in manifest.nodes.values()):
            manifest = self.parse()  # a second build of one manifest would leave these out

        def report(event: Any) -> None:
            if event.info.name in ("LogModelResult", "LogSeedResult"):
                progress(event.data.index, event.data.total)
            elif event.info.name == "LogTestResult":
                progress(event.data.index, event.data.num_models)
            elif event.info.name == "JinjaLogInfo":
                self._said[event.data.node_info.unique_id].append(event.data.msg)

        options = [*options, "--no-fail-fast"]  # whatever the project says: other areas go on
        if variables:  # dbt keeps the last --vars, and with a manifest it parses nothing again
            options += ["--vars", json.dumps({**self._variables, **variables})]
        results = list(self._invoke("build", options, manifest, [report]).results)
        self.results |= {each.node.unique_id: each for each in results}
        if failed := [each for each in results if each.status in FAILED]:
            told = with_advice("\n".join(["The build failed.", *map(self.describe, failed)]))
            error = BuildFailedError(f"{told}\nThe log is {self._place('logs')}/dbt.log.")
            error.results = results
            raise error
        return results

    def describe(self, result: Any) -> str:
        node = result.node
        is_test = node.resource_type == "test"
        about = f" {node.description.strip()}" if is_test and node.description else ""
        message = _MACRO_STACK.sub("", (result.message or "").replace("\r\n", "\n")).strip()
        if is_test and result.failures:
            outcome = "warning" if result.status == "warn" else "failed"
            message = f"{outcome}, {result.failures:,} found."
        heading = f"  {node.name} ({node.original_file_path}): {message}{about}"
        return "\n    ".join([heading, *self._said[node.unique_id]])

    def target_path(self) -> Path:
        return self._place(f"target/{self.target or 'default'}")

    def _place(self, name: str) -> Path:
        path = (self._folder or self.workspace.work_dir()) / name
        path.mkdir(parents=True, exist_ok=True)
        return path

    @cached_property
    def _variables(self) -> dict[str, Any]:
        """Those that dbt parses the project with."""
        found = {"filemart_run": True, "filemart_unioned": unions.members(self.workspace.project)}
        seeds = tidy_seeds(self.workspace, (self._folder or self.workspace.work_dir()) / "seeds")
        return found | ({"filemart_seeds": str(seeds)} if seeds else {})

    @cached_property
    def _options(self) -> list[str]:
        if self.workspace.is_hosted:
            host.link(self.workspace.dbt_root)
        profiles = self._profiles or profiles_dir(self.workspace.dbt_root)
        return [
            *("--project-dir", str(self.workspace.dbt_root), "--profiles-dir", str(profiles)),
            *(("--target", self.target) if self.target else ()),
            *("--vars", json.dumps(self._variables)),
            *("--target-path", str(self.target_path())),
            *("--log-path", str(self._place("logs")), "--log-level", "none"),
            *("--log-level-file", "info", "--no-write-json", "--no-use-colors"),
            "--no-send-anonymous-usage-stats",
        ]

    def _invoke(
        self,
        command: str,
        options: Sequence[str] = (),
        manifest: Any = None,
        callbacks: list[Callable[[Any], None]] | None = None,
    ) -> Any:
        arguments = [command, *self._options, *options]
        runner = _runner_class()(manifest, callbacks)
        outcome = runner.invoke(arguments, **flags.pinned(arguments))
        # dbt leaves its log open, and Windows would then let no purge delete it.
        for log in logging.getLogger("file_log").handlers:
            log.close()
        if isinstance(outcome.exception, KeyboardInterrupt):
            raise outcome.exception
        if outcome.exception:
            raise FilemartError(
                f"dbt stopped, so the published marts are unchanged.\n{outcome.exception}"
            )
        return outcome.result


def _has_former_unit_test(manifest: Any) -> bool:
    """dbt's cache keeps one that was renamed or deleted together with an edit of its model."""
    for test in manifest.unit_tests.values():
        declared = manifest.files[test.file_id].dict_from_yaml.get("unit_tests") or []
        if test.name not in {each.get("name") for each in declared}:
            return True
    return False


@cache
def _runner_class() -> Any:
    """Python would search dbt's objects for garbage again and again."""
    gc.disable()
    try:
        from dbt.cli.main import dbtRunner
    finally:
        gc.freeze()
        gc.enable()
    return dbtRunner
