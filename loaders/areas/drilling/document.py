"""One WITSML file, whose objects are all of one kind."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from loaders.formats.structured import xml
from loaders.records import InputFile


@dataclass
class Document:
    file: InputFile
    kind: str  # of its objects, such as wellbore
    version: str
    namespace: str
    records: int = 0  # data rows, stations or objects, counted as they are split off

    def is_object(self, element: xml.Element | None) -> bool:
        if element is None or xml.name(element).lower() != self.kind.lower():
            return False
        parent = element.getparent()
        return parent is None or parent.getparent() is None

    def objects(self) -> Iterator[tuple[xml.Element, Iterator[xml.Element]]]:
        """Each object, with its children as a stream."""
        children = xml.elements(self.file, lambda each: self.is_object(each.getparent()))
        for element, own in groupby(children, xml.Element.getparent):
            assert element is not None
            yield element, own

    def counted(self, records: Iterable[xml.Element]) -> Iterator[xml.Element]:
        for record in records:
            self.records += 1
            yield record
