"""Which column of a logger's export holds each channel."""

import re

from loaders.areas.racecar.packing import exports
from loaders.errors import UsageError
from loaders.formats.headers import key, key_without_unit
from loaders.records import InputFile

# What loggers call each channel, the best first, less case, punctuation and any unit.
USUAL_NAMES = {
    "time": "time timestamp datetime utctime elapsedtime sessiontime gpstime laptime",
    "lat": "latitude gpslatitude gpslat lat",
    "lon": "longitude gpslongitude gpslon gpslong lon lng long",
    "speed": "speed gpsspeed velocity groundspeed vehiclespeed corrspeed",
    "revs": "revs rpm enginespeed enginerpm engrpm ecurpm",
    "oil_temp": "oiltemp oiltemperature engineoiltemp engineoiltemperature engoiltemp ecuoilt",
    "brake_temp": "braketemp braketemperature braketempfl braketempfr braketemprl braketemprr",
}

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
            if channel != "time" or has_times
        }
        self.places = {channel: at for channel, at in found.items() if at is not None}
        if needed := [c for c in ("time", "lat", "lon") if c in found and found[c] is None]:
            no_times = " If it has no times, give --interval SECONDS." if "time" in needed else ""
            raise self._wrong_call(
                f"no column for {', '.join(map(_option, needed))}.{no_times} "
                "Give each by its header or number."
            )
        self.taken = {channel: self._label(at) for channel, at in self.places.items()}
        self.left_out = [
            self._label(at)
            for at in range(len(self.export.labels))
            if at not in self.places.values() and self._label(at)
        ]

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
