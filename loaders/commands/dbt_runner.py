"""Run `dbt build` in this process, quietly, and say in a few lines what failed."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from loaders.commands.load import Progress
from loaders.commands.seeds import seed_path
from loaders.engines import BUILD_STAMP, Mart, Target
from loaders.errors import FilemartError
from loaders.project import project_dir, work_dir

# The log has these lines, which bury the cause under the names of dbt's own macros.
_MACRO_STACK = re.compile(r"^ *> (in|called by) .*", re.MULTILINE)


@dataclass(frozen=True)
class Built:
    marts: list[Mart]
    models: int
    tests: int
    warnings: list[str]
    of_every_load: list[str]  # selects the models that a load of any area changes


def dbt_build(target: Target, options: Sequence[str], progress: Progress) -> Built:
    said: dict[str, list[str]] = defaultdict(list)  # what each test logged about its failures

    def report(event: Any) -> None:
        if event.info.name in ("LogModelResult", "LogSeedResult"):
            progress(event.data.index, event.data.total)
        elif event.info.name == "LogTestResult":
            progress(event.data.index, event.data.num_models)
        elif event.info.name == "JinjaLogInfo":
            said[event.data.node_info.unique_id].append(event.data.msg)

    manifest = parse(target)
    results = _dbt("build", target, options, manifest, [report]).results
    if failed := [each for each in results if each.status in ("error", "fail")]:
        raise FilemartError(
            "The build failed, so the published marts are unchanged.\n"
            + "\n".join(_describe(each, said) for each in failed)
            + f"\nThe log is {work_dir('logs') / 'dbt.log'}."
        )
    kinds = [each.node.resource_type for each in results]
    return Built(
        marts=_marts(manifest),
        models=kinds.count("model"),
        tests=kinds.count("test") + kinds.count("unit_test"),
        warnings=[_describe(each, said) for each in results if each.status == "warn"],
        of_every_load=_of_every_load(manifest),
    )


def declared_marts() -> list[Mart]:
    return _marts(parse(Target.DUCKDB))


def parse(target: Target) -> Any:
    """dbt's manifest. It keeps what it parsed, so a second call is quick."""
    os.environ["FILEMART_TIDY_SEEDS"] = seed_path()
    return _dbt("parse", target)


def _dbt(
    command: str,
    target: Target,
    options: Sequence[str] = (),
    manifest: Any = None,
    callbacks: list[Any] | None = None,
) -> Any:
    os.environ["DBT_SEND_ANONYMOUS_USAGE_STATS"] = "false"
    from dbt.cli.main import dbtRunner

    shared = [
        *("--project-dir", str(project_dir()), "--profiles-dir", str(project_dir())),
        *("--target", target, "--target-path", str(work_dir(f"target/{target}"))),
        *("--log-path", str(work_dir("logs")), "--log-level", "none", "--log-level-file", "info"),
        "--no-write-json",
    ]
    outcome = dbtRunner(manifest, callbacks).invoke([command, *shared, *options])
    if isinstance(outcome.exception, KeyboardInterrupt):
        raise outcome.exception
    if outcome.exception:
        raise FilemartError(
            f"dbt stopped, so the published marts are unchanged.\n{outcome.exception}"
        )
    return outcome.result


def _describe(result: Any, said: dict[str, list[str]]) -> str:
    node = result.node
    about = (
        f" {node.description.strip()}" if node.resource_type == "test" and node.description else ""
    )
    message = _MACRO_STACK.sub("", result.message or "").strip()
    if node.resource_type == "test" and result.failures:
        message = (
            f"{'warning' if result.status == 'warn' else 'failed'}, {result.failures:,} found."
        )
    heading = f"  {node.name} ({node.original_file_path}): {message}{about}"
    return "\n    ".join([heading, *said[node.unique_id]])


def _marts(manifest: Any) -> list[Mart]:
    keys = _keys(manifest)
    return [_mart(n, keys.get(n.unique_id, ())) for n in manifest.nodes.values() if _is_mart(n)]


def _of_every_load(manifest: Any) -> list[str]:
    """Models whose only source is the lake's own record, and whatever is built on such a mart."""

    @cache
    def sources_of(node_id: str) -> set[str]:
        if node_id in manifest.sources:
            return {manifest.sources[node_id].source_name}
        node = manifest.nodes.get(node_id)  # a function or a metric is not among them
        return set().union(*map(sources_of, node.depends_on_nodes if node else ()))

    return [
        f"{node.name}+" if _is_mart(node) else node.name
        for node in manifest.nodes.values()
        if node.resource_type in ("model", "snapshot") and sources_of(node.unique_id) == {"lake"}
    ]


def _is_mart(node: Any) -> bool:
    """Every model of the default schema, which is where an analyst's new one lands too."""
    return bool(node.resource_type == "model" and node.relation_name and not node.config.schema)


def _mart(node: Any, key: tuple[str, ...]) -> Mart:
    declared = node.columns.values() if node.config.contract.enforced else []
    columns = {column.name: column.data_type for column in declared if column.name != BUILD_STAMP}
    return Mart(node.alias, node.relation_name, columns, key)


def _keys(manifest: Any) -> dict[str, tuple[str, ...]]:
    """Each model's key, which its unique_and_not_null test declares."""
    tests = [node for node in manifest.nodes.values() if getattr(node, "test_metadata", None)]
    return {
        test.attached_node: tuple(test.test_metadata.kwargs["columns"])
        for test in tests
        if test.test_metadata.name == "unique_and_not_null"
    }
