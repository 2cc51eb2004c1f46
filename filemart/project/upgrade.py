"""Bring a project up to this release, keeping the user's edits."""

import re
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import Path, PurePosixPath

from filemart.project import changes, gitignore, host, merging, publishing, shipped, stamp, unions
from filemart.project.files import files_under, profiles_dir, targets
from filemart.project.merging import Merged
from filemart.project.shipped import Files
from filemart.project.yaml_text import without_item
from filemart.workspace import Workspace
from loaders.errors import BadFileError

_PLUGIN = "filemart.engines.duckdb"

_RECORD = rb"""["']\{\{ *record_build\(\) *\}\}["']"""
# On a line of its own, or in a list with other hooks.
_OLD_HOOK = rb"(?m)^ *(-|\+post.hook:) *%b *\r?\n|%b, *|, *%b" % (_RECORD, _RECORD, _RECORD)

# A user's own incremental models, as 0.1.0 had them written.
_STAMP = rb"\{\{\s*build_stamp\(\)\s*\}\} as build_stamp"
_REWRITES = {
    rb"\{\{-?\s*rebuild_by\(\s*(['\"]\w+['\"]),\s*(['\"]\w+['\"])\s*\)\s*-?\}\}": (
        rb"{{ config(materialized='by_group', meta={'group': \1, 'changes': \2}) }}"
    ),
    rb",\s*%b|%b,\s*" % (_STAMP, _STAMP): b"",
    rb"(?m)^( *)- (name: build_stamp\s*\n(\1 .*\n)*|\{name: build_stamp\b.*\n)": b"",
}


@dataclass
class UpgradeReport:
    release: str  # the one that the project was of
    replaced: list[str] = field(default_factory=list)
    merged: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)  # each for people to read
    notes: list[str] = field(default_factory=list)
    ignores_secrets: bool = False  # whether .env was added to .gitignore
    files: dict[Path, bytes | None] = field(default_factory=dict)  # the change itself


def upgrade(workspace: Workspace, drafts: changes.Changes) -> UpgradeReport:
    """`drafts` are the changes to drafted sources, which are made with the rest or not at all."""
    project = workspace.project
    result, base = UpgradeReport(stamp.release_of(project), files=dict(drafts)), stamp.read(project)
    release = shipped.files_of(shipped.areas_in(project))
    if workspace.is_hosted:
        release = host.as_package(release)

    moves = _moves(project, base, release)
    for name in sorted(release.keys() - {unions.LIST}):
        _renew(project, moves.get(name, name), name, base, release[name], result)
    for name in sorted(base.keys() - release.keys() - set(moves.values())):
        _retire(project / name, name, base[name], result)
    moved = (project / name for name in moves if name.startswith("models/"))
    for path in [*files_under(project, ["models"]), *moved]:
        content = result.files.get(path, path.read_bytes() if path.exists() else None)
        if content and (rewritten := _rewritten(content)) != content:
            result.files[path] = rewritten
            result.merged.append(path.relative_to(project).as_posix())
    _move_test_folders(project, result)
    _mend_hooks(project / "dbt_project.yml", result)
    _remove_plugin(workspace, result)
    _declare_publishing(workspace, result)
    if listing := unions.renewing(project, result.files):
        result.files |= listing
        result.replaced.append(unions.LIST)
    ignoring = gitignore.adding(workspace.dbt_root, [gitignore.SECRETS])
    result.ignores_secrets = bool(ignoring)
    changes.apply(project, {**result.files, **ignoring, **stamp.stamping(project, release)})
    return result


def _renew(
    project: Path, old: str, name: str, base: Files, new: bytes, result: UpgradeReport
) -> None:
    path = project / old
    if not path.exists():
        if old not in base:  # else the user deleted it
            result.files[project / name] = new
            result.replaced.append(name)
        return
    users = path.read_bytes()
    if _same(users, new) or new == base.get(old):
        content = users
    elif old in base and _same(users, base[old]):
        content = new
        result.replaced.append(name)
    else:
        content, left_out = _merged(name, base.get(old), users, new)
        result.merged.append(name)
        if left_out:
            result.files[project / f"{name}.new"] = new
            shown = "".join(f"\n    {line.decode()}" for line in left_out[:8])
            shown += f"\n    (and {len(left_out) - 8} more lines)" if len(left_out) > 8 else ""
            result.conflicts.append(
                f"{name} keeps your text. The release's file is beside it as .new, and has:{shown}"
            )
    if (name, content) != (old, users):
        result.files[project / name] = content
    if old != name:
        result.files[path] = None


