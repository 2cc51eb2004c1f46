"""The command that adds a shipped area, or a source of the user's own, to a project."""

import shlex
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from filemart.cli.app import app
from filemart.cli.options import (
    column_settings,
    option,
    pairs,
    source_settings,
    with_settings_as_options,
)
from filemart.cli.output import count, say, short, table
from filemart.cli.paths import at_home
from filemart.project import shipped
from filemart.project.init import add_area
from filemart.workspace import Workspace
from loaders import privacy
from loaders.doubts import Doubt, Fix
from loaders.errors import UsageError
from loaders.records import RawTable
from loaders.settings import Column

if TYPE_CHECKING:
    from filemart.project.drafting import Added
    from filemart.project.drafting.values import Values
    from filemart.project.drafting.writing import Written


@app.command()
@with_settings_as_options
def add(
    name: Annotated[str, typer.Argument(help="A name for your source, or a shipped area.")],
    files: Annotated[list[Path] | None, typer.Argument(help="Samples of your source.")] = None,
    from_path: Annotated[
        list[str] | None,
        option("A column from the file's path. 'shop=([^/]+)/[^/]+$' is its folder.", "NAME=REGEX"),
    ] = None,
    from_sql: Annotated[
        list[str] | None,
        option("A column that DuckDB's SQL works out from the others.", "NAME=SQL"),
    ] = None,
    same: Annotated[
        list[str] | None, option("Another header for a column.", "COLUMN=HEADER")
    ] = None,
    data_type: Annotated[
        list[str] | None, option("A column's type, such as varchar for text.", "COLUMN=TYPE")
    ] = None,
    optional: Annotated[
        bool, typer.Option("--optional", help="Let files lack what these samples lack.")
    ] = False,
    header: Annotated[
        str, option("Whether there is a header, or on which lines it stands.", "yes|no|5|1-2")
    ] = "",
    footer: Annotated[
        Literal["skip", "keep"] | None, option("What to do with notes below the table.")
    ] = None,
    brackets: Annotated[
        Literal["negative", "text"] | None, option("What a value such as (5.25) is.")
    ] = None,
    **options: Any,
) -> None:
    """Draft a source and its mart from sample files, or add a shipped area.

    Only --key or --mode is commonly needed. It proposes the other settings from the samples, and
    asks where they leave doubt. It loads nothing.

    Run it again on a source that exists, to change a setting or to take in a file's new columns
    and wider types. Your edits of the models are kept.
    """
    workspace = Workspace.here()
    if not files:
        if name in workspace.sources and name not in shipped.areas():
            raise UsageError(f"Name a sample to try the settings on: `filemart add {name} FILE`.")
        if name not in shipped.areas() or source_settings(options):
            areas = ", ".join(shipped.areas())
            raise UsageError(f"Name sample files after {name}, or one of the areas {areas}.")
        say(add_area(workspace, name))
        return
    from filemart.project.drafting import add_source, private
    from filemart.project.drafting.choices import Choices

    choices = Choices(
        settings=source_settings(options),
        column_settings=column_settings(options),
        header=header,
        footer=footer or "",
        brackets=brackets or "",
        optional=optional,
        from_path=dict(pairs(from_path, "--from-path")),
        from_sql=dict(pairs(from_sql, "--from-sql")),
        renamed={header: column for column, header in pairs(same, "--same")},
    )
    for column, given in pairs(data_type, "--data-type"):
        choices.column_settings.setdefault(column, {})["data_type"] = given
    if sys.stdin.isatty():
        choices.ask, choices.choose = _ask, _choose
    files = list(map(at_home, files))
    with private.quoting_nothing(workspace.sources.get(name), choices):
        added = add_source(workspace, name, files, choices)
    _show(name, added, files[0])


def _ask(question: str, option: str, answers: Sequence[str]) -> str:
    from filemart.project.drafting.choices import refuse_to_guess

    return _answer(question, answers) or refuse_to_guess(question, option, answers)


def _choose(doubt: Doubt) -> Fix:
    from filemart.project.drafting.choices import refuse_to_choose

    say(doubt.cause)
    fixes = {str(number): fix for number, fix in enumerate(doubt.fixes, 1)}
    for number, fix in fixes.items():
        say(f"  {number}. {fix.when}: {fix.as_options()}")
    return fixes.get(_answer("Which is it?", list(fixes))) or refuse_to_choose(doubt)


