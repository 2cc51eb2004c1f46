"""Tables, and loggers' tables with notes above the header and rows of units below it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, takewhile

from loaders.areas.devices.records.record import Record, Records
from loaders.areas.devices.spec import DeviceSpec
from loaders.areas.devices.values import TIME_OF_DAY, UNITS, as_time
from loaders.errors import BadFileError
from loaders.formats.tabular import header
from loaders.formats.tabular.dialect import VALUE, Head, usual_width
from loaders.formats.tabular.header import Layout
from loaders.formats.tabular.locate import TextTable, locate
from loaders.formats.tabular.rows import Row
from loaders.records import InputFile, Reject
from loaders.settings import SourceSpec

# A header such as 00:30, 6:00 AM or 00:00-00:30, of which the start counts.
_PERIOD = re.compile(
    rf"\s*({TIME_OF_DAY.pattern})(?:\s*(?:-|to)\s*{TIME_OF_DAY.pattern})?\s*", re.IGNORECASE
)
_UNIT_OF_TIME = re.compile("yyyy|hh:mm", re.IGNORECASE)  # as dd/MM/yyyy under the time's header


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
    labels = header.label_rows(found.sample, as_time) if found.has_header else []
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
    if width < 2 or spec.has_header is False:
        return header.find(head, has_header=False)

    def is_short(row: Row) -> bool:
        return len(row.cells) < width - 1 or not any(row.cells[1:])

    # A note such as `Date,2025-03-04` names the time too, but it also holds one.
    at, count = header.most_named(
        head,
        lambda cell: spec.is_time(cell.strip()),
        is_data=lambda row: is_short(row) or any(map(as_time, row.cells)),
    )
    if count:
        time_at = [spec.is_time(cell.strip()) for cell in head.rows[at].cells].index(True)
    elif unnamed := _above_a_time(head.rows, is_short, spec):
        at, time_at = unnamed
    else:
        return header.find(head, has_header=spec.has_header)
    found = header.below(head, at)
    is_shifted = (_has_time(r, time_at + 1) and not _has_time(r, time_at) for r in found.sample[:1])
    if len(found.headers) < width and all(is_shifted):
        # R numbers its rows in a column that has no header.
        dialect = replace(found.dialect, widths=(width,), columns=width)
        found = replace(found, headers=["#", *found.headers], dialect=dialect)
    data = {row.line_number for row in head.rows[:at] if _has_time(row, time_at)}
    return replace(found, rejects=[each for each in found.rejects if each.line_number in data])


def _above_a_time(
    rows: list[Row], is_short: Callable[[Row], bool], spec: DeviceSpec
) -> tuple[int, int] | None:
    """The place of a header that does not name the time, and the time's place in it."""
    start = 0  # of the rows since the last short one
    for at, row in enumerate(rows):
        if is_short(row):
            start = at + 1
        elif any(timed := list(map(bool, map(as_time, row.cells)))):
            time_at, above = timed.index(True), range(at - 1, start - 1, -1)
            labels = list(takewhile(lambda each: header.is_labels(rows[each], as_time), above))
            # The first row of different names: an inverter repeats its model over each column.
            for each in reversed(labels[: header.MAX_LABEL_ROWS + 1]):
                if len(set(names := list(filter(None, rows[each].cells)))) > 1 or len(names) == 1:
                    return each, time_at
            # Numbers or times of day may head the columns, but a word heads the time's own.
            if len(above) == 1 and not (spec.time_field or spec.field_names):
                heading = "".join(rows[start].cells[time_at : time_at + 1])
                if heading[:1].isalpha() and not as_time(heading):
                    return start, time_at
    return None


def _has_time(row: Row, at: int) -> bool:
    return at < len(row.cells) and as_time(row.cells[at]) is not None


def _units(labels: list[Row]) -> list[str]:
    """Of the rows under the header, the first with the most that look like units."""

    def count(row: list[str]) -> int:
        return sum(c in UNITS or c[:1] == "[" or bool(_UNIT_OF_TIME.search(c)) for c in row)

    units = max(([cell.strip() for cell in row.cells] for row in labels), key=count, default=[])
    return [unit[1:-1] if unit[:1] + unit[-1:] == "[]" else unit for unit in units]


def _records(
    table: TextTable, names: list[str], labels: list[list[str]], spec: DeviceSpec
) -> Iterator[Record | Reject]:
    found = table.layout
    headers = found.headers if found.has_header else []
    at = next((at for at, name in enumerate(headers) if spec.is_time(name)), 0)
    starts = {row[at] for row in (headers, *labels) if at < len(row)}
    for row in chain(found.rejects, table.rows()):
        if isinstance(row, Reject):
            yield row
            continue
        # A logger that restarts writes its header again, and files are joined end to end.
        if (start := row.cells[at].strip(" \ufeff")) in starts:
            cells = [cell.strip(" \ufeff") for cell in row.cells]
            if cells == headers or row.cells in labels:
                continue
            if start and start == headers[at] and spec.is_time(start):
                raise BadFileError(
                    f"line {row.line_number:,} is another header. Split the file there."
                )
        yield Record(row.line_number, dict(zip(names, row.cells, strict=True)), row.text)
