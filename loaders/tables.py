"""The loader that `filemart add` names: any table, as its sources file declares it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

import pyarrow as pa

from loaders import modes, privacy, rules
from loaders.doubts import Doubt, Fix
from loaders.errors import BadFileError
from loaders.formats import file_dates, partitions, reader
from loaders.project import loaders_project
from loaders.records import InputFile, Placement, RawBatch, RawTable, Reject, mostly_good
from loaders.settings import Column
from loaders.sources import source, sources


def read(file: InputFile) -> Iterator[RawBatch]:
    table = sources(loaders_project())[file.area].records
    if any(each.spec.hash for each in (table, *table.lists)) and not privacy.hash_key():
        raise BadFileError(f"{privacy.NO_KEY}.")
    return read_table(file, table)


def identity(file: InputFile) -> str:
    """The same bytes under another date, or with another value in their path, are another file."""
    table = sources(loaders_project())[file.area].records
    dates = sorted(each.isoformat() for each in file_dates.readings(file).values())
    in_path = [
        _in_path(file, each) or ""
        for each in table.columns
        if each.origin == "path" and not each.folder
    ]
    # A pattern may have made a column of such a folder already.
    folders = [f"{k}={v or ''}" for k, v in partitions.of(file).items() if v not in in_path]
    return "/".join([*dates, *in_path, *folders])


def read_table(file: InputFile, table: RawTable) -> Iterator[RawBatch]:
    given, keys, rejects = _from_name(file, table), modes.KeyCheck(table), list[Reject]()
    advice = (
        f"Fix the file and drop it again. If it is right, widen the type with `filemart add "
        f"{file.area} FILE`, or in its sources file and the mart's contract."
    )
    batches = reader.read(file, table)
    batches = (_with(given, each) if each.table is table else each for each in batches)
    checked = rules.applied(map(modes.cleaned, batches), table)
    batches = mostly_good((privacy.concealed(each, table) for each in checked), advice)
    for batch in modes.with_hashes(batches, table) if table.has_hash else batches:
        if batch.table is table:
            keys.add(batch.rows)
            rejects = rejects or list(batch.rejects[:1])
        yield batch
    file.result.headers |= dict.fromkeys(partitions.unread(file, table), False)
    file.result.findings += keys.findings(file)
    if table.mode in ("merge", "replace", "snapshot"):
        file.result.placement = placement_of(file, table)._replace(
            text_length=keys.text_length(),
            first_reject="".join(f"on line {line:,}, {reason}" for line, reason, _ in rejects),
        )
        yield RawBatch(source("loaders", "files"), as_row(file.result.placement, table), records=0)


def as_row(placement: Placement, table: RawTable) -> pa.Table:
    """A file's row of the source loaders.files."""
    row = {"dated_at": placement.dated_at, "table_part": placement.part}
    return pa.Table.from_pylist([{"line_number": 0, "write_mode": table.mode, **row}])


def _with(given: dict[str, pa.Scalar], batch: RawBatch) -> RawBatch:
    rows = batch.rows
    for name, value in given.items():
        rows = rows.append_column(name, pa.repeat(value, rows.num_rows))
    return replace(batch, rows=rows)


def placement_of(file: InputFile, table: RawTable) -> Placement:
    """As far as its name and folders tell."""
    spec, given = table.spec, _from_name(file, table)
    if table.mode == "merge":
        found = file_dates.readings(file)
        goes_by_arrival = spec.latest_by == "load_id"
        return Placement(found.get("") if goes_by_arrival else _date(file, table, found))
    dates = file_dates.all_in_name(file)
    # A name with more dates than expected is held. If it is accepted, the extra ones do not count.
    dated_at = _date(file, table, dates[: spec.dates_in_name][-1]) if dates else None
    if table.is_whole:
        period = pa.table({"": [0]} | {name: [value] for name, value in given.items()})
        period = modes.cleaned(RawBatch(table, period)).rows
        part = "/".join(str(period[name][0]) for name in given if name in spec.per)
    else:
        part = "/".join((*file.folders, *file.packed_in, file.name))
    return Placement(dated_at, part, len(dates))


def _from_name(file: InputFile, table: RawTable) -> dict[str, pa.Scalar]:
    values, spec = {}, table.spec
    for column in table.columns:
        value: str | datetime | None
        if column.origin == "path":
            value = _in_folder(file, column) if column.folder else _in_path(file, column)
        elif column.origin == "file_date":
            value = _date(file, table, file_dates.readings(file))
        else:
            continue
        is_needed = column.name in (*spec.key, *spec.per, spec.latest_by) or not (
            column.optional or column.folder
        )
        if value is None and is_needed:
            raise BadFileError(f"its name and folders give no {column.name}. Rename or move it.")
        try:
            values[column.name] = pa.scalar(value).cast(column.arrow_type)
        except pa.ArrowInvalid:
            raise BadFileError(
                f"its path gives {value!r} as {column.name}, which is no {column.data_type}. "
                "Rename or move it."
            ) from None
    return values


def _in_path(file: InputFile, column: Column) -> str | None:
    match = re.search(column.pattern or ".*", "/".join((*file.folders, file.name)))
    return match[1 if match.groups() else 0] if match else None


def _in_folder(file: InputFile, column: Column) -> str | None:
    found = partitions.of(file)
    if column.folder not in found and not column.optional:
        raise BadFileError(f"it is in no folder such as {column.folder}=VALUE. Move it.")
    return found.get(column.folder)


def _date(file: InputFile, table: RawTable, found: file_dates.Readings) -> datetime | None:
    if not found or "" in found:
        return found.get("")
    order = file.setting("name_date_order", table.spec.name_date_order)
    if dates := [date for each, date in found.items() if order in ("", each)]:
        if len(dates) == 1:
            return dates[0]
        cause = "could have the day or the month first."
        when = "If the day"
    else:
        cause = f"is not {order}, as declared."
        when = "If the order has changed"
    fix = Fix(when, {"name_date_order": "mdy" if order == "dmy" else "dmy"})
    raise Doubt(f"the date in its name {cause}", [fix])
