"""Delimited text and workbooks, as people save them.

`find` gives the dialect and the header of each sheet or text. A scan then splits its lines into
columns, and leaves out those that are no records.
"""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import permutations

from loaders.doubts import Doubt, Fix
from loaders.formats import amounts, matching, numbers, which
from loaders.formats.table import Chunk, FileTable
from loaders.formats.tabular import dialect, sections, workbook
from loaders.formats.tabular.declared import DeclaredHeader
from loaders.formats.tabular.locate import Failure, TextTable, locate_all, of_sheets
from loaders.formats.tabular.rows import Row, split
from loaders.formats.tabular.scanning import Scan
from loaders.records import FileFinding, InputFile, RawTable
from loaders.settings import SourceSpec
from loaders.settings.schema import yaml_list

_EMPTY_LINE = re.compile(rb"\n[\t,;| ]*\n[^\n]")


def tables(file: InputFile, declared: RawTable, header_line: int = 0) -> list[FileTable]:
    found, others = find(file, declared, header_line)
    _report_other_sheets(file, others, declared)
    if len(found) > 1:
        _refuse_unlike(found, declared)
    if declared.is_read_again and not declared.spec.table:
        _refuse_copies(found)
        for each in found:
            _refuse_second_table(each)
    tables, lines_before = [], 0
    for each in found:
        names, sheet = matching.distinct(each.layout.headers), each.sheet
        if sheet:
            _refuse_merged_numbers(each, sheet, declared)
            file.result.sheets[lines_before] = sheet.name
        table = FileTable(
            file,
            "workbook" if sheet else "text",
            partial(_chunks, file, each, declared),
            name=sheet.name if sheet else "",
            headers=each.layout.headers,
            places=names,
            delimiter=sheet.delimiter if sheet else each.layout.dialect.delimiter,
            lines_before=lines_before,
            text_columns=[names[at] for at in (sheet.texts if sheet else ()) if at < len(names)],
            is_heading=partial(DeclaredHeader(declared).is_repeated, each.layout),
        )
        tables.append(table)
        lines_before += sheet.text.count("\n") if sheet else 0
    return tables


def find(
    file: InputFile, declared: RawTable, header_line: int = 0
) -> tuple[list[TextTable], list[Failure]]:
    """The text or the sheets that hold the table, and the sheets that do not."""
    header = DeclaredHeader(declared, header_line)
    return locate_all(file, header.layout, declared.spec, header.is_name, header.widths)


def copy_among(sheets: Sequence[TextTable]) -> tuple[str, str] | None:
    """The names of a sheet whose first rows another has too, and of that other."""
    if len(sheets) < 2:
        return None
    rows = {each.name: set(map(_as_meant, each.layout.sample)) for each in sheets}
    pairs = permutations(rows, 2)
    return next(((a, b) for a, b in pairs if len(rows[a]) > 1 and rows[a] <= rows[b]), None)


def _as_meant(row: Row) -> tuple[float | str, ...]:
    """One sheet may have the text $5.50 where its copy has the number."""
    values = (numbers.number(amounts.digits(cell), False) for cell in row.cells)
    return tuple(c.strip() if v is None else v for c, v in zip(row.cells, values, strict=True))


def _chunks(file: InputFile, table: TextTable, declared: RawTable) -> Iterator[Chunk]:
    return Scan(file, table, declared).chunks()


def _refuse_copies(sheets: list[TextTable]) -> None:
    if pair := copy_among(sheets):
        raise Doubt(
            f"the sheet {pair[0]} has the same rows as {pair[1]}.",
            [
                Fix("If they count once", {"table": pair[1:]}),
                Fix("If each sheet's rows count", {"table": (which.ALL,)}),
            ],
        )


def _refuse_second_table(table: TextTable) -> None:
    """Its rows may fit the first one's columns."""
    layout, first = table.layout, table.first
    if not (layout.has_header and _EMPTY_LINE.search(first.after(layout.skip).data)):
        return
    lines = split(first.after(layout.first_line - 1).text, layout.dialect, layout.first_line)
    found = sections.of(
        (each for each in lines if isinstance(each, Row)),
        lambda row: row.line_number == layout.first_line,
    )
    name = sections.name_of(found[0], found) if found else ""
    own = sections.named(found, name)
    for other in (each for each in found if each.valued and each not in own):
        raise Doubt(
            f"line {other.header.line_number:,} is the header of another table.",
            [Fix("To read only the first", {"table": (name,)})],
        )


def _refuse_merged_numbers(table: TextTable, sheet: workbook.Sheet, declared: RawTable) -> None:
    names = table.layout.headers
    for at, *_ in matching.matched(names, declared).values():
        if at in sheet.merged and not declared.spec.merged:
            raise Doubt(
                f"a number under {names[at]} is merged over several rows.",
                [
                    Fix("If each has it", {"merged": "each"}),
                    Fix("If it is their total", {"merged": "once"}),
                ],
            )


def _refuse_unlike(sheets: list[TextTable], declared: RawTable) -> None:
    """One sheet's columns must not make up for another's."""
    given = [column.name for column in declared.columns if column.origin]
    for each in sheets:
        names = each.layout.headers
        places = matching.matched(names, declared)
        if doubt := matching.lacking(declared, [*places, *given], matching.spare(names, places)):
            only = Fix("To read one sheet", {"sheet": sheets[0].name})
            raise Doubt(f"on sheet {each.name}, {doubt.cause}", [*doubt.fixes, only])


def _report_other_sheets(file: InputFile, others: list[Failure], declared: RawTable) -> None:
    for sheet, error in others:
        rows = (
            dialect.head_of(sheet.text, of_sheets(SourceSpec())).rows
            if sheet.text.strip(",\n ")
            else []
        )
        is_table = sum(sum(map(bool, row.cells)) > 1 for row in rows) > 1
        if is_table and not matching.is_ignored(sheet.name, declared.spec):
            ignore = yaml_list([*declared.spec.ignore, sheet.name])
            advice = (
                f"To leave it out, give the table's meta `ignore: {ignore}`. The cause: {error}"
            )
            file.result.findings.append(
                FileFinding("sheet_not_read", f"The sheet {sheet.name} was not read.", advice)
            )
