"""Any device file as flat records of named fields. docs/devices.md gives each format's fields."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from loaders.areas.devices.records import binary, envelopes, log, shdr, table, trees, xml
from loaders.areas.devices.records.record import Record, Records
from loaders.areas.devices.spec import DeviceSpec
from loaders.errors import BadFileError, NotReadError
from loaders.formats.detect import format_of
from loaders.formats.structured import avro, json, json_lines, parquet
from loaders.formats.structured.values import Numbered
from loaders.records import InputFile, Reject

_READERS = {"xml": xml.records, "log": log.records, "shdr": shdr.records, "binary": binary.records}


def read(file: InputFile, spec: DeviceSpec) -> Records:
    """Raises BadFileError, possibly after some records, for a file that is not of its format."""
    file = replace(file, encoding=spec.encoding or file.encoding)
    if not file.size:
        raise BadFileError("it is empty. Check that it was written whole.")
    kind = spec.format or format_of(file, lines_may_be_lists=True)
    if not kind and file.suffix == ".bin":
        raise BadFileError("binary records need a layout. Give its device type one, or a format.")
    if not kind or kind == "csv":
        found = table.read(file, spec)
    elif kind in _READERS:
        found = Records(kind, _READERS[kind](file, spec))
    else:
        found = Records(kind, trees.records(_trees(file, kind), spec))
    return found._replace(records=_counted(found.records, file))


def _trees(file: InputFile, kind: str) -> Iterator[Numbered | Reject]:
    """The nested values of a file. A list at the top stands for its items."""
    if kind == "json":
        tops = json.documents(file, json.NATIVE)
        items = (item for top in tops for item in (top if type(top) is json.LongList else [top]))
        yield from enumerate(map(json.whole, items), 1)
    elif kind == "jsonl":
        for line in json_lines.records(file, json.NATIVE):
            if isinstance(line, Reject):
                yield line
            else:
                yield from [(line[0], message) for message in envelopes.unbatched(line[1])]
    elif kind == "parquet":
        yield from parquet.records(file)
    else:
        yield from avro.records(file)
        if not file.result.records and "EnqueuedTimeUtc" in str(avro.schema(file)):
            raise NotReadError("Azure writes such a file for a period with no events.")


def _counted(records: Iterable[Record | Reject], file: InputFile) -> Iterator[Record | Reject]:
    count = 0
    for record in records:
        count += 1
        yield record
    file.result.records = count
