"""Files of any device, in any format: landing/devices/<device_type>/[<device_id>/]<file>."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import islice

import pyarrow.compute as pc

from loaders.areas.devices import hints, seed
from loaders.areas.devices.entries import Entries
from loaders.areas.devices.overlaps import Overlaps
from loaders.areas.devices.rows import Rows
from loaders.areas.devices.settings import Settings, settings
from loaders.areas.devices.shapes import NO_FIELD
from loaders.areas.devices.values import DecimalMarks
from loaders.errors import BadFileError
from loaders.formats.flat.record import Answer, InDoubtError
from loaders.records import InputFile, RawBatch, ReadResult, Reject

MAX_ANSWERS = 6
MAX_TRIALS = 40


def identity(file: InputFile) -> str:
    return "/".join(file.folders[:2])


def read(file: InputFile) -> Iterator[RawBatch]:
    """Stage every field of every record. Which of them are readings is for the models to say."""
    if not file.folders:
        raise BadFileError(
            "it has no device type. Drop it in landing/devices/<device_type>/, "
            "or load it with --folder <device_type>."
        )
    return _read_or_ask(file, seed.row_for(file))


def _read_or_ask(file: InputFile, row: Mapping[str, str]) -> Iterator[RawBatch]:
    try:
        yield from read_as(file, row)
    except InDoubtError as doubt:
        if answers := list(islice(_working(file, row, doubt), MAX_ANSWERS)):
            raise InDoubtError(doubt.cause, [], seed.offer(file.folders[0], answers)) from doubt
        raise


def _working(file: InputFile, row: Mapping[str, str], doubt: InDoubtError) -> Iterator[Answer]:
    """Whole rows that give numbers, the simplest first. Each is tried, so that it can be pasted."""
    waiting = deque(Answer(meaning, {**row, **cells}) for meaning, cells in doubt.answers)
    tried = [dict(row)]
    while waiting and len(tried) <= MAX_TRIALS:
        meaning, cells = waiting.popleft()
        if (cells := {name: cell for name, cell in cells.items() if cell}) in tried:
            continue
        tried.append(cells)
        try:
            if _gives_numbers(replace(file, result=ReadResult()), cells):
                yield Answer(meaning, cells)
        except InDoubtError as further:
            waiting += (
                Answer(f"{meaning}, and {each.meaning}", cells | each.cells)
                for each in further.answers
            )
        except (BadFileError, ValueError):
            continue


def _gives_numbers(file: InputFile, row: Mapping[str, str]) -> bool:
    """Whether the row reads some numbers, and loads more records than it rejects."""
    numbers = balance = 0
    for batch in read_as(file, row):
        balance += batch.rows_loaded - len(batch.rejects)
        numbers += batch.rows.num_rows and pc.count(batch.rows["field_number"]).as_py()
    return numbers > 0 and balance > 0


def read_as(file: InputFile, row: Mapping[str, str]) -> Iterator[RawBatch]:
    """Read a file as this row of the seed says. Raises InDoubtError if that is not enough."""
    declared = settings(row, seed.usual_names())
    entries = Entries(file, declared)
    found, overlaps, tally = entries.found, Overlaps(entries), _Tally(file, declared)
    is_told_apart = declared.name_field == NO_FIELD or seed.names_its_values(file.folders[0])
    marks = DecimalMarks(declared.decimal_comma, found.format, found.delimiter)
    new_rows = partial(Rows, file.folders[0], marks, declared.missing, found.units)
    rows, number = new_rows(), 0
    for each in entries:
        if isinstance(each, Reject):
            number += 1
            rows.reject(each)
            tally.rejected += 1
            tally.first_reject = tally.first_reject or each
        else:
            rows.records += 1
            tally.loaded += 1
            for entry in each:
                rows.add(entry, number := number + 1)
                tally.has_time |= entry.instant is not None
                tally.has_device |= entry.device is not None
                tally.has_name |= entry.name is not None
                if not is_told_apart:
                    overlaps.note(entry)
        if rows.is_full():
            yield rows.batch()
            rows = new_rows()
    tally.check(is_log=found.format == "log")
    overlaps.check()
    yield rows.batch()


class _Tally:
    """Whether a file's records, taken together, have what a reading needs."""

    def __init__(self, file: InputFile, declared: Settings) -> None:
        self.file, self.declared = file, declared
        self.loaded = self.rejected = 0
        self.first_reject: Reject | None = None
        self.has_time = self.has_device = self.has_name = False

    def check(self, is_log: bool) -> None:
        sample, options = partial(hints.Sample, self.file, self.declared), self.declared.options
        # A log may well be mostly lines of other kinds.
        if (first := self.first_reject) and (not self.loaded if is_log else self.is_mostly_bad):
            raise sample().no_time(
                f"most records are bad ({self.rejected:,} of {self.loaded + self.rejected:,}), "
                f"the first on line {first.line_number}: {first.reason.rstrip('.')}"
            )
        if not self.loaded:
            return
        if not self.has_time:
            raise sample().no_time(_lack("time", "time_field", options.time_field))
        if not self.has_device:
            raise sample().no_device(_lack("device", "device_id_field", options.id_field))
        if not self.has_name and self.declared.name_field not in ("", NO_FIELD):
            raise InDoubtError(
                _lack("name", "name_field", self.declared.name_field),
                [Answer("its values need no name", {"name_field": ""})],
            )

    @property
    def is_mostly_bad(self) -> bool:
        return self.rejected > self.loaded


def _lack(what: str, column: str, declared: str) -> str:
    return (
        f"no record has {f'the {column} {declared!r}' if declared else f'a {what} of a usual name'}"
    )
