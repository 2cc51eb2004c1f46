"""Delimited text and workbooks, as people save them.

`find` gives the dialect and the header of each sheet or text. A scan then splits its lines into
columns, and leaves out those that are no records.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pyarrow as pa

from loaders.doubts import Doubt, Fix
from loaders.formats import matching
from loaders.formats.ahead import side_by_side
from loaders.formats.table import Chunk, Table
from loaders.formats.tabular import dialect, totals, workbook
from loaders.formats.tabular.columns import Lines as Lines
from loaders.formats.tabular.columns import split_block
from loaders.formats.tabular.declared import DeclaredHeader
from loaders.formats.tabular.footer import Footer
from loaders.formats.tabular.locate import Failure, TextTable, locate_all
from loaders.records import Finding, InputFile, RawTable
from loaders.settings.schema import yaml_list


def tables(file: InputFile, declared: RawTable, header_line: int = 0) -> list[Table]:
    found, others = find(file, declared, header_line)
    _report_other_sheets(file, others, declared)
    if len(found) > 1:
        _refuse_unlike(found, declared)
    tables, lines_before = [], 0
    for each in found:
        names, sheet = matching.distinct(each.layout.headers), each.sheet
        if sheet:
            _refuse_merged_numbers(each, sheet, declared)
            file.result.sheets[lines_before] = sheet.name
        table = Table(
            file,
            "workbook" if sheet else "text",
            partial(scan, each, declared),
            name=sheet.name if sheet else "",
            headers=each.layout.headers,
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


def scan(table: TextTable, declared: RawTable) -> Iterator[Chunk]:
    """The columns that are not ignored, as text."""
    layout, spec = table.layout, declared.spec
    names = matching.wanted(layout.headers, declared)
    times = [each.name for each in declared.columns if each.data_type == "timestamp"]
    places = matching.matched(layout.headers, declared)
    timestamps = tuple(at for name in times for at in places.get(name, ()))
    split = partial(split_block, replace(layout.dialect, timestamps=timestamps), names)
    # A new column has no say in which lines are records.
    own = {at for each in places.values() for at in each} or set(names)

    footer, rejects, count = Footer(layout, spec.footer), layout.rejects, 0
    blocks = footer.cut_from(table.blocks())
    for lines in map(split, blocks) if table.is_whole else side_by_side(split, blocks):
        count += len(lines.line_numbers) + len(lines.rejects)
        lines = lines.without(lines.only(own).headings(layout.headers))
        if table.sheet and table.sheet.has_unsaved:
            lines = lines.rejecting(
                lines.only(own).holding(workbook.UNSAVED), workbook.UNSAVED_REASON
            )
        sums = {} if spec.totals == "keep" else totals.among(lines.only(own))
        lines = lines.without(sums) if spec.totals else lines.rejecting(sums, totals.REASON)
        yield Chunk({"": lines.part}, lines.text_of, [*rejects, *lines.rejects], [*sums.values()])
        rejects = ()
    footer.check_count(count)
    if notes := footer.rejects(may_quote=matching.reads_all(layout.headers, declared)):
        yield Chunk({"": lines.take(pa.array([], pa.int64())).part}, lines.text_of, notes)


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
        rows = dialect.head_of(sheet.text, ",").rows if sheet.text.strip(",\n ") else []
        is_table = sum(sum(map(bool, row.cells)) > 1 for row in rows) > 1
        if is_table and not matching.is_ignored(sheet.name, declared.spec):
            ignore = yaml_list([*declared.spec.ignore, sheet.name])
            advice = (
                f"To leave it out, give the table's meta `ignore: {ignore}`. The cause: {error}"
            )
            file.result.findings.append(
                Finding("sheet_not_read", f"The sheet {sheet.name} was not read.", advice)
            )
