"""A diff, for people: in a terminal, or in a pull request."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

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
        say(f"\n{name}: {mart.added:,} added, {mart.removed:,} removed, {mart.changed:,} changed")
        for line in _details(mart, len(diff.files)):
            say(f"  {line}")
    if same := len(diff.marts) - len(changed):
        say(f"\nNo change in {count(same, 'other mart' if changed else 'mart')}.")
    for line in _remarks(diff):
        say(line)
    for failure in diff.failures:
        complain(failure)


def show_as_markdown(diff: Diff) -> None:
    """Names, values and errors stand in code blocks, where no text is a link, a mention or HTML."""
    changed = {name: mart for name, mart in diff.marts.items() if mart}
    names = [*dict.fromkeys([*changed, *diff.marts_added, *diff.marts_removed])]
    say("### Changes to the published marts\n")
    if diff.failures:
        say(f"**The build fails.**\n\n{_fenced(diff.failures)}\n")
    if names:
        say("| Mart | Added | Removed | Changed | |\n|---|--:|--:|--:|---|")
        for name in names:
            mart = diff.marts[name]
            counts = " | ".join(f"{each:,}" for each in (mart.added, mart.removed, mart.changed))
            say(f"| {_in_a_cell(name)} | {counts} | {_shape(diff, name)} |")
        say()
    for name, mart in changed.items():
        if details := list(_details(mart, files=0)):
            say(f"{_fenced([f'@@ {name} @@', *details], 'diff')}\n")
    if remarks := list(_remarks(diff)):
        say(f"{_fenced(remarks)}\n")
    same = count(len(diff.marts) - len(names), "other mart" if names else "mart")
    say(f"No change in {same}. Both sides have the files of {diff.start}.")


def _shape(diff: Diff, name: str) -> str:
    mart = diff.marts[name]
    if name in diff.marts_added or name in diff.marts_removed:
        return "New mart" if name in diff.marts_added else "No longer published"
    columns = {"new column": mart.columns_added, "dropped column": mart.columns_removed}
    return ", ".join(count(len(each), noun) for noun, each in columns.items() if each)


def _fenced(lines: Iterable[str], language: str = "text") -> str:
    """The fence is longer than any run of backticks inside, so that none can end it."""
    text = "\n".join(lines)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def _in_a_cell(name: str) -> str:
    """These characters could end the code span or the cell. The mart's block has its whole name."""
    return "`" + re.sub(r"[`|\\\n]", "?", name) + "`"


def _remarks(diff: Diff) -> Iterator[str]:
    skipped = defaultdict(list)
    for name, reason in diff.not_compared.items():
        skipped[reason].append(name)
    for reason, names in skipped.items():
        yield f"Did not compare {', '.join(names)}: {reason}."
    yield from diff.notes


def _what_befell(file: FileChange) -> str:
    old, new = (
        (status or "not there yet").replace("_", " ")
        for status in (file.old_status, file.new_status)
    )
    if old == new:
        return "read again" if new == "loaded" else f"still {new}"
    return f"{old}, then {new}" if file.old_status else new


def _details(mart: MartDiff, files: int) -> Iterator[str]:
    if mart.moved:
        yield f"Unchanged, but from another file or line: {count(mart.moved, 'row')}"
    if not mart.key and mart.added and mart.removed:
        yield "It has no tested key, so a changed row counts as removed and added."
    for title, items in {
        "New columns": mart.columns_added,
        "Columns gone": mart.columns_removed,
        "Changed columns": [f"{column} ({rows:,})" for column, rows in mart.columns.items()],
        "From loads": list(map(str, mart.load_ids)) if len(mart.load_ids) < files else [],
    }.items():
        if items:
            yield f"{title}: {_some(items)}"
    for example in mart.examples:
        if example.kind != "moved":
            yield _described(example)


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
