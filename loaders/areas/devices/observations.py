"""Give each record of a file its device, its time and its name, or ask what they are."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple
from unicodedata import normalize

from loaders.areas.devices import hints, misdating, records
from loaders.areas.devices.clock import Clock, moment
from loaders.areas.devices.names import NUMBERING, Role
from loaders.areas.devices.records.record import Record, with_parent_fields
from loaders.areas.devices.shapes import Shape, shapes_for
from loaders.areas.devices.spec import ITS_LIST, NO_FIELD, DeviceSpec
from loaders.areas.devices.values import as_text, as_time, dotted, is_number, is_time_of_day
from loaders.doubts import Doubt, Fix
from loaders.errors import BadFileError
from loaders.formats import date_order, times
from loaders.records import InputFile, Reject

MAX_ID_LENGTH = 200

# Folders such as 2025-03-04/ and hub/0/2025/03/04/ name no device.
_DATED = re.compile(r"(\w+=)?(19|20)\d\d([-_]?\d\d){0,3}/|.*/(\w+=)?20\d\d(/(\w+=)?\d\d?){2}/")
_UNDER_A_THOUSAND = re.compile(r"(\d{1,3})(?:[.,]0+)?")
_DAY, _YEAR = timedelta(days=1), timedelta(days=366)


class Observation(NamedTuple):
    """A record, with its device and its time."""

    record: Record
    shape: Shape
    device: str | None
    instant: int | None  # microseconds since 1970
    time: tuple[str, ...]  # the fields that gave it
    name: str | None  # what the record calls its value
    part: str | None  # the probe, channel or the like that it is of


class Observations:
    """One pass over a file. A record gives several if objects in it have their own time."""

    def __init__(self, file: InputFile, spec: DeviceSpec) -> None:
        self.file, self.spec = file, spec
        self.found = records.read(file, spec)
        self._clock = Clock(
            spec.time_format, spec.time_zone, lambda: self._date_order, self.found.notes
        )
        self._shape = shapes_for(spec, self.found.format)
        self._watched: dict[tuple[Shape, tuple[str, ...]], tuple[str, list[str]]] = {}
        self._named: set[tuple[str, str | None]] = set()
        below = file.folders[1:]
        is_dated = _DATED.match("/".join(below) + "/")
        self._folder = below[0] if below and not is_dated else None

    def __iter__(self) -> Iterator[list[Observation] | Reject]:
        may_be_a_day = self.found.format == "csv" and not self.spec.time_field
        for record in self.found.records:
            if may_be_a_day and isinstance(record, Record):
                misdating.check_day_per_row(record)
                may_be_a_day = False
            try:
                yield record if isinstance(record, Reject) else self._observed(record)
            except ValueError as error:
                assert isinstance(record, Record)
                yield record.rejected(str(error))

    def _observed(self, record: Record) -> list[Observation]:
        shape = self._shape(record)
        if shape.inner and (pieces := _split(record, shape)):
            return [each for piece in pieces for each in self._observed(piece)]
        device = self._device(record, shape)
        instant, time = self._time(record, shape, device)
        if instant is not None:
            self._check_time(record, shape, instant, time)
            if shape.milliseconds:
                instant += 1000 * self._milliseconds(record, shape.milliseconds)
                time = (shape.milliseconds, *time) if self.spec.millisecond_field else time
        elif not self.spec.record_path:
            _check_for_timed_items(record, shape)
        name = self._name(record, shape)
        part = part_of(record, shape) if shape.parts or record.place else None
        return [Observation(record, shape, device, instant, time, name, part)]

    def _name(self, record: Record, shape: Shape) -> str | None:
        """Empty if the record lacks the name that others like it have, and so gives no reading."""
        if self.spec.name_field == ITS_LIST:
            return record.place or None
        if shape.naming:
            self._named.add((record.place, shape.value))
            return _joined(record, shape.naming)
        return "" if shape.value and (record.place, shape.value) in self._named else None

    def _device(self, record: Record, shape: Shape) -> str | None:
        """None if nothing names one. Raises ValueError if its id is empty or too long."""
        device = _id(record, shape.devices[0]) if shape.devices else ""
        if shape.devices[1:] and any(_id(record, rival) != device for rival in shape.devices):
            raise hints.which_of("device_id_field", shape.devices)
        device = (
            device
            or _id(record, shape.sender)
            or self._default_device(record)
            or self._folder
            or _id(record, shape.possible_device)
        )
        if shape.devices and not device:
            raise ValueError(f"{shape.devices[0]} is empty")
        if len(device) > MAX_ID_LENGTH:
            raise ValueError(f"its device id is over {MAX_ID_LENGTH} characters")
        return normalize("NFC", device) or None  # macOS spells an accent as two characters

    def _default_device(self, record: Record) -> str:
        match self.spec.default_device:
            case "{folder}":
                return "".join(self.file.folders[1:2])
            case "{file}":
                return PurePosixPath(self.file.name.removesuffix(".gz")).stem
            case given:
                return record.place if given == ITS_LIST else given

    def _time(
        self, record: Record, shape: Shape, device: str | None
    ) -> tuple[int | None, tuple[str, ...]]:
        """The instant and its fields. Several times that can be read must agree to a second."""
        found, error = {}, None
        for fields in shape.times or [(name,) for name in shape.arrivals]:
            text, name = _joined(record, fields, " "), "+".join(fields)
            try:
                instant = self._clock.instant(text, name, device, record)
            except ValueError as reason:
                error = f"{name} is {text[:60]!r}, {reason}"
                continue
            if len(shape.times) <= 1:
                return instant, fields
            found[fields] = instant
        if error and not found:
            raise ValueError(error)
        if found and max(found.values()) - min(found.values()) >= 1_000_000:
            raise hints.which_of("time_field", list(map("+".join, found)))
        return next(((at, fields) for fields, at in found.items()), (None, ()))

    def _milliseconds(self, record: Record, name: str) -> int:
        """A field called ms may be part of the time, or a latency, so only the type can say."""
        text = as_text(record.fields[name]) or "0"
        count = int(match[1]) if (match := _UNDER_A_THOUSAND.fullmatch(text)) else 0
        if self.spec.millisecond_field and not match:
            raise ValueError(f"{name} is {text[:60]!r}, not milliseconds from 0 to 999")
        if count and not self.spec.millisecond_field:
            fixes = [
                Fix(f"If {name} is part of the time", {"millisecond_field": name}),
                Fix(f"If {name} is a metric", {"millisecond_field": NO_FIELD}),
            ]
            raise Doubt(f"{name} may be the milliseconds of its times.", fixes)
        return count

    def _check_time(self, record: Record, shape: Shape, at: int, time: tuple[str, ...]) -> None:
        """Ask if another field could be the time, and reject a count that is far from it."""
        if (watched := self._watched.get((shape, time))) is None:
            watched = self._watched[shape, time] = self._fields_to_watch(shape, time)
            half = next((n for n, v in record.fields.items() if hints.is_am_or_pm(v)), None)
            if half and not self.spec.time_field:
                raise hints.which_of("time_field", ["+".join([*time, half]), "+".join(time)])
        arrival, rivals = watched
        for name in rivals:
            value, role = record.fields[name], shape.roles.get(name)
            other = as_time(value)
            is_time = other and not (is_number(value) and abs(other - moment(at)) > _YEAR)
            if NUMBERING.search(name):
                if is_time or role in (Role.DEVICE, Role.NAME):
                    raise hints.records_inside(name, time[0])
            elif is_time and other != moment(at):
                raise hints.which_of("time_field", [name, "+".join(time)])
            elif shape.roles.get(time[-1]) == Role.DATE and is_time_of_day(value):
                raise hints.which_of("time_field", [f"{time[-1]}+{name}", time[-1]])
        if arrival and is_number(count := record.fields[time[0]]):
            came = as_time(record.fields[arrival])
            if came and not came - _YEAR < moment(at) < came + _DAY:
                raise ValueError(f"{time[0]} is {count}, far from {arrival}: it may be a counter")

    def _fields_to_watch(self, shape: Shape, time: tuple[str, ...]) -> tuple[str, list[str]]:
        """The arrival time, which a count since 1970 must be near, and the time's rivals."""
        spec = self.spec
        listed = [name for name in shape.names if name in shape.own and NUMBERING.search(name)]
        naming = (Role.DEVICE, Role.NAME) if self.found.format == "xml" else ()
        roles = (Role.TIME, Role.DATE, *(() if spec.record_path else (None, *naming)))
        rivals = [n for n in listed if shape.roles.get(n) in roles and spec.record_path != "/"]
        if spec.time_field:
            return "", rivals
        if time[-1] not in shape.own or shape.roles[time[-1]] != Role.TIME:
            rivals += [name for name in shape.having(None) if name in shape.own or not shape.times]
        may_be_counter = shape.times and not self.spec.time_format
        return "".join(shape.arrivals[:1] if may_be_counter else ()), rivals

    def _time_texts(self) -> Iterator[str]:
        """The text of each record's time, from another pass over the file."""
        for record in records.read(self.file, self.spec).records:
            if isinstance(record, Record):
                shape = self._shape(record)
                for fields in shape.times or [shape.arrivals[:1]]:
                    yield dotted(_joined(record, fields, " "))

    @cached_property
    def _date_order(self) -> times.Order | None:
        misdating.check_year_is_last(self._time_texts())
        with suppress(BadFileError):
            return date_order.settle(self._time_texts(), self.file)
        raise Doubt(
            "its dates do not settle whether the day or the month comes first.",
            [
                Fix("If the day comes first", {"time_format": "dmy"}),
                Fix("If the month comes first", {"time_format": "mdy"}),
            ],
        )


