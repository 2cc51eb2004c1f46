"""Parquet, JSON, JSON Lines, XML and Avro as flat tables: the records, and one for each list.

A nested member is the column `a.b`. Raises BadFileError, possibly after some chunks.
"""

import re
from collections.abc import Iterator

from loaders.formats.nested import from_arrow, from_json, trees
from loaders.formats.nested.chunks import Chunk, Wanted
from loaders.records import InputFile, Reject

_BY_START = {
    "xml": re.compile(rb"<(\?xml|!|[\w:.-]+(/?>\s*[<\r\n]|\s+[\w:.-]+\s*=))"),
    "jsonl": re.compile(rb'\{\s*"[^\r\n]*\}[ \t]*[\r\n]\s*(?<=[\r\n])\{'),
    "json": re.compile(rb'\{\s*["}]|\[\s*(\{|\]\s*$)'),
}


def format_of(file: InputFile) -> str | None:
    """By its content. None for anything else, such as delimited text or a workbook."""
    with file.open() as stream:
        head = stream.read(1 << 16)
    if head.startswith(b"PAR1\x15"):
        return "parquet"
    if head.startswith(b"Obj\x01"):
        return "avro"
    # The signs that tell are ASCII, so they show in any encoding.
    signs = re.sub(rb"[^\t-~]", b"", head).lstrip()
    if file.suffix in (".jsonl", ".ndjson") and not signs.startswith(b"["):
        return "jsonl"
    by_start = (kind for kind, start in _BY_START.items() if start.match(signs))
    return next(by_start, {".json": "json", ".xml": "xml"}.get(file.suffix))


def chunks(file: InputFile, wanted: Wanted) -> Iterator[Chunk]:
    match format_of(file):
        case "parquet":
            return from_arrow.parquet_chunks(file)
        case "avro":
            from loaders.formats import avro  # as below: few loads need it, and all would wait

            records = enumerate(avro.records(file), 1)
            return trees.chunks((e[1] if isinstance(e[1], Reject) else e for e in records), wanted)
        case "xml":
            from loaders.formats.nested import from_xml

            return trees.chunks(from_xml.records(file, wanted.records), wanted)
        case "jsonl":
            return from_json.line_chunks(file, wanted)
    return trees.chunks(from_json.records(file, wanted.records), wanted)
