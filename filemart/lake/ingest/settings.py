"""The settings that a load was read with, so that reading it again changes nothing."""

import json
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from filemart.lake.entries import Entry, Part, Status
from filemart.lake.parts import REJECTS, DamageError, conform, open_part
from filemart.lake.storage import Storage
from loaders.errors import BadFileError
from loaders.records import InputFile, RawBatch, ReadResult

TODAYS = "{}"  # no setting is kept, so each has today's value

Read = Callable[[InputFile], Iterable[RawBatch]]

_DATE_ORDER = "date_order"
_UNDECLARED = ("", "{}", "utf-8", "utf-16", "cp1252")  # what release 0.1.0 took with no setting
_CELLS = pa.schema(
    {"line_number": pa.int64(), "column": pa.string(), "is_time": pa.bool_(), "text": pa.string()}
)


@dataclass
class KeptSettings:
    """Those of one batch's loads. Release 0.1.0 recorded none: its rows are the evidence."""

    storage: Storage
    parts: Sequence[Part]
    loads: Collection[Entry]

    def of(self, load: Entry | None, file: InputFile, read: Read) -> dict[str, str]:
        if not load or load.status != Status.LOADED:
            return {}
        if load.settings is not None:
            return dict(json.loads(load.settings))
        return self._inferred(load, file, read)

    def _inferred(self, load: Entry, file: InputFile, read: Read) -> dict[str, str]:
        """The settings that give the stored rows again. Raises BadFileError if none is known to."""
        trial = replace(file, result=ReadResult({_DATE_ORDER: "dmy"}))
        deque(read(trial), maxlen=0)
        today = trial.result.asked
        declared = [n for n in today if n != _DATE_ORDER and today[n] not in _UNDECLARED]
        if not declared and _DATE_ORDER not in today:
            return {}
        stored = self._stored.filter(pc.field("read_id") == load.read_id)
        if not declared:  # then any other difference is a fix in the reader
            stored = stored.filter(pc.field("is_time"))
        choices = [{_DATE_ORDER: "dmy"}, {_DATE_ORDER: "mdy"}] if _DATE_ORDER in today else [{}]
        fitting = [each for each in choices if _gives(stored, read, file, each)]
        if len(fitting) != 1:
            names = [*declared, *(["FILEMART_DATE_ORDER"] if _DATE_ORDER in today else [])]
            raise BadFileError(
                "its settings were not recorded, and its stored rows do not confirm today's "
                f"({', '.join(names)}). Check those, then run `filemart reload --quarantined`."
            )
        return fitting[0]

    @cached_property
    def _stored(self) -> pa.Table:
        """The cells in the lake of the loads that recorded no settings."""
        unknown = [load.read_id for load in self.loads if load.settings is None]
        found = [_CELLS.append(pa.field("read_id", pa.string())).empty_table()]
        for part in self.parts:
            if part.table == REJECTS:
                continue
            with suppress(DamageError), open_part(self.storage, part) as file:
                if file.read(["read_id"]).filter(pc.field("read_id").isin(unknown)):
                    for batch in file.iter_batches():
                        rows = pa.table(batch).filter(pc.field("read_id").isin(unknown))
                        found += _cells(rows, "read_id")
        return pa.concat_tables(found)


def _gives(stored: pa.Table, read: Read, file: InputFile, settings: dict[str, str]) -> bool:
    """Whether reading it with these settings gives every stored cell, on the same line."""
    found = [_CELLS.empty_table()]
    for batch in read(replace(file, result=ReadResult(dict(settings)))):
        found += _cells(conform(batch.rows, batch.table.schema))
    return not stored.join(pa.concat_tables(found), _CELLS.names, join_type="left anti")


def _cells(rows: pa.Table, *others: str) -> Iterator[pa.Table]:
    """Each column's values. Whole numbers are left out, since readers count with them."""
    for field in rows.schema:
        if field.name != "read_id" and not pa.types.is_integer(field.type):
            cells = {
                "line_number": rows["line_number"],
                "column": pa.repeat(field.name, rows.num_rows),
                "is_time": pa.repeat(pa.types.is_temporal(field.type), rows.num_rows),
                "text": rows[field.name].cast(pa.string()),
            }
            yield pa.table(cells | {name: rows[name] for name in others}).drop_null()
