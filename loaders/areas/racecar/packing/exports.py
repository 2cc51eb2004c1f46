"""A data logger's export as headers and rows of text: a table under any preamble, or a .vbo."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from itertools import chain, islice, takewhile

from loaders.errors import BadFileError
from loaders.formats import date_order, decimal_mark, text, times
from loaders.formats.detect import format_of
from loaders.formats.tabular import header, workbook
from loaders.formats.tabular.dialect import VALUE
from loaders.formats.tabular.locate import locate
from loaders.formats.tabular.rows import Row
from loaders.records import InputFile, Reject
from loaders.settings import SourceSpec

_OTHER_FORMATS = {
    ".xrk .xrz .drk": "AiM's own log. Export it from Race Studio as CSV",
    ".ld .ldx": "MoTeC's own log. Export it from i2 as CSV",
    ".rcz": "RaceChrono's own archive. Export the session as CSV",
    ".vbb": "VBOX's binary log. Save it as .vbo",
    ".gpx": "GPX. Convert it to CSV",
    ".fit": "Garmin's FIT. Convert it to CSV",
}
_NMEA = re.compile(r"^\$G[A-Z]{4},", re.MULTILINE)
_VBO_SECTION = re.compile(r"^\[(header|column names|data)\]\s*$", re.MULTILINE | re.IGNORECASE)
_VBO_START = re.compile(r"^File created on (\S+) +(?:at|@) *(.*\S)", re.MULTILINE | re.IGNORECASE)
# In the preamble of AiM and MoTeC, a line with the date is followed by one with the time.
_PREAMBLE_START = re.compile(
    r'^"?(?:Log )?Date"?[,;\t]"?([^"\n]*?\d{4}[-/.\d]*).*\s+'
    r'"?(?:Log )?Time"?[,;\t]"?(\d+:[\d: APM]+)',
    re.MULTILINE,
)


@dataclass(frozen=True)
class Export:
    headers: list[str]  # not all different; none if the file has no header
    labels: list[list[str]]  # for each column, its unit and whatever else stands under its header
    rows: Callable[[], Iterator[Row | Reject]]
    decimal_commas: list[bool]  # for each column, to pass on to `numbers.number`
    started_at: datetime | None = None  # if the preamble says
    is_vbo: bool = False
    is_racechrono: bool = False


def read(file: InputFile, is_channel: Callable[[str], bool]) -> Export:
    """`is_channel` knows the headers that are wanted, which tells their row from a preamble."""
    for suffixes, what in _OTHER_FORMATS.items():
        if file.suffix in suffixes.split():
            raise _not_read(what)
    if format_of(file) == "avro":
        raise _not_read("Avro already. Drop it in landing/racecar/<outing>/")
    start = ""
    if not workbook.is_workbook(file):
        with text.open_text(file) as stream:
            start = stream.read(100_000)
    if _NMEA.search(start):
        raise _not_read("NMEA. Convert it to CSV")
    if _VBO_SECTION.search(start):
        return replace(_vbo(file), started_at=_vbo_start(start))
    return replace(
        _table(file, is_channel),
        started_at=_preamble_start(start, file),
        is_racechrono="RaceChrono" in start[:200],
    )


def _vbo_start(start: str) -> datetime | None:
    """The format has the day first."""
    found = _VBO_START.search(start)
    return times.timestamp(" ".join(found.groups()), "dmy") if found else None


def _preamble_start(start: str, file: InputFile) -> datetime | None:
    """Laps can be timed without the date, so one that can be read in two ways is left out."""
    if found := _PREAMBLE_START.search(start):
        written = " ".join(found.groups())
        with suppress(BadFileError):
            return times.timestamp(written, date_order.settle([written], file))
    return None


def _not_read(what: str) -> BadFileError:
    return BadFileError(f"`pack` does not read this format: it is {what}.")


def _table(file: InputFile, is_channel: Callable[[str], bool]) -> Export:
    located = locate(file, partial(header.find, is_name=is_channel), SourceSpec(comment="#"))
    found = located.layout
    under = _rows_of_labels(found.sample)

    def readings() -> Iterator[Row | Reject]:
        labels = {row.line_number for row in under}
        # A line of the preamble starts with its name, though it may go on as a list of lap times.
        above = (r for r in found.rejects if VALUE.match(r.raw_text.lstrip('"')))
        return chain(above, (row for row in located.rows() if row.line_number not in labels))

    places = range(len(found.headers))
    headers = found.headers if found.has_header else []
    # Among decimal commas, what the GPS wrote may still have its points.
    first = [_column(found.sample, at) for at in places]
    delimiter = "" if located.sheet else found.dialect.delimiter
    later = (row for row in located.rows() if isinstance(row, Row) and delimiter not in ("", ","))
    batches = iter(lambda: list(islice(later, 10_000)), [])
    samples = chain([first], ([_column(each, at) for at in places] for each in batches))
    comma = decimal_mark.settle(samples, delimiter, file) == ","
    commas = [
        comma and (decimal_mark.shown(cells) != "." or any("," in cell for cell in cells))
        for cells in first
    ]
    return Export(headers, [_column(under, at) for at in places], readings, commas)


def _column(some_rows: Sequence[Row], at: int) -> list[str]:
    return [row.cells[at].strip() for row in some_rows if at < len(row.cells)]


def _rows_of_labels(first_rows: Sequence[Row]) -> list[Row]:
    """Units, RaceChrono's sources and, from Race Studio 2, the names again and their numbers."""
    under = list(takewhile(header.is_labels, first_rows[: header.MAX_LABEL_ROWS]))
    for row in first_rows[len(under) :][:1]:
        cells = [cell.strip() for cell in row.cells if cell.strip()]
        if len(under) > 1 and cells == [str(number + 1) for number in range(len(cells))]:
            under.append(row)
    return under


def _vbo(file: InputFile) -> Export:
    def lines_of(wanted: str) -> Iterator[tuple[int, str]]:
        section = ""
        with text.open_text(file) as stream:
            for number, line in enumerate(map(str.strip, stream), 1):
                if line.startswith("[") and line.endswith("]"):
                    section = line[1:-1].lower()
                elif line and section == wanted:
                    yield number, line

    def readings() -> Iterator[Row | Reject]:
        for number, line in lines_of("data"):
            if len(cells := line.split()) == len(headers):
                yield Row(number, cells, line)
            else:
                yield Reject(number, f"{len(cells)} fields where a row has {len(headers)}", line)

    # The short names may hold spaces or be missing. [header] has the long ones, a line each.
    headers = [name for _, line in lines_of("column names") for name in line.split()]
    if len(headers) not in {len(line.split()) for _, line in islice(lines_of("data"), 10)}:
        headers = [line for _, line in lines_of("header")] or headers
    return Export(headers, [[] for _ in headers], readings, [False] * len(headers), is_vbo=True)
