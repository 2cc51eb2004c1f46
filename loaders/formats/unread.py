"""Name the files that hold no table that filemart reads, so that none is taken for text."""

import re
import zipfile
from contextlib import suppress

from loaders.errors import BadFileError
from loaders.records import InputFile

_EXPORT = "Ask its sender for the table as CSV."
_ATTACHMENT = "Save its attachment, and drop that."
_UNPACK = "Unpack it first."
_ENCRYPTED = "an encrypted workbook", "Save it again without its password."
_OLE = b"\xd0\xcf\x11\xe0"

_BY_START = {
    rb"\s*%PDF-": ("a PDF", _EXPORT),
    rb"\{\\rtf": ("an RTF document", _EXPORT),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*": ("an image", _EXPORT),
    rb"SQLite format 3|.{4}Standard (Jet|ACE) DB": ("a database", _EXPORT),
    rb"7z\xbc\xaf": ("a 7z archive", _UNPACK),
    rb"Rar!\x1a": ("a RAR archive", _UNPACK),
    rb"\x1f\x9d|\x04\x22\x4d\x18": ("compressed with compress or lz4", _UNPACK),
    rb"-----BEGIN PGP (SIGNATURE|P\w+ KEY)": ("a PGP signature or key", "Drop only the data."),
}
_MAIL_HEADER = re.compile(
    rb"(?im)^(from|to|subject|received|return-path|message-id|mime-version|content-type): "
)
# The streams of an OLE file, whose names stand in its directory in UTF-16.
_BY_STREAM = {
    "EncryptedPackage": _ENCRYPTED,
    "__substg1.0_": ("a mail", _ATTACHMENT),
    "Workbook": None,
    "WordDocument": ("a Word document", _EXPORT),
}
_BY_MEMBER = {
    "word/document.xml": ("a Word document", _EXPORT),
    "ppt/presentation.xml": ("a presentation", _EXPORT),
    "encrypted-package": _ENCRYPTED,
}


def refuse(file: InputFile) -> None:
    with file.open() as stream:
        head = stream.read(1 << 16)
    if found := _by_start(head) or _by_content(file, head):
        raise named(*found)


def named(kind: str = _ENCRYPTED[0], advice: str = _ENCRYPTED[1]) -> BadFileError:
    return BadFileError(f"it is {kind}, not a table that filemart reads. {advice}")


def _by_start(head: bytes) -> tuple[str, str] | None:
    # A report may also start with From: and To:, so a mail must have a header of the transport.
    has_fields = re.match(rb"From |[\w-]+: ", head)
    top = re.split(rb"\r?\n\r?\n", head, maxsplit=1)[0] if has_fields else b""
    names = {each.lower() for each in _MAIL_HEADER.findall(top)}
    if len(names) > 1 and names - {b"from", b"to", b"subject"}:
        is_mail = names - {b"mime-version", b"content-type"}
        return ("a mail", _ATTACHMENT) if is_mail else ("a web archive", "Save it as .xlsx.")
    return next((e for start, e in _BY_START.items() if re.match(start, head, re.DOTALL)), None)


def _by_content(file: InputFile, head: bytes) -> tuple[str, str] | None:
    if head.startswith(_OLE):
        with file.open() as stream:
            # An entry of the directory takes 128 bytes, so none lies across two blocks.
            names = {
                name
                for block in iter(lambda: stream.read(1 << 20), b"")
                for name in _BY_STREAM
                if block.find(name.encode("utf-16-le")) % 128 == 0
            }
        return next((kind for name, kind in _BY_STREAM.items() if name in names), None)
    if head.startswith(b"PK\x03\x04"):
        with suppress(zipfile.BadZipFile), file.open() as stream:
            members = zipfile.ZipFile(stream).namelist()
            return next((kind for name, kind in _BY_MEMBER.items() if name in members), None)
    return None
