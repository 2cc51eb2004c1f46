"""The one reader: find a file's tables, scan them to untyped Arrow, and convert that.

docs/tables.md says what it accepts. It raises BadFileError, without the file's name, for a file
that it cannot read, and Doubt for one that a setting would let it read.
"""

from collections.abc import Iterator
from dataclasses import replace

import pyarrow.compute as pc

from loaders.formats import detect, reshape, structured, tabular
from loaders.formats.ahead import WORTH_A_THREAD, ahead
from loaders.formats.convert import convert
from loaders.formats.table import FileTable
from loaders.records import InputFile, RawBatch, RawTable, ReadResult, Reject


def read(file: InputFile, declared: RawTable) -> Iterator[RawBatch]:
    """The typed rows of the declared columns that the file has, and a Reject for each other row."""
    batches = _batches(file, declared)
    return ahead(batches) if file.size > WORTH_A_THREAD else batches


def tables(file: InputFile, declared: RawTable, header_line: int = 0) -> list[FileTable]:
    """Where the file has records. A table that is being drafted has no columns to go by yet."""
    if not declared.spec.unpivot:
        return _as_written(file, declared, header_line)
    # The columns to unpivot are known once the header is found, and are then as good as declared.
    looked_at = replace(file, result=ReadResult(dict(file.result.settings)))
    found = _as_written(looked_at, reshape.as_in_file(declared), header_line)
    wide = reshape.as_in_file(declared, [name for table in found for name in table.headers])
    return [reshape.unpivoted(each, declared.spec) for each in _as_written(file, wide, header_line)]


def _as_written(file: InputFile, declared: RawTable, header_line: int) -> list[FileTable]:
    if kind := detect.format_of(file):
        return [reshape.sifted(e, declared.spec) for e in structured.tables(file, kind, declared)]
    return list(map(reshape.without_formulas, tabular.tables(file, declared, header_line)))


def _batches(file: InputFile, declared: RawTable) -> Iterator[RawBatch]:
    found = tables(file, declared)
    for table in found:
        for batch in convert(table, declared):
            yield _numbered_on(batch, table) if len(found) > 1 else batch


def _numbered_on(batch: RawBatch, table: FileTable) -> RawBatch:
    """Line numbers run on from sheet to sheet, so that each names one row of the file."""
    lines = pc.add(batch.rows["line_number"], table.lines_before)
    rejects = [
        Reject(line + table.lines_before, f"{reason} (sheet {table.name}, row {line})", text)
        for line, reason, text in batch.rejects
    ]
    return replace(batch, rows=batch.rows.set_column(0, "line_number", lines), rejects=rejects)
