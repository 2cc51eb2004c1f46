"""What passes between the loader and a reader: a file goes in, batches of raw rows come out."""

import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import BinaryIO, NamedTuple

import pyarrow as pa

from loaders.errors import BadFileError
from loaders.settings import Column, Need, SourceSpec

RECORD_HASH = "filemart_hash"  # a raw column of the tables that `has_hash`

_WRAPPERS = re.compile(r"(\.(gz|bz2|xz|zst|pgp|gpg)|(?<=\.json)\.asc|(?<=\.(xls|xml|csv))\.asc)+$")
_SHEET, _UNIT = "sheet after line ", "unit of "
FIRST_REJECT = "first reject"  # a fact for the guards alone, since it quotes a cell
_PLACEMENT = ("part", "dates", "text length", FIRST_REJECT)


class FileFinding(NamedTuple):
    """Something in a file that was read rightly but deserves a look."""

    kind: str
    detail: str
    advice: str


class Placement(NamedTuple):
    """What says where a file's rows stand among those of the source's other files."""

    dated_at: datetime | None = None
    part: str = ""  # the period that its path names or, where rows name the periods, its path
    dates: int = 0  # how many its name holds
    text_length: int = 0  # of the values of a `latest_by` column of text
    first_reject: str = ""

    def stored(self) -> dict[str, str]:
        date = self.dated_at.isoformat() if self.dated_at else ""
        others = zip(_PLACEMENT, self[1:], strict=True)
        return {"snapshot": date} | {key: str(value) for key, value in others if value}

    @classmethod
    def from_stored(cls, stored: str | None) -> "Placement":
        facts = json.loads(stored or "{}")
        date = datetime.fromisoformat(facts["snapshot"]) if facts.get("snapshot") else None
        part, dates, length, reject = (facts.get(key, "") for key in _PLACEMENT)
        return cls(date, part, int(dates or 0), int(length or 0), reject)


@dataclass
class ReadResult:
    """What reading a file found, besides its rows. It is filled even if the file is held."""

    settings: dict[str, str] = field(default_factory=dict)  # those that a reload must keep
    asked: dict[str, str] = field(default_factory=dict)  # today's value of each of those
    versions: dict[str, str] = field(default_factory=dict)  # the digests of its source's settings
    records: int | None = None  # as its format's reader counted them, before any was judged
    skipped: dict[str, int] = field(default_factory=dict)  # lines that are no records, by sheet
    headers: dict[str, bool] = field(default_factory=dict)  # whether each was read
    units: dict[str, str] = field(default_factory=dict)  # by column, where none is declared
    sheets: dict[int, str] = field(default_factory=dict)  # by the number of lines before each
    findings: list[FileFinding] = field(default_factory=list)
    placement: Placement | None = None

    def stored(self) -> dict[str, str]:
        """What the ledger keeps of it, under the keys of the lake's format."""
        return {
            **self.versions,
            **{f"{_SHEET}{line}": name for line, name in self.sheets.items()},
            **{f"{_UNIT}{column}": unit for column, unit in self.units.items()},
            **(self.placement.stored() if self.placement else {}),
        }

    @classmethod
    def from_stored(cls, stored: str | None) -> "ReadResult":
        """Its units and sheets, from the JSON in a ledger entry."""
        pairs = json.loads(stored or "{}").items()
        return cls(
            units={k.removeprefix(_UNIT): v for k, v in pairs if k.startswith(_UNIT)},
            sheets={int(k.removeprefix(_SHEET)): v for k, v in pairs if k.startswith(_SHEET)},
        )


