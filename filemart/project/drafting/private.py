"""Declare the columns of --drop and --hash, without looking at their values."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from filemart.project.drafting.choices import Choices
from filemart.project.drafting.names import column_name
from filemart.project.drafting.survey import Survey
from filemart.project.drafting.values import Values
from loaders.doubts import Doubt
from loaders.errors import UsageError
from loaders.formats import matching
from loaders.formats.table import AROUND
from loaders.formats.tabular.totals import WORD
from loaders.privacy import without_values
from loaders.records import RawTable
from loaders.settings import SourceSpec
from loaders.sources import Source

SETTINGS = ("drop", "hash")

# An escape such as \d, a record's type or the label of a total is no personal value.
_HARMLESS = re.compile(rf"\\.|\b([A-Z]{{1,3}}|\d\d?|(?i:{WORD}))\b")


@contextmanager
def quoting_nothing(before: Source | None, choices: Choices) -> Iterator[None]:
    """Until a file is understood, any of its lines may hold such a value."""
    if choices.settings.keys().isdisjoint(SETTINGS) and not (before and before.records.is_private):
        yield
        return
    ask, choose = choices.ask, choices.choose
    choices.ask = lambda question, option, answers: ask(_asked(question, option), option, answers)
    choices.choose = lambda doubt: choose(_screened(doubt))
    try:
        yield
    except UsageError as error:
        raise UsageError(without_values(str(error))) from None


def _asked(question: str, option: str) -> str:
    """Questions about the header list the cells of the lines in doubt."""
    if option == "--header":
        return "Have the samples a header, and on which lines? Look at their first lines."
    return without_values(question)


def _screened(doubt: Doubt) -> Doubt:
    fixes = [fix._replace(when=without_values(fix.when)) for fix in doubt.fixes]
    return Doubt(without_values(doubt.cause), fixes, doubt.advice, doubt.is_list)


def check_patterns(given: SourceSpec, proposed: SourceSpec, choices: Choices) -> None:
    """A proposed pattern quotes its line, and would stand in the sources file."""
    if choices.settings.keys().isdisjoint(SETTINGS) and not given.private:
        return
    before, after = ({*e.skip, *e.only, *e.keep, *(e.footer or ())} for e in (given, proposed))
    if any(re.search(r"\w", _HARMLESS.sub("", each)) for each in after - before):
        raise UsageError(
            "Some lines of the samples seem to be no records, and a pattern made from them could "
            "hold a private value. Leave them out of the samples, or run this again with a pattern "
            "of your own for them in --skip. Nothing was written."
        )


def unseen(survey: Survey, tables: Sequence[RawTable], choices: Choices) -> None:
    """Forget their values, so that no type, example or question comes of them."""
    given = [*_given(choices, "drop"), *_given(choices, "hash")]
    for path, seen in survey.tables.items():
        table = matching.of_list(tables[0], path) or RawTable("", ())
        found = list(seen.columns.values())
        places = matching.matched([each.header for each in found], table)
        names = {at: name for name, (at, *_) in places.items()}
        for at, each in enumerate(found):
            name = names.get(at) or column_name(each.header, ())
            if name in table.spec.private or _is_named(given, path, name, each.header):
                each.values, survey.words = Values(), {}


def declared(tables: Sequence[RawTable], survey: Survey, choices: Choices) -> list[RawTable]:
    """The tables, with these columns added to their settings, and made text."""
    found = list(tables)
    for setting in SETTINGS:
        for given in _given(choices, setting):
            columns = [list(_columns(table, survey, given)) for table in found]
            if not any(columns):
                # If a line of values was taken for the header, a list of columns would show it.
                raise UsageError(f"The samples have no column {given}. Check their header.")
            found = [_with(t, setting, names) for t, names in zip(found, columns, strict=True)]
    return found


def _given(choices: Choices, setting: str) -> list[str]:
    typed = getattr(choices.given, setting)
    return [name.strip() for each in typed for name in each.split(",") if name.strip()]


def _columns(table: RawTable, survey: Survey, given: str) -> Iterator[str]:
    path = table.spec.list_path
    seen = survey.tables[path].columns.values() if path in survey.tables else ()
    headers = [each.header for each in seen]
    places = matching.matched(headers, table)
    for column in table.columns:
        own = [headers[at] for at in places.get(column.name, ())]
        if _is_named([given], path, column.name, *column.aliases, *own):
            yield column.name


def _is_named(given: Iterable[str], path: str, *names: str) -> bool:
    """As for `ignore`, to name an object is to name all within it. A list may be left unnamed."""
    spec = SourceSpec(ignore=tuple(each.removeprefix(AROUND) for each in given))
    own = [name.removeprefix(AROUND) for name in names]
    in_list = [f"{path}.{name}" for name in own] if path else []
    return any(matching.is_ignored(name, spec) for name in (*own, *in_list))


def _with(table: RawTable, setting: str, names: Sequence[str]) -> RawTable:
    """Settings are only added to, since leaving an option out must not publish a column."""
    lists = {key: getattr(table.spec, key) for key in SETTINGS}
    lists = {key: tuple(n for n in own if n not in names) for key, own in lists.items()}
    lists[setting] = tuple(dict.fromkeys((*getattr(table.spec, setting), *names)))
    columns = tuple(
        replace(each, data_type="varchar", spelling="", symbol="", beside="", implied_decimals=0)
        if each.name in names
        else each
        for each in table.columns
    )
    spec = replace(table.spec, drop=lists["drop"], hash=lists["hash"])
    return replace(table, columns=columns, spec=spec)
