"""Put a draft in the project. Nothing that its owner wrote is lost."""

from dataclasses import dataclass, field
from pathlib import Path

import yaml

from filemart.project import changes
from filemart.project.drafting import edits
from filemart.project.drafting.models import Models
from filemart.project.drafting.sources_file import sources_file
from filemart.project.holidays import empty_seed
from filemart.project.init import creating
from filemart.project.yaml_text import line_end
from filemart.workspace import Workspace
from loaders.errors import UsageError
from loaders.sources import ANY_TABLE, Source

Texts = dict[Path, str]


@dataclass
class Written:
    added: list[Path] = field(default_factory=list)
    changed: list[Path] = field(default_factory=list)
    removed: list[Path] = field(default_factory=list)
    by_hand: list[Path] = field(default_factory=list)  # where new columns could not be put


def write(
    workspace: Workspace, project: Path, name: str, before: Source | None, after: Source
) -> Written:
    old, new = (_texts(project, name, each) if each else {} for each in (before, after))
    new |= empty_seed(project) if after.spec.expect else {}
    written = Written(added=[path for path in new if path not in old])
    _refuse_taken(workspace, written.added)
    texts: Texts = {}
    for path in (each for each in old if old[each] != new.get(each)):
        try:
            if path in new:
                texts[path] = _edited(path, old[path], new[path])
            elif path.exists() and path.read_text("utf-8") != old[path]:
                raise edits.NoPlaceError
            else:
                written.removed.append(path)
        except (edits.NoPlaceError, FileNotFoundError, UnicodeDecodeError, yaml.YAMLError):
            written.by_hand.append(path)
    if written.by_hand:
        if after.path in written.by_hand or _design(before) != _design(after):
            raise UsageError(
                f"{written.by_hand[0]} has edits that this change would undo, so nothing was "
                f"written. To draft {name} anew, move its folders out of models/."
            )
        # A contract must not name a column that its model lacks, so the models change all or none.
        written.by_hand = [
            path for path in old if old[path] != new.get(path) and path != after.path
        ]
        texts = {path: text for path, text in texts.items() if path == after.path}
    added = {str(path.relative_to(project)): new[path].encode() for path in written.added}
    files = {**creating(project, added), **dict.fromkeys(written.removed)}
    files |= {path: encoded(path, text) for path, text in texts.items()}
    changes.apply(project, files)
    written.changed = list(texts)
    return written


def encoded(path: Path, text: str) -> bytes:
    """With the line ends that the file has now."""
    present = path.read_bytes().decode(errors="replace") if path.exists() else ""
    return text.replace("\n", line_end(present)).encode()


def _texts(project: Path, name: str, source: Source) -> Texts:
    texts = {source.path: sources_file(name, source)}
    if source.loader == ANY_TABLE:
        models = Models(name, source.records).files()
        texts |= {project / "models" / path: text for path, text in models.items()}
    return texts


def _design(source: Source | None) -> object:
    """What the models' keys and the set of models are written for."""
    spec = source and source.records.spec
    return spec and (spec.mode == "snapshot", spec.key, spec.per)


def _edited(path: Path, before: str, after: str) -> str:
    if (text := path.read_text("utf-8")) == before:
        return after
    return (edits.in_sql if path.suffix == ".sql" else edits.in_yaml)(text, before, after)


def _refuse_taken(workspace: Workspace, new: list[Path]) -> None:
    """dbt knows a model by its name alone, also in a project that hosts filemart."""
    wanted = {path.name for path in new if path.suffix == ".sql"}
    for pattern in ("models/**/*.sql", "filemart/models/**/*.sql"):
        for path in workspace.dbt_root.glob(pattern):
            if path.name in wanted:
                raise UsageError(
                    f"{path} exists already, so nothing was written. Choose another name."
                )
