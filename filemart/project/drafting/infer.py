"""From what the samples hold to a source's tables. What is declared already is only widened."""

import re
from collections.abc import Iterator
from dataclasses import replace

from filemart.project.drafting import names
from filemart.project.drafting.choices import Choices
from filemart.project.drafting.layout.record_paths import is_envelope
from filemart.project.drafting.samples import Samples
from filemart.project.drafting.survey import Seen, SeenTable, Survey
from filemart.project.drafting.values import Values
from loaders.doubts import Doubt, Fix
from loaders.errors import UsageError
from loaders.formats import file_dates, headers, matching, partitions
from loaders.formats.table import AROUND
from loaders.records import RawTable
from loaders.settings import Column, SourceSpec, arrow_type
from loaders.settings.schema import updated

MAX_COLUMNS = 1000
# With `base_` before it and a number after it, a list's name fits PostgreSQL's 63 bytes.
_MAX_LIST_NAME = 55
_STARTS = {"dmy": "day comes first", "mdy": "month comes first"}
_IN_FOLDERS = [
    ("bigint", re.compile(r"0|-?[1-9]\d{0,14}").fullmatch),
    ("date", re.compile(r"\d{4}-\d\d-\d\d").fullmatch),
]


def settled(spec: SourceSpec, survey: Survey, samples: Samples, choices: Choices) -> SourceSpec:
    """The rules, with the answers that a later file may not give by itself."""
    seen = [each.values for table in survey.tables.values() for each in table.columns.values()]
    outer = {e.header for e in survey.tables[""].columns.values() if e.header.startswith(AROUND)}
    wrapping = {name.removeprefix(AROUND).partition(".")[0] for name in outer}
    envelope = sorted(name for name in wrapping if is_envelope(name))
    order = spec.date_order or _date_order(seen, survey, choices)
    answers = {
        "date_order": order,
        "last_year": spec.last_year or _last_year(seen, choices),
        "decimal_mark": spec.decimal_mark or _mark(seen, survey, choices),
        "name_date_order": spec.name_date_order or _name_date_order(samples, order, choices),
        "ignore": spec.ignore or tuple(AROUND + name for name in envelope),
    }
    return updated(spec, answers, "the source")


def _date_order(seen: list[Values], survey: Survey, choices: Choices) -> str:
    dates = [each for each in seen if each.needs_order and each.orders]
    if unsure := next((each for each in dates if each.may_start_with_year), None):
        fixes = [Fix(f"If the {_STARTS[order]}", {"date_order": order}) for order in unsure.orders]
        cause = f"A date such as {unsure.needs_order} may start with the year."
        raise Doubt(cause, [Fix("If it does", {"year_first": True}), *fixes])
    proved = {each.orders[0] for each in dates if len(each.orders) == 1}
    if len(proved) == 1 or not dates:
        return "".join(proved)
    if all(len(each.orders) == 1 for each in dates):  # one order must do, so the others stay text
        return dates[0].orders[0]
    # No country that has semicolons, decimal commas or letters beyond ASCII writes 12.31.2024.
    is_dotted = all(re.match(r"\d+\.", each.needs_order) for each in dates)
    texts = (
        *(each.example for each in seen),
        *(e.header for e in survey.tables[""].columns.values()),
    )
    is_continental = ";" in survey.delimiters or any(
        re.search(r"[^\W\0-\x7f]", each) for each in texts
    )
    if not proved and is_dotted and (is_continental or {*_sure_marks(seen)} == {","}):
        return "dmy"
    example = next(each.needs_order for each in dates if len(each.orders) > 1)
    question = f"Does a date such as {example} start with the day or the month?"
    return choices.ask(question, "--date-order", ["dmy", "mdy"])


def _last_year(seen: list[Values], choices: Choices) -> int:
    for example in (each.needs_century for each in seen if each.needs_century and each.orders):
        question = f"What is the latest year that a date such as {example} may have?"
        return int(choices.ask(question, "--last-year", ["2029", "2068"]))
    return 0


def _name_date_order(samples: Samples, in_rows: str, choices: Choices) -> str:
    """A sender writes the date in a name as it does those in the rows."""
    found = {file.name: set(file_dates.readings(file)) - {""} for file in samples}
    if not (dated := {name: orders for name, orders in found.items() if orders}):
        return ""
    if len(fitting := set.intersection(*dated.values())) == 1:
        return fitting.pop()
    question = f"Does the date in {next(iter(dated))} start with the day or the month?"
    return in_rows or choices.ask(question, "--date-order", ["dmy", "mdy"])


