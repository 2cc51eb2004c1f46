"""Tables, and loggers' tables with notes above the header and rows of units below it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, takewhile

from loaders.areas.devices.records.record import TIME_OF_DAY, Record, Records, as_time
from loaders.areas.devices.spec import DeviceSpec
from loaders.errors import BadFileError
from loaders.formats.tabular.dialect import VALUE, Head, usual_width
from loaders.formats.tabular.header import Layout, below, find
from loaders.formats.tabular.locate import TextTable, locate
from loaders.formats.tabular.rows import Row
from loaders.records import InputFile, Reject
from loaders.settings import SourceSpec

MAX_UNIT_ROWS = 3

# A header such as 00:30, 6:00 AM or 00:00-00:30, of which the start counts.
_PERIOD = re.compile(
    rf"\s*({TIME_OF_DAY.pattern})(?:\s*(?:-|to)\s*{TIME_OF_DAY.pattern})?\s*", re.IGNORECASE
)


def read(file: InputFile, spec: DeviceSpec) -> Records:
    table = locate(file, partial(_layout, spec), SourceSpec(delimiter=spec.delimiter))
    found = table.layout
    names = _distinct(found.headers)
    if spec.field_names and not found.has_header:
        if len(spec.field_names) != len(names):
            raise BadFileError(
                f"it has {len(names)} columns and no header, but its type has "
                f"{len(spec.field_names)} field_names. Check the file and the type's row."
            )
        names = list(spec.field_names)
    labels = _rows_of_units(found)
    units = dict(zip(names, _units(labels), strict=False))
    if labels:
        table = replace(table, layout=replace(found, skip=labels[-1].line_number))
    records = _records(table, names, [row.cells for row in labels], spec)
    if not spec.time_field and (step := _columns_per_series(found.headers, spec)):
        records = _by_series(records, step, found.headers[0].split()[-1])
    elif len(clocks := {n: m[1] for n in names if (m := _PERIOD.fullmatch(n))}) > 1:
        records = _by_time_of_day(records, clocks, spec)
    return Records("csv", records, found.dialect.delimiter, units, _notes(table))


def _distinct(names: list[str]) -> list[str]:
    """A name for each field, also where its header is blank or taken."""
    seen: dict[str, None] = {}
    for index, name in enumerate(names):
        name = name or f"key{index}"
        while name in seen:
            name += f"_{index}"
        seen[name] = None
    return list(seen)


def _columns_per_series(headers: list[str], spec: DeviceSpec) -> int:
    """A trend's export gives each pen its own time: `Flow Time, Flow Value, Level Time, ...`."""
    pens, _, words = zip(*(name.rpartition(" ") for name in headers), strict=True)
    if spec.is_time(words[0]) and words[0] in words[2:]:
        step = words.index(words[0], 2)
        starts = range(0, len(headers), step)
        if not len(headers) % step and all(
            words[at] == words[0] and headers[at + 1].startswith(pens[at]) for at in starts
        ):
            return step
    return 0


def _by_series(found: Iterator[Record | Reject], step: int, time: str) -> Iterator[Record | Reject]:
    for row in found:
        if isinstance(row, Reject):
            yield row
            continue
        cells = list(row.fields.items())
        for at in range(0, len(cells), step):
            fields = {time: cells[at][1], **dict(cells[at + 1 : at + step])}
            if any(fields.values()):  # a pen with fewer samples ends in blanks
                yield row._replace(fields=fields)


def _by_time_of_day(
    found: Iterator[Record | Reject], clocks: dict[str, str], spec: DeviceSpec
) -> Iterator[Record | Reject]:
    """A meter's export has a row for each day, and a column for each half hour."""
    for row in found:
        if isinstance(row, Reject):
            yield row
            continue
        others = {name: cell for name, cell in row.fields.items() if name not in clocks}
        # A number of the whole day, such as its total, goes with the first time alone.
        labels = {
            name: cell
            for name, cell in others.items()
            if spec.is_id(name) or as_time(cell) or not VALUE.fullmatch(str(cell))
        }
        for name, clock in clocks.items():
            yield row._replace(fields={**others, "time": clock, "value": row.fields[name]})
            others = labels


def _notes(table: TextTable) -> tuple[str, ...]:
    """The lines above the first row."""
    found = table.layout
    lines = table.first.text.split("\n", found.skip)[: found.skip]
    return tuple(line for line in lines if not all(name in line for name in found.headers))