@dataclass(frozen=True)
class InputFile:
    """One file, already out of its wrappers."""

    name: str
    content: bytes | Path
    folders: tuple[str, ...] = ()  # below landing/<area>/, then those inside its zip
    packed_in: tuple[str, ...] = field(default=(), kw_only=True)  # its zips' names, outermost first
    # The paths of all the members of its zip.
    beside: frozenset[str] = field(default=frozenset(), kw_only=True, compare=False, repr=False)
    result: ReadResult = field(default_factory=ReadResult, compare=False)
    encoding: str = field(default="", compare=False)  # as declared, for text that is not Unicode
    area: str = field(default="", compare=False)

    def setting(self, name: str, current: str) -> str:
        """The value that this file was first read with, so that a reload changes nothing."""
        self.result.asked[name] = current
        return self.result.settings.setdefault(name, current)

    @property
    def size(self) -> int:
        return len(self.content) if isinstance(self.content, bytes) else self.content.stat().st_size

    @property
    def suffix(self) -> str:
        """That of its content: .csv for a.csv.gz."""
        return PurePosixPath(_WRAPPERS.sub("", self.name.lower())).suffix

    def open(self) -> BinaryIO:
        if isinstance(self.content, bytes):
            return io.BytesIO(self.content)
        return self.content.open("rb")


@dataclass(frozen=True)
class RawTable:
    """A source table. Its rows also have a read_id and a line_number."""

    name: str
    columns: tuple[Column, ...]
    needs: tuple[Need, ...] = ()
    spec: SourceSpec = field(default_factory=SourceSpec)
    lists: tuple["RawTable", ...] = ()  # the tables of the lists within its records
    is_read_again: bool = False  # whether a run reads past files again when it is redeclared

    @property
    def mode(self) -> str:
        """Empty unless filemart applies it. A custom loader's models decide for themselves."""
        return self.spec.mode if self.is_read_again else ""

    @property
    def is_whole(self) -> bool:
        """Whether each file is the whole table, or the whole of the period that its path names."""
        in_path = {each.name for each in self.columns if each.is_from_path}
        return self.mode in ("replace", "snapshot") and in_path.issuperset(self.spec.per)

    @property
    def has_hash(self) -> bool:
        """Whether its records are told apart by a hash, which covers the items of their lists."""
        return self.mode == "append" and (self.spec.overlap == "skip" or bool(self.lists))

    @property
    def is_private(self) -> bool:
        """Whether it, or one of its lists, has a column under `drop` or `hash`."""
        return any(each.spec.private for each in (self, *self.lists))

    @property
    def compared_columns(self) -> list[Column]:
        """Those that make two rows equal."""
        return [each for each in self.columns if each.history and each.origin != "file_date"]

    @property
    def stored_columns(self) -> tuple[Column, ...]:
        return (*self.columns, Column(RECORD_HASH, "bigint")) if self.has_hash else self.columns

    @cached_property
    def schema(self) -> pa.Schema:
        declared = [(column.name, column.arrow_type) for column in self.stored_columns]
        return pa.schema([("read_id", pa.string()), ("line_number", pa.int64()), *declared])


class Reject(NamedTuple):
    line_number: int
    reason: str
    raw_text: str


@dataclass(frozen=True)
class RawBatch:
    """Some of a file's rows: line_number, and those of the table's columns that the file has."""

    table: RawTable
    rows: pa.Table
    rejects: Sequence[Reject] = ()
    records: int | None = None  # rows of the file behind them, where one became several

    @property
    def rows_loaded(self) -> int:
        return self.rows.num_rows if self.records is None else self.records


def with_column(rows: pa.Table, name: str, values: pa.Array | pa.ChunkedArray) -> pa.Table:
    """The rows, with these values in the place of that column's."""
    return rows.set_column(rows.column_names.index(name), name, values)


def mostly_good(
    batches: Iterable[RawBatch], advice: str = "Fix the file and drop it again."
) -> Iterator[RawBatch]:
    """Pass batches on, but refuse a file of mostly bad rows: the rest cannot be trusted."""
    loaded = rejected = 0
    first: Reject | None = None
    for batch in batches:
        loaded += batch.rows_loaded
        rejected += len(batch.rejects)
        first = first or min(batch.rejects, default=None)
        yield batch
    if first and rejected > loaded:
        raise BadFileError(
            f"most rows are bad ({rejected:,} of {loaded + rejected:,}), the first on line "
            f"{first.line_number}: {first.reason.rstrip('.')}. {advice}"
        )
