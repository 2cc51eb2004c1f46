"""XML as a stream of elements, in memory that does not grow with the file. No entity is read."""

import re
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from typing import BinaryIO, TypeAlias

from lxml import etree

from loaders.doubts import Doubt, Fix
from loaders.errors import BadFileError
from loaders.formats.text import open_utf8
from loaders.records import InputFile

Element: TypeAlias = etree._Element

MAX_DEPTH = 256  # libxml2's own limit, which it enforces
MAX_RECORD_BYTES = 8 << 20

_CHUNK_BYTES = 64 << 10


def elements(file: InputFile, is_record: Callable[[Element], bool]) -> Iterator[Element]:
    """The outermost elements that `is_record` picks, each whole, in the file's order.

    `is_record` may be asked twice, and before an element is complete: it can rely on the tag, the
    attributes and the ancestors. A record keeps its `sourceline` and its `iterancestors()`, with
    their attributes, until the next is asked for. Its siblings may be gone, so pick those you need.
    Raises BadFileError, possibly after some records, for a file that is cut short or not XML.
    """
    # Only the root raises an event: reading the growing tree is twice as fast as hearing of it.
    # Leave collect_ids alone: turning it off makes libxml2 open an external DTD.
    parser = etree.XMLPullParser(
        ["start"],
        tag=str(root(file).tag),
        encoding="utf-8" if file.encoding else None,
        resolve_entities="internal",
        remove_comments=True,
        remove_pis=True,
    )
    top, held, held_bytes = None, None, 0
    with _opened(file) as stream:
        while chunk := stream.read(_CHUNK_BYTES):
            parser.feed(chunk)
            for _, element in parser.read_events():
                top = element if top is None else top
            if top is not None:
                unfinished = yield from _drain(top, is_record)
                held_bytes = held_bytes + len(chunk) if unfinished is held else 0
                held = unfinished
                if held_bytes > MAX_RECORD_BYTES:
                    raise BadFileError(
                        f"line {held.sourceline}: <{name(held)}> holds over "
                        f"{MAX_RECORD_BYTES >> 20} MB in one piece. Split it into smaller elements."
                    )
        yield from _within(parser.close(), is_record)


def starts(file: InputFile) -> Iterator[Element]:
    """The tag and attributes of each element in the first megabytes, the root first."""
    encoding = "utf-8" if file.encoding else None
    parser = etree.XMLPullParser(["start"], resolve_entities=False, encoding=encoding)
    with _opened(file) as stream:
        for _ in range(MAX_RECORD_BYTES // 512):
            fault = None
            try:
                parser.feed(chunk) if (chunk := stream.read(512)) else parser.close()
            except etree.XMLSyntaxError as error:
                fault = error  # the elements before it come first
            yield from (_without_entities(element) for _, element in parser.read_events())
            if fault:
                raise fault
            if not chunk:
                return


def root(file: InputFile) -> Element:
    for element in starts(file):
        return element
    raise BadFileError(f"its first {MAX_RECORD_BYTES >> 20} MB hold no element. Check the file.")


def name(element: Element) -> str:
    """An element's name without its namespace."""
    return str(element.tag).rpartition("}")[2]


def namespace(element: Element) -> str:
    return str(element.tag).rpartition("}")[0][1:]


def ancestry(element: Element) -> list[Element]:
    """From the root down to it."""
    return [element, *element.iterancestors()][::-1]


def raw_text(element: Element) -> str:
    """An element as XML, for a reject."""
    return etree.tostring(element, encoding="unicode", with_tail=False)


def _drain(
    element: Element, is_record: Callable[[Element], bool]
) -> Generator[Element, None, Element]:
    """Yield and free what is complete. Returns the record, or else the leaf, that may not be."""
    while not is_record(element) and len(element):
        for child in element[:-1]:
            if is_record(child):
                yield child
            elif len(child):
                yield from _within(child, is_record)
        del element[:-1]
        element = element[0]
    return element


def _within(element: Element, is_record: Callable[[Element], bool]) -> Iterator[Element]:
    if is_record(element):
        yield element
    else:
        for child in element:
            yield from _within(child, is_record)


def _without_entities(top: Element) -> Element:
    dtd = top.getroottree().docinfo.internalDTD if top.getparent() is None else None
    if dtd is not None and dtd.entities():
        raise BadFileError("it declares XML entities, which are refused. Remove its DOCTYPE.")
    return top


@contextmanager
def _opened(file: InputFile) -> Iterator[BinaryIO]:
    """A declared encoding outranks the file's own declaration, which may be wrong."""
    try:
        with open_utf8(file) if file.encoding else file.open() as stream:
            yield stream
    except etree.XMLSyntaxError as error:
        line = f"line {max(error.lineno or 1, 1)}"
        cause = re.sub(r",? (use|try|see) (XML_|xml).*|, line \d+, column \d+$", "", error.msg)
        if "Excessive depth" in cause:
            raise BadFileError(
                f"{line}: its elements nest over {MAX_DEPTH} deep. Flatten them."
            ) from error
        if error.code == etree.ErrorTypes.ERR_INVALID_ENCODING and not file.encoding:
            western = Fix("If it is in Windows-1252", {"encoding": "cp1252"})
            raise Doubt(
                f"{line}: it is not in the encoding that it declares.", [western]
            ) from error
        raise BadFileError(
            f"{line}: the XML is cut short or malformed ({cause.strip().rstrip('.')}). "
            "Get the file again."
        ) from error
