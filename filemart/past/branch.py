"""What the project, as it is edited now, would change in the published marts."""

import os
import shutil
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from filemart.build.graph import Graph
from filemart.build.last_build import LastBuild
from filemart.build.stale import stale_nodes
from filemart.database import chosen_marts, file_of, open_published
from filemart.lake.ingest.revisiting import redeclared
from filemart.past import places
from filemart.past.as_of import refusals
from filemart.past.changes import Comparison, marts_in
from filemart.past.past import Past
from filemart.past.results import Diff, MartDiff
from filemart.progress import ProgressBar, no_bar
from filemart.project.files import targets
from filemart.workspace import Workspace
from loaders.errors import FilemartError, UsageError


def diff_of_branch(
    workspace: Workspace,
    target: str,
    marts: Collection[str] = (),
    examples: int = 3,
    progress: ProgressBar = no_bar,
) -> Diff:
    """Each mart is built from the very files that its published version has."""
    if target not in (known := targets(workspace.dbt_root)):
        raise UsageError(f"There is no target {target}. The profile has {', '.join(known)}.")
    with workspace.scratch() as scratch:
        published = scratch / "published.duckdb"
        last = _keep_published(workspace, published)
        past, before = Past(workspace, progress, target), marts_in(workspace, published)
        if not last.code or last.changed_areas(past.ledger) is None:
            last = LastBuild(position=past.ledger.position)
            past.note("This home has no record of the last build, so all loaded files count.")
        point, every = past.timeline.point(last.position), [*past.marts, *sorted(before)]
        found, names = Diff(point, point, project_edited=True), chosen_marts(every, marts or every)

        news: dict[str, Path] = {}
        for position, due in _due(past, last, before, names, found).items():
            built = past.files_at(position, due)
            news |= built.files
            found.failures += refusals(built.failed)
            found.not_compared |= dict.fromkeys(built.failed, "it could not be built")
        gone = set(names) - past.marts.keys()
        olds = dict.fromkeys(sorted(before & {*news, *gone}), published)
        Comparison(past, names, examples).compare(found, olds, news)
    found.notes = past.notes
    return found


def _keep_published(workspace: Workspace, copy: Path) -> LastBuild:
    """The published marts and the record of their build, both of one run."""
    with workspace.build_lock(lambda: None), open_published(workspace) as db:
        path = file_of(db)
        try:
            os.link(path, copy)
        except OSError:
            shutil.copyfile(path, copy)
        return LastBuild.recall(workspace)


def _due(
    past: Past, last: LastBuild, before: Collection[str], names: Collection[str], found: Diff
) -> dict[int, list[str]]:
    """The marts to build, by ledger position. The others are entered in `found`."""
    due, untouched = defaultdict(list), _untouched(past, last)
    for name in (each for each in names if each in past.marts):
        info = past.marts[name]
        if name in untouched and name in before:
            found.marts[name] = MartDiff(key=info.identity or info.key)
        elif reason := past.why_not(name):
            found.not_compared[name] = reason
        else:  # one that was held back stands at earlier files than the rest
            is_behind = name in last.held and name in before
            due[last.held[name]["position"] if is_behind else last.position].append(name)
    return due


def _untouched(past: Past, last: LastBuild) -> set[str]:
    """The marts that a run would leave as they are, by the rule that tells it what is stale."""
    workspace, ledger = past.workspace, past.ledger
    if not (last.code and past.publisher.is_duckdb):
        return set()
    # The files of an edited source are due to be read again, unless a load has done so already.
    areas = {load.area for load in redeclared(ledger, workspace.area_names)}
    if not last.has_only_new_loads(ledger):
        areas |= last.changed_areas(ledger) or set()
    # A model that queries another while it compiles finds none here.
    with suppress(FilemartError), places.lock(workspace), past.publisher.opened() as dbt:
        graph = Graph(workspace, dbt.parse())
        code = graph.code(dbt.compile(graph.selecting(graph.nodes)))
        edited = {id for id in code if code[id] != last.code.get(id)}.union(last.unfinished)
        stale = stale_nodes(graph, edited, areas)
        # A new test may hold a mart back, so it is run too.
        new_tests = filter(graph.is_test, edited & graph.nodes.keys())
        tested = {parent for test in new_tests for parent in graph.parents(test)}
        left = (id for id in graph.marts.keys() - stale if tested.isdisjoint(graph.lineage([id])))
        return {graph.marts[id].name for id in left} - last.held.keys()
    return set()