def _sure_marks(seen: list[Values]) -> list[str]:
    """The decimal mark of each column whose numbers can be read with only one."""
    numbers = (each for each in seen if each.has_marks and each.example)
    return [mark for each in numbers if len(each.marks) == 1 for mark in each.marks]


def _mark(seen: list[Values], survey: Survey, choices: Choices) -> str:
    """Left out where commas part the fields and nothing suggests decimal commas."""
    numbers = [each for each in seen if each.has_marks and each.marks and each.example]
    sure = _sure_marks(seen)
    doubts = [each.in_doubt for each in numbers if len(each.marks) == 2 and each.in_doubt]
    is_usual = survey.delimiters <= {","}
    if sure.count(",") != sure.count("."):
        mark = max(sure, key=sure.count)
        return "" if mark == "." and is_usual else mark
    if not sure and (not doubts or (is_usual and "," not in "".join(doubts))):
        return ""
    grouping = {"," in e.in_doubt for e in numbers if e.in_doubt and e.groups_thousands}
    if not sure and len(grouping) == 1:
        return "." if grouping.pop() else ","
    example = doubts[0] if doubts else next(e.example for e in numbers if "." not in e.marks)
    question = f"What is the decimal mark, as in {example}?"
    return choices.ask(question, "--decimal-mark", [".", ","])


def with_columns(table: RawTable, seen: SeenTable, spec: SourceSpec, choices: Choices) -> RawTable:
    """The table, with each column that it neither declares nor ignores."""
    found = list(seen.columns.values())
    places = matching.matched([each.header for each in found], table)
    columns = [
        _widened(each, found[places[each.name][0]], spec, choices) if each.name in places else each
        for each in table.columns
    ]
    is_declared = any(not each.origin for each in table.columns)
    present = [*places, *(each.name for each in table.columns if each.origin)]
    spare = matching.spare([each.header for each in found], places)
    if choices.optional:
        sparse = {name for name, (at, *_) in places.items() if found[at].rows < seen.rows}
        needed = {*present} - sparse | {*spec.key}
        columns = [c if c.name in needed else replace(c, optional=True) for c in columns]
    if seen.rows and (
        doubt := matching.lacking(replace(table, columns=tuple(columns)), present, spare)
    ):
        if "names" in choices.settings:
            raise UsageError(
                f"{table.name} has its columns already, and --names cannot rename them. Rename "
                f"them in stg_{table.name}__rows.sql, or delete the source's two folders under "
                "models/ and run this again. Nothing was written."
            )
        raise UsageError(
            f"In the samples, {doubt.cause} Run this again with `--same COLUMN=HEADER` for each "
            "that was renamed, and `--optional` if files may lack the rest. Nothing was written."
        )
    path = table.spec.list_path
    for at, each in enumerate(found):
        if (at,) not in places.values() and not matching.is_ignored(
            f"{path}.{each.header}" if path else each.header, spec
        ):
            name = names.column_name(each.header, {*spec.key, *(each.name for each in columns)})
            column = _with_losses_settled(_column(name, each, spec), each.values, choices)
            columns.append(replace(column, optional=is_declared or each.rows < seen.rows))
    if len(columns) > MAX_COLUMNS:
        raise UsageError(f"{table.name} would have over {MAX_COLUMNS:,} columns. Keep fewer.")
    return replace(table, columns=tuple(columns))


def _column(name: str, seen: Seen, spec: SourceSpec) -> Column:
    header = seen.header
    data_type, spelling = seen.values.data_type(header, spec.decimal_mark or ".", spec.date_order)
    is_plain = headers.key(header) == headers.key(name) and not headers.unit_of(header)
    aliases = (header,) if seen.is_ambiguous or header.startswith(AROUND) or not is_plain else ()
    column = updated(Column(name, data_type, aliases), {"spelling": spelling}, name)
    return replace(column, symbol=seen.values.symbol) if column.is_number else column


def _with_losses_settled(column: Column, values: Values, choices: Choices) -> Column:
    """Brackets also hold footnotes and margins of error. Beside a currency they mean a loss."""
    if column.spelling != "accounting" or column.symbol not in ("", "%"):
        return column
    question = f"Is a value such as {values.loss[:30]}, in {column.name}, a negative number?"
    choices.brackets = choices.brackets or choices.ask(question, "--brackets", ["negative", "text"])
    if choices.brackets == "negative":
        return column
    return replace(column, data_type="varchar", spelling="", symbol="")


