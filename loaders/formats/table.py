"""What every format gives the reader: its tables, and their records in chunks of Arrow arrays."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from loaders.records import InputFile, Reject

AROUND = "../"  # starts the name of a member that stands outside the records, and describes them


class Frame(NamedTuple):
    """The records of a chunk, or the items of one of their lists."""

    columns: dict[str, pa.Array]  # by header; text, unless the format has types
    line_numbers: pa.Array  # of each one's record
    parent_positions: pa.Array = None  # of the item that holds each, in a list within a list

    @property
    def positions(self) -> pa.Array:
        """Counted from 1 in each record."""
        first = pc.index_in(self.line_numbers, self.line_numbers)
        return pc.subtract(pa.arange(1, len(first) + 1), first).cast(pa.int32())

    def filter(self, mask: pa.Array) -> "Frame":
        columns = {name: cells.filter(mask) for name, cells in self.columns.items()}
        parents = self.parent_positions and self.parent_positions.filter(mask)
        return Frame(columns, self.line_numbers.filter(mask), parents)


class Chunk(NamedTuple):
    """Some records in a row, before their values are converted."""

    frames: dict[str, Frame]  # by the list's path; the records are under ""
    text_of: Callable[[int], str]  # a record as it is written, by its place in the chunk
    rejects: Sequence[Reject] = ()  # what is no record. A reason never quotes an ignored column

    @property
    def records(self) -> Frame:
        return self.frames[""]

    def take(self, places: Sequence[int]) -> "Chunk":
        """These of its records, with their items."""
        lines = self.records.line_numbers.take(pa.array(places, pa.int64()))
        frames = {k: v.filter(pc.is_in(v.line_numbers, lines)) for k, v in self.frames.items()}
        return Chunk(frames, lambda at: self.text_of(places[at]), self.rejects)


@dataclass(frozen=True)
class FileTable:
    """A place in a file that holds records."""

    file: InputFile
    format: str  # text, workbook, json, jsonl, xml, parquet or avro
    scan: Callable[[], Iterator[Chunk]]  # each call starts at the first record
    name: str = ""  # of its sheet, or the path of its records

    # Text and workbooks also have these.
    headers: Sequence[str] = ()  # as written, with those of the columns that a scan leaves out
    places: Sequence[str] = ()  # the name of each field of a line, before any is unpivoted
    delimiter: str = ""  # a workbook has none
    lines_before: int = 0  # those of the sheets before it
    text_columns: Collection[str] = ()  # those that look like numbers, but are stored as text
    is_heading: Callable[[Reject], bool] = lambda reject: False  # whether it repeats the header
