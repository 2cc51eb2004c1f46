"""What the user says of single columns: other headers, types and spellings."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from filemart.project.drafting import names, nearly_typed
from filemart.project.drafting.choices import Choices
from filemart.project.drafting.survey import Survey
from loaders.doubts import Doubt, Fix
from loaders.errors import UsageError
from loaders.formats import headers, matching
from loaders.records import RawTable
from loaders.settings import Column
from loaders.settings.schema import updated
from loaders.sources import Source


def with_aliases(table: RawTable, renamed: Mapping[str, str]) -> RawTable:
    columns = {each.name: each for each in table.columns}
    for header, old in renamed.items():
        column = columns[named(table, old)]
        for twin in matching.matched([header], table).keys() - {column.name}:
            if not columns.pop(twin).optional:
                raise UsageError(f"{header} is the column {twin}, which every file has.")
        aliases = tuple(dict.fromkeys((*column.aliases, header)))
        columns[column.name] = replace(column, aliases=aliases)
    return replace(table, columns=tuple(columns.values()))


def with_made(table: RawTable, choices: Choices) -> RawTable:
    """With the columns of --from-path and --from-sql. Naming one again changes how it is made."""
    columns = {each.name: each for each in table.columns}
    for origin, key, given in (
        ("path", "pattern", choices.from_path),
        ("sql", "clean", choices.from_sql),
    ):
        for header, how in given.items():
            name = names.column_name(header, ())
            if name in columns and columns[name].origin != origin:
                raise UsageError(
                    f"The source has a column {name}. Give --from-{origin} a new name."
                )
            column = replace(columns.get(name, Column(name, "varchar")), folder="")
            columns[name] = updated(column, {"from": origin, key: how}, name)
    return replace(table, columns=tuple(columns.values()))


def as_given(table: RawTable, choices: Choices) -> dict[str, Column]:
    """How to read columns' cells, as far as that is declared or given before they are surveyed."""
    known = {headers.key(name): c for c in table.columns for name in (c.name, *c.aliases)}
    for name, given in choices.column_settings.items():
        column = known.get(headers.key(name), Column(name, "varchar"))
        for each in (column.name, *column.aliases):
            known[headers.key(each)] = _with_given(column, given)
    return known


def with_settings(table: RawTable, survey: Survey, choices: Choices) -> RawTable:
    columns = {each.name: each for each in table.columns}
    for name, given in choices.column_settings.items():
        column = columns[named(table, name)]
        values = survey.values(table, column)
        if "data_type" not in given and column.data_type == "varchar":
            if {"beside", "spelling"} & given.keys():
                kind, _ = values.data_type(column.name, table.spec.decimal_mark or ".", "")
                given = {"data_type": kind, **given}
        elif column.data_type == "varchar" and str(given["data_type"]).startswith(("dec", "dou")):
            spelling = "accounting" if values.symbol not in ("", "%") else ""
            given = {"symbol": values.symbol, "spelling": spelling, **given}
        if (scale := given.get("implied_decimals")) and "data_type" not in given:
            given = {"data_type": f"decimal(18,{scale})", **given}
        columns[column.name] = _with_given(column, given)
    return nearly_typed.with_beside(replace(table, columns=tuple(columns.values())))


def _with_given(column: Column, given: Mapping[str, str]) -> Column:
    """A column that is made text loses what made it a number."""
    if (data_type := given.get("data_type", column.data_type)) != column.data_type:
        column = replace(column, data_type=data_type)
        if not column.is_number or column.spelling in ("flag", "hours", "id"):
            column = replace(column, spelling="", symbol="", beside="")
    if "beside" in given:  # which takes any currency
        column = replace(column, symbol="")
    return updated(column, {k: v for k, v in given.items() if k != "data_type"}, column.name)


def doubt(table: RawTable, before: Source | None, survey: Survey, choices: Choices) -> Doubt | None:
    """For the new columns that the user has said nothing of."""
    settled = {named(table, name) for name in choices.column_settings}
    settled |= {each.name for each in before.records.columns} if before else set()
    columns = (each for each in table.columns if each.name not in settled)
    return nearly_typed.doubt(table, ((each, survey.values(table, each)) for each in columns))


def offers(table: RawTable, survey: Survey) -> Iterator[str]:
    """For the columns that would reject some of the samples' values, the options that keep them."""
    typed = []
    for column in table.columns:
        values = survey.values(table, column)
        if column.spelling == "id" and values.rounded_id:
            yield (
                f"To keep a value such as {values.rounded_id} in {column.name}, run this again "
                f"with `--spelling {column.name}=`."
            )
        elif column.is_number and values.odd_one and not values.marks:
            typed.append((replace(column, data_type="varchar"), values))
    as_text = [Fix("", {"data_type": "varchar"}, column) for column, _ in typed]
    fixes = [Fix("If such values are codes or text", {}, also=as_text)]
    if found := nearly_typed.doubt(table, typed):
        typing = next(each for each in found.fixes if each.also)
        yield Doubt(found.cause, [typing, *fixes]).in_options()
    elif typed:
        yield Doubt("", fixes).in_options().lstrip()


def named(table: RawTable, given: str) -> str:
    """By its name, or by its header."""
    known = [each.name for each in table.columns]
    if found := [given] if given in known else list(matching.matched([given], table)):
        return found[0]
    raise UsageError(f"The samples have no column {given}. They have {', '.join(known)}.")