def _layout(spec: DeviceSpec, head: Head) -> Layout:
    width = usual_width(head.rows)
    header = spec.has_header is not False and width > 1 and _header(head, width, spec)
    if not header:
        return find(head, has_header=spec.has_header if width > 1 else False)
    row, at = header
    found = below(head, head.rows.index(row))
    first = found.sample[:1]
    if len(row.cells) < width and all(_has_time(r, at + 1) and not _has_time(r, at) for r in first):
        # R numbers its rows in a column that has no header.
        dialect = replace(found.dialect, widths=(width,), columns=width)
        found = replace(found, headers=["#", *found.headers], dialect=dialect)
    data = {each.line_number for each in head.rows[: head.rows.index(row)] if _has_time(each, at)}
    return replace(found, rejects=[each for each in found.rejects if each.line_number in data])


def _header(head: Head, width: int, spec: DeviceSpec) -> tuple[Row, int] | None:
    """The header and the time's place in it. If no row names the time, it is above the first."""
    above: list[Row] = []  # the rows since the last that was too short to be of the table
    fallback = None
    for row in head.rows:
        if len(row.cells) < width - 1 or not any(row.cells[1:]):
            above = []
            continue
        named = (at for at, cell in enumerate(row.cells) if spec.is_time(cell.strip()))
        timed = next((at for at, cell in enumerate(row.cells) if as_time(cell)), None)
        # A note such as `Date,2025-03-04` names the time too.
        if timed is None and (at := next(named, None)) is not None:
            return row, at
        if timed is not None and not fallback and (header := _header_among(above, timed, spec)):
            fallback = header, timed
        above.append(row)
    return fallback


def _header_among(above: list[Row], time_at: int, spec: DeviceSpec) -> Row | None:
    """The first row of different names. An inverter repeats its model over each column."""
    labels = list(takewhile(lambda row: not _has_values(row), reversed(above)))
    for row in reversed(labels[: MAX_UNIT_ROWS + 1]):
        if len(set(names := list(filter(None, row.cells)))) > 1 or len(names) == 1:
            return row
    # Columns may be headed by numbers or by times of day, but the time's own is headed by a word.
    if len(above) != 1 or spec.time_field or spec.field_names:
        return None
    heading = "".join(above[0].cells[time_at : time_at + 1])
    return above[0] if heading[:1].isalpha() and not as_time(heading) else None


def _has_time(row: Row, at: int) -> bool:
    return at < len(row.cells) and as_time(row.cells[at]) is not None


def _rows_of_units(found: Layout) -> list[Row]:
    """Rows with no number or time, between the header and the first row that has one."""
    if not found.has_header:
        return []
    labels = list(takewhile(lambda row: not _has_values(row), found.sample))
    return labels if len(labels) <= MAX_UNIT_ROWS and len(labels) < len(found.sample) else []


def _units(labels: list[Row]) -> list[str]:
    """The first of those rows, unless another has its cells in brackets."""
    cells = ([cell.strip() for cell in row.cells] for row in labels)
    units = max(cells, key=lambda row: sum(cell.startswith("[") for cell in row), default=[])
    return [unit[1:-1] if unit[:1] + unit[-1:] == "[]" else unit for unit in units]


def _has_values(row: Row) -> bool:
    cells = (cell for cell in row.cells if cell.strip() != "1")  # the unit of a ratio
    return any(VALUE.fullmatch(cell) or as_time(cell) for cell in cells)


def _records(
    table: TextTable, names: list[str], labels: list[list[str]], spec: DeviceSpec
) -> Iterator[Record | Reject]:
    found = table.layout
    header = found.headers if found.has_header else []
    at = next((at for at, name in enumerate(header) if spec.is_time(name)), 0)
    starts = {row[at] for row in (header, *labels) if at < len(row)}
    for row in chain(found.rejects, table.rows()):
        if isinstance(row, Reject):
            yield row
            continue
        # A logger that restarts writes its header again, and files are joined end to end.
        if (start := row.cells[at].strip(" \ufeff")) in starts:
            cells = [cell.strip(" \ufeff") for cell in row.cells]
            if cells == header or row.cells in labels:
                continue
            if start and start == header[at] and spec.is_time(start):
                raise BadFileError(
                    f"line {row.line_number:,} is another header. Split the file there."
                )
        yield Record(row.line_number, dict(zip(names, row.cells, strict=True)), row.text)
