"""Hold the rows of a user's source to its sources file, whichever loader made them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from loaders.errors import BadFileError, FilemartError
from loaders.formats import matching
from loaders.formats.structured.values import as_json
from loaders.project import loaders_project
from loaders.records import FileFinding, InputFile, RawBatch, RawTable, Reject
from loaders.settings import SourceSpec
from loaders.settings.schema import yaml_list
from loaders.sources import source, sources


def checked(batches: Iterable[RawBatch], file: InputFile) -> Iterator[RawBatch]:
    """The same batches as declared, and then the file's findings."""
    tables: dict[str, tuple[RawTable, set[str]]] = {}
    known = sources(loaders_project()).values()
    shipped = {t.name for each in known if each.is_shipped for t in each.tables.values()}
    for batch in batches:
        if batch.table.name not in shipped:
            if batch.rows.num_rows or batch.rejects:
                _, present = tables.setdefault(batch.table.name, (batch.table, set()))
                present.update(batch.rows.column_names)
            batch = _with_needs_met(_as_declared(batch, file))
        yield batch
    declared = [table for table, _ in tables.values()]
    spare = unread(file, [each.spec for each in declared])
    for table, present in tables.values():
        if doubt := matching.lacking(table, present, spare):
            raise doubt
    found = [*file.result.findings, *(_new_column(file, name, declared[0]) for name in spare)]
    if found:
        rows = pa.Table.from_pylist([{"line_number": 0, **each._asdict()} for each in found])
        yield RawBatch(source("loaders", "findings"), rows, records=0)


def unread(file: InputFile, specs: list[SourceSpec]) -> list[str]:
    """The file's columns that no table declares or ignores."""
    return [
        name
        for name, is_read in file.result.headers.items()
        if specs and not is_read and not any(matching.is_ignored(name, r) for r in specs)
    ]


def _new_column(file: InputFile, name: str, table: RawTable) -> FileFinding:
    adopt = f"run `filemart add {file.area} FILE` on such a file"
    if not table.is_read_again:
        adopt = f"declare it in its sources file and run `filemart reload --area {file.area}`"
    ignore = yaml_list([*table.spec.ignore, name])
    return FileFinding(
        "new_column",
        f"The column {name[:200]} is new. It is kept in the archive, and is in no mart.",
        f"To adopt it, for past files too, {adopt}. To leave it out, give the table's meta "
        f"`ignore: {ignore}`.",
    )


def _as_declared(batch: RawBatch, file: InputFile) -> RawBatch:
    schema, columns = batch.table.schema, {}
    if batch.rows.num_rows and "line_number" not in batch.rows.column_names:
        raise FilemartError(f"The loader of {file.area} gave rows with no line_number column.")
    for name, values in zip(batch.rows.column_names, batch.rows.columns, strict=True):
        if (at := schema.get_field_index(name)) < 0:
            file.result.headers.setdefault(name, False)
            continue
        try:
            kind = schema.field(at).type
            columns[name] = values if values.type == kind else values.cast(kind)
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError) as error:
            raise BadFileError(f"its {name} does not fit the declared type ({error}).") from error
    rejects = batch.rejects
    if len(columns) < batch.rows.num_columns:  # their text would publish what the mart leaves out
        rejects = [each._replace(raw_text="") for each in rejects]
    return replace(batch, rows=pa.table(columns), rejects=rejects)


def _with_needs_met(batch: RawBatch) -> RawBatch:
    rows, reasons, present = batch.rows, dict[int, Reject](), set(batch.rows.column_names)
    for need in batch.table.needs if rows.num_rows else ():
        nulls = [rows[name].is_null() for name in need.columns if name in present]
        for row in (rows.filter(reduce(pc.and_, nulls)) if nulls else rows).to_pylist():
            line = row.pop("line_number")
            reasons.setdefault(line, Reject(line, f"no {need.what}", as_json(row)))
    if not reasons:
        return batch
    kept = rows.filter(pc.invert(pc.is_in(rows["line_number"], pa.array(reasons, pa.int64()))))
    records = None if batch.records is None else batch.records - len(reasons)
    return RawBatch(batch.table, kept, [*batch.rejects, *reasons.values()], records)
