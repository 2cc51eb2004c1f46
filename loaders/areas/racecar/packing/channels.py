"""Which column of a logger's export holds each channel."""

import re
from collections.abc import Iterator
from itertools import islice

from loaders.areas.racecar import clock
from loaders.areas.racecar.packing import exports
from loaders.errors import UsageError
from loaders.formats.headers import key, key_without_unit
from loaders.formats.numbers import MISSING
from loaders.formats.tabular.rows import Row
from loaders.records import InputFile

# What loggers call each channel, the best first, less case, punctuation and any unit.
USUAL_NAMES = {
    "time": "time timestamp datetime utctime elapsedtime sessiontime gpstime laptime",
    "date": "date utcdate gpsdate",
    "lat": "latitude gpslatitude gpslat lat",
    "lon": "longitude gpslongitude gpslon gpslong lon lng long",
    "speed": "speed gpsspeed velocity groundspeed vehiclespeed corrspeed",
    "revs": "revs rpm enginespeed enginerpm engrpm ecurpm",
    "oil_temp": "oiltemp oiltemperature engineoiltemp engineoiltemperature engoiltemp ecuoilt",
    "brake_temp": "braketemp braketemperature braketempfl braketempfr braketemprl braketemprr",
}

NO_COLUMN = "none"

# A second clock, which dates a first that only counts seconds.
_OTHER_CLOCKS = "timestamp datetime utctime utc gpstime unixtime"
_BARE_UNIT = re.compile(r"[ _](km/?h|kph|mph|m/?s|knots|deg|s|c|f)$", re.IGNORECASE)


class Channels:
    """`named` gives a channel's column by its header or number; the others go by usual names."""

    def __init__(self, file: InputFile, named: dict[str, str], has_times: bool) -> None:
        known = {*" ".join(USUAL_NAMES.values()).split()}
        known |= {key(name) for name in named.values() if not name.isdecimal()}
        self.export = exports.read(file, lambda cell: not known.isdisjoint(_spellings(cell)))
        self._file_name, self._headers = file.name, self.export.headers
        found = {
            channel: self._named(channel, named[channel])
            if channel in named
            else self._only(channel, usual.split())
            for channel, usual in USUAL_NAMES.items()
            if (channel != "time" or has_times) and named.get(channel) != NO_COLUMN
        }
        self.places = {channel: at for channel, at in found.items() if at is not None}
        self._check_needed(["time"] * has_times + ["lat", "lon"])
        if "date" not in named:
            self._settle_date()
        self.taken = {channel: self._label(at) for channel, at in self.places.items()}
        self.left_out = [
            self._label(at)
            for at in range(len(self.export.labels))
            if at not in self.places.values() and self._label(at)
        ]

    def texts(self, channel: str) -> Iterator[str]:
        """Its cells that are not blank."""
        return self._texts(self.places[channel])

    def _texts(self, place: int) -> Iterator[str]:
        cells = (row.cells[place].strip() for row in self.export.rows() if isinstance(row, Row))
        return (cell for cell in cells if cell.lower() not in MISSING)

    def _check_needed(self, channels: list[str]) -> None:
        needed = [channel for channel in channels if channel not in self.places]
        if needed == ["lat", "lon"] and self._headers:
            raise self._wrong_call(
                "it has no latitude or longitude, and laps need GPS. Export it with its GPS "
                "channels or, if they have other names, give them as --lat and --lon."
            )
        if needed:
            no_times = " If it has no times, give --interval SECONDS." if "time" in needed else ""
            raise self._wrong_call(
                f"no column for {', '.join(map(_option, needed))}.{no_times} "
                "Give each by its header or number."
            )

    def _settle_date(self) -> None:
        """Times that have their dates need no column of them."""
        if "time" in self.places and self._has_dates(self.places["time"]):
            self.places.pop("date", None)
        elif "date" not in self.places:
            clocks = set(_OTHER_CLOCKS.split())
            for at, header in enumerate(self._headers):
                if clocks & _spellings(header) and self._has_dates(at):
                    self.places.setdefault("date", at)
        elif not self._has_dates(at := self.places["date"]):
            if text := next(self._texts(at), None):
                raise self._wrong_call(
                    f"{self._label(at)} is {text[:60]!r}, not a date. Save it as 2024-06-15, or "
                    f"give --date {NO_COLUMN} to time the laps without."
                )
            del self.places["date"]

    def _has_dates(self, place: int) -> bool:
        """In either order of day and month. A GPS may write none until it has a fix."""
        texts = list(islice(self._texts(place), 1000))
        found = [
            clock.moment(text, lambda: "dmy") or clock.moment(text, lambda: "mdy")
            for text in texts[:1] + texts[-1:]
        ]
        return any(each >= clock.FIRST_DATE for each in found if each)

    def _named(self, channel: str, name: str) -> int:
        if name.isdecimal() and name not in self._headers:
            place = int(name) - 1 if 1 <= int(name) <= len(self.export.labels) else None
        elif self._headers.count(name) == 1:
            place = self._headers.index(name)
        else:
            place = self._only(channel, [key(name)])
        if place is None:
            raise self._wrong_call(f"no column {name!r}, which {_option(channel)} names.")
        return place

    def _only(self, channel: str, names: list[str]) -> int | None:
        for name in names:
            places = [at for at, header in enumerate(self._headers) if name in _spellings(header)]
            # RaceChrono gives a channel from each of its sources, the GPS first.
            if len(places) > 1 and not self.export.is_racechrono:
                rivals = " and ".join(map(self._label, places))
                raise self._wrong_call(f"{rivals} could each be {_option(channel)}. Name one.")
            if places:
                return places[0]
        return None

    def _label(self, place: int) -> str:
        if not self._headers:
            return f"column {place + 1}"
        header = self._headers[place]
        is_repeated = header and self._headers.count(header) > 1
        return f"{header} (column {place + 1})" if is_repeated else header

    def _wrong_call(self, problem: str) -> UsageError:
        has = f"Its columns: {', '.join(self._headers[:60])}."
        if not self._headers:
            has = f"It has no header, so its columns are 1 to {len(self.export.labels)}."
        return UsageError(f"{self._file_name}: {problem} {has}")


def _spellings(header: str) -> set[str]:
    return {key(header), key_without_unit(header), key(_BARE_UNIT.sub("", header.strip()))}


def _option(channel: str) -> str:
    return "--" + channel.replace("_", "-")
