"""The Avro files that the car's application uploads after an outing, one for each sensor."""

import unicodedata
from collections.abc import Iterator
from itertools import groupby

import pyarrow as pa
import pyarrow.compute as pc

from loaders.areas.racecar import clock
from loaders.areas.racecar.columns import SensorBatch, sensor_batches
from loaders.errors import BadFileError
from loaders.formats.detect import format_of
from loaders.formats.times import EPOCH
from loaders.records import InputFile, RawBatch, Reject, mostly_good
from loaders.sources import source

MAX_OUTING_LENGTH = 200

_NEEDS_FOLDER = (
    "it has no folder and its times have no dates, so it would overwrite the last outing. "
    "Drop it in a folder of its own, landing/racecar/<outing>/."
)


def identity(file: InputFile) -> str:
    """The outing's folder in any letter case: on Windows, Monza and monza are one folder."""
    return _outing(file).casefold()


def read(file: InputFile) -> Iterator[RawBatch]:
    """Stage one sensor's file, whatever its name."""
    if len(_outing(file)) > MAX_OUTING_LENGTH:
        raise BadFileError(
            f"its folder's name is over the limit of {MAX_OUTING_LENGTH} characters. Shorten it."
        )
    if file.suffix in (".csv", ".tsv", ".xlsx", ".vbo") and format_of(file) != "avro":
        raise BadFileError(
            "it has no Avro container header. If it is a logger's export, give it to "
            "`filemart pack FILE --outing NAME`."
        )
    yield from mostly_good(_batches(file))


def _outing(file: InputFile) -> str:
    # A zip in an outing's folder often holds that folder again.
    folders = groupby(filter(None, map(str.strip, file.folders)), str.casefold)
    return unicodedata.normalize("NFC", "/".join(next(same) for _, same in folders))


def _batches(file: InputFile) -> Iterator[RawBatch]:
    outing, last_time = _outing(file), None
    for batch in sensor_batches(file):
        times = batch.columns["reading_time"]
        if last_time is None:
            last_time = times[0] if times[0].is_valid else _first_time(file)
            if not outing and not clock.has_date(last_time).as_py():
                raise BadFileError(_NEEDS_FOLDER)
        nearest = pc.fill_null_forward(times).fill_null(last_time)
        last_time = nearest[-1]

        unplaced = dict(batch.bad_times)
        if not outing:
            undated = pc.indices_nonzero(pc.invert(clock.has_date(times))).to_pylist()
            unplaced |= dict.fromkeys(undated, "its time has no date, and its file has no folder")
        labels = {"sensor": batch.sensor, "outing": outing, "outing_key": identity(file)}
        rows = pa.table(
            {
                "line_number": pa.arange(batch.first_number, batch.first_number + len(times)),
                **{name: pa.repeat(label, len(times)) for name, label in labels.items()},
                "nearest_time": nearest,
                **batch.columns,
            }
        )
        if unplaced:
            rows = rows.filter(pa.array(index not in unplaced for index in range(len(times))))
        rejects = _rejects(batch, batch.bad_values | unplaced)
        yield RawBatch(source("racecar", "readings"), rows, rejects, len(times) - len(rejects))


def _first_time(file: InputFile) -> pa.Scalar:
    """Look ahead, for a GPS that starts to record before it knows the time."""
    known = (batch.columns["reading_time"].drop_null() for batch in sensor_batches(file))
    return next((times[0] for times in known if len(times)), pa.scalar(EPOCH))


def _rejects(batch: SensorBatch, reasons: dict[int, str]) -> list[Reject]:
    return [
        Reject(batch.first_number + index, reason, batch.as_text(index))
        for index, reason in sorted(reasons.items())
    ]
