"""A logger's export as the three Avro files of an outing."""

import hashlib
import io
from dataclasses import dataclass
from datetime import datetime

from fastavro.write import Writer

from loaders.areas.racecar import clock
from loaders.areas.racecar.packing.logger_table import LoggerTable
from loaders.areas.racecar.sensors import SENSORS, schema_of
from loaders.errors import BadFileError
from loaders.formats.times import EPOCH
from loaders.records import InputFile, Reject

# Fixed, so that the same readings give the same bytes, and so a duplicate load.
_SYNC_MARKER = hashlib.sha256(b"filemart").digest()[:16]


@dataclass(frozen=True)
class Packed:
    files: dict[str, bytes]  # by sensor
    columns: dict[str, str]  # the logger's column for each channel that it has
    left_out: list[str]  # its other columns
    readings: int
    rejects: list[Reject]
    has_dates: bool


def pack(file: InputFile, named: dict[str, str], interval: float | None) -> Packed:
    table = LoggerTable(file, named, interval)
    files = {sensor: io.BytesIO() for sensor in SENSORS}
    gps, engine, brake = (
        Writer(content, schema_of(sensor), "deflate", sync_marker=_SYNC_MARKER)
        for sensor, content in files.items()
    )
    readings, rejects, has_dates = 0, [], False
    for reading in table.readings():
        if isinstance(reading, Reject):
            rejects.append(reading)
            continue
        readings += 1
        has_dates |= (reading["time"] or EPOCH) >= clock.FIRST_DATE
        time, get = _as_text(reading["time"]), reading.get
        position = {"Lat": get("lat"), "Lon": get("lon")}
        gps.write({"Time": time, "Position": position, "Speed": get("speed")})
        engine.write({"Time": time, "Revs": get("revs"), "OilTemp": get("oil_temp")})
        brake.write({"Time": time, "BrakeTemp": get("brake_temp")})
    if len(rejects) > readings:
        raise BadFileError(
            f"most rows are bad, the first on line {rejects[0].line_number}: {rejects[0].reason}. "
            "Check which columns the options name."
        )
    if not readings:
        raise BadFileError("it has a header and no readings. Export it from the logger again.")
    for writer in gps, engine, brake:
        writer.flush()
    contents = {sensor: content.getvalue() for sensor, content in files.items()}
    channels = table.channels
    return Packed(contents, channels.taken, channels.left_out, readings, rejects, has_dates)


def _as_text(time: datetime | None) -> str | None:
    if time is None:
        return None
    if time >= clock.FIRST_DATE:
        return time.isoformat()
    if time.date() == EPOCH.date():
        return time.time().isoformat()
    return f"{(time - EPOCH).total_seconds():.6f}"
