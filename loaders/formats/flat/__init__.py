"""Any device file as flat records of named fields. docs/devices.md gives each format's shape."""

import re
from collections.abc import Callable, Iterable
from itertools import chain, islice

from loaders.errors import BadFileError
from loaders.formats import avro, delimited, headers
from loaders.formats.flat import from_avro, from_binary, from_json, from_log, from_xml
from loaders.formats.flat.record import Flat, Options, Record
from loaders.records import InputFile, Reject

_READERS: dict[str, Callable[[InputFile, Options], Iterable[Record | Reject]]] = {
    "xml": from_xml.records,
    "json": from_json.document_records,
    "jsonl": from_json.line_records,
    "avro": from_avro.records,
    "log": from_log.records,
    "binary": from_binary.records,
}
FORMATS = ("csv", *_READERS)

_BY_SUFFIX = {".avro": "avro", ".jsonl": "jsonl", ".ndjson": "jsonl"}
_LAST_RESORT = {".json": "json", ".xml": "xml", ".bin": "binary"}
_LIST_OF_SEVERAL_LINES = re.compile(rb"\[[ \t]*[\r\n]")
_BY_START = {
    "xml": re.compile(rb"<[?!A-Za-z_\x80-\xff]"),
    "jsonl": re.compile(rb"\{[^\r\n]*[^\s\[,:][ \t]*[\r\n]\s*(?<=[\r\n])\{"),
    "json": re.compile(rb'\{\s*["}]|\[\s*[\[\]{]'),
}


def read(file: InputFile, options: Options) -> Flat:
    """Raises BadFileError, possibly after some records, for a file that is not of its format."""
    kind = options.format or _format_of(file)
    if kind != "csv":
        return Flat(kind, _READERS[kind](file, options))
    return _table(file, options, options.has_header)


def _table(file: InputFile, options: Options, has_header: bool | None) -> Flat:
    table = delimited.cells(file, has_header=has_header, delimiter=options.delimiter or None)
    first = list(islice(table.rows, 1))
    if has_header is None and not table.has_header:
        # Channels may be numbered, as in timestamp,1,2,3, which would pass for a row of values.
        cells = [cell for row in first if not isinstance(row, Reject) for cell in row.cells]
        if headers.find(cells, [options.time_field]) is not None:
            return _table(file, options, True)
    rows = (
        row
        if isinstance(row, Reject)
        else Record(row.line_number, dict(zip(table.headers, row.cells, strict=True)), row.text)
        for row in chain(first, table.rows)
    )
    return Flat("csv", rows, lambda: table.decimal_comma)


def _format_of(file: InputFile) -> str:
    with file.open() as stream:
        head = stream.read(1 << 16)
    if head.startswith(avro.MAGIC):
        return "avro"
    # The marks that tell are ASCII, whichever byte-order mark or UTF-16 zeros surround them.
    if not (head := head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")):
        raise BadFileError("it is empty. Check that it was written whole.")
    by_start = (kind for kind, start in _BY_START.items() if start.match(head))
    suffix = file.suffix
    if _LIST_OF_SEVERAL_LINES.match(head):
        return "json"
    kind = _BY_SUFFIX.get(suffix) or next(by_start, _LAST_RESORT.get(suffix, "csv"))
    if kind == "binary":
        raise BadFileError("binary records need a layout. Give its device type one, or a format.")
    return kind
