"""A declared table from delimited text, or from the sheets of a workbook."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from loaders.doubts import Doubt, Fix
from loaders.errors import BadFileError
from loaders.formats import headers, shape
from loaders.formats.ahead import side_by_side
from loaders.formats.delimited import layout, not_rows
from loaders.formats.delimited.columns import Columns, as_json, columns
from loaders.formats.delimited.day_order import DayOrder, days_of_table
from loaders.formats.delimited.declared import Declared
from loaders.formats.delimited.footer import Footer
from loaders.formats.delimited.located import Failure, Located, locate, locate_all
from loaders.formats.delimited.sums import Sums
from loaders.formats.delimited.typed import Typer
from loaders.records import Finding, InputFile, RawBatch, RawTable, Reject
from loaders.settings import SourceSpec
from loaders.settings.schema import yaml_list


def read(
    file: InputFile, wanted: Declared, comment: str | None, rest: str | None
) -> Iterator[RawBatch]:
    spec = wanted.table.spec
    if not wanted.table.is_shipped:
        sheets, others = locate_all(file, wanted.layout_in, None, comment, wanted.widths, spec)
        _note_other_tables(file, others, spec)
        _refuse_unlike(sheets, wanted.table)
    else:
        sheets = [locate(file, wanted.layout_in, None, comment, wanted.widths)]
    records = lines_before = 0
    for located in sheets:
        if located.sheet:  # for `filemart trace`
            file.result.sheets[lines_before] = located.sheet
        for batch, count in _batches(located, wanted, rest):
            records += count
            yield _numbered_on(batch, located.sheet, lines_before) if len(sheets) > 1 else batch
        if len(sheets) > 1:
            last = list(located.blocks())[-1]
            lines_before += last.first_line + last.line_ends - 1
    file.result.records = records


def _batches(
    located: Located, wanted: Declared, rest: str | None
) -> Iterator[tuple[RawBatch, int]]:
    """Each with the number of records that it was split into, before any was judged."""
    table, found = wanted.table, located.layout
    places = shape.places(found.headers, table)
    typer = _typer(located, wanted, places)
    dialect = replace(found.dialect, timestamps=wanted.places_of(places, "timestamp"))
    used = sorted({place for each in places.values() for place in each})
    others: dict[str, int] = {}
    # The layout names an optional column even where the file has none.
    if rest and all(at >= dialect.widths[0] for at in places.get(rest, ())):
        others = {name: at for at, name in enumerate(found.headers) if name and at not in used}
    shape.note(located.file, table, found.headers, places)
    if not table.is_shipped:
        _note_spare_headers(located, places)
        _refuse_merged_numbers(located, used, table.spec)
    above_header, lines = found.rejects, 0
    footer = not table.is_shipped and Footer(located, table.spec.footer)
    sums = Sums(typer) if table.spec.totals == "check" else None
    blocks = footer.blocks() if footer else located.blocks()
    parse = partial(columns, dialect=dialect, places=[*used, *others.values()])
    for split in map(parse, blocks) if located.is_whole else side_by_side(parse, blocks):
        lines += len(split.line_numbers) + len(split.rejects)
        if not table.is_shipped:
            split = _records_only(split, found.headers, table, sums)
        given = {rest: as_json(split, others)} if rest and others else {}
        for column in table.columns:
            if column.origin == "sheet":
                sheet = pa.scalar(located.sheet or None, pa.string())
                given[column.name] = pa.repeat(sheet, len(split.line_numbers))
        batch = typer.batch(split, given)
        again = {each for each in batch.rejects if wanted.is_header_again(each, found)}
        rejects = [each for each in batch.rejects if each not in again]
        count = len(above_header) + len(split.line_numbers) + len(split.rejects) - len(again)
        batch, above_header = replace(batch, rejects=[*above_header, *rejects]), ()
        if sums:
            sums.add(batch)
        yield batch, count
    if sums:
        located.file.result.findings += sums.findings(located.sheet, table.spec)
    if footer and (notes := _below(footer, lines, table.spec)):
        yield RawBatch(table, batch.rows[:0], notes), len(notes)


def _below(footer: Footer, records: int, spec: SourceSpec) -> list[Reject]:
    """The lines that may be notes. Raises BadFileError if the footer shows rows to be missing."""
    if (footer.stated_rows or 0) > records:
        raise BadFileError(
            f"its last lines say that it has {footer.stated_rows:,} rows, but it has {records:,}. "
            "Export it again, or delete those lines."
        )
    if not footer.doubtful:
        return []
    starts = yaml_list([*(spec.footer or ()), footer.pattern])
    reason = (
        f"it may be a note below the table. If so, give the table's meta `footer: {starts}`, "
        "and if not, `footer: false`"
    )
    return [Reject(row.line_number, reason, row.text) for row in footer.doubtful]


def _records_only(split: Columns, names: list[str], table: RawTable, sums: Sums | None) -> Columns:
    spec = table.spec
    totals = not_rows.totals(split) if table.is_read_again and spec.totals != "keep" else {}
    if sums:
        sums.note(split, totals)
    if not spec.totals:
        reason = "a row of totals: give the table's meta `totals: skip`, or `totals: keep`"
        split.rejects += [Reject(n, reason, split.raw_texts[row.at]) for n, row in totals.items()]
    return not_rows.without(split, not_rows.headings(split, names) | totals.keys())


def _typer(located: Located, wanted: Declared, places: headers.Places) -> Typer:
    table = wanted.table
    numbers = wanted.places_of(places, "integer", "bigint", "double", "decimal")
    all_days = partial(days_of_table, located, table, places)
    day_order = DayOrder(located.file, table, all_days, table.is_shipped and not located.is_whole)
    decimal_comma = located.decimal_comma(numbers, None if table.is_shipped else table.spec)
    return Typer(table, located.layout.headers, places, decimal_comma, day_order)


def _note_spare_headers(located: Located, places: headers.Places) -> None:
    found = located.layout
    spare = shape.unmatched(found.headers, places)
    for at, name in enumerate(shape.distinct(found.headers)):
        cells = (row.cells[at] for row in found.sample if at < len(row.cells))
        if name in spare and (found.headers[at] or any(map(str.strip, cells))):
            located.file.result.headers.setdefault(name, False)


def _refuse_merged_numbers(located: Located, used: list[int], spec: SourceSpec) -> None:
    for at in (at for at in used if at in located.merged and not spec.merged):
        raise Doubt(
            f"a number under {located.layout.headers[at]} is merged over several rows.",
            [
                Fix("If it is their total", {"merged": "once"}),
                Fix("If each has it", {"merged": "each"}),
            ],
        )


def _numbered_on(batch: RawBatch, sheet: str, lines_before: int) -> RawBatch:
    """Line numbers run on from sheet to sheet, so that each names one row of the file."""
    rows = batch.rows.set_column(0, "line_number", pc.add(batch.rows["line_number"], lines_before))
    rejects = [
        Reject(line + lines_before, f"{reason} (sheet {sheet}, row {line})", text)
        for line, reason, text in batch.rejects
    ]
    return replace(batch, rows=rows, rejects=rejects)


def _refuse_unlike(sheets: list[Located], table: RawTable) -> None:
    """One sheet's columns must not make up for another's."""
    given = [column.name for column in table.columns if column.origin]
    for located in sheets if len(sheets) > 1 else ():
        names = located.layout.headers
        places = shape.matched(names, table)
        if doubt := shape.lacking(table, [*places, *given], shape.unmatched(names, places)):
            raise Doubt(
                f"on sheet {located.sheet}, {doubt.cause}",
                [*doubt.fixes, Fix("To read one sheet", {"sheet": sheets[0].sheet})],
            )


def _note_other_tables(file: InputFile, others: list[Failure], spec: SourceSpec) -> None:
    for sheet, text, error in others:
        rows = layout.head_of(text, ",", None).rows if text.strip(",\n ") else []
        is_table = sum(sum(map(bool, row.cells)) > 1 for row in rows) > 1
        if is_table and not shape.is_ignored(sheet, spec):
            ignore = yaml_list([*spec.ignore, sheet])
            advice = (
                f"To leave it out, give the table's meta `ignore: {ignore}`. The cause: {error}"
            )
            file.result.findings.append(
                Finding("sheet_not_read", f"The sheet {sheet} was not read.", advice)
            )
