"""Files of any device, in any format: landing/devices/<device_type>/[<device_id>/]<file>."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from loaders.areas.devices import hints, seed
from loaders.areas.devices.decimal_marks import DecimalMarks
from loaders.areas.devices.observations import Observations
from loaders.areas.devices.overlaps import Overlaps
from loaders.areas.devices.rows import Rows
from loaders.areas.devices.spec import NO_FIELD, DeviceSpec, spec_of
from loaders.doubts import Doubt, Fix
from loaders.errors import BadFileError, SourceConfigError
from loaders.records import InputFile, RawBatch, ReadResult, Reject

MAX_FIXES = 6
MAX_TRIALS = 40

_READING = ["reading_at", "field_number"]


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
    except Doubt as doubt:
        fixes = list(islice(_working_fixes(file, row, doubt), MAX_FIXES))
        advice = seed.offer(file.folders[0], fixes) if fixes else doubt.advice
        raise BadFileError(f"{doubt.cause} {advice}".strip()) from doubt


def _working_fixes(file: InputFile, row: Mapping[str, str], doubt: Doubt) -> Iterator[Fix]:
    """The rows of the seed that would load the file, the simplest first. Each has been tried."""
    waiting = deque(Fix(fix.when, {**row, **fix.settings}) for fix in doubt.fixes)
    tried = [dict(row)]
    while waiting and len(tried) <= MAX_TRIALS:
        when, settings, *_ = waiting.popleft()
        if (cells := {name: cell for name, cell in settings.items() if cell}) in tried:
            continue
        tried.append(cells)
        try:
            if _gives_numbers(replace(file, result=ReadResult()), cells):
                yield Fix(when, cells)
        except Doubt as further:
            waiting += (
                Fix(f"{when}, and {fix.when.removeprefix('If ')}", {**cells, **fix.settings})
                for fix in further.fixes
            )
        except (BadFileError, SourceConfigError):
            continue


def _gives_numbers(file: InputFile, row: Mapping[str, str]) -> bool:
    """Whether the row gives some numbers a time, and loads more records than it rejects."""
    numbers = balance = 0
    for batch in read_as(file, row):
        balance += batch.rows_loaded - len(batch.rejects)
        numbers += batch.rows.num_rows and len(batch.rows.select(_READING).drop_null())
    return numbers > 0 and balance > 0


def read_as(file: InputFile, row: Mapping[str, str]) -> Iterator[RawBatch]:
    """Read a file as this row of the seed says. Raises a Doubt if that is not enough."""
    spec = spec_of(row, seed.usual_names())
    observations = Observations(file, spec)
    found, overlaps, tally = observations.found, Overlaps(observations), _Tally(file, spec)
    is_told_apart = spec.name_field == NO_FIELD or seed.names_its_values(file.folders[0])
    marks = DecimalMarks(spec.decimal_mark, found.format, found.delimiter)
    new_rows = partial(Rows, file.folders[0], spec, marks, found.units)
    rows, number = new_rows(), 0
    for each in observations:
        if isinstance(each, Reject):
            number += 1
            rows.reject(each)
            tally.rejected += 1
            tally.first_reject = tally.first_reject or each
        else:
            rows.records += 1
            tally.loaded += 1
            for observed in each:
                rows.add(observed, number := number + 1)
                tally.has_time |= observed.instant is not None
                tally.has_device |= observed.device is not None
                tally.has_name |= observed.name is not None
                if not is_told_apart:
                    overlaps.note(observed)
        if rows.is_full():
            yield rows.batch()
            rows = new_rows()
    tally.check(is_log=found.format == "log")
    overlaps.check()
    yield rows.batch()


@dataclass
class _Tally:
    """Whether a file's records, taken together, have what a reading needs."""

    file: InputFile
    spec: DeviceSpec
    loaded: int = 0
    rejected: int = 0
    first_reject: Reject | None = None
    has_time: bool = False
    has_device: bool = False
    has_name: bool = False

    def check(self, is_log: bool) -> None:
        sample, spec = partial(hints.Sample, self.file, self.spec), self.spec
        # Most lines of a log may be messages that its pattern is not meant to match.
        is_bad = not self.loaded if is_log else self.rejected > self.loaded
        if is_bad and (first := self.first_reject):
            raise sample().no_time(
                f"most records are bad ({self.rejected:,} of {self.loaded + self.rejected:,}), "
                f"the first on line {first.line_number}: {first.reason.rstrip('.')}."
            )
        if not self.loaded:
            return
        if not self.has_time:
            raise sample().no_time(_lack("time", "time_field", spec.time_field))
        if not self.has_device:
            raise sample().no_device(_lack("device", "device_id_field", spec.device_id_field))
        if not self.has_name and spec.name_field not in ("", NO_FIELD):
            unnamed = Fix("If its values need no name", {"name_field": ""})
            raise Doubt(_lack("name", "name_field", spec.name_field), [unnamed])


def _lack(what: str, column: str, declared: str) -> str:
    wanted = f"the {column} {declared!r}" if declared else f"a {what} of a usual name"
    return f"no record has {wanted}."
