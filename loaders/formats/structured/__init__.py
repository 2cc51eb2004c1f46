"""JSON, JSON Lines, XML, Parquet and Avro: one decoder for each, and their records as tables.

A decoder raises BadFileError, possibly after some records, for a file that is not of its format.
"""

from collections.abc import Iterator
from functools import partial

from loaders.formats import which
from loaders.formats.ahead import WORTH_A_THREAD, ahead
from loaders.formats.structured import flatten, json_lines, paths
from loaders.formats.table import Chunk, FileTable
from loaders.records import InputFile, RawTable


def tables(file: InputFile, kind: str, declared: RawTable) -> list[FileTable]:
    """Where a file of this format has the declared table's records."""
    path = ".".join(which.within(file, declared.spec.table)) or declared.spec.records
    scan = partial(_scan, file, kind, declared, path)
    is_large = file.size > WORTH_A_THREAD
    return [FileTable(file, kind, (lambda: ahead(scan())) if is_large else scan, name=path)]


def _scan(file: InputFile, kind: str, table: RawTable, path: str) -> Iterator[Chunk]:
    declared = flatten.Declared(table)
    match kind:
        case "parquet":
            return flatten.of_parquet(file, declared)
        case "jsonl":
            return json_lines.chunks(file, declared)
        case "avro":
            from loaders.formats.structured import avro  # few loads need it, and all would wait

            return flatten.of_records(avro.records(file), declared)
    find = paths.in_xml if kind == "xml" else paths.in_json
    return flatten.of_records(find(file, path), declared)
