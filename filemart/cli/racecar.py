"""The racecar application's command: pack."""

from pathlib import Path
from typing import Annotated, Any

import typer

from filemart.cli.app import app
from filemart.cli.output import complain, count, say, short, table
from filemart.cli.paths import at_home
from filemart.cli.summaries import SHOWN
from filemart.lake.storage import open_storage
from filemart.workspace import Workspace
from loaders.errors import BadFileError, UsageError


def _column(holds: str) -> Any:
    return typer.Option(metavar="COLUMN", help=f"The column of {holds}.")


@app.command()
def pack(
    readings: Annotated[Path, typer.Argument(help="A data logger's CSV, workbook or .vbo.")],
    outing: Annotated[
        str, typer.Option(metavar="NAME", help="The outing, which names its folder.")
    ],
    time: Annotated[
        str | None, _column("times. Numbers are seconds, unless marked ms or written HHMMSS.ss")
    ] = None,
    date: Annotated[str | None, _column("dates, where the times have none")] = None,
    lat: Annotated[str | None, _column("latitude, in degrees")] = None,
    lon: Annotated[str | None, _column("longitude, in degrees")] = None,
    speed: Annotated[str | None, _column("speed")] = None,
    revs: Annotated[str | None, _column("engine speed")] = None,
    oil_temp: Annotated[str | None, _column("oil temperature")] = None,
    brake_temp: Annotated[str | None, _column("brake temperature")] = None,
    interval: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="The time between rows, for a log without times."),
    ] = None,
) -> None:
    """Write a logger's export into the landing zone, as an outing's three Avro files.

    A COLUMN is a header, a number from 1, or none. Usual headers, such as Latitude, need no option.
    Of several brakes it takes the front left, and of RaceChrono's speeds the GPS's.
    Preambles, # lines and rows of units are skipped. A time of day runs on past midnight.
    """
    from filemart.api.pack import folder_of, land
    from loaders.areas.racecar import packing
    from loaders.areas.racecar.packing.channels import USUAL_NAMES
    from loaders.records import InputFile

    workspace, readings = Workspace.here(), at_home(readings)
    given = time, date, lat, lon, speed, revs, oil_temp, brake_temp
    options = zip(USUAL_NAMES, given, strict=True)
    named = {channel: column for channel, column in options if column is not None}
    storage, folder = open_storage(workspace), folder_of(outing)
    if not readings.is_file():
        raise UsageError(f"{readings}: no such file.")
    try:
        packed = packing.pack(InputFile(readings.name, readings), named, interval)
    except BadFileError as error:
        reason = str(error).replace("run `filemart reload --quarantined`", "pack it again")
        raise BadFileError(f"{readings}: {reason}") from error
    keys = land(storage, folder, packed.files)

    columns = {"time": f"(every {interval} s)"} | packed.columns
    table(["channel", "column"], [(each, columns.get(each, "(none)")) for each in USUAL_NAMES])
    if packed.left_out:
        say(f"Left out {count(len(packed.left_out), 'column')}: {', '.join(packed.left_out)}.")
    if packed.empty_rows:
        say(f"Skipped {count(packed.empty_rows, 'row')} with nothing in the columns taken.")
    if not packed.has_dates:
        say(
            "Found no date, so times count from 1970-01-01. If the file has one, delete the files "
            "below and pack it again: with --date for a column, or with FILEMART_DATE_ORDER set to "
            "dmy or mdy for a date such as 04/03/2025 above the header."
        )
    say(f"Packed {count(packed.readings, 'reading')}. `filemart run` loads them from:")
    for key in keys:
        say(f"  {short(storage.url(key))}")
    if packed.rejects:
        complain(f"Left out {count(len(packed.rejects), 'row')} of {readings}:")
        for reject in packed.rejects[:SHOWN]:
            complain(f"  Line {reject.line_number}: {reject.reason}.")
        raise typer.Exit(3)
