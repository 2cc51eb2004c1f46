"""Tell a file's format by its content, and by its name where the content does not show it."""

import re

from loaders.records import InputFile

AVRO_MAGIC = b"Obj\x01"

_BY_MAGIC = {b"PAR1\x15": "parquet", AVRO_MAGIC: "avro"}
# A table's header may also start with a bracket, as <TICKER>,<DATE> and [Time];[Flow] do.
_BY_START = {
    "xml": re.compile(rb"<(\?xml|!|[\w:.-]*(/>|>\s*[<\r\n]|>[^<\n]*</|\s+[\w:.-]*\s*=))"),
    "jsonl": re.compile(rb'\{\s*"[^\r\n]*[^\s\[,:][ \t]*[\r\n]\s*(?<=[\r\n])\{'),
    "json": re.compile(rb'\{\s*["}]|\[\s*([\[{]|\]\s*$)|\[[ \t]*[\r\n]'),
}
_BY_SUFFIX = {".json": "json", ".xml": "xml", ".avro": "avro"}
_SPREADSHEET_ML = re.compile(rb"<(\w+:)?Workbook\s[^>]*schemas-microsoft-com:office:spreadsheet")
_HTML = re.compile(rb"(?i)<(html|body|table)[\s>]")
_MAY_BE_HTML = (".xls", ".xlsx", ".htm", ".html")
_LIST_OF_SEVERAL_LINES = re.compile(rb"\[[ \t]*[\r\n]")
_NOT_ASCII_TEXT = bytes([*range(9), *range(127, 256)])


def format_of(file: InputFile, lines_may_be_lists: bool = False) -> str | None:
    """One of parquet, avro, xml, json and jsonl, or None for any other, such as delimited text.

    A file that is named as JSON Lines but starts with a list is JSON, unless `lines_may_be_lists`.
    """
    with file.open() as stream:
        head = stream.read(1 << 16)
    for magic, kind in _BY_MAGIC.items():
        if head.startswith(magic):
            return kind
    if (suffix := file.suffix) in (".jsonl", ".ndjson"):
        signs = _signs(head)
        is_list = _LIST_OF_SEVERAL_LINES.match(signs) if lines_may_be_lists else signs[:1] == b"["
        return "json" if is_list else "jsonl"
    return None if _markup(head, suffix) else by_start(head) or _BY_SUFFIX.get(suffix)


def markup_of(file: InputFile) -> str:
    """html or spreadsheetml for a workbook that is written in one of those, and otherwise ""."""
    with file.open() as stream:
        return _markup(stream.read(1 << 16), file.suffix)


def _markup(head: bytes, suffix: str) -> str:
    """HTML under the name of another format is a server's error page."""
    if not (signs := _signs(head)).startswith(b"<"):
        return ""
    if _SPREADSHEET_ML.search(signs[:4096]):
        return "spreadsheetml"
    return "html" if suffix in _MAY_BE_HTML and _HTML.search(signs) else ""


def by_start(head: bytes) -> str | None:
    """The format of text that starts like this, if it is xml, json or jsonl."""
    signs = _signs(head)
    return next((kind for kind, start in _BY_START.items() if start.match(signs)), None)


def _signs(head: bytes) -> bytes:
    """Those that tell are ASCII, so they show in any encoding once the other bytes are gone."""
    return head.translate(None, _NOT_ASCII_TEXT).lstrip()
