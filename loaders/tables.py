"""The loader that `filemart add` names: any table, as its sources file declares it."""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from fnmatch import fnmatchcase
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from loaders.doubts import Doubt, Fix
from loaders.errors import BadFileError
from loaders.formats import delimited, file_dates
from loaders.records import Finding, InputFile, RawBatch, RawTable, Reject, mostly_good
from loaders.settings import Column, SourceSpec
from loaders.settings.schema import yaml_list
from loaders.sources import source, sources


def read(file: InputFile) -> Iterator[RawBatch]:
    return read_table(file, _table(file))


def identity(file: InputFile) -> str:
    """The same bytes under another date, or with another value in their path, are another file."""
    table = _table(file)
    dates = sorted(each.isoformat() for each in file_dates.readings(file).values())
    in_path = [_in_path(file, each) or "" for each in table.columns if each.origin == "path"]
    return "/".join([*dates, *in_path])


def read_table(file: InputFile, table: RawTable) -> Iterator[RawBatch]:
    spec = table.spec
    given, seen = _from_name(file, table, spec), _Seen(table, spec)
    advice = (
        f"Fix the file and drop it again. If it is right, widen the type with `filemart add "
        f"{file.area} FILE`, or in its sources file and the mart's contract."
    )
    batches = delimited.read(file, table, header_optional=not spec.header)
    for batch in mostly_good(batches, advice):
        if batch.table is table:
            rows = batch.rows
            for name, value in given.items():
                rows = rows.append_column(name, pa.repeat(value, rows.num_rows))
            batch = replace(batch, rows=rows)
        seen.add(batch)
        yield batch
    described: dict[str, Any] = {"line_number": 0, "write_mode": spec.mode, "row_count": seen.rows}
    if spec.mode == "snapshot":
        part = "/".join(str(given[each.name]) for each in _naming_a_part(table, spec))
        described |= {"dated_at": _checked_snapshot(file, seen), "table_part": part}
        file.result.facts |= {"part": part, "folder": "/".join(file.folders)}
    elif spec.mode == "append" and seen.rows:
        described |= {"first_row": _digest(seen.first), "last_row": _digest(seen.last)}
    else:
        return
    yield RawBatch(source("loaders", "files"), pa.Table.from_pylist([described]), records=0)


def _table(file: InputFile) -> RawTable:
    return next(iter(sources()[file.area].tables.values()))


def _from_name(file: InputFile, table: RawTable, spec: SourceSpec) -> dict[str, pa.Scalar]:
    values = {}
    for column in table.columns:
        if column.origin not in ("file_date", "path"):
            continue
        value = _in_path(file, column) if column.origin == "path" else _date(file, table, spec)
        is_needed = column.name in (*spec.key, spec.latest_by) or not column.optional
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


def _naming_a_part(table: RawTable, spec: SourceSpec) -> list[Column]:
    """Rows that differ in these are never one, so neither file can replace the other."""
    in_path = (each for each in table.columns if each.origin == "path")
    return [c for c in in_path if (c.name in spec.key if spec.key else c.history)]


def _in_path(file: InputFile, column: Column) -> str | None:
    match = re.search(column.pattern or ".*", "/".join((*file.folders, file.name)))
    return match[1 if match.groups() else 0] if match else None


def _date(file: InputFile, table: RawTable, spec: SourceSpec) -> datetime | None:
    found = file_dates.readings(file)
    if not found or "" in found:
        return found.get("")
    order = file.setting("name_date_order", spec.name_date_order)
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


@dataclass
class _Seen:
    """What the write modes need to know of a file as a whole."""

    table: RawTable
    spec: SourceSpec
    rows: int = 0
    first: list[Any] = field(default_factory=list)  # its first record, with the items of its lists
    last: list[Any] = field(default_factory=list)
    ends: tuple[int, int] = (0, 0)  # their lines
    keys: list[pa.Table] = field(default_factory=list)
    rejects: list[Reject] = field(default_factory=list)

    def add(self, batch: RawBatch) -> None:
        self.rejects = self.rejects or list(batch.rejects[:1])
        if not batch.rows.num_rows:
            return
        if batch.table is self.table:
            lines = batch.rows["line_number"]
            self.rows += len(lines)
            self.ends, self.last = (self.ends[0] or lines[0].as_py(), lines[-1].as_py()), []
            if self.spec.mode == "snapshot" and self.spec.key:
                self.keys.append(batch.rows.select(self.spec.key))
        if self.spec.mode == "append":
            self.first += _on_line(batch, self.ends[0], is_record=batch.table is self.table)
            self.last += _on_line(batch, self.ends[1], is_record=batch.table is self.table)


def _on_line(batch: RawBatch, line: int, is_record: bool) -> list[Any]:
    """A record's optional columns are left to SQL, since a longer file may have gained one."""
    index = pc.indices_nonzero(pc.equal(batch.rows["line_number"], line))
    if not len(index):
        return []
    rows = batch.rows.slice(index[0].as_py(), len(index)).to_pylist()
    names = [
        each.name
        for each in batch.table.columns
        if not (is_record and each.optional) or each.origin in ("file_date", "path")
    ]
    return [[row.get(name) for name in names] for row in rows]


def _digest(values: list[Any]) -> str:
    return hashlib.sha256(json.dumps(values, default=str).encode()).hexdigest()[:32]


def _checked_snapshot(file: InputFile, seen: _Seen) -> datetime | None:
    """Its date. Rows that it lacks count as gone, so one that may lack some by mistake is held."""
    spec = seen.spec
    dated_at = _date(file, seen.table, spec)
    file.result.facts["snapshot"] = dated_at.isoformat() if dated_at else ""
    if not any(name == file.name or fnmatchcase(file.name, name) for name in spec.accept):
        accept = f"accept: {yaml_list([*spec.accept, file.name])}"
        advice = f"If that is right, give the table's meta `{accept}`, then run `filemart run`."
        file.result.facts["if small"] = advice
        for line, reason, _ in seen.rejects:
            raise BadFileError(
                f"on line {line:,}, {reason}. It is held, since that row would count as gone. "
                f"Fix the file and drop it again. {advice}"
            )
        if not seen.rows:
            raise BadFileError(
                f"it is empty. It is held, since every row would count as gone. {advice}"
            )
    if seen.keys:
        counts = pa.concat_tables(seen.keys).group_by(spec.key).aggregate([([], "count_all")])
        if spare := seen.rows - counts.num_rows:
            detail = f"{spare:,} of the rows of {file.name} are left out for a later line's key."
            advice = f"If they all count, {', '.join(spec.key)} is not the whole key."
            file.result.findings.append(Finding("repeated_key", detail, advice))
    return dated_at
