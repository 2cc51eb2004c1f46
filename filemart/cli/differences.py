"""A diff, for people."""

from collections import defaultdict
from collections.abc import Sequence

from filemart.cli.output import complain, count, say
from filemart.past.results import Diff, Example, FileChange, MartDiff, Row

_SHOWN = 10  # files, or columns
_LONGEST_VALUE = 60


def show_diff(diff: Diff) -> None:
    say(f"From {diff.start} to {diff.end}.")
    if diff.project_edited:
        say("  Models, seeds or their settings were edited.")
    for file in diff.files[:_SHOWN]:
        say(f"  Load {file.load_id}, {file.area}/{file.path}: {_what_befell(file)}.")
    if len(diff.files) > _SHOWN:
        say(f"  ... and {count(len(diff.files) - _SHOWN, 'more file')}; --json lists them.")
    changed = {name: mart for name, mart in diff.marts.items() if mart}
    for name, mart in changed.items():
        _show_mart(name, mart, len(diff.files))
    if same := len(diff.marts) - len(changed):
        say(f"\nNo change in {count(same, 'other mart' if changed else 'mart')}.")
    skipped = defaultdict(list)
    for name, reason in diff.not_compared.items():
        skipped[reason].append(name)
    for reason, names in skipped.items():
        say(f"Did not compare {', '.join(names)}: {reason}.")
    for note in diff.notes:
        say(note)
    for failure in diff.failures:
        complain(failure)


def _what_befell(file: FileChange) -> str:
    old, new = (
        (status or "not there yet").replace("_", " ")
        for status in (file.old_status, file.new_status)
    )
    if old == new:
        return "read again" if new == "loaded" else f"still {new}"
    return f"{old}, then {new}" if file.old_status else new


def _show_mart(name: str, mart: MartDiff, files: int) -> None:
    say(f"\n{name}: {mart.added:,} added, {mart.removed:,} removed, {mart.changed:,} changed")
    if mart.moved:
        say(f"  Unchanged, but from another file or line: {count(mart.moved, 'row')}")
    if not mart.key and mart.added and mart.removed:
        say("  It has no tested key, so a changed row counts as removed and added.")
    for title, items in {
        "New columns": mart.columns_added,
        "Columns gone": mart.columns_removed,
        "Changed columns": [f"{column} ({rows:,})" for column, rows in mart.columns.items()],
        "From loads": list(map(str, mart.load_ids)) if len(mart.load_ids) < files else [],
    }.items():
        if items:
            say(f"  {title}: {_some(items)}")
    for example in mart.examples:
        if example.kind != "moved":
            say(f"  {_described(example)}")


def _described(example: Example) -> str:
    old, new = example.old, example.new
    if old and new:
        changes = [f"{name} {_shown(old[name])} -> {_shown(new[name])}" for name in new]
        return f"~ {_cells(example.key)}: {_some(changes)}"
    filled = {name: value for name, value in (old or new or {}).items() if value is not None}
    return f"{'-' if old else '+'} {_cells(example.key | filled, 6)}"


def _cells(row: Row, most: int = _SHOWN) -> str:
    return _some([f"{name}={_shown(value)}" for name, value in row.items()], most)


def _shown(value: object) -> str:
    text = "null" if value is None else str(value).replace("\n", " ") or "''"
    return text if len(text) <= _LONGEST_VALUE else f"{text[: _LONGEST_VALUE - 3]}..."


def _some(items: Sequence[str], most: int = _SHOWN) -> str:
    return ", ".join([*items[:most], *["..."] * (len(items) > most)])
