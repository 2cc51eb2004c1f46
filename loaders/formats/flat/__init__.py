"""Any device file as flat records of named fields. seeds/devices.yml gives each format's shape."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from loaders.errors import BadFileError
from loaders.formats import avro
from loaders.formats.flat import (
    from_avro,
    from_binary,
    from_json,
    from_log,
    from_shdr,
    from_table,
    from_xml,
)
from loaders.formats.flat.record import Flat, Options, Record
from loaders.records import InputFile, Reject

_READERS: dict[str, Callable[[InputFile, Options], Iterable[Record | Reject]]] = {
    "xml": from_xml.records,
    "json": from_json.document_records,
    "jsonl": from_json.line_records,
    "avro": from_avro.records,
    "parquet": from_avro.parquet_records,
    "log": from_log.records,
    "shdr": from_shdr.records,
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
    file = replace(file, encoding=options.encoding or file.encoding)
    kind = options.format or _format_of(file)
    found = (
        from_table.read(file, options)
        if kind == "csv"
        else Flat(kind, _READERS[kind](file, options))
    )
    return found._replace(records=_counted(found.records, file))


def _counted(records: Iterable[Record | Reject], file: InputFile) -> Iterator[Record | Reject]:
    count = 0
    for record in records:
        count += 1
        yield record
    file.result.records = count


def _format_of(file: InputFile) -> str:
    with file.open() as stream:
        head = stream.read(1 << 16)
    if head.startswith(avro.MAGIC):
        return "avro"
    if head.startswith(from_avro.PARQUET_MAGIC):
        return "parquet"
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