def _merged(name: str, base: bytes | None, users: bytes, new: bytes) -> Merged:
    try:
        if base is not None:
            return (merging.rows if name.endswith(".csv") else merging.lines)(base, users, new)
    except BadFileError:
        pass
    return Merged(users, new.splitlines())


def _retire(path: Path, name: str, base: bytes, result: UpgradeReport) -> None:
    if not path.exists():
        return
    result.files[path] = None
    if _same(path.read_bytes(), base):
        result.replaced.append(name)
    else:
        result.files[path.with_name(f"{path.name}.yours")] = path.read_bytes()
        result.conflicts.append(
            f"{name} is no longer part of the project, so your edit has no effect. "
            "Your file is kept as .yours, for you to carry it over."
        )


def _mend_hooks(path: Path, result: UpgradeReport) -> None:
    """Where the user had added hooks beside those of release 0.2.0, the merge kept both."""
    old = result.files.get(path) or path.read_bytes()
    new = re.sub(_OLD_HOOK, b"", old)
    if (new := new.replace(b"create_build_records()", b"prepare_build()")) != old:
        result.files[path] = new


def _remove_plugin(workspace: Workspace, result: UpgradeReport) -> None:
    """Earlier releases showed dbt the lake through a plugin, which is gone."""
    path = profiles_dir(workspace.dbt_root) / "profiles.yml"
    old = (result.files.get(path) or (path.read_bytes() if path.exists() else b"")).decode()
    if _PLUGIN not in old:
        return
    new = without_item(old, "plugins", {"module": _PLUGIN})
    if new == old or not path.is_relative_to(workspace.dbt_root):
        result.conflicts.append(f"Remove the plugin {_PLUGIN} from {path}, or dbt will fail.")
    else:
        result.files[path] = new.encode()
        result.notes.append(f"Removed the plugin {_PLUGIN} from {path.name}.")


def _declare_publishing(workspace: Workspace, result: UpgradeReport) -> None:
    """Release 0.2.0 noted in each home the target that had published there."""
    project, root = workspace.project, workspace.dbt_root
    if result.release not in ("0.1.0", "0.2.0") or (project / publishing.FILE).exists():
        return
    if workspace.is_hosted:
        names = publishing.proposed(root)
    else:
        names = [*publishing.SHIPPED, *publishing.production_targets(root)]
    if (note := workspace.published_path.with_name("target.txt")).exists():
        names.append(note.read_text("utf-8", "replace").strip())
    elif workspace.published_path.exists() and "duckdb" in targets(root):
        names.append("duckdb")
    # The default target of a profile that has none of those is all that its owner publishes with.
    if targets(root).keys().isdisjoint(names):
        names = publishing.proposed(root)
    if (names := list(dict.fromkeys(names))) != publishing.SHIPPED:
        result.files |= publishing.declaring(project, names)
        result.notes.append(publishing.rule(project.relative_to(root), names))


def _move_test_folders(project: Path, result: UpgradeReport) -> None:
    """dbt looks for these two at the top of its folder of tests, which used to be tests/data."""
    for path in files_under(project, ["tests/data/generic", "tests/data/fixtures"]):
        new = project / "tests" / path.relative_to(project / "tests/data")
        name = new.relative_to(project).as_posix()
        if new.exists():
            result.conflicts.append(f"{path.relative_to(project)} belongs in {name}, which exists.")
        else:
            result.files |= {path: None, new: path.read_bytes()}
            result.merged.append(name)


def _moves(project: Path, base: Files, release: Files) -> dict[str, str]:
    """The old name of each file that has a new one, so that edits and deletions follow it."""
    moves, added = {}, sorted(release.keys() - base.keys())
    for old in sorted(base.keys() - release.keys()):
        path = project / old
        if not path.exists() or not _same(path.read_bytes(), base[old]):
            alike = ((_likeness(old, base[old], new, release[new]), new) for new in added)
            likeness, best = max(alike, default=(0, ""))
            # The user may have a file of their own by the new name.
            if likeness > 0.6 and not (path.exists() and (project / best).exists()):
                moves[best] = old
                added.remove(best)
    return moves


def _likeness(old: str, old_content: bytes, new: str, new_content: bytes) -> float:
    name = PurePosixPath(new).name
    if name == PurePosixPath(old).name and not name.startswith("_"):
        return 1
    return SequenceMatcher(None, old_content.splitlines(), new_content.splitlines()).ratio()


def _rewritten(content: bytes) -> bytes:
    for old, new in _REWRITES.items():
        content = re.sub(old, new, content)
    return content


def _same(one: bytes, other: bytes) -> bool:
    """Git on Windows changes line ends, which is no edit."""
    return one.splitlines() == other.splitlines()
