"""Wells, wellbores and trajectories: a row for each header and for each survey station."""

from collections.abc import Iterable, Iterator

from loaders.areas.drilling import fields
from loaders.areas.drilling.document import Document
from loaders.areas.drilling.fields import BadRecordError, Fields, Row
from loaders.errors import BadFileError
from loaders.formats.structured import xml
from loaders.records import RawBatch, RawTable, Reject
from loaders.sources import source

_BATCH_RECORDS = 2000


def headers(document: Document) -> Iterator[RawBatch]:
    """Wells or wellbores."""
    table = source("drilling", f"{document.kind}s")
    records = document.counted(xml.elements(document.file, document.is_object))
    return _rows(table, records, {"witsml_version": document.version})


def trajectories(document: Document) -> Iterator[RawBatch]:
    """The header comes last, since version 2 names the wellbore after the stations."""
    table = source("drilling", "trajectories")
    for number, (trajectory, children) in enumerate(document.objects(), 1):
        header, key = fields.attributes(trajectory), {"trajectory_number": number}
        place = {"line_number": trajectory.sourceline, **key}
        stations = document.counted(_stations(children, header))
        yield from _rows(source("drilling", "stations"), stations, key)
        try:
            yield fields.batch(table, [fields.row(table, header) | place], records=0)
        except BadRecordError as error:
            raise BadFileError(
                f"line {place['line_number']}: the trajectory has {error}. Export it again."
            ) from error


def _stations(children: Iterable[xml.Element], header: Fields) -> Iterator[xml.Element]:
    for child in children:
        if xml.name(child).lower() == "trajectorystation":
            yield child
        else:
            fields.add_child(header, child)


def _rows(table: RawTable, records: Iterable[xml.Element], shared: Row) -> Iterator[RawBatch]:
    rows: list[Row] = []
    rejects: list[Reject] = []
    for number, record in enumerate(records, 1):
        line = record.sourceline or 0
        try:
            own = fields.row(table, fields.fields_of(record))
            rows.append({"line_number": line, "record_number": number, **shared, **own})
        except BadRecordError as error:
            reason = f"{xml.name(record)} {number}: {error}"
            rejects.append(Reject(line, reason, xml.raw_text(record)))
        if number % _BATCH_RECORDS == 0:
            yield fields.batch(table, rows, rejects)
            rows, rejects = [], []
    yield fields.batch(table, rows, rejects)