def _answer(question: str, answers: Sequence[str]) -> str:
    """Empty if nobody is there. Windows takes NUL, a scheduled task's input, for a terminal."""
    say(question)
    with suppress(EOFError):
        while (answer := input(f"{' or '.join(map(repr, answers))}: ").strip()) not in answers:
            pass
        return answer
    return ""


def _show(name: str, added: "Added", sample: Path) -> None:
    from filemart.project.drafting import modes
    from filemart.project.drafting.sources_file import settings

    trial, written = added.trial, added.written
    skipped = f", and skipped {count(trial.skipped, 'line')}" if trial.skipped else ""
    say(f"Read {count(trial.rows, 'row')} in {count(trial.files, 'file')}{skipped}.")
    for encoding, words in added.survey.words.items():
        say(f"The text is in {encoding}: {', '.join(words)}. If that is garbled, give --encoding.")
    for table_name, after in added.after.tables.items():
        _show_columns(added, after, added.before.tables.get(table_name) if added.before else None)
    records = added.after.records
    say("\n".join(["", *settings(records)]))
    meaning = records.mode and modes.meaning(records)
    for remark in filter(None, [meaning, modes.parts_notice(name, records, trial), *trial.remarks]):
        say(remark)
    if any(each.spec.hash for each in added.after.tables.values()) and not privacy.hash_key():
        say(f"Before the next run, set {privacy.HASH_KEY} to a long random text, and keep a copy.")
    _show_files(written)
    again = f"  filemart add {name} {shlex.quote(str(sample))}"
    for old, new in added.survey.likely_renames() if not added.before else ():
        say(f"\nEach file has {old} or {new}, never both. If they are one column, run:")
        say(f"{again} --same {shlex.quote(f'{old}={new}')}")
    if key := ",".join(added.likely_key):
        say(f"\nThe key may be {key}, if no other record in any file shares it. Then run:")
        say(f"{again} --key {key}")
    if not (written.added or written.changed):
        say(f"{name} is up to date with these files.")
    elif not records.is_read_again:
        say(f"\nSelect the columns in your models, and run `filemart reload --area {name}`.")
    elif added.before:
        say("\nThe next `filemart run` applies this to past files too.")
    else:
        step = "Run" if added.after.inboxes else f"Drop files in landing/{name}/ and run"
        say(f"\n{step} `filemart run`. The mart is fct_{name}.")


def _show_files(written: "Written") -> None:
    for verb, paths in [
        ("Wrote", written.added),
        ("Changed", written.changed),
        ("Removed", written.removed),
        ("Make the same changes by hand, since the models have been rewritten:", written.by_hand),
    ]:
        for path in paths:
            say(f"{verb} {short(path)}")


def _show_columns(added: "Added", after: RawTable, before: RawTable | None) -> None:
    had = {each.name: each.data_type for each in before.columns} if before else {}
    if new := [each for each in after.columns if had.get(each.name) != each.data_type]:
        say(f"\n{after.name}")
        rows = [_row(each, added.survey.values(after, each), had.get(each.name)) for each in new]
        first = added.trial.largest[:1].to_pylist()[0] if added.trial.largest else {}
        for row, column in zip(rows, new, strict=True):
            if column.origin in ("path", "sql") and first.get(column.name) is not None:
                row[2] = str(first[column.name])[:30]
        for row in (each for each in rows if each[0] in after.spec.private):
            row[2:] = ["", "dropped" if row[0] in after.spec.drop else "hashed"]
        table(["column", "type", "example", "note"], rows, indent="  ")


def _row(column: Column, values: "Values", was: str | None) -> list[str]:
    is_spoilt = column.data_type == "varchar" and values.odd_one
    notes = [
        was and f"was {was}",
        column.origin and f"from: {column.origin}",
        column.spelling == "flag" and "a flag: 0 or 1",
        column.spelling == "hours" and "in hours",
        column.symbol and f"in {column.symbol}",
        column.spelling == "accounting" and "(1) is -1",
        column.optional and "optional",
        values.is_text and (values.marks or values.orders) and "text in the file",
        is_spoilt and f"text because of {values.odd_one[:30]!r}",
    ]
    note = "; ".join(str(each) for each in notes if each)
    return [column.name, column.data_type, values.example[:30], note]