def _widened(column: Column, seen: Seen, spec: SourceSpec, choices: Choices) -> Column:
    """Never to text for a stray word, which is its own row's fault."""
    new = _column(column.name, seen, spec)
    if column.spelling not in ("", "accounting", "either_mark") or column.parts:
        return column
    if column.implied_decimals:
        return column
    if column.is_number and new.is_number and column.symbol in ("", new.symbol):
        if not column.spelling and new.spelling == "accounting":
            new = _with_losses_settled(new, seen.values, choices)
            column = replace(column, spelling=new.spelling)
        # Earlier files' bare numbers may be fractions or per cents.
        column = replace(column, symbol=column.symbol or new.symbol.removeprefix("%"))
    had, has = column.arrow_type, new.arrow_type
    if column.is_number and new.data_type == "varchar" and seen.values.is_wordy:
        return replace(column, data_type="varchar", spelling="", symbol="")
    if (column.data_type, new.data_type) == ("date", "timestamp"):
        return replace(column, data_type="timestamp")
    if column.data_type in ("integer", "bigint"):
        is_wider = seen.values.is_code or new.data_type.startswith(("decimal", "double"))
        return replace(column, data_type=new.data_type) if is_wider else column
    if column.data_type.startswith("decimal") and new.data_type == "double":
        scale = seen.values.scale(spec.decimal_mark or ".")
        return replace(
            column, data_type=f"decimal(38,{scale})" if had.scale < scale <= 12 else "double"
        )
    if column.data_type.startswith("decimal") and new.data_type.startswith("decimal"):
        wider = f"decimal({max(had.precision, has.precision)},{max(had.scale, has.scale)})"
        return column if arrow_type(wider) == had else replace(column, data_type=wider)
    return column


def from_names(
    table: RawTable, survey: Survey, samples: Samples, choices: Choices
) -> Iterator[Column]:
    """Columns for what a file's name, folders or sheets say."""
    taken, origins = {c.name for c in table.columns}, {c.origin for c in table.columns}
    if "file_date" not in origins:
        dates = [date for file in samples for date in file_dates.readings(file).values()]
        if dates:
            data_type = "timestamp" if any(each.hour or each.minute for each in dates) else "date"
            name = names.unused("file_date", taken)
            yield Column(name, data_type, optional=True, origin="file_date")
    if survey.has_several_sheets and "sheet" not in origins:
        yield Column(names.unused("sheet_name", taken), "varchar", optional=True, origin="sheet")
    yield from _from_folders(table, samples, choices)


def _from_folders(table: RawTable, samples: Samples, choices: Choices) -> Iterator[Column]:
    """A column for each folder named `name=value`, unless the files have that column too."""
    files = [(partitions.of(file), partitions.unread(file, table)) for file in samples]
    taken = {*(column.name for column in table.columns), *choices.from_path}
    for header in dict.fromkeys(name for _, unread in files for name in unread):
        if header in choices.from_path or matching.is_ignored(header, table.spec):
            continue
        values = [found[header] for found, _ in files if header in found]
        fitting = (kind for kind, form in _IN_FOLDERS if all(map(form, filter(None, values))))
        name = names.column_name(header, taken)
        # Files that were loaded before may lie in no such folder.
        optional = len(values) < len(files) or bool(table.spec.mode)
        data_type = next(fitting, "varchar") if any(values) else "varchar"
        yield Column(name, data_type, origin="path", folder=header, optional=optional)


def new_list(path: str, tables: list[RawTable]) -> RawTable:
    """The table of a list that is not declared yet."""
    paths = {each.spec.list_path: each for each in tables}
    outer = max((each for each in paths if f".{path}".startswith(f".{each}.") or not each), key=len)
    steps = path.removeprefix(outer).strip(".").split(".")
    if len(steps) > 1 and steps[-1][:-1].lower() in steps[-2].lower():  # <items><item>
        steps.pop()
    own_name = names.snake_case(" ".join(steps)) or "list"
    name = f"{paths[outer].name}__{own_name}"
    if len(name) > _MAX_LIST_NAME:  # the lists around it say less than its own name
        name = f"{tables[0].name}__{own_name}"[:_MAX_LIST_NAME].rstrip("_")
    columns = [Column("list_position", "integer", origin="position")]
    if outer:
        columns.append(Column("parent_position", "integer", origin="parent_position"))
    own = SourceSpec(list_path=path)
    return RawTable(names.unused(name, [each.name for each in tables]), tuple(columns), spec=own)