def part_of(record: Record, shape: Shape, inherited_only: bool = False) -> str | None:
    """The probe or channel that it is of. A number is none, since it may be a reading."""
    texts: list[str | None] = [] if inherited_only else [record.place]
    for name in shape.parts:
        value = record.fields[name]
        is_part = shape.roles[name] == Role.POSSIBLE_DEVICE or not is_number(value)
        if is_part and not (inherited_only and name in shape.own):
            texts.append(as_text(value))
    return ".".join(filter(None, texts))[:MAX_ID_LENGTH] or None


def _check_for_timed_items(record: Record, shape: Shape) -> None:
    """Ask if a record with no time holds a list with times, which would give no readings."""
    for name in filter(NUMBERING.search, shape.names):
        if name in shape.own and as_time(record.fields[name]):
            raise hints.records_inside(name)


def _split(record: Record, shape: Shape) -> list[Record]:
    """An object with numbers, and a time or device of its own, is a record."""
    rest, objects = dict(record.fields), []
    for name, within in shape.inner.items():
        role, value = shape.roles[name], record.fields[name]
        others = [record.fields[n] for n in shape.having(role) if not n.startswith(within)]
        own = {n: v for n, v in rest.items() if n.startswith(within) and n in shape.own}
        has_numbers = any(is_number(own[n]) for n in shape.having(None, Role.VALUE) if n in own)
        if has_numbers and set(others) - {value} and (role != Role.TIME or as_time(value)):
            objects.append({n: rest.pop(n) for n in own})
    labels = {n: v for n, v in rest.items() if n in shape.roles and shape.roles[n] != Role.VALUE}
    pieces = [with_parent_fields(record.line_number, own, labels, record.place) for own in objects]
    return [record._replace(fields=rest), *pieces] if rest and pieces else pieces


def _id(record: Record, name: str | None) -> str:
    return (as_text(record.fields[name]) or "").rstrip("\0 ") if name else ""  # fixed-width padding


def _joined(record: Record, names: tuple[str, ...], mark: str = ".") -> str:
    if len(names) == 1:
        return as_text(record.fields[names[0]]) or ""
    return mark.join(as_text(record.fields[name]) or "" for name in names)
