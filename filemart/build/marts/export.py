"""Write marts as files for other tools."""

import codecs
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path

import duckdb
from pyarrow import csv

from filemart.database import identifier, literal
from filemart.lake.storage import disk

# A spreadsheet runs text that starts like this, unless an apostrophe comes first.
FORMULA_START = r"\s*[=+\-@]|[\t\r]"


class Format(StrEnum):
    PARQUET = "parquet"
    CSV = "csv"
    JSON = "json"


def export(
    db: duckdb.DuckDBPyConnection, marts: Iterable[str], folder: Path, file_format: Format
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for mart in marts:
        path = folder / f"{mart}.{file_format}"
        draft = path.with_name(f".{path.name}.part")  # a refreshing report never sees half
        try:
            _write(db, mart, draft, file_format)
            disk.replace(draft, path)
        finally:
            draft.unlink(missing_ok=True)


def _write(db: duckdb.DuckDBPyConnection, mart: str, path: Path, file_format: Format) -> None:
    if file_format == Format.CSV:
        _write_for_excel(db.sql(f"from {identifier(mart)}"), path)
    else:
        options = "format json, array true" if file_format == Format.JSON else "format parquet"
        db.execute(f"copy (from {identifier(mart)}) to {literal(str(path.absolute()))} ({options})")


def _write_for_excel(mart: duckdb.DuckDBPyRelation, path: Path) -> None:
    cells = [_cell(name, str(kind)) for name, kind in zip(mart.columns, mart.types, strict=True)]
    rows = mart.project(", ".join(cells)).to_arrow_reader(100_000)
    with path.open("wb") as file:
        file.write(codecs.BOM_UTF8)  # without it Excel assumes the local code page
        with csv.CSVWriter(file, rows.schema) as writer:
            for batch in rows:
                writer.write_batch(batch)


def _cell(name: str, kind: str) -> str:
    column = identifier(name)
    if kind == "VARCHAR":
        return rf"regexp_replace({column}, '^({FORMULA_START})', '''\1') as {column}"
    # As text, a whole second has no trailing zeros, which Excel would show as minutes only.
    return f"cast({column} as varchar) as {column}" if kind == "TIMESTAMP" else column
