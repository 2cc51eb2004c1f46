"""Draft a source and its marts from sample files, or bring a source up to date with them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from filemart.lake.storage.disk import portable
from filemart.project import shipped, sqlserver_limits
from filemart.project.drafting import columns, infer, layout, modes, names, private, trial, writing
from filemart.project.drafting.choices import Choices
from filemart.project.drafting.layout.sums import without_sums
from filemart.project.drafting.layout.view import View
from filemart.project.drafting.samples import Samples, blamed_on
from filemart.project.drafting.sources_file import sources_file
from filemart.project.drafting.survey import Survey
from filemart.project.init import own_project
from filemart.workspace import Workspace
from loaders.doubts import Doubt
from loaders.errors import FilemartError, SourceConfigError, UsageError
from loaders.formats import headers, matching, text
from loaders.records import RawTable
from loaders.settings import SourceSpec
from loaders.settings.schema import changed, updated
from loaders.sources import ANY_TABLE, Source, read_into

_OWN_NAMES = ("alerts", "audit", "filemart", "lake", "loaders")


@dataclass(frozen=True)
class Added:
    before: Source | None
    after: Source
    survey: Survey
    trial: trial.Trial
    likely_key: tuple[str, ...]
    written: writing.Written


def add_source(workspace: Workspace, name: str, paths: Sequence[Path], choices: Choices) -> Added:
    project, before = own_project(workspace), workspace.sources.get(name)
    _check_name(workspace, name, before)
    try:
        return _added(workspace, project, name, before, Samples.at(paths), choices)
    except Doubt as doubt:
        # A setting that was given, and did not settle it, would be asked for again and again.
        fixes = [each for each in doubt.fixes if each.as_options() and not each.column]
        if len(fixes) < 2 or not choices.settings.keys().isdisjoint(fixes[0].settings):
            raise UsageError(f"{doubt.in_options()} Nothing was written.") from None
        fix = fixes[0] if fixes[0].is_evident else choices.choose(Doubt(doubt.cause, fixes))
        settings = {**choices.settings, **fix.settings}
        return add_source(workspace, name, paths, replace(choices, settings=settings))
    except SourceConfigError as error:
        raise UsageError(str(error)) from None


def _added(
    workspace: Workspace,
    project: Path,
    name: str,
    before: Source | None,
    samples: Samples,
    choices: Choices,
) -> Added:
    source = before or _new_source(project, name)
    source = replace(source, spec=updated(source.spec, changed(choices.given, "source"), name))
    samples = replace(samples, encoding=source.spec.encoding, area=name, signers=source.spec.signer)
    tables, survey = _inferred(list(source.tables.values()), samples, choices, is_new=not before)
    if doubt := columns.doubt(tables[0], before, survey, choices):
        fix = doubt.fixes[0] if doubt.fixes[0].is_evident else choices.choose(doubt)
        return _added(workspace, project, name, before, samples, choices.with_fix(fix))
    if not (before or source.spec.encoding) and text.WESTERN in survey.words:
        source = replace(source, spec=replace(source.spec, encoding=text.WESTERN))
    samples = replace(samples, table=tables[0].spec.table)
    after = _as_written(workspace, name, source, tables)
    tried = trial.tried(name, after.records, samples)
    if tried.unread:  # lists beside the records, and what follows the last one
        spec = tables[0].spec
        tables[0] = replace(tables[0], spec=replace(spec, ignore=(*spec.ignore, *tried.unread)))
        after = _as_written(workspace, name, source, tables)
    modes.check(after.records, tried)
    if tried.rejects:
        tried.remarks += columns.offers(after.records, survey)
    if cause := sqlserver_limits.too_large(after.tables.values()):
        if sqlserver_limits.apply_to(workspace):
            raise UsageError(f"{cause} Nothing was written.")
        tried.remarks.append(f"This matters only if you build on SQL Server. {cause}")
    is_open = not before and choices.settings.keys().isdisjoint((*modes.SETTINGS, "overlap"))
    if is_open and (doubt := modes.doubt(after.records, tried)):
        settings = {**choices.settings, **choices.choose(doubt).settings}
        return _added(
            workspace, project, name, before, samples, replace(choices, settings=settings)
        )
    written = writing.write(workspace, project, name, before, after)
    (workspace.home / "landing" / name).mkdir(parents=True, exist_ok=True)
    wants_key = not before and not choices.given.key and tried.largest
    key = trial.likely_key(tables[0], tried.largest) if wants_key else ()
    if set(key) <= set(tables[0].spec.per):  # a period has many rows
        key = ()
    return Added(before, after, survey, tried, key, written)


def _check_name(workspace: Workspace, name: str, before: Source | None) -> None:
    if name in (*shipped.areas(), *_OWN_NAMES) and not (before and before.loader == ANY_TABLE):
        raise UsageError(f"{name} is one of filemart's own areas. Choose another name.")
    longest = names.MAX_SOURCE_LENGTH
    if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", name):
        example = names.snake_case(Path(name).stem)[:longest].strip("_0123456789") or "orders"
        raise UsageError(f"Name the source first, in lower case with _ between words: {example}.")
    if len(name) > longest and not before:
        raise UsageError(f"Give the source a name of up to {longest} characters, not {len(name)}.")
    if portable(name) != name and not before:
        raise UsageError(f"Windows allows no folder named {name}. Choose another name.")
    if before and len(before.tables) > 1 + len(before.records.lists):
        raise UsageError(f"{name} has several tables. Add columns in {before.path} by hand.")
    if "loaders" not in workspace.sources:
        raise UsageError("This project is from an earlier release. Run `filemart upgrade` first.")


def _new_source(project: Path, name: str) -> Source:
    path = project / "models" / "staging" / name / f"_{name}__sources.yml"
    return Source(ANY_TABLE, path, SourceSpec(), {name: RawTable(name, (), is_read_again=True)})


def _inferred(
    tables: list[RawTable], samples: Samples, choices: Choices, is_new: bool
) -> tuple[list[RawTable], Survey]:
    waiting = (*modes.SETTINGS, *private.SETTINGS)
    given = {k: v for k, v in choices.settings.items() if k not in waiting}
    spec = updated(tables[0].spec, given, tables[0].name)
    # Past files are read again, and still have the marks that they had.
    spec = replace(spec, missing=tuple(dict.fromkeys((*tables[0].spec.missing, *spec.missing))))
    if not is_new:
        tables[0] = columns.with_aliases(tables[0], choices.renamed)
    known = None if is_new else tables[0]
    declared, spec = spec, layout.located(samples, spec, choices, known)
    samples = replace(samples, table=spec.table)
    lists = {headers.key(each.spec.list_path): at for at, each in enumerate(tables)}
    wanted = (lists.keys() - {""}) | layout.lists_in(samples, spec)
    renamed = {headers.key(new): old for new, old in choices.renamed.items()}
    while True:
        as_given = columns.as_given(tables[0], choices)
        survey = Survey(renamed, choices.header_lines[0], as_given, seeks_sums=is_new)
        for file in samples:
            with blamed_on(file):
                survey.add(file, layout.provisional(file, spec, known, wanted))
        surveyed, spec = spec, without_sums(View(samples, choices), spec, survey.sums)
        if spec.skip == surveyed.skip:
            break
    private.check_patterns(declared, spec, choices)
    if is_new and not (survey.tables[""].rows and survey.tables[""].columns):
        advice = survey.first_reject or "Name a file that has some."
        raise UsageError(f"The samples have no rows to infer types from. {advice}")
    private.unseen(survey, tables, choices)
    spec = infer.settled(spec, survey, samples, choices)
    for path, seen in sorted(survey.tables.items(), key=lambda each: each[0].count(".")):
        if headers.key(path) not in lists and not matching.is_ignored(path, spec):
            lists[headers.key(path)] = len(tables)
            tables.append(infer.new_list(path, tables))
        if (at := lists.get(headers.key(path))) is not None:
            tables[at] = infer.with_columns(tables[at], seen, spec, choices)
    found = (*tables[0].columns, *infer.from_names(tables[0], survey, samples, choices))
    tables[0] = columns.with_made(replace(tables[0], columns=found), choices)
    tables[0] = columns.with_aliases(tables[0], choices.renamed)
    tables[0] = columns.with_settings(tables[0], survey, choices)
    tables = private.declared([replace(tables[0], spec=spec), *tables[1:]], survey, choices)
    table = tables[0]
    tables[0] = replace(
        table, spec=modes.chosen(table, samples, choices, partial(columns.named, table))
    )
    return tables, survey


def _as_written(workspace: Workspace, name: str, source: Source, tables: list[RawTable]) -> Source:
    """The source as a run will read it from the sources file."""
    table_names = [*source.tables, *(each.name for each in tables[len(source.tables) :])]
    drafted = replace(source, tables=dict(zip(table_names, tables, strict=False)))
    found = {other: each for other, each in workspace.sources.items() if other != name}
    try:
        read_into(found, source.path, sources_file(name, drafted).encode(errors="replace"))
    except FilemartError as error:
        raise UsageError(str(error).removeprefix(f"{source.path}: ")) from None
    return found[name]
