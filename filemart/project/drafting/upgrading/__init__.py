"""Move the sources that release 0.2.0 drafted to today's shape, with their edits and their rows."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from filemart.lake.opening import open_ledger
from filemart.project.drafting import edits
from filemart.project.drafting.sources_file import sources_file
from filemart.project.drafting.upgrading import settings
from filemart.project.drafting.upgrading.models import OldDraft
from filemart.project.drafting.writing import encoded
from filemart.workspace import Workspace
from loaders.settings import SourceSpec
from loaders.settings.schema import updated, yaml_pairs
from loaders.sources import Source

# `filemart accept` has taken the place of the one, and the guard on shared keys that of the other.
_RETIRED = re.compile(r"(?m)^( +)(accept|whole):.*\n(\1[ -] .*\n)*")
_FRESHNESS = re.compile(r"\b(freshness|loaded_at_field|loaded_at_query):")  # the user's own stays


@dataclass
class Upgraded:
    files: dict[Path, bytes | None] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # what changes in the marts
    conflicts: list[str] = field(default_factory=list)


def upgrade_drafts(workspace: Workspace, project: Path) -> Upgraded:
    result = Upgraded()
    for name, source in workspace.sources.items():
        if source.records.mode and (draft := OldDraft(project, name, source.records)).is_due():
            draft.rewrite()
            kept, notes = settings.keeping_rows(open_ledger(workspace), name, source.records)
            result.notes += [f"{name}: {note}" for note in (*draft.notes, *notes)]
            result.conflicts += [f"{name}: {each}" for each in draft.conflicts]
            for path, text in draft.texts.items():
                result.files[path] = None if text is None else encoded(path, text)
            _declare(result, name, source, kept, draft.cleaned)
    return result


def _declare(
    result: Upgraded, name: str, source: Source, kept: dict[str, Any], cleaned: dict[str, str]
) -> None:
    table, path = source.records, source.path
    columns = tuple(replace(each, clean=cleaned.get(each.name, "")) for each in table.columns)
    table = replace(table, columns=columns, spec=updated(table.spec, kept, name))
    after = replace(source, tables={**source.tables, next(iter(source.tables)): table})
    said = [f"`{pair}`" for pair in yaml_pairs(SourceSpec, kept)]
    said += [f"`clean: {sql}` on {column}" for column, sql in cleaned.items()]
    text = _RETIRED.sub("", path.read_text("utf-8"))
    before = sources_file(name, source, has_freshness=bool(_FRESHNESS.search(text)))
    try:
        text = edits.in_yaml(text, before, sources_file(name, after))
        result.notes += [f"{name}: declared {', '.join(said)}, to keep its rows."] * bool(said)
    except edits.NoPlaceError:
        result.conflicts.append(f"{name}: to keep its rows, put {', '.join(said)} in {path.name}.")
    result.files[path] = encoded(path, text)
